"""Exact arithmetic with one algebraic number: a square root, or a real root of a polynomial.

sympy leaves ((1 + sqrt(5))/2)**30 as it stands, so it does not see that Binet's formula gives a whole number. Here
such a value is worked out as a polynomial in the root, modulo the polynomial that the root satisfies.
"""

from collections import defaultdict
from math import prod

import sympy
from flint import fmpq, fmpq_mat, fmpq_poly

from exactcards.exact.exact import Number, exact, from_fraction, is_rational, to_fraction
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter

_RADICAL_BITS = 100  # sympy factors what it takes a root of, which is slow for longer numbers


def in_flint(polynomial: sympy.Expr, x: sympy.Symbol) -> fmpq_poly:
    """Return a polynomial in one symbol, whose coefficients are fractions, as FLINT holds it."""
    return fmpq_poly([to_fraction(c) for c in reversed(sympy.Poly(polynomial, x).all_coeffs())])


def kernel(rows: list[list[fmpq]]) -> list[list[int]]:
    """Return a basis of the solutions of some linear equations whose right sides are all 0."""
    columns, size = fmpq_mat(rows).numer_denom()[0].nullspace()
    return [[int(columns[row, column]) for row in range(columns.nrows())] for column in range(size)]


def polynomial_of(root: sympy.Expr) -> fmpq_poly:
    """Return the irreducible polynomial that a square root or a CRootOf satisfies."""
    if isinstance(root, sympy.CRootOf):
        return in_flint(root.expr, root.poly.gen)
    return fmpq_poly([-to_fraction(root.base), 0, 1])


def _irrational_parts(value: sympy.Expr) -> frozenset[sympy.Expr]:
    """Return what a value is made of, apart from fractions, by sums, products and whole powers."""
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        return frozenset().union(*map(_irrational_parts, value.args))
    return frozenset() if value.is_Rational else frozenset([value])


def _is_root(part: sympy.Expr) -> bool:
    return isinstance(part, sympy.CRootOf) or (part.is_Pow and part.base.is_Integer and part.exp is sympy.S.Half)


def _in_powers_of_root(value: sympy.Expr, modulus: fmpq_poly) -> fmpq_poly:
    """Return a value that is made of one root as a polynomial in it, of lower degree than the root's own."""
    gauge = meter()
    gauge.tick()
    if value.is_Rational:
        return fmpq_poly([to_fraction(value)])
    if _is_root(value):
        return fmpq_poly([0, 1])
    if not value.is_Pow:
        parts = [_in_powers_of_root(part, modulus) for part in value.args]
        return fmpq_poly(sum(parts) if value.is_Add else prod(parts)) % modulus
    base, result = _in_powers_of_root(value.base, modulus), fmpq_poly([1])
    if value.exp < 0:
        if not base:
            raise ExactCardsError("the formula divides by an expression that is 0")
        base = base.xgcd(modulus)[1]
    for digit in bin(abs(int(value.exp)))[2:]:
        gauge.bits(2 * len(result) * (result.numer().height_bits() + result.denom().bit_length()))
        result = result * result * (base if digit == "1" else 1) % modulus
    return result


def _reduced_part(value: sympy.Expr, root: sympy.Expr) -> sympy.Expr:
    powers = _in_powers_of_root(value, polynomial_of(root))
    if powers.degree() > 0 and isinstance(root, sympy.CRootOf):
        return value  # a power of such a root reads better than the long polynomial that it equals
    return from_fraction(powers[0]) + from_fraction(powers[1]) * root


def reduced(value: Number) -> Number:
    """Return a number with its square roots multiplied out, and as a fraction if its roots cancel.

    >>> root = sympy.sqrt(5)
    >>> reduced((((1 + root) / 2) ** 30 - ((1 - root) / 2) ** 30) / root), reduced(1 / (1 + root))
    (832040, -1/4 + sqrt(5)/4)
    """
    if is_rational(value) or not sympy.S(value).is_number:
        return value
    groups = defaultdict(list)
    for term in sympy.Add.make_args(value):
        groups[_irrational_parts(term)].append(term)
    sums = []
    for roots, terms in groups.items():
        has_one_root = len(roots) == 1 and _is_root(*roots)
        sums.append(_reduced_part(sympy.Add(*terms), *roots) if has_one_root else sympy.Add(*terms))
    return exact(sympy.Add(*sums))


def real_roots(polynomial: fmpq_poly, x: sympy.Symbol) -> list[sympy.Expr]:
    """Return the distinct real roots of a polynomial. One that no short radical gives is a CRootOf in the symbol x."""
    gauge, found = meter(), []
    gauge.states(20 * polynomial.degree() ** 2, "steps to part the roots")  # FLINT cannot be interrupted
    for factor, _ in polynomial.numer().factor()[1]:
        count = sum(ball.imag.is_zero() for ball, _ in factor.complex_roots())
        with gauge.watching():
            own = sympy.Poly([int(c) for c in reversed(factor.coeffs())], x)
            is_short = factor.height_bits() < _RADICAL_BITS
            found += [sympy.rootof(own, index, radicals=is_short) for index in range(count)]
    return found
