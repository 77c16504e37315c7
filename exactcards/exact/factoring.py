"""Factoring integer polynomials in bounded time.

FLINT's factoring cannot be interrupted, and in several symbols it can take minutes from about degree 25. So a
large polynomial gives up only its linear factors, which are most of those that card counts and weights have.
"""

from math import lcm

from flint import fmpq, fmpq_mpoly_ctx, fmpz, fmpz_mpoly, fmpz_poly

from exactcards.runtime.limits import meter

_MOST_TERMS = 3000
_DEGREE_IN_ONE = 1000
_DEGREE_IN_SEVERAL = 14


def _is_small(polynomial: fmpz_mpoly) -> bool:
    several = sum(degree > 0 for degree in polynomial.degrees()) > 1
    most = _DEGREE_IN_SEVERAL if several else _DEGREE_IN_ONE
    return len(polynomial) <= _MOST_TERMS and polynomial.total_degree() <= most


def _fully_factored(polynomial: fmpz_mpoly) -> tuple[fmpz, list[tuple[fmpz_mpoly, int]]]:
    """Factor over the rationals, since python-flint's integer version overflows on coefficients past 2^31."""
    ring = polynomial.context()
    content, found = fmpq_mpoly_ctx.get(ring.names()).from_dict(polynomial.to_dict()).factor()
    return content.p, [(ring.from_dict({k: c.p for k, c in part.to_dict().items()}), power) for part, power in found]


def _linear_factors(polynomial: fmpz_mpoly) -> tuple[list[fmpz_mpoly], fmpz_mpoly]:
    """Return the linear factors of a squarefree polynomial, and what is left.

    Fix all symbols but one. Each linear factor then gives a rational root, where it is the tangent plane.
    """
    ring, found = polynomial.context(), []
    names, rational = ring.names(), fmpq_mpoly_ctx.get(ring.names())
    for free, name in enumerate(names):
        if not 0 < polynomial.degrees()[free] <= _DEGREE_IN_ONE:
            continue
        point = [1009 + 7919 * i**3 for i in range(len(names))]
        line = fmpz_poly()
        for powers, coefficient in polynomial.subs(
            {n: x for n, x in zip(names, point, strict=True) if n != name}
        ).terms():
            line[int(powers[free])] = coefficient
        slopes = [rational.from_dict(polynomial.derivative(n).to_dict()) for n in names]
        for factor, _ in line.factor()[1]:
            meter().tick()
            if factor.degree() == 1:
                at = [fmpq(-factor[0], factor[1]) if i == free else fmpq(x) for i, x in enumerate(point)]
                normal = [slope(*at) for slope in slopes]
                plane: list[fmpq] = [*normal, -sum(a * x for a, x in zip(normal, at, strict=True))]
                scale = lcm(*(int(a.q) for a in plane))
                candidate: fmpz_mpoly = sum((a * scale).p * x for a, x in zip(plane, [*ring.gens(), 1], strict=True))
                if not candidate.is_constant():
                    candidate = candidate.primitive()[1] * (1 if candidate.leading_coefficient() > 0 else -1)
                    quotient, remainder = divmod(polynomial, candidate)
                    if remainder.is_zero():
                        found.append(candidate)
                        polynomial = quotient
    return found, polynomial


def factors(polynomial: fmpz_mpoly) -> tuple[fmpz, list[tuple[fmpz_mpoly, int]]]:
    """Return a polynomial's content, and its factors with their powers."""
    meter().tick()
    if polynomial.is_zero():
        return fmpz(0), []
    if _is_small(polynomial):
        return _fully_factored(polynomial)
    content, parts = polynomial.factor_squarefree()
    found = []
    for part, power in parts:
        linear, rest = _linear_factors(part)
        unit, others = _fully_factored(rest) if _is_small(rest) else (1, [(rest, 1)])
        content *= unit ** int(power)
        found += [(factor, power) for factor in linear] + [(factor, times * power) for factor, times in others]
    return content, found
