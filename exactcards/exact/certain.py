"""The sign and the floor of an irrational number, found with certainty.

FLINT's ball arithmetic gives an interval that is proved to hold the number. It is narrowed until it decides the
question. No interval can show that a number is exactly 0, so that is proved by algebra, or else refused.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import prod

import sympy
from flint import acb, arb, ctx

from exactcards.exact.algebraic import polynomial_of, reduced
from exactcards.exact.exact import Number, is_rational, to_fraction
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import meter

_PRECISIONS = (128, 512, 2048, 8192, 32768)  # bits, beyond those of the numbers that are written in the value
_SUSPECT_ZERO_AT = 2048

_BALLS: dict[type, Callable[..., arb]] = {
    sympy.Add: lambda *parts: sum(parts),
    sympy.Mul: lambda *parts: prod(parts),
    sympy.UnevaluatedExpr: lambda part: part,
    sympy.Abs: abs,
    sympy.exp: arb.exp,
    sympy.log: arb.log,
    sympy.gamma: arb.gamma,
    sympy.zeta: arb.zeta,
    type(sympy.pi): arb.pi,
    type(sympy.E): arb.const_e,
    type(sympy.EulerGamma): arb.const_euler,
}


@lru_cache(maxsize=32)
def _roots(root: sympy.CRootOf, _precision: int) -> list[acb]:
    """Return all roots of a root's polynomial. FLINT lists the real ones first and in order, as sympy does."""
    return [ball for ball, _ in polynomial_of(root).numer().complex_roots()]


def _ball(value: sympy.Expr) -> arb:
    meter().tick()
    if value.is_Rational:
        return arb(to_fraction(value))
    if value.is_Pow:
        return _ball(value.base) ** (int(value.exp) if value.exp.is_Integer else _ball(value.exp))
    if isinstance(value, sympy.CRootOf) and (root := _roots(value, ctx.prec)[value.index]).imag.is_zero():
        return root.real
    if type(value) in _BALLS:
        return _BALLS[type(value)](*map(_ball, value.args))
    # Any other function has come from a user's own Python. For those, sympy keeps track of the error.
    digits = ctx.prec * 3 // 10
    try:
        near = sympy.Rational(value.evalf(digits + 2, strict=True))
    except (ArithmeticError, TypeError):
        return arb.nan()
    return arb(to_fraction(near), to_fraction(abs(near) / 10**digits))


def _balls(value: sympy.Expr) -> Iterator[tuple[int, arb]]:
    """Yield ever narrower intervals around a value, each with its precision. Past the last, raise."""
    written = max((abs(part.p).bit_length() + part.q.bit_length() for part in value.atoms(sympy.Rational)), default=0)
    for precision in _PRECISIONS:
        meter().bits(4 * written)
        with ctx.workprec(precision + written):
            ball = _ball(value)
        yield precision, ball
    raise ExactCardsError(f"cannot tell with certainty whether {shown(value)} is 0; simplify it first")


def is_finite_and_real(value: sympy.Expr) -> bool:
    """Return whether the first interval shows a number to be real. The logarithm of -1, say, has no interval."""
    return value.is_finite is not False and next(_balls(value))[1].is_finite()


def _is_proved_zero(value: sympy.Expr) -> bool:
    if reduced(value) == 0:
        return True
    with meter().watching():
        try:
            return bool(sympy.minimal_polynomial(value).is_Symbol)
        except (sympy.polys.polyerrors.NotAlgebraic, NotImplementedError):
            return bool(sympy.simplify(sympy.expand_log(value, factor=True)) == 0)


def sign(value: Number) -> int:
    """Return -1, 0 or 1 for a real number.

    >>> sign(sympy.sqrt(2) + sympy.sqrt(3) - sympy.pi), sign(sympy.sqrt(3 + 2 * sympy.sqrt(2)) - sympy.sqrt(2) - 1)
    (1, 0)
    """
    value = sympy.S(value)
    if value.is_Rational or value.is_infinite:
        return int(sympy.sign(value))
    for precision, ball in _balls(value):
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
        if precision == _SUSPECT_ZERO_AT and _is_proved_zero(value):
            break
    return 0


def order(a: Number, b: Number) -> int:
    """Return the sign of a - b, for real numbers that may be infinite."""
    if is_rational(a) and is_rational(b):
        x, y = to_fraction(a), to_fraction(b)
        return (x > y) - (x < y)
    return 0 if a == b else sign(a - b)


def binary_magnitude(value: sympy.Expr) -> int:
    """Return the power of two of a real number that is not 0, give or take one."""
    ball = next(ball for _, ball in _balls(value) if ball.rel_accuracy_bits() > 4)
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def floor(value: Number) -> int:
    """Return the greatest whole number that is at most a finite real number."""
    if is_rational(value):
        return int(to_fraction(value).floor())
    if not sign(value):
        return 0
    bits = max(binary_magnitude(value), 0)
    meter().bits(4 * bits)
    precision = bits + 64
    while True:
        with ctx.workprec(precision):
            if (ball := _ball(value)).is_finite() and ball.rad() < 0.25:
                nearest = int((ball.mid() + 0.5).floor().unique_fmpz())
                break
        meter().bits(precision := 2 * precision)
    return nearest if sign(value - nearest) >= 0 else nearest - 1
