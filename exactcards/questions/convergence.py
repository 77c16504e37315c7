"""Where the series of a generating function converges. Its formula has values elsewhere too, which mean nothing."""

import sympy

from exactcards.exact import certain
from exactcards.exact.algebraic import in_flint, real_roots
from exactcards.exact.assumptions import Assumption, NotZero
from exactcards.exact.conditions import Condition
from exactcards.exact.field import RationalFunction, Scalar
from exactcards.exact.writing import whole_parts
from exactcards.questions import terms
from exactcards.questions.terms import Node

_Z = sympy.Dummy("z")


class Converges(Assumption):
    """The arguments are z, and the coefficients of a factor of the denominator, the highest first.

    No chance is negative, so the series converges up to the denominator's least positive root (Pringsheim's theorem).
    """

    demand = "its series converges, for which {} must be nearer to 0"

    @classmethod
    def eval(cls, z: sympy.Expr, *coefficients: sympy.Expr) -> Condition | None:
        if not all(part.is_number for part in (z, *coefficients)):
            return None
        if not all(c.is_Rational for c in coefficients):
            return WithinOne(z)
        roots = real_roots(in_flint(sympy.Poly(coefficients, _Z).as_expr(), _Z), _Z)
        return sympy.S(not any(certain.sign(root) > 0 and certain.order(root, abs(z)) <= 0 for root in roots))


class WithinOne(Assumption):
    demand = "{} is between -1 and 1, since the variable has no bound and the mean may be infinite"

    @classmethod
    def eval(cls, z: sympy.Expr) -> Condition | None:
        return sympy.S(certain.order(abs(z), 1) <= 0) if z.is_number else None


def convergence(x: Node, function: Scalar, z: sympy.Symbol) -> list[Condition]:
    """Return the conditions on z under which the mean of z**x is what a function says."""
    if type(function) is not RationalFunction:
        return []
    poles = [factor for factor in function.denominator_factors() if factor.has(z) and factor != z]
    low, high = terms.bounds(x)
    if any(part.has(z) for part in whole_parts(function)) or (poles and low is None):
        # With a pole at 1 the variable can be -oo.
        finite = [NotZero(pole.xreplace({z: 1})) for pole in poles if low is None and pole.free_symbols != {z}]
        return [*finite, *(WithinOne(size) for size, end in ((z, high), (1 / z, low)) if end is None)]
    return [Converges(z, *sympy.Poly(pole, z).all_coeffs()) for pole in poles]
