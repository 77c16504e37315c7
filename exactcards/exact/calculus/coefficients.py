"""The coefficient of z^n in a ratio of polynomials, as a formula in n.

Put x = 1/z. The coefficient is then a sum of residues, one for each root r of the denominator, and each is r^n times
a polynomial in n. The roots of one factor are taken together, so that none has to be found.
"""

from collections.abc import Iterator

import sympy

from exactcards.exact.algebraic import reduced
from exactcards.exact.calculus.common import using_sympy
from exactcards.exact.conditions import Condition, at_least, has_both_signs
from exactcards.exact.exact import Number
from exactcards.exact.field import RationalFunction, Scalar, add_up, coefficients_in, conditions_of, provided, scalar
from exactcards.exact.sums import SumOverRoots

_X, _POWER = sympy.Dummy("x"), sympy.Dummy("n")


def _reversed(coefficients: list[Scalar]) -> sympy.Poly:
    """Return a polynomial in z, given from its lowest coefficient up, as one in x = 1/z."""
    plain = [c.unfactored() if isinstance(c, RationalFunction) else sympy.Rational(str(c)) for c in coefficients]
    return sympy.Poly(plain, _X, field=True)


def _at_simple_roots(top: sympy.Poly, factor: sympy.Poly, times: int) -> sympy.Poly:
    """Return the a for which a x^n / factor has the residues of top x^n / factor^times.

    Write top as u factor + v factor'. A derivative has no residue, so the second part can be integrated by parts,
    which lowers the power by one (Hermite's reduction).
    """
    x = sympy.Poly(_X, _X, field=True)
    for power in range(times - 1, 0, -1):
        v = top * factor.diff().invert(factor) % factor
        u = (top - v * factor.diff()).exquo(factor)
        derivative = v.diff() + v * x.invert(factor**power) * sympy.Poly(_POWER, _X, field=True)
        top = (u + derivative.mul_ground(sympy.Rational(1, power))) % factor**power
    return top


def _over_the_roots(top: sympy.Poly, factor: sympy.Poly, n: Number) -> sympy.Expr:
    """Return the sum of top(r) r^n / factor'(r) over the roots r of a polynomial whose highest coefficient is 1."""
    above, below = ([c.xreplace({_POWER: sympy.S(n)}) for c in reversed(p.all_coeffs())] for p in (top, factor))
    if factor.degree() == 1:
        return above[0] * sympy.factor(-below[0]) ** n
    discriminant = below[1] ** 2 - 4 * below[0]
    if factor.degree() == 2 and discriminant.is_Rational and 0 < discriminant.p * discriminant.q < 10**12:
        slopes = [sympy.sqrt(discriminant), -sympy.sqrt(discriminant)]
        roots = [((slope - below[1]) / 2, slope) for slope in slopes]
        weights = [sympy.Add(*(c * reduced(r**i / slope) for i, c in enumerate(above))).expand() for r, slope in roots]
        return sympy.Add(*(weight * root**n for weight, (root, _) in zip(weights, roots, strict=True)))
    return SumOverRoots(n, tuple(above), tuple(below))


def _parts(top: sympy.Poly, bottom: sympy.Poly, factors: list[sympy.Poly], n: Number) -> Iterator[sympy.Expr]:
    for factor in factors:
        others, times = bottom, 0
        while not others % factor:
            others, times = others.exquo(factor), times + 1
        own = top * others.invert(factor**times) % factor**times
        yield _over_the_roots(_at_simple_roots(own, factor, times), factor, n)


def _roots_stay_apart(result: Scalar) -> list[Condition]:
    """Return the conditions that a result's denominator is not 0. At p = 1/2, say, the roots p and 1 - p are one."""
    factors = result.denominator_factors() if isinstance(result, RationalFunction) else []
    return [sympy.Ne(factor, 0) for factor in factors if has_both_signs(factor)]


def coefficient(ratio: Scalar, z: sympy.Symbol, n: Number) -> Scalar:
    """Return the coefficient of z^n, with the condition on n under which that formula holds.

    >>> from exactcards.exact.field import expression
    >>> z, n = sympy.symbols("z n")
    >>> expression(coefficient(scalar(z / (6 - 5 * z)), z, n))
    Piecewise(((5/6)**(n - 1)/6, n >= 1))
    """
    if not ratio:
        return 0
    above, below = coefficients_in(ratio, z)
    shift = len(below) - len(above) - 1
    first = max(0, -shift)  # before this, the coefficients are exceptions
    poles = ratio.denominator_factors() if isinstance(ratio, RationalFunction) else []
    with using_sympy("a formula for the chance"):
        factors = [
            _reversed(coefficients_in(scalar(pole), z)[0]).monic() for pole in poles if pole.has(z) and pole != z
        ]
        top = _reversed(above) * sympy.Poly(_X ** (shift + first), _X)
        result = add_up(map(scalar, _parts(top, _reversed(below), factors, n - first)))
    return provided(result, [at_least(n, first), *_roots_stay_apart(result), *conditions_of(ratio)])
