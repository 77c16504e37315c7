"""Where a formula holds.

Conditions are of two sorts. A *stated* one, such as ``n <= 52``, is printed with the formula, which is then a sympy
Piecewise of one piece. An *assumption* goes without saying: a count is whole, no probability is negative, and nothing
was divided by 0. While a query runs, a formula has its assumptions in that Piecewise too, where they outlast any
function that is applied to it. A Python caller gets a `guarded` formula, and a plain number is always a guarded one.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import sympy

from exactcards.exact.assumptions import Assumption, NotNegative, Whole
from exactcards.exact.guarded import assumptions_of, guarded, plain
from exactcards.runtime.context import setting
from exactcards.runtime.errors import ExactCardsError

Condition: TypeAlias = sympy.logic.boolalg.Boolean

_keeping: ContextVar[bool] = ContextVar("keeping assumptions", default=False)


def keeping_assumptions(keep: bool) -> AbstractContextManager[None]:
    """Say whether the formulas that are made inside are for a query, and so have their assumptions in a Piecewise."""
    return setting(_keeping, keep)


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    """Return the conditions that an "and" joins, in a fixed order."""
    return () if condition is sympy.true else condition.args if isinstance(condition, sympy.And) else (condition,)


def is_conditional(value: object) -> bool:
    """Return whether a value is a formula with a condition around the whole of it."""
    return isinstance(value, sympy.Piecewise) and len(value.args) == 1


def branch(formula: sympy.Expr) -> tuple[sympy.Expr, Condition]:
    """Return a formula and the condition under which it holds, which may be plain truth."""
    if assumed := assumptions_of(formula):
        inner, holds = branch(plain(formula))
        return inner, all_of([holds, *assumed])
    formula = sympy.S(formula) if isinstance(formula, int) else formula
    pieces = list(filter(is_conditional, formula.atoms(sympy.Piecewise)))
    if not pieces:
        return formula, sympy.true
    inner, holds = branch(formula.xreplace({piece: piece.args[0].expr for piece in pieces}))
    return inner, all_of([holds, *(piece.args[0].cond for piece in pieces)])


def conditional(formula: sympy.Expr, conditions: Iterable[Condition]) -> sympy.Expr:
    """Return a formula that holds under some conditions."""
    conditions = [*conditions, *assumptions_of(formula)]
    if not conditions:
        return formula
    holds = all_of(conditions)
    if holds is sympy.false:
        raise ExactCardsError("no values of the symbols meet all the conditions of this formula; check the counts")
    is_a_number = not sympy.S(formula).free_symbols and stated(holds) is sympy.true
    return _in_one_piece(formula, holds) if _keeping.get() and not is_a_number else _guarded(formula, holds)


def _in_one_piece(formula: sympy.Expr, holds: Condition) -> sympy.Expr:
    return formula if holds is sympy.true else sympy.Piecewise((plain(formula), holds), evaluate=False)


def _guarded(formula: sympy.Expr, holds: Condition) -> sympy.Expr:
    assumed = [part for part in conjuncts(holds) if isinstance(part, Assumption)]
    return guarded(_in_one_piece(formula, stated(holds)), assumed)


def derived_from(source: object, formula: sympy.Expr) -> sympy.Expr:
    """Return a formula with the assumptions of a guarded one, in the form that they have in a query or in Python."""
    if _keeping.get() and sympy.S(formula).free_symbols:
        inner, holds = branch(formula)
        return conditional(inner, [holds, *assumptions_of(source)])
    return guarded(formula, assumptions_of(source))


def stated(condition: Condition) -> Condition:
    """Return a condition without its assumptions."""
    return sympy.And(*(part for part in conjuncts(condition) if not isinstance(part, Assumption)))


def without_assumptions(value: object) -> Any:
    """Return a formula for a Python caller, in which only the stated conditions show. Other values stay as they are."""
    if not isinstance(value, sympy.Expr) or not value.has(Assumption):
        return value
    return _guarded(*branch(value))


@dataclass
class _Range:
    """What some conditions say about one expression."""

    lows: list[sympy.Rational] = field(default_factory=list)
    highs: list[sympy.Rational] = field(default_factory=list)
    excluded: set[sympy.Rational] = field(default_factory=set)
    assumed_low: sympy.Expr = sympy.S.NegativeInfinity

    def conditions(self, form: sympy.Expr, is_whole: bool) -> list[Condition]:
        low, high = max([self.assumed_low, *self.lows]), min([sympy.oo, *self.highs])
        if is_whole:
            low, high = sympy.ceiling(low), sympy.floor(high)
            while low in self.excluded:
                low += 1
            while high in self.excluded:
                high -= 1
        if low > high:
            return [sympy.false]
        gaps = [value for value in self.excluded if low <= value <= high and (value.is_Integer or not is_whole)]
        bounds = [form >= low] if low > self.assumed_low else []
        bounds += [form <= high] if high is not sympy.oo else []
        return [*bounds, *(sympy.Ne(form, value) for value in gaps)]


def _two_sided(condition: Condition) -> Condition:
    """Return a relation with no minus sign before a symbol: k - n <= 1 becomes k <= n + 1."""
    if not condition.is_Relational:
        return condition
    taken = [-part for part in sympy.Add.make_args(condition.lhs) if part.could_extract_minus_sign()]
    return condition.func(*(sympy.Add(side, *taken) for side in condition.args))


def _solved(difference: sympy.Expr) -> tuple[sympy.Expr, sympy.Rational, bool]:
    """Return the form and the value in "form = value" where a difference is 0, and whether it rises with the form.

    For 10 - 2*a - 2*b that is (a + b, 5, False).
    """
    constant, rest = difference.expand().as_coeff_Add()
    factor, form = rest.primitive()
    if form.could_extract_minus_sign():
        factor, form = -factor, -form
    return form, -constant / factor, bool(factor > 0)


def all_of(conditions: Iterable[Condition]) -> Condition:
    """Return the "and" of some conditions, with the bounds on each expression merged and rounded.

    >>> n = sympy.Symbol("n")
    >>> stated(all_of([n >= 2, 13 * n >= 45, 52 - n >= 0, sympy.Ne(n, 4), Whole(n)]))
    (n >= 5) & (n <= 52)
    """
    parts = {part for condition in conditions for part in conjuncts(condition)}
    bounds = {part for part in parts if isinstance(part, sympy.GreaterThan | sympy.LessThan | sympy.Ne)}
    if not bounds:
        return sympy.And(*parts)
    ranges: dict[sympy.Expr, _Range] = defaultdict(_Range)
    for bound in bounds:
        form, value, rises = _solved(bound.lhs - bound.rhs)
        if isinstance(bound, sympy.Ne):
            ranges[form].excluded.add(value)
        else:
            (ranges[form].lows if rises == isinstance(bound, sympy.GreaterThan) else ranges[form].highs).append(value)
    whole = set()
    for part in parts:
        if isinstance(part, NotNegative):
            form, value, rises = _solved(part.args[0])
            if rises and form in ranges:
                ranges[form].assumed_low = max(ranges[form].assumed_low, value)
        elif isinstance(part, Whole):  # if 52 - n is whole then so is n, but a whole 60*p says less about p
            constant, rest = part.args[0].as_coeff_Add()
            whole |= {rest, -rest} if constant.is_Integer else set()
    merged = [c for form, known in ranges.items() for c in known.conditions(form, _is_whole(form, whole))]
    return sympy.And(*map(_two_sided, merged), *(parts - bounds))


def _is_whole(form: sympy.Expr, whole: set[sympy.Expr]) -> bool:
    return (
        form in whole
        or form.is_Integer
        or ((form.is_Add or form.is_Mul) and all(_is_whole(a, whole) for a in form.args))
    )


def may_be_negative(formula: sympy.Expr) -> bool:
    """Return whether a formula in counts takes something away, as n - k does and n + k does not."""
    return any(term.could_extract_minus_sign() for term in sympy.Add.make_args(formula))


def has_both_signs(formula: sympy.Expr) -> bool:
    """Return whether a sum both adds and takes away, as n - k does and neither n + k nor -n - k does."""
    return len({term.could_extract_minus_sign() for term in sympy.Add.make_args(formula)}) > 1


def at_least(count: object, least: object) -> Condition:
    """Return the condition that one formula in counts is at least another.

    A count such as n + 4 needs no stated condition to be at least 4, since n is taken to be 0 or more.
    """
    excess = (sympy.S(count) - least).expand()
    return excess >= 0 if may_be_negative(excess) else NotNegative(excess)


def can_be_large(formula: object) -> bool:
    """Return whether a formula in counts adds some symbol, as n - k does and 5 - k does not."""
    return not all(term.could_extract_minus_sign() or term.is_number for term in sympy.Add.make_args(formula))


def are_counts(values: Iterable[object]) -> list[Condition]:
    """Return the conditions that some formulas are whole numbers of 0 or more."""
    symbolic = [value for value in map(sympy.S, values) if value.free_symbols]
    return [*(at_least(value, 0) for value in symbolic), *map(Whole, symbolic)]


def large_enough_deck(counts: Iterable[object], cards: object) -> Condition:
    """Return the condition that some counts, which may be formulas, make a deck of at least so many cards."""
    counts = list(counts)
    return all_of([at_least(sympy.Add(*counts), cards), *are_counts(counts)])
