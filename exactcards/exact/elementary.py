"""The small functions of the query language, on numbers and on formulas. Each is exact, and real."""

import sympy
from flint import fmpq

from exactcards.exact import arithmetic, certain
from exactcards.exact.exact import Number, exact, from_fraction, is_symbolic, whole
from exactcards.exact.field import add_up
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import meter


def sqrt(x: Number) -> Number:
    """Return the square root."""
    return arithmetic.power(x, sympy.S.Half)


def exp(x: Number) -> Number:
    """Return e to the power x."""
    return arithmetic.power(sympy.E, x)


def log(x: Number, base: Number | None = None) -> Number:
    """Return the logarithm, which is the natural one unless a base is given.

    >>> log(8, 2), log(sympy.E**3)
    (3, 3)
    """
    for value in (x, base):
        if value is not None and not is_symbolic(value) and certain.sign(value) <= 0:
            raise ExactCardsError(f"{shown(value)} has no logarithm; pass a number above 0")
    if base == 1:
        raise ExactCardsError("1 cannot be the base of a logarithm; pass another")
    return exact(sympy.log(x) if base is None else sympy.log(x, base), "the logarithm")


def floor(x: Number) -> Number:
    """Return the greatest whole number that is at most x."""
    return arithmetic.floor_divide(x, 1)


def ceil(x: Number) -> Number:
    """Return the least whole number that is at least x."""
    return exact(sympy.ceiling(x)) if is_symbolic(x) else -floor(-x)


def round_to(x: Number, places: Number = 0) -> Number:
    """Return x rounded to so many decimal places. As in Python, a tie goes to the even digit.

    >>> round_to(sympy.sqrt(2), 3), round_to(sympy.Rational(5, 2))
    (707/500, 2)
    """
    if is_symbolic(x) or sympy.S(x).is_infinite:
        raise ExactCardsError(f"{shown(x)} cannot be rounded; pass a finite number")
    scale = arithmetic.power(10, whole(places, "the number of places", None))
    shifted = arithmetic.add(arithmetic.multiply(x, scale), sympy.S.Half)
    nearest = certain.floor(shifted)
    is_tie = not certain.sign(shifted - nearest)
    return arithmetic.divide(nearest - nearest % 2 if is_tie else nearest, scale)


def harmonic(n: Number, power: Number = 1) -> Number:
    """Return 1 + 1/2 + ... + 1/n, with each term raised to a power.

    >>> harmonic(4), harmonic(2, 2)
    (25/12, 5/4)
    """
    power = whole(power, "the power in harmonic", 1)
    if is_symbolic(n) or n is sympy.oo:
        meter().bits(100 * power**2)  # the sum of all terms needs a Bernoulli number
        return sympy.harmonic(n, power) if power > 1 else sympy.harmonic(n)
    n = whole(n, "the argument of harmonic")
    meter().bits(3 * n * power)
    return from_fraction(fmpq.harmonic(n) if power == 1 else fmpq(add_up(fmpq(1, k**power) for k in range(1, n + 1))))
