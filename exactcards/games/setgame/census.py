"""The number of k-card collections with each number of sets, for three values.

Collections are grown a card at a time, keeping one from each class under the symmetries of the pack, with
the size of its class. Sizes follow by double counting: a collection arises once for each card that could
have been its last. Classes are told apart by a digest, and each is then proved to be a single class by the
orbit-stabiliser theorem, so a digest that confused two would cost time but change no count.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from math import comb, prod
from typing import NamedTuple

import numpy as np

from exactcards.games.setgame.symmetry import Frame, Space, count_symmetries
from exactcards.runtime.limits import meter

_CELLS = 150_000  # of the arrays worked on at once, so that they stay in the processor's cache
_STATES_PER_CLASS = 10


class _Classes(NamedTuple):
    """One collection a row. `completed[i, card]` is how many sets that card would add."""

    cards: np.ndarray
    completed: np.ndarray
    sets: np.ndarray
    sizes: list[int]


class _Census:
    """The classes of collections that have at most `most` sets, grown as far as has been asked."""

    def __init__(self, properties: int, most: int | None) -> None:
        self._space = Space(properties)
        self._most = self._space.size**2 if most is None else most
        empty = np.zeros((1, self._space.size), np.int16)
        self._classes = _Classes(empty.astype(bool), empty, np.zeros(1, np.int64), [1])
        self._counts = [{0: 1}, {0: self._space.size}]  # always one card ahead of the classes

    def counts(self, cards: int) -> dict[int, int]:
        while len(self._counts) <= cards and self._counts[-1]:
            size = len(self._counts) - 1
            with meter().task(f"sorting the collections of {size} cards", "deal fewer cards"):
                classes = self._grown()
                counts = self._one_more(classes, size + 1)
            self._classes, self._counts = classes, [*self._counts, counts]
        return self._counts[min(cards, len(self._counts) - 1)]

    def _allowed(self, classes: _Classes) -> np.ndarray:
        return ~classes.cards & (classes.completed <= (self._most - classes.sets)[:, None])

    def _one_more(self, classes: _Classes, cards: int) -> dict[int, int]:
        allowed, sizes = self._allowed(classes), np.array(classes.sizes, object)
        totals = classes.completed + classes.sets[:, None].astype(np.int32)
        return {
            int(sets): int(((totals == sets) & allowed).sum(axis=1).astype(object) @ sizes) // cards
            for sets in np.flatnonzero(np.bincount(totals[allowed]))
        }

    def _candidates(self) -> Iterator[tuple[np.ndarray, ...]]:
        """Return in batches the ways to add a card that then has the highest rough colour of its collection:
        the parent, the card, how many cards tie with it, and the colours."""
        space, old = self._space, self._classes
        all_parents, all_added = np.nonzero(self._allowed(old))
        batch = _CELLS // space.size + 1
        for start in range(0, len(all_parents), batch):
            meter().tick()
            parents, added = all_parents[start : start + batch], all_added[start : start + batch]
            cards, rows = old.cards[parents], np.arange(len(parents))
            cards[rows, added] = True
            rough = space.rough_colours(cards)
            own = rough * cards
            highest = own == own.max(axis=1, keepdims=True)
            kept = highest[rows, added]
            yield (
                parents[kept],
                added[kept],
                highest[kept].sum(axis=1),
                space.colours(cards[kept], rough[kept]),
            )

    def _grown(self) -> _Classes:
        space, old, gauge = self._space, self._classes, meter()
        buckets: dict[tuple[int, int], list[tuple[int, int, bool, np.ndarray]]] = {}
        for parents, added, ties, colours in self._candidates():
            keys = zip(space.digests(colours).tolist(), ties.tolist(), strict=True)
            members = zip(parents.tolist(), added.tolist(), space.rigid(colours).tolist(), colours, strict=True)
            for key, member in zip(keys, members, strict=True):
                buckets.setdefault(key, []).append(member)
            gauge.states(len(buckets) * _STATES_PER_CLASS)
        found = []
        for (_, tied), bucket in buckets.items():
            while bucket:
                gauge.tick()
                parent, card, rigid, colours = bucket[0]
                arrivals = sum(old.sizes[member[0]] for member in bucket)
                symmetries, rest = divmod(space.symmetries * tied, arrivals)
                if not rest and (symmetries == 1 if rigid else Frame(space, colours).has_symmetries(symmetries)):
                    bucket = []
                else:
                    frame = Frame(space, colours)
                    bucket = [member for member in bucket[1:] if not frame.maps_onto(member[3])]
                    arrivals -= sum(old.sizes[member[0]] for member in bucket)
                found.append((parent, card, arrivals // tied))
        parents, added = (np.array([item[i] for item in found], np.intp) for i in range(2))
        cards = old.cards[parents]
        completed = old.completed[parents] + np.take_along_axis(cards, space.third[added], axis=1)
        cards[np.arange(len(found)), added] = True
        sets = old.sets[parents] + old.completed[parents, added]
        return _Classes(cards, completed, sets, [size for _, _, size in found])


@lru_cache(maxsize=8)
def _census(properties: int, most: int | None) -> _Census:
    return _Census(properties, most)


def _flats(properties: int, dimension: int) -> int:
    """Return how many affine subspaces of a dimension the pack has."""
    bases = prod(3**properties - 3**i for i in range(dimension))
    return 3 ** (properties - dimension) * bases // prod(3**dimension - 3**i for i in range(dimension))


def _foresee(properties: int, cards: int, most: int | None) -> None:
    """Refuse at once where even a lower bound on the number of classes is past the budget."""
    gauge, size = meter(), 3**properties
    with gauge.task("", "deal fewer cards, or use a smaller pack"):
        gauge.states(size * size)
        symmetries, collections = count_symmetries(properties), 1
        for k in range(cards - 1):
            barred = k if most is None else k + comb(k, 2)  # each pair rules out a card of a set-free collection
            collections = collections * max(size - barred, 0) // (k + 1)
            gauge.states(collections // symmetries * _STATES_PER_CLASS)


def count_by_sets(properties: int, cards: int, most: int | None) -> dict[int, int]:
    """Return how many collections have each number of sets. Numbers above `most` may be left out."""
    size = 3**properties
    if cards > size:
        return {}
    if most is not None and 3 * most >= comb(cards, 2):  # two cards lie in only one set
        most = None
    if 2 * cards > size and (most is None or size - cards <= 12):
        # The sets among some cards and those among all the others have a fixed sum.
        fixed = size * (size - 1) // 6 - cards * (size - 1) // 2 + comb(cards, 2)
        return {fixed - sets: count for sets, count in count_by_sets(properties, size - cards, None).items()}
    if properties >= max(cards, 5):  # so few cards lie in a smaller space: count by the one that they span
        spanning: list[Counter[int]] = []
        for dimension in range(cards):
            spanning.append(Counter(count_by_sets(dimension, cards, most)))
            spanning[-1].subtract(_within(dimension, spanning[:-1]))
        return _within(properties, spanning)
    if cards < 3:
        return {0: comb(size, cards)}
    _foresee(properties, cards, most)
    return _census(properties, most).counts(cards)


def _within(properties: int, spanning: list[Counter[int]]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for dimension, by_sets in enumerate(spanning):
        counts.update({sets: count * _flats(properties, dimension) for sets, count in by_sets.items()})
    return counts
