"""Clocks for a race in which a card counts each time it is drawn.

Each group's hits are then a Poisson process: exactly j by time t has chance exp(-w t) (w t)^j / j!. Every
density holds the same exponential, so only the polynomial in t is kept.
"""

import sympy
from flint import fmpq, fmpq_poly

from exactcards.engine.counting.clocks import Decay, Kinds, Polynomial, integrate, pooled
from exactcards.exact.exact import is_rational
from exactcards.exact.field import Scalar, add_up, coefficients_in, divide, scalar
from exactcards.games.race.setup import RaceSetup
from exactcards.runtime.limits import meter

_TIME = sympy.Dummy("t")


def _rate(kinds: Kinds) -> Scalar:
    return add_up(scalar(weight) * count for weight, count in kinds.items())


class RepeatClocks:
    """Has the methods of Clocks that a race with replacement uses. With symbols, a polynomial is a Scalar in t."""

    def __init__(self, setup: RaceSetup) -> None:
        kinds = pooled([group.kinds for group in setup.groups])
        hits = sum(group.need for group in setup.groups)
        meter().states(hits * hits // 20, "terms")
        self._group_rate = _rate(kinds)
        self.total_rate = self._group_rate + _rate(setup.blanks)
        self._time = fmpq_poly([0, 1]) if all(map(is_rational, kinds)) else scalar(_TIME)
        self.one = self._time**0

    def exactly(self, kinds: Kinds, below: int) -> list[Polynomial]:
        """Return the chances of exactly 0, 1, ... hits, short of `below`."""
        rate, table = _rate(kinds), [self.one]
        for j in range(1, below):
            table.append(table[-1] * self._time * (rate * fmpq(1, j)))
        return table

    def last_hit(self, kinds: Kinds, need: int) -> Polynomial:
        """Return the density of the time of a group's winning hit."""
        return self.exactly(kinds, need)[-1] * _rate(kinds)

    def decays(self, density: Polynomial) -> list[Decay]:
        """Return the terms of a density."""
        tops, (bottom,) = (density.coeffs(), [1]) if type(density) is fmpq_poly else coefficients_in(density, _TIME)
        return [(divide(top, bottom), self._group_rate, m) for m, top in enumerate(tops) if top]

    def integral(self, density: Polynomial, power: int = 0) -> Scalar:
        """Return the integral over all time of a density times a power of t."""
        return integrate(self.decays(density), power)
