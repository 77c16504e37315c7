"""Weighted draws without replacement, as exponential clocks.

Give a card of weight w a clock that rings at an exponential time of rate w: the order of the rings is the
order of the draws. With x = exp(-t), the card is still undrawn at time t with chance x^w. So any chance at
time t is a polynomial in x, and x^k integrates over all t to 1/k.

A symbolic weight cannot be an exponent. So it has two variables of its own: one for x^w, and one for w. A last
variable z, the marker, can count draws.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from math import comb, factorial, gcd, lcm, prod
from typing import TypeAlias, TypeVar

from flint import fmpq, fmpz_mpoly, fmpz_mpoly_ctx

from exactcards.exact.exact import Number, is_rational
from exactcards.exact.field import Scalar, add_up, divide, scalar
from exactcards.questions.model import gather
from exactcards.runtime.limits import meter

Polynomial: TypeAlias = fmpz_mpoly
Kinds: TypeAlias = Mapping[Number, int]  # how many cards have each weight
Decay: TypeAlias = tuple[Scalar, Scalar, int]  # the term c t^m exp(-k t) of a density, as (c, k, m)
Key = TypeVar("Key")


def subsets(kinds: Kinds, most: int) -> int:
    """Return a bound on the distinct total weights of at most so many of some cards."""
    size = sum(kinds.values())
    by_kinds = prod(min(count, most) + 1 for count in kinds.values())
    return by_kinds if 2 * most >= size else min(by_kinds, sum(comb(size, j) for j in range(most + 1)))


class Clocks:
    """The polynomials for some cards. `terms` bounds how many terms one has, and `marks` the power of z."""

    def __init__(self, kinds: Kinds, terms: int, marks: int = 0) -> None:
        numeric = [w for w in kinds if is_rational(w)]
        top, bottom = gcd(*(w.numerator for w in numeric)) or 1, lcm(*(w.denominator for w in numeric))
        rates = {w: w.numerator // top * (bottom // w.denominator) for w in numeric}  # as small whole numbers
        symbolic = [w for w in kinds if w not in rates]
        self._symbolic_rates = [scalar(weight) * fmpq(bottom, top) for weight in symbolic]
        numeric_total = sum(rates[w] * kinds[w] for w in numeric)
        self.total_rate = numeric_total + self._rate(kinds[w] for w in symbolic)

        gauge, exponents = meter(), (numeric_total + 1) * prod(kinds[w] + 1 for w in symbolic)
        terms = min(terms, exponents)
        gauge.states(max(terms, terms * marks // 10), "terms")  # in advance, since FLINT cannot be interrupted
        if not symbolic:  # the answer's denominator divides the least common multiple of the rates
            gauge.bits(min(terms * exponents.bit_length(), 2 * exponents) // 4)

        ring = fmpz_mpoly_ctx.get(("clock", 2 + 2 * len(symbolic)))
        x, *own, self.marker = ring.gens()
        self.one, self.zero = ring.constant(1), ring.constant(0)
        self._undrawn = {0: self.one} | {w: x**rate for w, rate in rates.items()}
        self._undrawn |= dict(zip(symbolic, own, strict=False))
        # How fast x, and the x^w of each symbolic weight, fall with time.
        self._slopes = [x, *(power * weight for power, weight in zip(own, own[len(symbolic) :], strict=False))]

    def _rate(self, copies: Iterable[int]) -> Scalar:
        """Return the total rate of so many cards of each symbolic weight."""
        return add_up(rate * int(count) for rate, count in zip(self._symbolic_rates, copies, strict=False) if count)

    def undrawn(self, weight: Number) -> Polynomial:
        """Return the chance that a card is undrawn."""
        return self._undrawn[weight]

    def exactly(self, kinds: Kinds, below: int) -> list[Polynomial]:
        """Return the chances that exactly 0, 1, ... of some cards have been drawn, short of `below`."""
        gauge, table = meter(), [self.one] + [self.zero] * (below - 1)
        for place, (weight, count) in enumerate(Counter(kinds).most_common()):
            undrawn = self.undrawn(weight)
            if place == 0:  # the commonest kind alone is binomial
                for j in range(min(below, count + 1)):
                    gauge.tick()
                    table[j] = comb(count, j) * (1 - undrawn) ** j * undrawn ** (count - j)
                continue
            for _ in range(count):
                gauge.tick()
                fewer = [self.zero, *table[:-1]]
                table = [(a - b) * undrawn + b for a, b in zip(table, fewer, strict=True)]
        return table

    def ending(self, lasting: Polynomial) -> Polynomial:
        """Return the density of the time at which something ends, from the chance that it still lasts."""
        return sum(slope * lasting.derivative(variable) for variable, slope in enumerate(self._slopes))

    def marked(self, table: list[Polynomial]) -> list[Polynomial]:
        """Return the chances of 0, 1, ... draws, each times that power of the marker."""
        return [chance * self.marker**draws for draws, chance in enumerate(table)]

    def by_mark(self, polynomial: Polynomial) -> Iterator[Polynomial]:
        """Yield the part of a polynomial that goes with each power of the marker, from 0 up."""
        while polynomial:
            meter().tick()
            polynomial, part = divmod(polynomial, self.marker)
            yield part

    def decays(self, density: Polynomial) -> Iterable[Decay]:
        """Return the terms of a density. Each has at most one symbolic weight as a factor, and no higher power."""
        if not self._symbolic_rates:
            return ((c, powers[0], 0) for powers, c in density.terms())
        split = len(self._slopes)
        factors = gather(
            (powers[:split], c * (self._rate(powers[split:]) if any(powers[split:]) else 1))
            for powers, c in density.terms()
        )
        return ((c, self._rate(copies) + numeric, 0) for (numeric, *copies), c in factors.items() if c)

    def integral(self, density: Polynomial, power: int = 0) -> Scalar:
        """Return the integral over all time of a density times a power of t."""
        if not power and not self._symbolic_rates:
            return add_up(fmpq(c, powers[0]) for powers, c in density.terms())
        return integrate(self.decays(density), power)

    def chances(self, densities: Mapping[Key, Polynomial]) -> dict[Key, Scalar]:
        """Return the integrals of densities that together are certain. The longest is what the rest leave."""
        longest = max(densities, key=lambda value: len(densities[value]))
        found = {value: self.integral(part) for value, part in densities.items() if value is not longest}
        return found | {longest: 1 - add_up(found.values())}


def integrate(decays: Iterable[Decay], power: int) -> Scalar:
    """Return the integral over all time of some terms, times a power of t."""
    return add_up(divide(c * factorial(m + power), k ** (m + power + 1)) for c, k, m in decays)


def merge(into: dict[Key, Polynomial], key: Key, polynomial: Polynomial) -> None:
    """Add a polynomial to a dict's entry."""
    into[key] = into[key] + polynomial if key in into else polynomial


def pooled(groups: Iterable[Kinds]) -> Counter[Number]:
    """Return the kinds of several groups of cards together."""
    return sum(map(Counter, groups), Counter())
