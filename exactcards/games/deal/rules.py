"""Deals whose draws depend on what came before: redraws, biased draws, and dealing until an event.

The draws are played in order, on counts of the kinds that the question and the rules tell apart.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from math import comb, prod
from operator import add, mul, sub
from typing import Any, TypeAlias

from flint import fmpq

from exactcards.cards.deck import Deck
from exactcards.games.deal.draws import Call, Draw, Last, Shape, Total, calls_of, inputs, lump, splits
from exactcards.numbers.exact import whole
from exactcards.numbers.field import Scalar, divide, scalar
from exactcards.questions import terms
from exactcards.questions.model import Law, defined, gather
from exactcards.questions.substitution import Substituter, values_named
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter

Counts: TypeAlias = tuple[int, ...]


class Stages:
    """Plays the calls that one question depends on."""

    def __init__(self, deck: Deck, question: Term) -> None:
        if deck.symbolic:
            raise ExactCardsError("symbolic counts need a plain deal: no weights, no back, and fixed sizes")
        self._deck, self._question = deck, question
        self._calls = calls_of(question.leaves)
        self._draws = [draw for call in self._calls for draw in call.draws]
        self._leaves = list(dict.fromkeys([*terms.leaves(question), *(q for c in self._calls for q in inputs(c))]))
        self._kinds = lump(deck, self._leaves, self._marks())
        deck.require_undivided((card for call in self._calls for card in call.back), self._kinds)
        self._kind_of = {card: place for place, kind in enumerate(self._kinds) for card in kind}
        self._biases = [scalar(deck.weights[kind[0]]) for kind in self._kinds]
        self._hands = cache(self._deal)
        self._values = cache(self._values_by_kind)

    def _marks(self) -> list[Hashable]:
        """Return what sets cards apart besides totals: their weights, and being asked for as the last card."""
        deck = self._deck
        rules = [node for call in self._calls for node in call.back.values()]
        rules += [node for draw in self._draws for node in (draw.size, draw.stop)]
        everything = terms.together(self._question, *rules)
        named: set[Hashable] = set()
        for quantity in self._leaves:
            if type(quantity.key) is Last:
                found = values_named(everything, quantity)
                named |= set(deck.names) if found is None else found
        return [(w, name in named and (name,)) for w, name in zip(deck.weights, deck.names, strict=True)]

    def _values_by_kind(self, quantity: Term, draw: Draw) -> Counts:
        values = quantity.key.values[quantity.key.draws.index(draw)]
        return tuple(values[kind[0]] for kind in self._kinds)

    def _grown(self, quantity: Term, before: Any, draw: Draw, hand: Counts, last: int | None) -> Any:
        """Return what is known of a leaf after a draw. A shape stays a count for each card until it is read."""
        if type(quantity.key) is Total:
            return (before or 0) + sum(map(mul, self._values(quantity, draw), hand))
        if type(quantity.key) is Shape:
            return tuple(map(add, before, hand)) if before else hand
        return None if last is None else self._deck.names[self._kinds[last][0]]

    @staticmethod
    def _read(quantity: Term, known: Any) -> Any:
        return tuple(sorted(filter(None, known), reverse=True)) if type(quantity.key) is Shape else known

    def _deal(self, pile: Counts, size: int | None, draw: Draw | None) -> list[tuple[Counts, int | None, Scalar]]:
        """Return each (hand, its last kind, its chance): of `size` cards, or else of a draw that stops."""
        gauge = meter()
        hands: list[tuple[Counts, int | None, Scalar]] = []
        if size is not None and not self._deck.biased:
            total = comb(sum(pile), size)
            for hand in splits(pile, size):
                hands.append((hand, None, fmpq(prod(map(comb, pile, hand)), total)))
                gauge.states(len(hands))
            return hands
        asked = terms.leaves(draw.stop) if draw else []
        fold, by_last = Substituter(asked), any(type(q.key) is Last for q in self._leaves)
        layer: dict[tuple[Counts, int | None], Scalar] = {((0,) * len(pile), None): fmpq(1)}
        for dealt in range(sum(pile) + 1):
            following: dict[tuple[Counts, int | None], Scalar] = defaultdict(int)
            for (hand, last), chance in layer.items():
                gauge.states(len(following) + len(hands))
                over = dealt in (size, sum(pile))
                if draw and not over and (dealt or not any(type(q.key) is Last for q in asked)):
                    known = tuple(self._read(q, self._grown(q, None, draw, hand, last)) for q in asked)
                    over = defined(fold(draw.stop, known))
                if over:
                    hands.append((hand, last, chance))
                    continue
                masses = list(map(mul, self._biases, map(sub, pile, hand)))
                chance = divide(chance, sum(masses))
                for kind, mass in enumerate(masses):
                    if mass:
                        more = (*hand[:kind], hand[kind] + 1, *hand[kind + 1 :])
                        following[more, kind if by_last else None] += chance * mass
            layer = following
        return hands

    def _pile(self, call: Call, left: Counts, back: Sequence[Node]) -> Counts:
        pile = list(left)
        for card, count in zip(call.back, back, strict=True):
            pile[self._kind_of[card]] += whole(defined(count), f"the copies of {self._deck.names[card]!r} put back")
        return tuple(pile)

    def law(self) -> Law:
        """Return the law of the question."""
        deck, gauge = self._deck, meter()
        plans = [(draw.size, *(draw.call.back.values() if draw is draw.call.draws[0] else ())) for draw in self._draws]
        whole_deck = tuple(sum(deck.counts[card] for card in kind) for kind in self._kinds)
        # A state: the remainder, the sizes and returns still to come, the open leaves, and the piles left.
        start = self._question, tuple(plans), (None,) * len(self._leaves), ((None, whole_deck),)
        states: dict[tuple[Any, ...], Scalar] = {start: fmpq(1)}
        found = []
        for place, draw in enumerate(self._draws):
            later = self._draws[place + 1 :]
            touched = [i for i, quantity in enumerate(self._leaves) if draw in quantity.key.draws]
            closing = [i for i in touched if not set(later) & set(self._leaves[i].key.draws)]
            fold = Substituter([self._leaves[i] for i in closing])
            needed = {_source(other) for other in later}
            following: dict[tuple[Any, ...], Scalar] = defaultdict(int)
            for (remainder, ((size, *back), *plans), known, piles), chance in states.items():
                pile = dict(piles)[_source(draw)]
                if back:
                    pile = self._pile(draw.call, pile, back)
                if size is not None and (size := whole(defined(size), "the number of cards to draw")) > sum(pile):
                    raise ExactCardsError(f"{size} cards may have to be drawn when {sum(pile)} are left; draw fewer")
                kept = tuple(item for item in piles if item[0] in needed)
                for hand, last, p in self._hands(pile, size, draw if size is None else None):
                    gauge.states(len(following))
                    grown = list(known)
                    for i in touched:
                        grown[i] = self._grown(self._leaves[i], known[i], draw, hand, last)
                    values = tuple(self._read(self._leaves[i], grown[i]) for i in closing)
                    for i in closing:
                        grown[i] = None
                    rest = fold(remainder, values)
                    if type(rest) is not Term:
                        following[(rest,)] += chance * p
                        continue
                    ahead = tuple(tuple(fold(node, values) for node in plan) for plan in plans)
                    left = ((draw, tuple(map(sub, pile, hand))),) if draw in needed else ()
                    following[rest, ahead, tuple(grown), kept + left] += chance * p
            found += [(state[0], chance) for state, chance in following.items() if len(state) == 1]
            states = {state: chance for state, chance in following.items() if len(state) > 1}
        return Law(gather(found))


def _source(draw: Draw) -> Draw | None:
    """Return the draw whose leftovers a draw takes from, or None for the whole deck."""
    if place := draw.call.draws.index(draw):
        return draw.call.draws[place - 1]
    return draw.call.parent.draws[-1] if draw.call.parent else None
