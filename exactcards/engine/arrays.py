"""The few things that the engine does with arrays.

Arrays of machine integers only ever number things: states, moves and values. Weights and counts are Python objects in
arrays of objects, so none can overflow.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item", bound=Hashable)
Indices: TypeAlias = NDArray[np.intp]
Objects: TypeAlias = NDArray[np.object_]
Flags: TypeAlias = NDArray[np.bool_]
Table: TypeAlias = NDArray[np.int32]  # a row for each state, and a column for each of its slots

_PACKING = np.array([1, 2**31 + 40_503], np.int64)  # no power of 2, so that both columns reach the low bits of a hash


def objects(values: Iterable[object]) -> Objects:
    return np.fromiter(values, object)


def distinct(numbers: Indices) -> Indices:
    """Return what `np.unique` does, in a fraction of the time that it takes to hash them."""
    numbers = np.sort(numbers)
    return np.concatenate([numbers[:1], numbers[1:][numbers[1:] != numbers[:-1]]])


def ranges(firsts: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """Return some ranges of numbers one after another, and where each range begins among them.

    >>> [part.tolist() for part in ranges(np.array([10, 50]), np.array([3, 2]))]
    [[10, 11, 12, 50, 51], [0, 3]]
    """
    starts = sizes.cumsum() - sizes
    shifts = (firsts - starts).repeat(sizes)
    return shifts + np.arange(len(shifts)), starts


class Column(NamedTuple):
    """A long list with few distinct values. Its item i is ``values[numbers[i]]``."""

    values: list[Any]
    numbers: Indices

    def distinct(self, among: Flags | slice = slice(None)) -> list[Any]:
        return [self.values[number] for number in np.flatnonzero(np.bincount(self.numbers[among]))]


class RowNumbers:
    """Numbers distinct rows from 0. A row keeps its number from one call to the next.

    >>> numbers, new = RowNumbers()(np.array([[5, 1], [7, 1], [5, 1]], np.int32))
    >>> numbers.tolist(), new.tolist()
    ([0, 1, 0], [[5, 1], [7, 1]])
    """

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = defaultdict(count().__next__)

    def __call__(self, rows: Table) -> tuple[Indices, Table]:
        """Return the number of each row, and the rows that are new, in the order of their numbers."""
        known = len(self._numbers)
        if (width := rows.shape[1]) > 2:
            numbers = self._looked_up(np.ascontiguousarray(rows).view(f"V{4 * width}").ravel())
        else:  # each row fits in one int, and those are quick to sort, so look up only the distinct ones
            keys = rows @ _PACKING[:width]
            numbers = self._looked_up(few := distinct(keys))[few.searchsorted(keys)]
        new = np.empty((len(self._numbers) - known, rows.shape[1]), np.int32)
        if len(new):
            is_new = numbers >= known
            new[numbers[is_new] - known] = rows[is_new]
        return numbers, new

    def _looked_up(self, keys: NDArray[Any]) -> Indices:
        return np.fromiter(map(self._numbers.__getitem__, keys.tolist()), np.intp, len(keys))


class Numbered(Generic[Item]):
    """Numbers distinct items from 0. To Python True is 1, but here it is another item."""

    def __init__(self, first: Item) -> None:
        self.items: list[Item] = [first]
        self._numbers = {(type(first), first): 0}

    def __call__(self, item: Item) -> int:
        number = self._numbers.setdefault((type(item), item), len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number


def by_pairs(function: Callable[[int, int], int], a: NDArray[Any], b: NDArray[Any]) -> Indices:
    """Return a function of each pair of numbers in two lists, calling it once for each distinct pair."""
    which, pairs = RowNumbers()(np.column_stack([a, b]).astype(np.int32))
    return np.array([function(*pair) for pair in pairs.tolist()], np.intp)[which]
