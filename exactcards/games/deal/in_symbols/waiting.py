"""Formulas for dealing until the r-th of some cards, which are called the targets here.

Leave out all cards but the targets and some others. The others that come before the r-th target then have the
negative hypergeometric law. The size of the hand is r, plus that count for all the other cards.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sympy
from sympy.functions.combinatorial.numbers import stirling

from exactcards.cards.deck import Deck
from exactcards.exact.conditions import Condition, are_counts, at_least
from exactcards.exact.exact import Number, expanded
from exactcards.exact.field import Scalar, add_up, divide, falling, int_or_scalar, provided, whole_binomial
from exactcards.exact.sums import Limits, summed_over
from exactcards.games.deal.as_plain_deals import in_counts
from exactcards.games.deal.draws import Draw, Last, Shape, Total, with_counts_added
from exactcards.games.deal.in_symbols.filling import least_number
from exactcards.questions import terms
from exactcards.questions.counts import Count, collected, polynomial_moments
from exactcards.questions.model import Moments, gather
from exactcards.questions.stretches import halves, no_closed_form, split
from exactcards.questions.substitution import substitute
from exactcards.questions.terms import Node, Term


class _OthersBefore(Count):
    """How many of some `others` come before the r-th of the targets."""

    def __init__(self, others: Number, targets: Number, r: Number) -> None:
        super().__init__(least_number(others))
        self._others, self._targets, self._r, self._cards = others, targets, r, expanded(others + targets)

    def chance(self, value: Number) -> Scalar:
        """The r-th target is at one place, with r - 1 targets in the places before it and the rest after it."""
        r, place = self._r, expanded(value + self._r)
        if type(place) is int and place < 1:
            return 0
        if type(place) is int and type(r) is int and place <= 3:  # written with factors, as a/n is for the first card
            ways = falling(int_or_scalar(self._targets), r) * falling(int_or_scalar(self._others), value)
            return whole_binomial(place - 1, r - 1) * divide(ways, falling(int_or_scalar(self._cards), place))
        ways = whole_binomial(place - 1, r - 1) * whole_binomial(self._cards - place, self._targets - r)
        return divide(ways, whole_binomial(self._cards, self._targets))

    def range_of_chance(self, value: Number) -> list[Condition]:
        return [at_least(value + self._r, 1), at_least(self._cards, value + self._r)]

    def _at_least(self, value: Number) -> Scalar:
        """So many others come first just if the first value + r - 1 cards hold fewer than r targets."""
        if value == 0:
            return 1
        seen = expanded(value + self._r - 1)

        def hands(hits: Number) -> Scalar:
            return whole_binomial(self._targets, hits) * whole_binomial(self._others, seen - hits)

        index = sympy.Dummy()
        is_short = type(self._r) is int and self._r <= 10
        ways = add_up(map(hands, range(self._r))) if is_short else summed_over(hands(index), ((index, 0, self._r - 1),))
        chance = divide(ways, whole_binomial(self._cards, seen)) if ways else 0
        return provided(chance, [at_least(seen, 0), at_least(self._cards, seen)] if ways else [])

    def chance_between(self, low: Number, high: Number) -> Scalar:
        return self._at_least(low) - self._at_least(high)

    def _mean_of_power(self, power: int) -> Scalar:
        """Any i others all come first with chance r (r + 1) ... / ((a + 1) (a + 2) ...), for a targets."""
        others, targets, r = map(int_or_scalar, (self._others, self._targets, self._r))
        return add_up(
            int(stirling(power, i)) * divide(falling(others, i) * falling(r + i - 1, i), falling(targets + i, i))
            for i in range(power + 1)
        )

    def usual_moments(self, x: Node, order: int) -> Moments:
        return polynomial_moments(x, order, lambda factors: self._mean_of_power(len(factors)))


class _Wait(NamedTuple):
    """A deal until the r-th of the `targets`, of which the deck has so many `copies`."""

    deck: Deck
    targets: frozenset[int]
    r: Number

    @property
    def copies(self) -> Number:
        return expanded(sum(self.deck.counts[card] for card in self.targets))

    def mean(self, worths: Sequence[int]) -> Scalar:
        """Return the mean of a total.

        If the deck has a targets, each of them is dealt with chance r/a. Any other card lies in one of the a + 1 gaps
        around them, and so is dealt with chance r/(a + 1).
        """
        return add_up(
            divide(int_or_scalar(worth * count * self.r), int_or_scalar(self.copies + int(card not in self.targets)))
            for card, (worth, count) in enumerate(zip(worths, self.deck.counts, strict=True))
        )

    def moments(self, question: Node, order: int) -> Iterator[tuple[Node, Limits, Moments]]:
        """Yield the moments for each value of a question, for each last card. That is independent of the others."""
        leaves = terms.leaves(question)
        rows = [leaf.key.values[0] for leaf in leaves if type(leaf.key) is Total]
        counted = {frozenset(card for card, worth in enumerate(row) if worth) - self.targets for row in rows}
        others, *more = (counted - {frozenset()}) or [frozenset()]
        is_even = all(len({row[card] for card in others}) <= 1 for row in rows)
        counts_targets_alike = self.r == 1 or all(len({row[card] for card in self.targets}) == 1 for row in rows)
        if more or not (is_even and counts_targets_alike) or any(type(leaf.key) is Shape for leaf in leaves):
            raise no_closed_form("it asks about more than one count of the cards that were dealt")
        count = _OthersBefore(expanded(sum(self.deck.counts[card] for card in others)), self.copies, self.r)

        def known(leaf: Term, last: int) -> Node:
            if type(leaf.key) is Last:
                return self.deck.names[last]
            row = leaf.key.values[0]
            return terms.linear(row[last] * self.r, [(count.leaf, row[min(others)] if others else 0)])

        rests = gather(
            (substitute(question, {leaf: known(leaf, last) for leaf in leaves}), int_or_scalar(self.deck.counts[last]))
            for last in self.targets
        )
        for rest, ways in rests.items():
            chance = divide(ways, int_or_scalar(self.copies))
            for value, found in count.moments(*halves(rest), order).items() if ways else ():
                yield value, (), found.weighted(chance)


def _awaited(deck: Deck, stop: Node) -> _Wait:
    """Return what a stopping event waits for, or raise if it is not so many of some cards."""
    if type(stop) is Term and stop.op == "or":
        waits = [_awaited(deck, part) for part in stop.args]
        if all(wait.r == 1 for wait in waits):
            return _Wait(deck, frozenset().union(*(wait.targets for wait in waits)), 1)
    leaves = terms.leaves(stop)
    if len(leaves) == 1 and type(leaves[0].key) is Total and set(row := leaves[0].key.values[0]) <= {0, 1}:
        _, exceptions, conditions = split(terms.together(0, stop), leaves[0])
        targets = frozenset(card for card, worth in enumerate(row) if worth)
        if exceptions and not any(c.is_Relational for c in conditions):
            low, high, rest = exceptions[0]
            # Either the event fails from 0 up to r, or it first holds at r.
            if (low == 0) != bool(halves(rest)[1]):
                return _Wait(deck, targets, high if low == 0 else low)
    raise no_closed_form("the deal does not simply wait for so many of some cards, as h.count('ace') >= 2 does")


def moments(deck: Deck, draw: Draw, x: Node, by: Node, order: int) -> dict[Node, Moments]:
    """Return what `Model.moments` does, for a lone fair `deal_until`."""
    wait = _awaited(deck, with_counts_added(deck, in_counts(draw.stop, deck)))
    conditions = [at_least(wait.copies, wait.r), at_least(wait.r, 1), *are_counts([wait.r])]
    if sympy.false in conditions:
        raise no_closed_form(f"the deck has only {wait.copies} of the cards that it waits for, and so runs out")
    if order == 1 and type(by) is not Term and type(x) is Term and x.op == "leaf" and type(x.key) is Total:
        return collected([(by, (), Moments(1, wait.mean(x.key.values[0])))], conditions)
    return collected(wait.moments(terms.together(x, by), order), conditions)
