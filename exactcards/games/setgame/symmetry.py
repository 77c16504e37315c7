"""The symmetries of a pack with three values.

Its cards are the points of an affine space over the field of three elements, and its sets are the lines. An
affine map therefore keeps the number of sets in a collection. Collections are rows of booleans, one a card.
"""

from itertools import product
from math import prod

import numpy as np

_ROUNDS = 2


def _mixed(values: np.ndarray) -> np.ndarray:
    """Return a fixed scrambling of whole numbers, to 64 bits."""
    mixed = (values.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(31)
    return mixed * np.uint64(0xBF58476D1CE4E5B9)


def _short(values: np.ndarray) -> np.ndarray:
    # Doubles hold sums of these 30-bit whole numbers exactly, in any order, and multiply as matrices fast.
    return (_mixed(values) >> np.uint64(34)).astype(float)


def count_symmetries(properties: int) -> int:
    """Return the order of the affine group of a pack."""
    return 3**properties * prod(3**properties - 3**i for i in range(properties))


class Space:
    """The cards of a pack with so many properties, numbered in base three."""

    def __init__(self, properties: int) -> None:
        self.properties, self.size = properties, 3**properties
        self.symmetries = count_symmetries(properties)
        points = np.array(list(product(range(3), repeat=properties)))
        places = 3 ** np.arange(properties)[::-1]
        self.sum = (points[:, None] + points[None, :]) % 3 @ places
        self.negative = -points % 3 @ places
        self.third = self.negative[self.sum]
        directions = np.array([p for p in points[1:] if p[p > 0][0] == 1])
        heights = points @ directions.T % 3
        self._hyperplanes = np.hstack([heights == level for level in range(3)]).astype(float)
        self._by_count = _short(np.arange(self.size + 1))

    def rough_colours(self, collections: np.ndarray) -> np.ndarray:
        """Return a number for each card of the pack that no symmetry changes: a digest of how many cards
        of the collection lie on each hyperplane through it."""
        return self._by_count[(collections @ self._hyperplanes).astype(np.intp)] @ self._hyperplanes.T

    def colours(self, collections: np.ndarray, rough: np.ndarray) -> np.ndarray:
        """Return finer such numbers, which are odd just for the cards of the collection."""
        colours = rough * 2 + collections
        for _ in range(_ROUNDS):
            own = _short(colours)
            colours = (_short(own @ self._hyperplanes) @ self._hyperplanes.T + own) * 2 + collections
        return colours.astype(np.int64)

    @staticmethod
    def digests(colours: np.ndarray) -> np.ndarray:
        """Return one number for each collection that no symmetry changes."""
        return _mixed(colours).sum(axis=1)

    def rigid(self, colours: np.ndarray) -> np.ndarray:
        """Return which collections surely have no symmetry: their lone colours fill more than a hyperplane."""
        steps = np.diff(np.sort(colours), prepend=-1, append=-1) != 0
        return (steps[:, 1:] & steps[:, :-1]).sum(axis=1) > self.size // 3


class Frame:
    """Searches for affine maps that keep colours. A map is fixed by where it sends a frame of the space."""

    def __init__(self, space: Space, colours: np.ndarray) -> None:
        self._space, self._colours = space, colours
        _, classes, sizes = np.unique(colours, return_inverse=True, return_counts=True)
        rarity = sizes[classes]
        span = np.array([rarity.argmin()])
        for _ in range(space.properties):
            rarity[span] = space.size + 1
            span = self._spans(span, np.array([rarity.argmin()]))[0]
        self._order = span  # its first 3**i cards are the span of the frame's first i + 1

    def _spans(self, span: np.ndarray, points: np.ndarray) -> np.ndarray:
        steps = self._space.sum[points, self._space.negative[span[0]]][:, None]
        once = self._space.sum[steps, span]
        return np.hstack([np.broadcast_to(span, once.shape), once, self._space.sum[steps, once]])

    def _options(self, image: np.ndarray, target: np.ndarray) -> np.ndarray:
        """Return the ways to map the next larger span, given the image of one."""
        fitting = target == self._colours[self._order[len(image)]]
        fitting[image] = False
        points = np.flatnonzero(fitting)
        spans = self._spans(image, points) if len(image) else points[:, None]
        return spans[(target[spans] == self._colours[self._order[: spans.shape[1]]]).all(axis=1)]

    def _completes(self, image: np.ndarray, target: np.ndarray) -> bool:
        if len(image) == self._space.size:
            return True
        return any(self._completes(option, target) for option in self._options(image, target))

    def maps_onto(self, colours: np.ndarray) -> bool:
        """Return whether a symmetry of the pack turns this collection into another."""
        return self._completes(self._order[:0], colours)

    def has_symmetries(self, count: int) -> bool:
        """Return whether the collection has just so many symmetries, given that it has at least so many.

        Their number is the product, over the frame, of the places that a point can go while those before
        it stay. The options that merely look possible bound it from above, which often suffices.
        """
        fixed = [0, *(3**i for i in range(self._space.properties))]
        options = [self._options(self._order[:size], self._colours) for size in fixed]
        if prod(map(len, options)) == count:
            return True
        return prod(sum(self._completes(image, self._colours) for image in level) for level in options) == count
