"""Questions about one turn, answered on packed piles."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from math import factorial, lcm, perm
from typing import Any

import sympy

from exactcards.exact.conditions import all_of, at_least, large_enough_deck
from exactcards.exact.exact import Number, is_symbolic
from exactcards.exact.field import Scalar, choose, falling, scalar
from exactcards.games.dominion.cards import (
    BARON,
    BLANK,
    ESTATE,
    POACHER,
    STARTING_DECK,
    THRONE_ROOM,
    Card,
    treasure_value,
)
from exactcards.games.dominion.model import TurnModel, TurnSetup
from exactcards.games.dominion.packed.action_phase import PackedPlayer, TurnSoFar
from exactcards.games.dominion.packed.known_cards import watched_cards
from exactcards.games.dominion.packed.piles import Layout, plain_sources
from exactcards.questions.model import Law, gather
from exactcards.questions.terms import Term
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter


class _Coins:
    """The ways to draw so many of a pile's plain cards in order, by their coins."""

    def __init__(self, pile: dict[Card, Number], watched: list[Card]) -> None:
        counts: Counter[int] = Counter()
        for card, count in pile.items():
            if card not in watched:
                counts[treasure_value(card)] += count
        self._kinds = [(value, scalar(count) if is_symbolic(count) else int(count)) for value, count in counts.items()]
        self._unordered = cache(self._choices)

    def _choices(self, kinds: int, cards: int) -> dict[int, Scalar]:
        if not kinds or not cards:
            return {} if cards else {0: 1}
        meter().tick()
        value, count = self._kinds[kinds - 1]
        options = [(taken, ways) for taken in range(cards + 1) if (ways := choose(count, taken))]
        return gather(
            (coins + value * taken, before * ways)
            for taken, ways in options
            for coins, before in self._unordered(kinds - 1, cards - taken).items()
        )

    def ways(self, cards: int) -> dict[int, Scalar]:
        return {coins: ways * factorial(cards) for coins, ways in self._unordered(len(self._kinds), cards).items()}


class PackedTurnModel(TurnModel):
    """The shortcut applies if `can_play` the order. A symbolic count is played with a stand-in that cannot run out.

    Each final position then tells how many sequences of kinds lead to it, and those weigh the same falling
    factorials whatever the counts are.
    """

    def __init__(self, setup: TurnSetup) -> None:
        super().__init__(setup)
        self._copies = setup.owned
        doubled = 2 if THRONE_ROOM in setup.order else 1
        plenty = setup.size + doubled * sum(card.cards * self._copies[card] for card in setup.order)
        self._draw = {card: plenty if is_symbolic(count) else count for card, count in setup.draw.items()}
        self._deepest: int | None = None

    def condition(self, quantities: Sequence[Term]) -> Any:
        if not self.setup.symbolic:
            return sympy.true
        if self._deepest is None:
            self.joint(())
        assert self._deepest is not None
        return all_of([large_enough_deck(self.setup.draw.values(), self._deepest), *self._no_pile_is_empty()])

    def _no_pile_is_empty(self) -> list[Any]:
        """Return the conditions on symbolic counts under which a Poacher discards nothing."""
        if POACHER not in self.setup.order:
            return []
        taken = self._copies.copy()
        taken.subtract(STARTING_DECK)
        taken[ESTATE] += self._copies[BARON] * (1 + (THRONE_ROOM in self.setup.order))
        piles = [card for card, count in taken.items() if is_symbolic(count) and card != BLANK]
        return [at_least(self.setup.start.supply.left(card.name) - 1, taken[card]) for card in piles]

    def _endings(self, player: PackedPlayer, keys: list[tuple[str, Any]]) -> Counter[tuple[Any, ...]]:
        """Return the weights of (values but for plain coins, plain cards drawn, draw pile, denominator)."""
        setup, layout = self.setup, player.layout
        piles = [layout.lumped(layout.pile(pile)) for pile in (setup.hand, self._draw, setup.discard)]
        noted = {card for what, card in keys if what == "dealt" and card in layout.watched}
        note = sum(layout.unit(card) * layout.field_mask for card in noted)
        known_coins = layout.coins(layout.plain(layout.pile(setup.hand)))

        def measure(what: str, card: Any, so_far: TurnSoFar, hand: int) -> int:
            if what == "coins":
                return player.coins(so_far, hand) + known_coins
            if what == "drawn":
                return layout.count(hand + so_far.gone, card) if card else layout.size(hand + so_far.gone)
            if what == "played":
                return player.played(so_far, hand, card)
            return so_far.buys if what == "buys" else layout.count(so_far.dealt, card)

        # Actions left in hand matter only to a question about drawn cards.
        ignored = (
            0 if any(what == "drawn" for what, _ in keys) else sum(map(layout.unit, setup.order)) * layout.field_mask
        )
        kept = ~ignored if setup.symbolic else player.hand_mask & ~ignored
        endings: Counter[tuple[Any, ...]] = Counter()
        for so_far, positions in player.finish(player.start(piles[0], piles[1], piles[2], setup.size, note)):
            merged: dict[int, int] = defaultdict(int)
            for position, weight in positions:
                merged[position & kept] += weight
            for position, weight in merged.items():
                hand = position & player.hand_mask
                values = tuple(measure(what, card, so_far, hand) for what, card in keys)
                endings[values, (hand - piles[0]) & layout.field_mask, position >> layout.bits, so_far.orders] += weight
        return endings

    def shortcut(self, question: Term) -> Law:
        return self.through_joint(question, self.joint)

    def joint(self, quantities: tuple[Term, ...]) -> Law:
        setup, keys = self.setup, [(quantity.key.what, quantity.key.card) for quantity in quantities]
        watched = watched_cards(setup.order, [card for _, card in keys if card in self._copies])
        most = sum(sum(pile.values()) for pile in (setup.hand, self._draw, setup.discard)) + 2 * self._copies[BARON]
        player = PackedPlayer(Layout(watched, self._copies, most), setup.order, setup.start.supply.left(ESTATE.name))
        endings = self._endings(player, keys)
        weigh = self._symbolic if setup.symbolic else self._numeric
        by_plain, total = weigh(player.layout, endings)
        place = keys.index(("coins", None)) if ("coins", None) in keys else None
        first, second = _Coins(setup.draw, watched), _Coins(setup.discard, watched)

        @cache
        def coins(split: tuple[int, int]) -> dict[int, Scalar]:
            a, b = first.ways(split[0]), second.ways(split[1])
            return gather(((i + j) * (place is not None), x * y) for i, x in a.items() for j, y in b.items())

        def with_coins(values: tuple[int, ...], extra: int) -> tuple[int, ...]:
            return values if place is None else (*values[:place], values[place] + extra, *values[place + 1 :])

        pairs = (
            (with_coins(values, extra), weight * ways)
            for (values, split), weight in by_plain.items()
            for extra, ways in coins(split).items()
        )
        return Law(gather(pairs), total)

    def _numeric(self, layout: Layout, endings: Counter[tuple[Any, ...]]) -> tuple[dict[Any, Scalar], Scalar]:
        """Return the weight of one ordered choice of plain cards, by values and by how many each pile gave."""
        first, second = (layout.size(layout.plain(layout.pile(p))) for p in (self._draw, self.setup.discard))
        shares: Counter[tuple[Any, ...]] = Counter()
        for (values, plain, _, orders), weight in endings.items():
            split, choices = plain_sources(plain, first, second)
            shares[values, split, orders * choices] += weight
        total = lcm(*{share for *_, share in shares})
        return gather(((values, split), w * (total // share)) for (values, split, share), w in shares.items()), total

    def _symbolic(self, layout: Layout, endings: Counter[tuple[Any, ...]]) -> tuple[dict[Any, Scalar], Scalar]:
        """Return what `_numeric` does, with each stand-in count's falling factorial exchanged for the true one."""
        start = layout.lumped(layout.pile(self._draw))
        unknown = [card for card in layout.watched if is_symbolic(self.setup.draw.get(card))]
        sequences: Counter[tuple[Any, ...]] = Counter()
        for (values, plain, pile, _), weight in endings.items():
            taken = tuple(layout.count(start - pile, card) for card in unknown)
            weight //= perm(start & layout.field_mask, plain)
            for card, count in zip(unknown, taken, strict=True):
                weight //= perm(self._draw[card], count)
            sequences[values, plain, taken, layout.size(start - pile)] += weight
        deepest = self._deepest = max(depth for *_, depth in sequences)
        size = scalar(sympy.S(sum(self.setup.draw.values())))
        if large_enough_deck(self.setup.draw.values(), deepest) is sympy.false:
            raise ExactCardsError(f"a deck with symbolic counts must not run out; give it {deepest} cards or more")

        @cache
        def factor(taken: tuple[int, ...], depth: int) -> Scalar:
            product = falling(size - depth, deepest - depth)
            for card, count in zip(unknown, taken, strict=True):
                product *= falling(scalar(self.setup.draw[card]), count)
            return product

        pairs = (((values, (plain, 0)), n * factor(*rest)) for (values, plain, *rest), n in sequences.items())
        return gather(pairs), falling(size, deepest)
