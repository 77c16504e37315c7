"""The formulas for a branching process. Below, f(s) is the mean of s to the power of one item's children.

The items run out with chance q^first, where q is the least root of f(s) = s from 0 to 1. Given that they do, they
behave like items with f(qs)/q in place of f, which on average have at most one child (Athreya and Ney, Branching
Processes, 1972, chapter I). The total is n with chance first/n times the coefficient of s^(n - first) in f(s)^n
(Dwass, The total progeny in a branching process, 1969).
"""

from collections.abc import Mapping
from functools import cached_property
from math import comb, gcd
from typing import cast

import sympy
from flint import fmpq, fmpq_poly

from exactcards.exact import arithmetic, certain, elementary
from exactcards.exact.algebraic import real_roots
from exactcards.exact.conditions import Condition, at_least, branch
from exactcards.exact.exact import Number, exact, expanded, is_symbolic, is_whole
from exactcards.exact.field import Scalar, add_up, divide, int_or_scalar, not_zero, provided, scalar, whole_binomial
from exactcards.exact.writing import written
from exactcards.questions.counts import Count, polynomial_moments
from exactcards.questions.model import Moments
from exactcards.questions.stretches import as_polynomial, no_closed_form
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter


def _plain(value: Scalar) -> sympy.Expr:
    return branch(written(value, ()))[0]


def _power(base: Scalar, exponent: Number) -> Scalar:
    return scalar(arithmetic.power(exact(_plain(base)), expanded(exponent)))


class Added(Count):
    """The items that are added to the first ones. Its moments count only the cases in which they run out."""

    def __init__(self, first: Number, children: Mapping[Number, Scalar]) -> None:
        super().__init__()
        self._first, self._children = first, children
        self._mean_children = add_up(int_or_scalar(more) * chance for more, chance in children.items())
        self._is_numeric = _plain(self._mean_children).is_number and all(_plain(p).is_number for p in children.values())

    @cached_property
    def _step(self) -> Number:
        """The greatest number that divides every number of children: 10, for spins that come ten at a time."""
        counts = [more for more in self._children if more != 0]
        if len(counts) == 1:
            return counts[0]
        if any(map(is_symbolic, counts)):
            raise no_closed_form("there are several numbers of children, and some are symbols")
        return gcd(*counts)

    def _by_steps(self) -> dict[int, Scalar]:
        """Return the chance of each number of children, counted in steps."""
        return {int(more / sympy.S(self._step)): chance for more, chance in self._children.items()}

    def _coefficient(self, n: Number, steps: int) -> Scalar:
        """Return a coefficient of f^n. Each follows from the earlier ones, since f (f^n)' = n f' f^n."""
        chances, found = self._by_steps(), list[Scalar]([1])
        power, none = int_or_scalar(n), scalar(_plain(chances[0]))  # it cancels, and so may be 0
        for k in range(1, steps + 1):
            meter().tick()
            parts = ((power * j - k + j) * chance * found[k - j] for j, chance in chances.items() if 0 < j <= k)
            found.append(divide(add_up(parts), k * none))
        return found[-1] * _power(chances[0], n)

    def _as_trials(self) -> tuple[int, Scalar] | None:
        """Return d and p if each item adds a step for each success in d trials of chance p, so that f is a power."""
        chances = self._by_steps()
        trials = max(chances)
        p = divide(add_up(steps * chance for steps, chance in chances.items()), trials)
        if len(chances) != trials + 1:
            return None
        fits = not any(chance - comb(trials, j) * p**j * (1 - p) ** (trials - j) for j, chance in chances.items())
        return (trials, p) if fits else None

    def chance(self, value: Number) -> Scalar:
        n = expanded(self._first + value)
        if 0 not in self._children and self._first != 0:
            return 0
        if self._first == 0 or self._children.keys() == {0}:  # nothing is added
            return whole_binomial(0, value)
        if type(n) is int and n < 1:
            return 0
        share = divide(int_or_scalar(self._first), int_or_scalar(n))
        steps, trials = exact(sympy.cancel(value / sympy.S(self._step))), self._as_trials()
        if not is_symbolic(steps) and type(steps) is not int:
            return 0
        if trials is None:
            if is_symbolic(steps):
                raise no_closed_form("the children are not the successes in some number of like trials")
            return share * self._coefficient(n, steps)
        count, p = trials
        is_reached = sympy.true if is_whole(sympy.S(steps)) else sympy.Eq(sympy.Mod(value, self._step), 0)
        steps = steps if is_reached is sympy.true else sympy.floor(sympy.expand(steps))
        chance = share * whole_binomial(count * n, steps) * _power(p, steps) * _power(1 - p, count * n - steps)
        return chance if is_reached is sympy.true else scalar(sympy.Piecewise((_plain(chance), is_reached), (0, True)))

    def has_items(self) -> list[Condition]:
        """Return the conditions that no symbol for a number of items is 0, which would be a case of its own."""
        return [at_least(count, 1) for count in (self._first, *self._children) if is_symbolic(count)]

    def range_of_chance(self, value: Number) -> list[Condition]:
        total = sympy.expand(self._first + value)
        return [*self.has_items(), *([at_least(total, 1)] if total.free_symbols and self._first != 0 else [])]

    @cached_property
    def _least_root(self) -> Number:
        """The chance q that one item and all that come of it run out. The children's chances are numbers."""
        if 0 not in self._children:
            return 0
        if cast(fmpq, scalar(_plain(self._mean_children))) <= 1:
            return 1
        # real_roots checks this too, but by then the list of all the coefficients has been made.
        meter().states(20 * max(self._children) ** 2, "steps to part the roots")
        f = fmpq_poly([scalar(_plain(self._children.get(more, 0))) for more in range(max(self._children) + 1)])
        roots = real_roots(f - fmpq_poly([0, 1]), sympy.Symbol("s"))
        return next(exact(root) for root in roots if certain.sign(root) > 0 and certain.order(root, 1) < 0)

    def _chance_of_ending(self) -> Scalar:
        if self._first == 0:
            return 1
        if 0 not in self._children:
            return 0
        if self._is_numeric:
            return scalar(arithmetic.power(self._least_root, self._first))
        is_certain = _solved(_plain(self._mean_children) <= 1)
        # Items that each add exactly one never run out, though on average they add no more than one.
        may_add_one = any(more == 1 or is_symbolic(more) for more in self._children)
        can_end = not_zero(self._children[0]) if may_add_one else []
        if not self._children.keys() <= {0, 1, 2, 3}:
            return provided(1, [is_certain, *can_end])
        # Dividing f(s) - s by s - 1 leaves a s² + b s - c.
        c, _, two, a = (_plain(self._children.get(more, 0)) for more in range(4))
        if a == two == 0:
            return provided(1, can_end)
        b = two + a
        root = _plain(scalar(c / b)) if a == 0 else (elementary.sqrt(_plain(scalar(b * b + 4 * a * c))) - b) / (2 * a)
        ends = scalar(sympy.Piecewise((1, is_certain), (root**self._first, True)))
        return provided(ends, not_zero(add_up(p for more, p in self._children.items() if more != 1)))

    def usual_moments(self, x: Node, order: int) -> Moments:
        if type(x) is not Term or self._first == 0 or 0 not in self._children:
            ends = self._chance_of_ending()
            return polynomial_moments(x, order, lambda factors: 0 if factors else ends) if ends else Moments()
        polynomial, _ = as_polynomial(x)
        if polynomial.degree() * order > 2:
            raise ExactCardsError("a total has formulas only for its mean and variance; ask for those")
        q = scalar(self._least_root) if self._is_numeric else 1
        given_an_end = {more: chance * _power(q, more - 1) for more, chance in self._children.items()}
        mean = add_up(int_or_scalar(more) * chance for more, chance in given_an_end.items())
        spread = add_up(int_or_scalar(more) ** 2 * chance for more, chance in given_an_end.items()) - mean * mean
        if not mean - 1:  # they surely run out, but take infinitely long on average
            varies = [*self.has_items(), *not_zero(self._children[0])]
            return Moments(1, above=provided(1, varies)).times(polynomial.LC())
        first, ends = int_or_scalar(self._first), _power(q, self._first)
        ends = provided(ends, [] if self._is_numeric else [_solved(_plain(mean) < 1)])
        added = divide(first * mean, 1 - mean)
        means = [1, added, divide(first * spread, (1 - mean) ** 3) + added * added]
        return polynomial_moments(x, order, lambda factors: ends * means[len(factors)])

    def generating_function(self, z: sympy.Expr) -> sympy.Expr:
        """Return the mean of z to the power of the total. For one first item, that is the G with G = z f(G)."""
        if not self._children.keys() <= {0, 1, 2}:
            raise no_closed_form(
                "an item can have more than two children, so the function solves an equation of higher degree"
            )
        none, one, two = (_plain(self._children.get(more, 0)) for more in range(3))
        if two == 0 or none == 0:
            return (none * z / (1 - one * z)) ** self._first
        root = sympy.sqrt(sympy.expand((1 - one * z) ** 2 - 4 * none * two * z**2))
        return ((1 - one * z - root) / (2 * two * z)) ** self._first


def _solved(relation: Condition) -> Condition:
    """Return a relation such as 10*p < 1 with its one symbol alone on one side, if it is linear in that."""
    if len(relation.free_symbols) != 1 or not (gap := relation.lhs - relation.rhs).is_polynomial():
        return relation
    (symbol,) = relation.free_symbols
    if not (slope := gap.diff(symbol)).is_number:
        return relation
    edge = sympy.expand(symbol - gap / slope)
    return relation.func(symbol, edge) if slope > 0 else relation.func(edge, symbol).reversed
