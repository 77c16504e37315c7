"""Guessing a product of factorials in several variables, such as 1/C(a + b, a).

If one variable grows by 1, such a product is multiplied by a rational function. The linear factors of that function
show which factorials it has. What is left when those are divided out is a rational function again.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import gcd, prod
from operator import mul
from typing import TypeAlias

import sympy
from flint import fmpq

from exactcards.exact.exact import to_fraction
from exactcards.exact.substituting import substituted
from exactcards.exact.writing import with_binomials
from exactcards.questions.guessing.conjecture import Point

Fit: TypeAlias = Callable[[Mapping[Point, fmpq]], sympy.Expr | None]  # finds a rational function with given values


def _factorials_in(ratio: sympy.Expr, symbols: Sequence[sympy.Symbol], place: int) -> dict[Point, sympy.Rational]:
    """Return the power of each factorial that a step in one variable shows, by the slopes of its argument.

    A step in a turns (a + b)! into (a + b + 1) times that, and (2a)! into (2a + 1) (2a + 2) times that.
    """
    found = Counter[Point]()
    for factor, power in sympy.factor(ratio).as_powers_dict().items():
        if factor.has(symbols[place]) and sympy.total_degree(factor) == 1:
            slopes = tuple(int(factor.coeff(symbol)) for symbol in symbols)
            side = 1 if next(filter(None, slopes)) > 0 else -1
            found[tuple(side * slope for slope in slopes)] += power
            if gcd(*slopes) == 2:
                found[tuple(side * slope // 2 for slope in slopes)] -= power
    return {slopes: sympy.Rational(power * gcd(*slopes), slopes[place]) for slopes, power in found.items() if power}


def fitted_product(values: Mapping[Point, fmpq], symbols: Sequence[sympy.Symbol], fit: Fit) -> sympy.Expr | None:
    """Return a product of factorials, powers and a rational function that fits the values which are not 0."""
    values = {point: value for point, value in values.items() if value}
    powers: dict[Point, sympy.Rational] = {}
    leads = []
    for place, symbol in enumerate(symbols):
        after = {point: (*point[:place], point[place] + 1, *point[place + 1 :]) for point in values}
        ratio = fit({point: values[later] / values[point] for point, later in after.items() if later in values})
        if ratio is None:
            return None
        powers = _factorials_in(ratio, symbols, place) | powers
        top, bottom = sympy.fraction(sympy.together(ratio))
        leads.append(sympy.cancel(sympy.LC(top, symbol) / sympy.LC(bottom, symbol)))
    if not (all(power.is_Integer for power in powers.values()) and all(lead.is_Rational for lead in leads)):
        return None
    term = sympy.S.One
    for slopes, power in powers.items():
        if sum(sum(map(mul, slopes, point)) for point in values) < 0:  # 1/(b - a)! has the factors of (a - b)!
            slopes, power = tuple(-slope for slope in slopes), -power
        least = min(0, *(sum(map(mul, slopes, point)) for point in values))
        term *= sympy.factorial(sum(map(mul, slopes, symbols)) - least) ** power
        leads = [lead / sympy.S(slope) ** (slope * power) for lead, slope in zip(leads, slopes, strict=True)]
    term = with_binomials(term) * prod(map(pow, leads, symbols))
    at = {point: substituted(term, dict(zip(symbols, point, strict=True))) for point in values}
    rest = fit({point: value / to_fraction(at[point]) for point, value in values.items()}) if all(at.values()) else None
    return None if rest is None else rest * term
