"""Expected visits in a state graph, one strongly connected component at a time.

States are numbered, and ``rows[i]`` maps each successor of state i to its probability. Everything that is
asked of a chain follows from one linear problem: given what is poured into each state from outside, find
what flows through it, ``x = source + x Q``.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mat, fmpz

from exactcards.engine.components import components, has_cycle
from exactcards.engine.graph import Rows
from exactcards.exact.field import Scalar, add_up, divide
from exactcards.runtime.limits import meter
from exactcards.runtime.method import by_graph

if TYPE_CHECKING:
    from exactcards.engine.reference import GraphSolver

# From a component's sources to its flows, as values over a common scale.
Method: TypeAlias = Callable[[list[Scalar]], tuple[list[Scalar], Scalar]]

_ELIMINATE_UP_TO = 6  # states
_DENSE_UP_TO = 60  # states; past this, refinement is quicker than FLINT's dense solve
_DENSE_WORK = 4 * 10**10  # states³ × bits; FLINT cannot be interrupted, and this takes it some seconds


class Flow(NamedTuple):
    """What passes through each state, times `scale`. A common scale saves reducing many long fractions."""

    values: list[Scalar]
    scale: Scalar

    def weighted(self, factors: Iterable[tuple[int, Scalar]]) -> Scalar:
        """Return the sum of multiples of some states' flows."""
        return divide(add_up(self.values[i] * factor for i, factor in factors if factor), self.scale)


class Solver:
    """Solves one graph for any sources. A component that can never be left only collects what enters it."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.closed: dict[int, list[int]] = {}  # each state that is never left for good, and its component
        self.cyclic: list[int] = []  # the other states that can be visited twice
        self._components = components(rows)
        self._methods: dict[int, Method] = {}
        for members in (part for part in self._components if has_cycle(rows, part)):
            inside = set(members)
            if all(inside.issuperset(rows[i]) for i in members):
                self.closed.update(dict.fromkeys(members, members))
            else:
                self.cyclic += members

    @cached_property
    def visits(self) -> Flow:
        """The mean visits to each state, from state 0."""
        return self.flow({0: fmpq(1)})

    def flow(self, source: Mapping[int, Scalar]) -> Flow:
        """Return what flows through each state."""
        rows, gauge = self.rows, meter()
        values: list[Scalar] = [source.get(i, 0) for i in range(len(rows))]
        scaled: list[tuple[list[int], list[Scalar], Scalar]] = []
        for members in self._components:
            gauge.tick()
            first = members[0]
            if first in self.closed:
                continue
            if len(members) == 1:
                row, value = rows[first], values[first]
                if first in row:
                    value = values[first] = divide(value, 1 - row[first])
                for j, p in row.items():
                    if j != first:
                        values[j] += value * p
                continue
            solved, scale = self._method(members)([values[i] for i in members])
            inside, leaving = set(members), defaultdict(list)
            for i, value in zip(members, solved, strict=True):
                values[i] = value if scale == 1 else 0
                for j, p in rows[i].items():
                    if j not in inside:
                        leaving[j].append(value * p)
            for j, parts in leaving.items():
                values[j] += divide(add_up(parts), scale)
            if scale != 1:
                scaled.append((members, solved, scale))
        common = fmpz(1)
        for _, _, scale in scaled:
            common = common.lcm(scale)
        if scaled:
            values = [value * common if value else 0 for value in values]
        for members, solved, scale in scaled:
            factor = common // scale
            for i, value in zip(members, solved, strict=True):
                values[i] = value * factor
        return Flow(values, common)

    def _method(self, members: list[int]) -> Method:
        if members[0] not in self._methods:
            place = {state: i for i, state in enumerate(members)}
            inner = [{place[j]: p for j, p in self.rows[i].items() if j in place} for i in members]
            self._methods[members[0]] = Component(inner).solve
        return self._methods[members[0]]


def solver_for(rows: Rows) -> "Solver | GraphSolver":
    """Return the solver of the method in force. The reference is imported late, since networkx is slow to load."""
    if not by_graph.get():
        return Solver(rows)
    from exactcards.engine.reference import GraphSolver

    return GraphSolver(rows)


class Component:
    """Chooses how to solve one component, and keeps what the method can use again."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.numeric = all(type(p) is fmpq for row in rows for p in row.values())

    @cached_property
    def _refinement(self) -> Callable[[list[Scalar]], tuple[list[Scalar], Scalar] | None]:
        if find_spec("scipy") is None:  # as in a browser, where the exact solvers must do it all
            return lambda _: None
        from exactcards.engine.refinement import Refinement

        return Refinement(self.rows).solve

    @cached_property
    def _elimination(self) -> "Elimination":
        return Elimination(self.rows)

    def solve(self, source: list[Scalar]) -> tuple[list[Scalar], Scalar]:
        size = len(self.rows)
        with meter().task(f"solving {size:,} states that lead to each other"):
            if size > _ELIMINATE_UP_TO and self.numeric and all(isinstance(s, int | fmpz | fmpq) for s in source):
                if size > _DENSE_UP_TO and (proved := self._refinement(source)):
                    return proved
                bits = max(fmpq(p).height_bits() for row in self.rows for p in row.values())
                thin = size > _DENSE_UP_TO and sum(map(len, self.rows)) <= 3 * size
                if not thin and size**3 * bits <= _DENSE_WORK:
                    return solve_dense(self.rows, source), 1
            return self._elimination.solve(source), 1


def solve_dense(rows: Rows, source: list[Scalar]) -> list[Scalar]:
    """Return the flows of a numeric component from FLINT's dense solver."""
    matrix = fmpq_mat(len(rows), len(rows))
    for i, row in enumerate(rows):
        matrix[i, i] = 1
        for j, p in row.items():
            matrix[j, i] -= p
    return list(matrix.solve(fmpq_mat(len(rows), 1, source)).entries())


class Elimination:
    """Removes states one by one, the least connected first, rerouting the paths through each."""

    def __init__(self, rows: Rows) -> None:
        gauge = meter()
        leaving = [dict(row) for row in rows]
        entering: list[set[int]] = [set() for _ in rows]
        for i, row in enumerate(rows):
            for j in row:
                entering[j].add(i)
        waiting = sorted((len(entering[k]) * len(leaving[k]), k) for k in range(len(rows)))
        self._steps: list[tuple[int, Scalar, dict[int, Scalar], dict[int, Scalar]]] = []
        while waiting:
            cost, k = heapq.heappop(waiting)
            if cost < (now := len(entering[k]) * len(leaving[k])):
                heapq.heappush(waiting, (now, k))
                continue
            stays = divide(1, 1 - leaving[k].pop(k, 0))
            onward = {j: p * stays for j, p in leaving[k].items()}
            inward = {i: leaving[i].pop(k) for i in entering[k] if i != k}
            for j in onward:
                entering[j].discard(k)
                entering[j].update(inward)
            for i, p in inward.items():
                for j, q in onward.items():
                    gauge.tick()
                    leaving[i][j] = leaving[i].get(j, 0) + p * q
            self._steps.append((k, stays, inward, onward))

    def solve(self, source: list[Scalar]) -> list[Scalar]:
        """Return the flows for one source."""
        gauge, values = meter(), list(source)
        for k, _, _, onward in self._steps:
            gauge.tick()
            for j, p in onward.items() if values[k] else ():
                values[j] += values[k] * p
        for k, stays, inward, _ in reversed(self._steps):
            gauge.tick()
            values[k] = add_up([values[k], *(values[i] * p for i, p in inward.items())]) * stays
        return values
