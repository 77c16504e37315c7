"""Exact solutions of large sparse systems, guided by floats and then proved.

The integer matrix is factored once in floats. Each step solves for the next digits of the solution, and
takes their exact residual. A continued fraction finds the common denominator from those digits. The result
is returned only if it satisfies the system in exact arithmetic.
"""

from contextlib import suppress
from math import lcm

import numpy as np
from flint import fmpq, fmpz
from scipy.sparse import csc_matrix
from scipy.sparse.linalg import splu

from exactcards.runtime.limits import meter

_MACHINE_ENTRY = 2**44  # up to here residuals, which are a few times the entries, fit 64 bits
_LARGEST_ENTRY = 2**900  # and up to here, a float
_LARGEST_DIGIT = 2.0**58
_NOISE_BITS = 72  # the last bits of an expansion, which are not trusted


class _Convergents:
    """Euclid's algorithm on a number that is known ever more closely, resumed where it left off."""

    def __init__(self) -> None:
        self._state = fmpz(1), fmpz(0), fmpz(0), fmpz(1)

    def denominator(self, value: fmpz, bits: int) -> fmpz | None:
        """Return the denominator of ``value / 2**bits``, if it is plainly a fraction with a short one."""
        p0, q0, p1, q1 = self._state
        a, b = q0 * value - (p0 << bits), q1 * value - (p1 << bits)
        found = None
        while 2 * (q1.bit_length() + _NOISE_BITS) < bits:
            if b.bit_length() < q1.bit_length() + _NOISE_BITS:
                found = abs(q1)
                break
            quotient, rest = divmod(a, b)
            a, b, q0, q1 = b, rest, q1, q0 - quotient * q1
        self._state = (q0 * value - a) >> bits, q0, (q1 * value - b) >> bits, q1
        return found


class Refinement:
    """Solves ``x = source + x Q`` for one component."""

    def __init__(self, rows: list[dict[int, fmpq]]) -> None:
        # With x[i] = scales[i] * y[i], the system in y has whole coefficients.
        self._scales = [lcm(*(int(p.q) for p in row.values())) for row in rows]
        self._entries: list[tuple[int, int, int]] = []
        for i, (row, scale) in enumerate(zip(rows, self._scales, strict=True)):
            column = {j: -int(p.p) * (scale // int(p.q)) for j, p in row.items()}
            column[i] = column.get(i, 0) + scale
            self._entries += [(j, i, entry) for j, entry in column.items()]
        self._factors = None
        if max(self._scales) < _LARGEST_ENTRY:
            down, across, values = zip(*sorted(self._entries), strict=True)
            self._columns, self._row_starts = np.array(across), np.flatnonzero(np.diff(down, prepend=-1))
            self._values = np.array(values, np.int64 if max(self._scales) < _MACHINE_ENTRY else object)
            with suppress(RuntimeError):  # singular in floats
                matrix = csc_matrix((self._values.astype(float), (down, across)), shape=(len(rows), len(rows)))
                self._factors = splu(matrix, permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)

    def solve(self, source: list[fmpq]) -> tuple[list[fmpz], fmpz] | None:
        """Return the solution as numerators and one denominator, or None where floats cannot lead to it."""
        if self._factors is None:
            return None
        common = fmpz(1)
        for value in source:
            if value.denominator != 1:
                common = common.lcm(value.denominator)
        target = [value.numerator * (common // value.denominator) for value in source]
        for width in (32, 16):
            if found := self._expand(target, width):
                return [y * scale for y, scale in zip(found[0], self._scales, strict=True)], found[1] * common
        return None

    def _expand(self, target: list[fmpz], width: int) -> tuple[list[fmpz], fmpz] | None:
        assert self._factors is not None
        gauge, size = meter(), len(target)
        incoming = _split(target, width)
        # Hadamard's bound on the determinant, and so on the denominator.
        most_bits = 2 * sum(scale.bit_length() + 1 for scale in self._scales) + 8 * _NOISE_BITS
        mix = np.random.default_rng(0).integers(1, 256, size)
        residual = np.zeros(size, self._values.dtype)
        digits: list[np.ndarray] = []
        probe, convergents, next_try = fmpz(0), _Convergents(), 4 * _NOISE_BITS
        while True:
            gauge.tick()
            fed = incoming[len(digits)] if len(digits) < len(incoming) else 0
            estimate = self._factors.solve(residual.astype(float) * 2.0**width + fed)
            if not np.abs(estimate).max() < _LARGEST_DIGIT:
                return None
            digit = np.rint(estimate).astype(np.int64)
            # In 64 bits the parts may wrap around, but their small difference is still right.
            residual = (
                (residual << width) + fed - np.add.reduceat(self._values * digit[self._columns], self._row_starts)
            )
            digits.append(digit)
            probe = (probe << width) + (int(mix @ (digit >> 30)) << 30) + int(mix @ (digit & (2**30 - 1)))
            bits = (len(digits) - len(incoming)) * width
            if bits >= next_try:
                denominator = convergents.denominator(probe, bits)
                if denominator and (found := self._prove(digits, width, bits, denominator, target)):
                    return found
                if bits > most_bits:
                    return None
                next_try = bits + bits // (3 if denominator else 16)

    def _prove(
        self, digits: list[np.ndarray], width: int, bits: int, denominator: fmpz, target: list[fmpz]
    ) -> tuple[list[fmpz], fmpz] | None:
        spare = max(0, (bits - denominator.bit_length() - 4 * _NOISE_BITS) // width)
        bits -= spare * width
        gauge = meter()
        numerators: list[fmpz] = []
        room, half = bits - denominator.bit_length(), fmpz(1) << (bits - 1)
        for value in _join(digits[: len(digits) - spare], width):
            gauge.tick()
            scaled = value * denominator
            nearest = (scaled + half) >> bits
            if (scaled - (nearest << bits)).bit_length() > bits - 32:
                # By chance the probe lacked a small factor of the common denominator.
                extra = _Convergents().denominator(scaled >> (bits - room), room)
                if not extra:
                    return None
                denominator *= extra
                numerators = [n * extra for n in numerators]
                nearest = (scaled * extra + half) >> bits
            numerators.append(nearest)
        excess = [-denominator * b for b in target]
        for j, i, entry in self._entries:
            excess[j] += entry * numerators[i]
        return None if any(excess) else (numerators, denominator)


def _split(values: list[fmpz], width: int) -> np.ndarray:
    """Return the signed digits of some integers, a row for each place, the highest first."""
    places = max(value.bit_length() for value in values) // width + 1
    digits = np.zeros((places, len(values)), np.int64)
    for i, value in enumerate(values):
        if value:
            raw = abs(int(value)).to_bytes(places * width // 8, "big")
            digits[:, i] = np.frombuffer(raw, f">u{width // 8}").astype(np.int64) * (1 if value > 0 else -1)
    return digits


def _join(digits: list[np.ndarray], width: int) -> list[fmpz]:
    """Return the integers that have the given digits, which may be negative or overlong."""
    carry = np.zeros_like(digits[0])
    proper = np.empty((len(digits), len(carry)), f">u{width // 8}")
    for place in reversed(range(len(digits))):
        carry = carry + digits[place]
        proper[place] = carry & (2**width - 1)
        carry >>= width
    return [
        fmpz((int(top) << (width * len(digits))) + int.from_bytes(row.tobytes(), "big"))
        for top, row in zip(carry, np.ascontiguousarray(proper.T), strict=True)
    ]
