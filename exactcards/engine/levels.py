"""The order in which the states of a graph are solved.

A *cycle* is a component with a way round it. The *level* of a component is the length of the longest way to it, so
nothing in a level leads to anything else in it, or to an earlier level.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from exactcards.engine.arrays import Flags, Indices, distinct, ranges
from exactcards.engine.components import components, has_cycle
from exactcards.runtime.limits import meter


class Level(NamedTuple):
    """The states of a level that are on no cycle, and the members of each cycle in it."""

    singles: Indices
    cycles: list[list[int]]


def _depths(size: int, sources: Indices, targets: Indices) -> Indices:
    """Return the length of the longest way to each node; or -1 if a cycle leads to it. `sources` must be sorted."""
    leaving, entering = np.bincount(sources, minlength=size), np.bincount(targets, minlength=size)
    first, depths = leaving.cumsum() - leaving, np.full(size, -1)
    ready, depth, tick = np.flatnonzero(entering == 0), 0, meter().tick
    while len(ready):
        tick()
        depths[ready] = depth
        following = targets[ranges(first[ready], leaving[ready])[0]]
        np.subtract.at(entering, following, 1)
        ready, depth = distinct(following[entering[following] == 0]), depth + 1
    return depths


class Levels:
    """`depths` has the level of each state. Each of the `cycles` comes before all that it leads to.

    `goes_round` says which moves stay within a cycle. The lists of `successors` are needed only if there is one.
    """

    def __init__(self, sizes: Indices, targets: Indices, successors: Callable[[], list[list[int]]]) -> None:
        sources = np.arange(len(sizes)).repeat(sizes)
        self.depths = _depths(len(sizes), sources, targets)
        self.cycles: list[list[int]] = []
        self.goes_round: Flags = np.zeros(len(targets), bool)
        if self.depths.min() < 0:  # so let the first state of each cycle stand for it, and try again
            self.cycles = [part for part in components(successors()) if has_cycle(successors(), part)]
            standing_for = np.arange(len(sizes))
            for members in self.cycles:
                standing_for[members] = members[0]
            sources, targets = standing_for[sources], standing_for[targets]
            self.goes_round = sources == targets
            onward = np.flatnonzero(~self.goes_round)
            onward = onward[sources[onward].argsort()]
            self.depths = _depths(len(sizes), sources[onward], targets[onward])[standing_for]

    def __iter__(self) -> Iterator[Level]:
        singles = np.delete(np.arange(len(self.depths)), [state for members in self.cycles for state in members])
        depths = self.depths[singles]
        ends = np.bincount(depths, minlength=self.depths.max() + 1).cumsum()
        levels = [Level(states, []) for states in np.split(singles[depths.argsort(kind="stable")], ends[:-1])]
        for members in self.cycles:
            levels[self.depths[members[0]]].cycles.append(members)
        return iter(levels)
