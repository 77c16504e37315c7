"""The strengths of many poker hands at once, as whole numbers that compare as `cards.poker.strength` does.

A set of ranks is a mask of 13 bits, the two lowest. A strength is the hand's place in `poker.NAMES`, then the mask of
the ranks that make it, and then that of its kickers. So kings and fives with an ace beat kings and fours with an ace.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactcards.cards import poker
from exactcards.cards.pack import RANKS

Array: TypeAlias = NDArray[Any]  # always of whole numbers

_BITS = len(RANKS)


@cache
def _highest(count: int) -> Array:
    """Return for each mask its highest so many ranks."""
    if count == 1:
        return np.repeat([0, *(1 << np.arange(_BITS))], [1, *(1 << np.arange(_BITS))]).astype(np.int32)
    return _highest(count - 1) | _highest(1)[np.arange(1 << _BITS) ^ _highest(count - 1)]


@cache
def _straights() -> Array:
    """Return for each mask the top card of its best straight, or no card."""
    masks, tops = np.arange(1 << _BITS), np.zeros(1 << _BITS, np.int32)
    for straight in reversed(poker.straights()):
        needed = sum(1 << rank for rank in straight)
        tops[masks & needed == needed] = 1 << straight[0]
    return tops


def _strength(made: int, ranks: Array, kickers: Array | int = 0) -> Array:
    return made << 2 * _BITS | ranks << _BITS | kickers


def _first_that_holds(cases: list[tuple[Array, Array]], otherwise: Array) -> Array:
    return np.select([holds for holds, _ in cases], [strength for _, strength in cases], otherwise)


def hand_made(strengths: Array) -> Array:
    """Return the place in `poker.NAMES` of each hand."""
    return strengths >> 2 * _BITS


@cache
def of_one_suit() -> Array:
    """Return for each mask the strength of those cards in one suit, or 0 if they are fewer than five."""
    tops = _straights()
    cases = [
        (tops == 1 << poker.ACE, _strength(poker.ROYAL_FLUSH, tops)),
        (tops > 0, _strength(poker.STRAIGHT_FLUSH, tops)),
        (_highest(5) != _highest(4), _strength(poker.FLUSH, _highest(5))),
    ]
    return _first_that_holds(cases, np.zeros_like(tops))


def of_any_suits(cards: Iterable[Array | int]) -> Array:
    """Return the strengths of hands of seven cards, leaving flushes aside. Each card is given as an array of ranks."""
    once = twice = thrice = quads = np.zeros((), np.int32)  # the ranks that are held at least so often
    for ranks in cards:
        bit = np.left_shift(1, ranks, dtype=np.int32)
        once, twice, thrice, quads = once | bit, twice | once & bit, thrice | twice & bit, quads | thrice & bit
    trips, pairs, straights = _highest(1)[thrice], _highest(2)[twice], _straights()[once]
    cases = [
        (quads > 0, _strength(poker.QUADS, quads, _highest(1)[once ^ quads])),
        ((trips > 0) & (twice != trips), _strength(poker.FULL_HOUSE, trips, _highest(1)[twice ^ trips])),
        (straights > 0, _strength(poker.STRAIGHT, straights)),
        (trips > 0, _strength(poker.TRIPS, trips, _highest(2)[once ^ trips])),
        (pairs != _highest(1)[twice], _strength(poker.TWO_PAIR, pairs, _highest(1)[once ^ pairs])),
        (pairs > 0, _strength(poker.PAIR, pairs, _highest(3)[once ^ pairs])),
    ]
    return _first_that_holds(cases, _strength(poker.HIGH_CARD, _highest(5)[once]))
