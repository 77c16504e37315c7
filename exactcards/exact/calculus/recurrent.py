"""The sum and the limit of a sequence such as n (5/6)^n, which satisfies a recurrence with constant coefficients.

The chance of exactly n steps is of this kind. sympy is slow with its square roots, and does not know our sums over
roots. But twice as many values as the recurrence's order fix the sequence's generating function.
"""

import sympy
from flint import fmpq, fmpq_poly

from exactcards.exact.algebraic import kernel
from exactcards.exact.exact import Number, from_fraction, is_rational, to_fraction
from exactcards.exact.substituting import substituted
from exactcards.exact.sums import first_defined, recurrence_order

_MOST_ORDER = 250


def _generating_function(term: sympy.Expr, n: sympy.Symbol, start: int) -> tuple[fmpq_poly, fmpq_poly] | None:
    """Return the numerator and denominator of the sum of term(start + i) z^i, if it is a sequence of that kind."""
    order = recurrence_order(term, n) if term.free_symbols == {n} else None
    if order is None or order > _MOST_ORDER:
        return None
    values = [substituted(term, {n: start + i}) for i in range(2 * order)]
    if not all(map(is_rational, values)):
        return None
    exactly = list(map(to_fraction, values))
    bottom = fmpq_poly(kernel([exactly[i : i + order + 1] for i in range(order)])[0][::-1])
    return (bottom * fmpq_poly(exactly)).truncate(order), bottom


def _at_one(top: fmpq_poly, bottom: fmpq_poly) -> Number | None:
    """Return the value of a power series at 1, if all its poles are surely farther out than that."""
    common = top.gcd(bottom)
    top, bottom = top // common, bottom // common
    converges = all(abs(root) > 1 for root, _ in bottom.numer().complex_roots())
    return from_fraction(fmpq(top(1) / bottom(1))) if converges else None


def endless_sum(term: sympy.Expr, n: sympy.Symbol, start: int) -> Number | None:
    """Return the sum of a sequence from `start` on, or None if this method does not find it."""
    function = _generating_function(term, n, start)
    return function and _at_one(*function)


def sequence_limit(term: sympy.Expr, n: sympy.Symbol) -> Number | None:
    """Return the limit of a sequence, which is the sum of its differences, or None if this method does not find it."""
    function = _generating_function(term, n, first_defined(term, n))
    return function and _at_one(function[0] * fmpq_poly([1, -1]), function[1])
