"""Fitting a ratio of polynomials to exact values, by linear algebra."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

import sympy
from flint import fmpq

from exactcards.exact.algebraic import kernel
from exactcards.exact.exact import to_fraction
from exactcards.exact.field import scalar
from exactcards.exact.substituting import substituted
from exactcards.exact.writing import written
from exactcards.questions.guessing.conjecture import Point
from exactcards.runtime.limits import meter


def monomials(variables: int, degree: int) -> list[Point]:
    """Return the powers in each product of some variables that has at most a given degree."""
    return [powers for powers in product(range(degree + 1), repeat=variables) if sum(powers) <= degree]


def fitted_ratio(
    values: Mapping[Point, fmpq], symbols: Sequence[sympy.Symbol], degree: int, bases: Sequence[sympy.Expr] = ()
) -> sympy.Expr | None:
    """Return (p + p1 b1 + p2 b2 + ...)/q for some `bases` b, with polynomials of a degree, if that fits the values.

    Multiplied by q, each value is one linear equation for the polynomials' coefficients.
    """
    powers, rows = monomials(len(symbols), degree), []
    for point, value in values.items():
        meter().tick()
        at = dict(zip(symbols, point, strict=True))
        factors = [-value, fmpq(1), *(to_fraction(substituted(base, at)) for base in bases)]
        rows.append([factor * prod(map(pow, point, own)) for factor in factors for own in powers])
    for coefficients in map(iter, kernel(rows)):
        q, *tops = (
            sympy.Add(*(next(coefficients) * prod(map(pow, symbols, own)) for own in powers))
            for _ in range(len(bases) + 2)
        )
        if q != 0:
            return written(scalar(sum(top * base for top, base in zip(tops, [1, *bases], strict=True)) / q), ())
    return None
