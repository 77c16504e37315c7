"""The shortcut for video poker: no draw is ever listed.

We count once, for every set of up to five cards, the final hands of each sort that contain it. The draws to a hold
are the hands that contain the held cards and none of the discards, and inclusion and exclusion gives those. With one
discard x, they are the hands that contain the hold, less those that contain the hold and x. That is done for one
dealt hand of each class under renaming the suits: 134,459 of the 2,598,960.

A card is its place in the pack, and a set of cards is a sorted row of those. All arrays hold whole numbers. A count
is at most the number of hands, and the largest sum is that times `_draws_in_common`: about 2 * 10^13, far within
64 bits. Payouts are the user's, so they are checked, and Python's own integers are used if they are too large.
"""

from collections.abc import Mapping
from functools import lru_cache
from math import comb, factorial, lcm
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactcards.cards.pack import Pack
from exactcards.cards.poker import above_low_ace
from exactcards.exact.exact import Number
from exactcards.games.video_poker.pay_table import Final, final_of
from exactcards.games.video_poker.rules import HAND_SIZE, Cards
from exactcards.questions.model import Law
from exactcards.runtime.limits import meter

Array: TypeAlias = NDArray[Any]

_HOLDS = range(1 << HAND_SIZE)  # a hold has a bit for each place of the hand
_PLACES = [[place for place in range(HAND_SIZE) if hold >> place & 1] for hold in _HOLDS]


def _all_sets(cards: int) -> list[Array]:
    """Return the sets of each size from 0 to 5, each in the row that `_rows_of` gives."""
    sets = [np.zeros((1, 0), np.int8)]
    for size in range(1, HAND_SIZE + 1):
        below = [sets[-1][: comb(top, size - 1)] for top in range(cards)]
        tops = np.repeat(np.arange(cards, dtype=np.int8), list(map(len, below)))
        sets.append(np.asfortranarray(np.column_stack([np.concatenate(below), tops])))
    return sets


def _rows_of(sets: Array, places: list[int]) -> Array:
    """Return where some cards of each set stand among all sets of that size, ordered by their highest card first."""
    rows = np.zeros(len(sets), np.int64)
    for size, place in enumerate(places, 1):
        rows += np.array([comb(card, size) for card in range(128)])[sets[:, place]]
    return rows


def _finals(pack: Pack, hands: Array, finals: tuple[Final, ...]) -> Array:
    """Return each hand's place in `finals`. The rules are asked once for each set of ranks, with a flush or without."""
    ranks, suits = np.divmod(hands, len(pack.suits))
    is_flush = (suits == suits[:, :1]).all(axis=1)
    sorts = 2 * _rows_of(ranks + np.arange(HAND_SIZE, dtype=np.int8), _PLACES[-1]) + is_flush
    examples = np.zeros(sorts.max() + 1, np.int64)
    examples[sorts] = np.arange(len(hands))
    cards, lowest = list(pack), above_low_ace(pack)
    by_sort = [finals.index(final_of([cards[i] for i in hand], finals, lowest)) for hand in hands[examples].tolist()]
    return np.array(by_sort, np.int8)[sorts]


def _classes(pack: Pack, hands: Array) -> tuple[Array, Array]:
    """Return the hands whose suits are in falling order as sets of ranks, and how many hands each stands for."""
    ranks, suits = np.divmod(np.arange(len(pack)), len(pack.suits))
    masks = [
        sum(np.where(suits == suit, 1 << ranks, 0).astype(np.int16)[cards] for cards in hands.T)
        for suit in range(len(pack.suits))
    ]
    chosen = np.flatnonzero((np.diff(masks, axis=0) <= 0).all(axis=0))
    sizes, alike = np.full(len(chosen), factorial(len(pack.suits))), np.ones(len(chosen), np.int64)
    for is_same in np.diff(np.array(masks)[:, chosen], axis=0) == 0:  # swapping equal suits gives no other hand
        alike = np.where(is_same, alike + 1, 1)
        sizes //= alike
    return hands[chosen], sizes


class Subsets:
    """What is counted of a whole pack, whatever the payouts for some final hands."""

    def __init__(self, pack: Pack, finals: tuple[Final, ...]) -> None:
        self._cards, self._sorts, tick = list(pack), finals, meter().tick
        sets = _all_sets(len(pack))
        self._finals = _finals(pack, sets[HAND_SIZE], finals)
        self._dealt, self._class_sizes = _classes(pack, sets[HAND_SIZE])
        # By size, set and final hand. Each size comes from the next, where a hand is met once for each card that the
        # smaller set lacks.
        self._containing: dict[int, Array] = {}
        for size in reversed(range(HAND_SIZE)):
            counts = np.zeros((len(sets[size]), len(finals)), np.int32)
            for dropped in range(size + 1):
                tick()
                rows = _rows_of(sets[size + 1], [place for place in range(size + 1) if place != dropped])
                if size + 1 == HAND_SIZE:
                    np.add.at(counts.reshape(-1), rows * len(finals) + self._finals, np.int32(1))
                else:
                    for final, larger in enumerate(self._containing[size + 1].T):
                        np.add.at(counts[:, final], rows, larger)
            self._containing[size] = counts // (HAND_SIZE - size)
        self._draws = [comb(len(pack) - HAND_SIZE, HAND_SIZE - len(places)) for places in _PLACES]
        self._draws_in_common = lcm(*self._draws)

    def _after_holding(self, hands: Array, hold: int) -> Array:
        """Return for each hand the number of draws to a hold that lead to each final hand."""
        draws = np.zeros((len(hands), len(self._sorts)), np.int64)
        for larger in _HOLDS:
            if larger & hold == hold:
                size, rows = len(_PLACES[larger]), _rows_of(hands, _PLACES[larger])
                is_whole = size == HAND_SIZE
                counts = (
                    self._finals[rows, None] == range(len(self._sorts)) if is_whole else self._containing[size][rows]
                )
                draws += (-1) ** (larger ^ hold).bit_count() * counts
        return draws

    def draws(self, dealt: Cards, held: Cards) -> dict[Final, int]:
        """Return the number of draws that lead from one hold to each final hand."""
        hand = sorted(dealt, key=self._cards.index)
        hold = sum(1 << hand.index(card) for card in held)
        (draws,) = self._after_holding(np.array([list(map(self._cards.index, hand))]), hold).tolist()
        return dict(zip(self._sorts, draws, strict=True))

    def _has_best_mean(self, pays: Mapping[Final, Number]) -> Array:
        """Return for each hold and dealt hand whether no other hold pays more on average."""
        scale = lcm(*(pay.denominator for pay in pays.values()))
        whole_pays = [int(pays[final] * scale) for final in self._sorts]
        fits = max(map(abs, whole_pays)) * max(self._draws_in_common, len(self._finals)) < 2**63
        payouts = np.array(whole_pays, np.int64 if fits else object)
        by_set = [*(self._containing[size] @ payouts for size in range(HAND_SIZE)), payouts[self._finals]]
        paid = np.array([by_set[len(places)][_rows_of(self._dealt, places)] for places in _PLACES])
        for place in range(HAND_SIZE):  # each sum is over some real hands at every step, so it stays in range
            meter().tick()
            for hold in _HOLDS:
                if place not in _PLACES[hold]:
                    paid[hold] -= paid[hold | 1 << place]
        paid *= np.array([self._draws_in_common // draws for draws in self._draws])[:, None]
        return paid == paid.max(axis=0)

    def law_of_final(self, pays: Mapping[Final, Number]) -> Law:
        """Return the law of the final hand, when each hand is held as `rules.merit` says."""
        best = np.zeros((len(self._dealt), len(self._sorts)), np.int64)
        for hold, is_candidate in enumerate(self._has_best_mean(pays)):
            meter().tick()
            hands = np.flatnonzero(is_candidate)
            draws = self._after_holding(self._dealt[hands], hold) * (self._draws_in_common // self._draws[hold])
            gains = draws - best[hands]
            is_better = gains[np.arange(len(hands)), (gains != 0).argmax(axis=1)] > 0  # at the best hand that differs
            best[hands[is_better]] = draws[is_better]
        ways = (self._class_sizes @ best).tolist()
        return Law(dict(zip(self._sorts, ways, strict=True)), len(self._finals) * self._draws_in_common)


subsets_of = lru_cache(1)(Subsets)  # so that a table of several machines counts them once
