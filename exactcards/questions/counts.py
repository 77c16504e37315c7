"""Questions about one count whose chances are known as formulas, such as the cards before the first ace."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import cast

import sympy

from exactcards.exact.conditions import Condition
from exactcards.exact.exact import Number, exact
from exactcards.exact.field import Scalar, add_up, provided, scalar
from exactcards.exact.sums import Limits, summed_over
from exactcards.questions import terms
from exactcards.questions.model import Moments
from exactcards.questions.stretches import Stretch, as_polynomial, halves, no_closed_form, split
from exactcards.questions.substitution import substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter


def polynomial_moments(x: Node, order: int, mean: Callable[[list[Term]], Scalar]) -> Moments:
    """Return the moments of a node that only adds and multiplies, from the mean of any product of its leaves."""
    if type(x) is not Term:
        return Moments.of(x, mean([]))
    polynomial, leaves = as_polynomial(x)

    def mean_of(power: sympy.Poly) -> Scalar:
        return add_up(
            scalar(factor) * mean([leaf for leaf, count in zip(leaves, counts, strict=True) for _ in range(count)])
            for counts, factor in power.terms()
        )

    return Moments(mean([]), mean_of(polynomial), mean_of(polynomial**2) if order > 1 else 0)


def _depends_on(outcome: object, index: sympy.Symbol) -> bool:
    if isinstance(outcome, tuple):
        return any(_depends_on(part, index) for part in outcome)
    return isinstance(outcome, sympy.Expr) and outcome.has(index)


def collected(parts: Iterable[tuple[Node, Limits, Moments]], conditions: list[Condition]) -> dict[Node, Moments]:
    """Return the moments for each value of a question, from parts that are still to be summed over some limits."""
    sums, groups = defaultdict(list), defaultdict(list)
    for value, limits, moments in parts:
        if any(_depends_on(value, index) for index, _, _ in limits):
            raise no_closed_form("its outcomes are as many as a symbol says")
        sums[value, limits].append(moments)
    for (value, limits), same in sums.items():
        groups[value].append(Moments.merged(same).changed(partial(summed_over, limits=limits)))
    totals = {value: Moments.merged(same) for value, same in groups.items()}
    return {
        value: moments.changed(lambda mean: provided(mean, conditions))
        for value, moments in totals.items()
        if moments.chance or moments.above or moments.below
    }


class Count(ABC):
    """A whole number from 0 to `most`, or with no known bound. Questions call it `leaf`."""

    def __init__(self, most: int | None = None) -> None:
        self.leaf, self.most = terms.leaf(None, "count", 0), most

    @abstractmethod
    def chance(self, value: Number) -> Scalar:
        """Return the chance of one value, which may be a formula."""

    @abstractmethod
    def range_of_chance(self, value: Number) -> list[Condition]:
        """Return the conditions under which `chance` is right for a value."""

    @abstractmethod
    def usual_moments(self, x: Node, order: int) -> Moments:
        """Return the moments of a polynomial in the count, over all its values."""

    def chance_between(self, low: Number, high: Number) -> Scalar | None:
        """Return the chance of a value from `low` up to but not including `high`, if that needs no sum over them."""
        return None

    def _values(self, stretch: Stretch, usual: Node) -> Iterator[tuple[Number, Limits, Scalar]]:
        """Yield values that stand for all those in a stretch, each with what it is summed over and its chance."""
        low, high = cast(Number, stretch.low), cast(Number, stretch.high)
        is_constant = not terms.leaves(terms.together(stretch.rest, usual))
        if is_constant and stretch.length != 1 and (chance := self.chance_between(low, high)) is not None:
            yield low, (), chance
        elif stretch.length is None:
            index = sympy.Dummy()
            yield index, ((index, low, high - 1),), provided(self.chance(index), self.range_of_chance(high - 1))
        else:
            meter().states(100 * stretch.length, "terms")
            for value in (exact(low + step) for step in range(stretch.length)):
                meter().tick()
                yield value, (), provided(self.chance(value), self.range_of_chance(value))

    def moments(self, x: Node, by: Node, order: int, all_values: Moments | None = None) -> dict[Node, Moments]:
        """Return what `Model.moments` does, for nodes in which the count is the only leaf.

        `all_values` stands in for `usual_moments`, where the caller knows those.
        """
        cases = split(terms.together(x, by), self.leaf, self.most)
        parts: list[tuple[Node, Limits, Moments]] = []
        if cases.usual is not None:
            number, group = halves(cases.usual)
            parts.append((group, (), all_values or self.usual_moments(number, order)))
        for stretch in cases.exceptions:
            for value, limits, chance in self._values(stretch, cases.usual):
                for question, sign in cases.corrections(stretch) if chance else ():
                    number, group = halves(substitute(question, {self.leaf: value}))
                    parts.append((group, limits, Moments.of(number, sign * chance)))
        return collected(parts, cases.conditions)
