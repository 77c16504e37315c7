"""Weighted draws without replacement, as exponential clocks.

Give a card of weight w a clock that rings at an exponential time of rate w: the order of the rings is the
order of the draws. With x = exp(-t), the card is still undrawn at time t with chance x^w. So any chance at
time t is a polynomial in x, and x^k integrates over all t to 1/k.

A polynomial's exponent packs several digits: the numeric rate, the copies of each symbolic weight, and last
the power of a marker z that can count draws.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import comb, factorial, gcd, lcm, prod
from typing import Any, TypeAlias, final

from flint import fmpq, fmpq_poly, fmpz, fmpz_poly

from exactcards.exact.exact import Number, is_rational
from exactcards.exact.field import Scalar, add_up, divide, scalar
from exactcards.runtime.limits import meter

Polynomial: TypeAlias = "fmpz_poly | fmpq_poly | Sparse"
Kinds: TypeAlias = Mapping[Number, int]  # how many cards have each weight

_RUN = 12
_DENSE_SHARE = 6  # FLINT's dense polynomials win once one coefficient in this many may be nonzero


@final
class Sparse:
    """A polynomial as a dict from exponent to coefficient, with the methods of fmpz_poly that we use."""

    __slots__ = ("terms",)

    def __init__(self, terms: dict[int, Scalar]) -> None:
        self.terms = terms

    def __len__(self) -> int:
        return len(self.terms)

    def __add__(self, other: "Sparse") -> "Sparse":
        terms = dict(self.terms)
        for k, c in other.terms.items():
            if value := terms.pop(k, 0) + c:
                terms[k] = value
        meter().states(len(terms), "terms")
        return Sparse(terms)

    def __sub__(self, other: "Sparse") -> "Sparse":
        return self + other * -1

    def __mul__(self, other: "Sparse | Scalar") -> "Sparse":
        if type(other) is not Sparse:
            return Sparse({k: c * other for k, c in self.terms.items()})
        short, long = sorted((self.terms, other.terms), key=len)
        if not short:
            return Sparse({})
        (shift, factor), *others = short.items()
        gauge, terms = meter(), {shift + j: factor * b for j, b in long.items()}
        get = terms.get
        for i, a in others:
            for j, b in long.items():
                terms[i + j] = get(i + j, 0) + a * b
            gauge.states(len(terms), "terms")
        return Sparse(terms if all(terms.values()) else {k: c for k, c in terms.items() if c})

    def left_shift(self, places: int) -> "Sparse":
        return Sparse({k + places: c for k, c in self.terms.items()})


def nonzero(polynomial: Polynomial) -> Iterator[tuple[int, Scalar]]:
    """Return the exponents and coefficients of a polynomial's terms."""
    if type(polynomial) is Sparse:
        return iter(polynomial.terms.items())
    return ((k, int(c) if type(c) is fmpz else c) for k, c in enumerate(polynomial.coeffs()) if c)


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
        self._exponents = {w: w.numerator // top * (bottom // w.denominator) for w in numeric}
        self._span = sum(self._exponents[w] * kinds[w] for w in numeric) + 1
        self._symbolic: list[tuple[int, Scalar]] = []
        for weight, count in kinds.items():
            if weight not in self._exponents:
                self._exponents[weight] = self._span
                self._symbolic.append((self._span, scalar(weight) * fmpq(bottom, top)))
                self._span *= count + 1
        self.total_rate = self._rate(self._span - 1)
        gauge, terms = meter(), min(terms, self._span)
        gauge.states(terms, "terms")
        if not self._symbolic:  # the answer's denominator divides the least common multiple of the rates
            gauge.bits(min(terms * self._span.bit_length(), 2 * self._span) // 4)
        dense = self._span <= terms * _DENSE_SHARE and self._span * (marks + 1) <= 2 * gauge.limits.states
        self.one: Polynomial = fmpz_poly([1]) if dense and not self._symbolic else Sparse({0: 1})
        self.zero: Polynomial = self.one - self.one

    def _rate(self, exponent: int) -> Scalar:
        rate: Scalar = 0
        for place, weight in reversed(self._symbolic):
            count, exponent = divmod(exponent, place)
            rate = rate + weight * count if count else rate
        return rate + exponent

    def waiting(self, weight: Number) -> Polynomial:
        """Return the chance that a card is undrawn."""
        return self.one.left_shift(self._exponents[weight])

    def ringing(self, weight: Number, chance: Polynomial) -> Polynomial:
        """Return the density of a card's ring, times the chance of something about the other cards."""
        return chance.left_shift(self._exponents[weight]) * self._rate(self._exponents[weight])

    def exactly(self, kinds: Kinds, below: int) -> list[Polynomial]:
        """Return the chances that exactly 0, 1, ... of some cards have been drawn, short of `below`."""
        gauge, table = meter(), [self.one] + [self.zero] * (below - 1)
        for place, (weight, count) in enumerate(sorted(kinds.items(), key=lambda kind: -kind[1])):
            shift = self._exponents[weight]
            if place == 0:  # the commonest kind alone is binomial
                drawn = self.one
                for j in range(min(below, count + 1)):
                    gauge.tick()
                    table[j] = drawn.left_shift(shift * (count - j)) * comb(count, j)
                    drawn = drawn - drawn.left_shift(shift)
                continue
            for _ in range(count):
                gauge.tick()
                fewer = [self.zero, *table[:-1]]
                table = [(a - b).left_shift(shift) + b for a, b in zip(table, fewer, strict=True)]
        return table

    def short_of(self, kinds: Kinds, need: int) -> Polynomial:
        """Return the chance that fewer than `need` of some cards have been drawn."""
        if need != sum(kinds.values()):
            return sum(self.exactly(kinds, need), self.zero)
        gauge, drawn = meter(), self.one
        for weight, count in kinds.items():
            for _ in range(count):
                drawn = drawn - drawn.left_shift(self._exponents[weight])
            gauge.tick()
        return self.one - drawn

    def ending(self, lasting: Polynomial) -> Polynomial:
        """Return the density of the time at which something ends, from the chance that it still lasts."""
        if type(lasting) is not Sparse:
            return lasting.derivative().left_shift(1)
        return Sparse({k: c * (self._rate(k) if self._symbolic else k) for k, c in lasting.terms.items() if k})

    def marked(self, polynomial: Polynomial, power: int) -> Polynomial:
        """Return a polynomial times a power of the marker."""
        return polynomial.left_shift(self._span * power)

    def by_mark(self, polynomial: Polynomial) -> dict[int, Polynomial]:
        """Return the part of a polynomial that goes with each power of the marker."""
        if type(polynomial) is not Sparse:
            values, span = polynomial.coeffs(), self._span
            return {i // span: fmpz_poly(values[i : i + span]) for i in range(0, len(values), span)}
        parts: dict[int, dict[int, Scalar]] = {}
        for k, c in polynomial.terms.items():
            parts.setdefault(k // self._span, {})[k % self._span] = c
        return {power: Sparse(terms) for power, terms in parts.items()}

    def decays(self, density: Polynomial) -> Iterator[tuple[Scalar, Scalar, int]]:
        """Return the terms c t^m exp(-k t) of a density, as (c, k, m)."""
        return ((c, self._rate(k), 0) for k, c in nonzero(density))

    def integral(self, density: Polynomial, power: int = 0) -> Scalar:
        """Return the integral over all time of a density times a power of t."""
        if not power and not self._symbolic:
            # Short runs are added as plain ints, which saves most of the reductions to lowest terms.
            terms, runs = list(nonzero(density)), []
            for start in range(0, len(terms), _RUN):
                top: Scalar = 0
                bottom = 1
                for k, c in terms[start : start + _RUN]:
                    top, bottom = top * k + c * bottom, bottom * k
                runs.append(fmpq(top, bottom))
            return add_up(runs)
        return integrate(self.decays(density), power)

    def chances(self, densities: Mapping[Any, Polynomial]) -> dict[Any, Scalar]:
        """Return the integrals of densities that together are certain. The longest is what the rest leave."""
        longest = max(densities, key=lambda value: len(densities[value]))
        found = {value: self.integral(part) for value, part in densities.items() if value is not longest}
        return found | {longest: 1 - add_up(found.values())}


def integrate(decays: Iterator[tuple[Scalar, Scalar, int]], power: int) -> Scalar:
    """Return the integral over all time of terms c t^m exp(-k t), times a power of t."""
    return add_up(divide(c * factorial(m + power), k ** (m + power + 1)) for c, k, m in decays)


def merge(into: dict[Any, Polynomial], key: object, polynomial: Polynomial) -> None:
    """Add a polynomial to a dict's entry."""
    into[key] = into[key] + polynomial if key in into else polynomial


def pooled(groups: Sequence[Kinds]) -> dict[Number, int]:
    """Return the kinds of several groups of cards together."""
    kinds: dict[Number, int] = {}
    for group in groups:
        for weight, count in group.items():
            kinds[weight] = kinds.get(weight, 0) + count
    return kinds
