"""Whether two formulas are equal: by cancelling their difference, or by finding values that tell them apart."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import sympy

from exactcards.exact import certain
from exactcards.exact.assumptions import Whole
from exactcards.exact.cancelling import cancelled, simplified, simplified_by_sympy
from exactcards.exact.conditions import Condition, branch, conjuncts
from exactcards.exact.digits import is_real
from exactcards.exact.exact import Number, is_ratio, is_rational
from exactcards.exact.substituting import value_at
from exactcards.exact.sums import first_defined, recurrence_order
from exactcards.runtime.errors import unless_refused

Values = dict[sympy.Symbol, Number]

_SMALL = (3, 2, 7, 1, 12, 5, 0)
_LARGER = (4, 20, 33, 52, 101)
_FRACTIONS = tuple(sympy.Rational(*pair) for pair in [(1, 3), (1, 5), (3, 4), (1, 50), (1, 1000)])
_MOST_DRAWN, _MOST_TRIED = 1500, 150  # points; only those in range are tried
_MOST_ORDER = 200


class Comparison(NamedTuple):
    """`equal` is None if that was neither proved nor refuted. If it is False, the formulas differ at `values`."""

    equal: bool | None
    values: Values | None = None


def _candidates(symbol: sympy.Symbol, holds: Condition, formulas: sympy.Tuple) -> list[Number]:
    """Return values for a symbol: small ones, and those around the numbers in its conditions."""
    own = [condition for condition in conjuncts(holds) if condition.has(symbol)]
    edges = {abs(number) for condition in own for number in condition.atoms(sympy.Integer)}
    near = [int(edge) + step for edge in sorted(edges) for step in (0, 1, -1, 3) if edge > 3]
    counting = formulas.atoms(sympy.binomial, sympy.factorial, sympy.harmonic, sympy.Sum)
    is_whole = any(isinstance(c, Whole) and c.args[0] == symbol for c in own) or any(f.has(symbol) for f in counting)
    return [*_SMALL, *(() if is_whole else _FRACTIONS), *near, *_LARGER]


def _points_in_range(formulas: sympy.Tuple, holds: Condition) -> Iterator[Values]:
    """Yield values of the symbols for which a condition holds. They are the same on every run, the plainest first."""
    symbols = sorted(formulas.free_symbols | holds.free_symbols, key=str)
    candidates = [_candidates(symbol, holds, formulas) for symbol in symbols]
    generator, seen, found = random.Random(0), set(), 0
    for drawn in range(_MOST_DRAWN):
        point = tuple(generator.choice(values[: 1 + drawn // 5]) for values in candidates)
        if point not in seen:
            seen.add(point)
            values = dict(zip(symbols, point, strict=True))
            if value_at(sympy.Piecewise((1, holds), evaluate=False), values) is not None:
                yield values
                if (found := found + 1) == _MOST_TRIED:
                    return


def _is_zero(number: sympy.Expr) -> bool | None:
    """Return whether a real number is 0, or None if that cannot be told."""
    with unless_refused():
        return not certain.sign(number)
    return None


def _differ(a: Number | None, b: Number | None) -> bool:
    """Return whether two values are surely unequal. A formula that has no value at some point says nothing there."""
    if not (is_real(a) and is_real(b)):
        return a is not None and b is not None and a != b and sympy.oo in (abs(a), abs(b))
    return _is_zero(sympy.S(a) - b) is False


def told_apart(a: Number, b: Number, holds: Condition) -> Values | None:
    """Return values of the symbols that meet a condition and for which two formulas differ, if any are found."""
    for values in _points_in_range(sympy.Tuple(a, b), holds):
        if _differ(value_at(a, values), value_at(b, values)):
            return values
    return None


def _vanishes_by_recurrence(difference: sympy.Expr, holds: Condition) -> bool:
    """Return whether a formula such as Binet's is proved to be 0 for all whole n.

    If it satisfies a recurrence of order d, it is enough that it be 0 for d neighbouring values.
    """
    wholes = {c.args[0] for c in conjuncts(holds) if isinstance(c, Whole)}
    for n in sorted(difference.free_symbols & wholes, key=str):
        order = recurrence_order(difference, n)
        if order is not None and order <= _MOST_ORDER:
            start = first_defined(difference, n)
            values = (value_at(difference, {n: start + i}) for i in range(order))
            return all(value is not None and compared(value, 0).equal for value in values)
    return False


def compared(a: Number, b: Number) -> Comparison:
    """Return whether two formulas are equal wherever both hold.

    >>> n = sympy.Symbol("n")
    >>> compared(sympy.binomial(n, 2), n * (n - 1) / 2).equal, compared(2**n, n**2)
    (True, Comparison(equal=False, values={n: 3}))
    """
    if a == b or (is_rational(a) and is_rational(b)):
        return Comparison(True) if a == b else Comparison(False, {})
    (a, first), (b, second) = branch(a), branch(b)
    if a == b:
        return Comparison(True)
    is_finite, holds = not (a.is_infinite or b.is_infinite), first & second
    if is_finite and not cancelled(a - b):
        return Comparison(True)
    if (values := told_apart(a, b, holds)) is not None:
        return Comparison(False, values)
    if not is_finite:
        return Comparison(None)
    gap = a - b
    is_zero = _vanishes_by_recurrence(gap, holds) or (_is_zero(gap) if is_real(gap) else simplified_by_sympy(gap) == 0)
    return Comparison(is_zero or None)


def same_formula(a: Number, b: Number) -> bool | None:
    """Return what `compared` finds. Two ratios of polynomials are the same formula only if they cancel."""
    if is_rational(a) and is_rational(b):
        return bool(a == b)
    first, second = branch(a)[0], branch(b)[0]
    return not cancelled(first - second) if is_ratio(first) and is_ratio(second) else compared(a, b).equal


def simplest(formula: Number) -> Number:
    """Return a formula simplified, and 0 also where only a recurrence shows that it is."""
    inner, holds = branch(formula)
    return 0 if not is_ratio(inner) and _vanishes_by_recurrence(inner, holds) else simplified(formula)
