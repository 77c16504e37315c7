"""An exact number for each state of a graph, kept as whole numbers over one denominator for each level.

Adding whole numbers is many times faster than adding fractions, which must be cancelled each time. Where that form does
not fit, as with symbols, the numerators are scalars of any kind and the denominator is 1.
"""

from collections.abc import Sequence
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from exactcards.engine.arrays import Indices, Objects, objects
from exactcards.exact.field import divide

_BITS_TO_CANCEL = 600  # for each numerator. A gcd takes time as the square of the length, and a sum only as the length
_SPARE_BITS = 512  # by which a common denominator may be longer than the longest that it stands for


class Ratios(NamedTuple):
    numerators: Objects
    denominator: int

    def over(self, multiple: int) -> Objects:
        """Return the numerators for a multiple of the denominator."""
        return self.numerators if multiple == self.denominator else self.numerators * (multiple // self.denominator)

    def cancelled(self) -> "Ratios":
        """Return the same in lowest terms, unless the numbers are so long and few that this would not pay."""
        numerators, denominator = self
        is_worth_it = 1 < denominator.bit_length() < _BITS_TO_CANCEL * len(numerators) and _are_whole(numerators)
        common = gcd(denominator, *numerators) if is_worth_it else 1
        return Ratios(numerators // common, denominator // common) if common > 1 else self


def _common_multiple(numbers: set[Any]) -> int | None:
    """Return the least common multiple of some divisors, unless they are not whole or it would be far longer."""
    if not all(type(number) is int for number in numbers):
        return None
    multiple, most_bits = 1, max(numbers, default=1).bit_length() + _SPARE_BITS
    for number in numbers:
        if (multiple := lcm(multiple, number)).bit_length() > most_bits:
            return None
    return multiple


def as_ratios(values: Sequence[Any]) -> Ratios:
    """Return some scalars over one denominator."""
    are_fractions = all(type(value) in (int, fmpq) for value in values)
    if are_fractions and (multiple := _common_multiple({int(value.denominator) for value in values})):
        return Ratios(objects(int(v.numerator) * (multiple // int(v.denominator)) for v in values), multiple)
    return Ratios(objects(values), 1)


def divided(ratios: Ratios, divisors: Objects) -> Ratios:
    """Return each of some ratios divided by its own divisor."""
    numerators, denominator = ratios
    if _are_whole(numerators) and _are_whole(divisors) and (multiple := _common_multiple(set(divisors))):
        return Ratios(numerators * (multiple // divisors), denominator * multiple)
    return Ratios(objects(map(divide, numerators, divisors * denominator if denominator > 1 else divisors)), 1)


def _are_whole(values: Objects) -> bool:
    return set(map(type, values)) <= {int}


class Values:
    """Each value is a scalar. A state that has none yet, or from which no play surely ends, gives None."""

    def __init__(self, size: int) -> None:
        self.is_known = np.zeros(size, bool)
        self._numerators = np.zeros(size, object)
        self._denominators = [1]
        self._over = np.zeros(size, np.intp)  # which of those each state has

    def __getitem__(self, state: int) -> Any:
        if not self.is_known[state]:
            return None
        numerator, denominator = self._numerators[state], self._denominators[self._over[state]]
        return divide(numerator, denominator) if denominator > 1 or type(numerator) is int else numerator

    def set(self, states: Indices | list[int], ratios: Ratios) -> None:
        numerators, denominator = ratios.cancelled()
        self.is_known[states], self._numerators[states], self._over[states] = True, numerators, len(self._denominators)
        self._denominators.append(denominator)

    def of(self, states: Indices) -> Ratios:
        """Return the values of some states over one denominator."""
        numerators, over = self._numerators[states], self._over[states]
        if over.min() == over.max():
            return Ratios(numerators, self._denominators[over[0]])
        used, which = np.unique(over, return_inverse=True)
        denominators = [self._denominators[number] for number in used]
        multiple = lcm(*denominators)
        factors = objects(multiple // denominator for denominator in denominators)
        is_scaled = (factors != 1)[which]
        numerators[is_scaled] *= factors[which[is_scaled]]
        return Ratios(numerators, multiple)
