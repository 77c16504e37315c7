"""Clocks for a race in which a card counts each time it is drawn.

Each group's hits are then a Poisson process: exactly j by time t has chance exp(-w t) (w t)^j / j!. Every
density holds the same exponential, so only the polynomial in t is kept.
"""

from collections.abc import Iterator

from flint import fmpq, fmpq_poly

from exactcards.engine.counting.clocks import Kinds, Polynomial, Sparse, integrate, nonzero, pooled
from exactcards.exact.exact import is_rational
from exactcards.exact.field import Scalar, add_up, scalar
from exactcards.games.race.setup import RaceSetup
from exactcards.runtime.limits import meter


def _rate(kinds: Kinds) -> Scalar:
    return add_up(scalar(weight) * count for weight, count in kinds.items())


class RepeatClocks:
    """Has the methods of Clocks that a race with replacement uses."""

    def __init__(self, setup: RaceSetup) -> None:
        kinds = pooled([group.kinds for group in setup.groups])
        hits = sum(group.need for group in setup.groups)
        meter().states(hits * hits // 20, "terms")
        self._group_rate = _rate(kinds)
        self.total_rate = self._group_rate + _rate(setup.blanks)
        self.one: Polynomial = fmpq_poly([1]) if all(map(is_rational, kinds)) else Sparse({0: fmpq(1)})
        self.zero: Polynomial = self.one - self.one

    def exactly(self, kinds: Kinds, below: int) -> list[Polynomial]:
        """Return the chances of exactly 0, 1, ... hits, short of `below`."""
        rate, table = _rate(kinds), [self.one]
        for j in range(1, below):
            table.append(table[-1].left_shift(1) * (rate * fmpq(1, j)))
        return table

    def last_hit(self, kinds: Kinds, need: int) -> Polynomial:
        """Return the density of the time of a group's winning hit."""
        return self.exactly(kinds, need)[-1] * _rate(kinds)

    def decays(self, density: Polynomial) -> Iterator[tuple[Scalar, Scalar, int]]:
        """Return the terms c t^m exp(-k t) of a density, as (c, k, m)."""
        return ((c, self._group_rate, m) for m, c in nonzero(density))

    def integral(self, density: Polynomial, power: int = 0) -> Scalar:
        """Return the integral over all time of a density times a power of t."""
        return integrate(self.decays(density), power)
