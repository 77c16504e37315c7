"""The reference solver, for ``--method graph``: a networkx graph, solved by sympy's DomainMatrix.

It answers what `linear.Solver` does, and shares none of its code. It is meant to be plainly right, not quick.
"""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
from sympy import construct_domain
from sympy.polys.matrices import DomainMatrix

from exactcards.engine.ending import Gain, Solution, move_values, no_best_play, ways_out
from exactcards.engine.graph import Graph, Rows
from exactcards.engine.linear import Flow
from exactcards.exact.field import RationalFunction, Scalar, divide, expression, scalar
from exactcards.runtime.limits import meter


class GraphSolver:
    def __init__(self, rows: Rows) -> None:
        self._graph: nx.DiGraph[int] = nx.DiGraph()
        self._graph.add_nodes_from(range(len(rows)))
        self._graph.add_edges_from((i, j, {"p": p}) for i, row in enumerate(rows) for j, p in row.items())
        condensed = nx.condensation(self._graph)
        self._components: list[list[int]] = []
        self.closed: dict[int, list[int]] = {}
        self.cyclic: list[int] = []
        for part in nx.topological_sort(condensed):
            members = sorted(condensed.nodes[part]["members"])
            has_cycle = len(members) > 1 or self._graph.has_edge(members[0], members[0])
            if has_cycle and not condensed.out_degree(part):
                self.closed |= dict.fromkeys(members, members)
            else:
                self._components.append(members)
                self.cyclic += members if has_cycle else []

    @cached_property
    def visits(self) -> Flow:
        return self.flow({0: 1})

    def flow(self, source: Mapping[int, Scalar]) -> Flow:
        """Return the x with ``x = source + x Q``. Each component's equations are solved after all that lead to it."""
        gauge, edges = meter(), [(i, j, edge["p"]) for i, j, edge in self._graph.edges(data=True)]
        given = [*(p for *_, p in edges), *source.values()]
        plain = [x.unfactored() if isinstance(x, RationalFunction) else expression(x) for x in given]
        field, elements = construct_domain(plain, field=True)
        chance = {(i, j): p for (i, j, _), p in zip(edges, elements, strict=False)}
        x = dict.fromkeys(self._graph, field.zero) | dict(zip(source, elements[len(edges) :], strict=True))
        conditions = sum(0 * value for value in given if isinstance(value, RationalFunction))  # a 0 that holds them all
        for members in self._components:
            gauge.tick()
            size, place = len(members), {state: k for k, state in enumerate(members)}
            # The matrix is 1 - Q transposed, with what enters from outside as its last column.
            matrix = {k: {k: field.one, size: x[state]} for state, k in place.items()}
            for i, j in self._graph.out_edges(members):
                if j in place:
                    matrix[place[j]][place[i]] = matrix[place[j]].get(place[i], field.zero) - chance[i, j]
            with gauge.watching() if size > 1 else nullcontext():
                system = DomainMatrix.from_dod(matrix, (size, size + 1), field)
                solved = system.rref()[0].to_dod()
                if isinstance(conditions, RationalFunction):  # the solution holds only where it is the only one
                    conditions /= scalar(field.to_sympy(system[:, :size].det())) + conditions
            x |= {state: solved[k].get(size, field.zero) for state, k in place.items()}
            for i, j in self._graph.out_edges(members):
                if j not in place:
                    x[j] += x[i] * chance[i, j]
        return Flow([scalar(field.to_sympy(x[state])) + conditions for state in self._graph], 1)


def solved(graph: Graph[Any], gain: Gain, worth: Callable[[Any], Scalar]) -> Solution:
    """Return what `best_play.solved` does. Begin with any picks that end, and improve them until none can be."""
    going = [i for i, targets in enumerate(graph.targets_of) if targets]
    picks = ways_out(graph, going, graph.results.__contains__, {})
    while True:
        # A value flows from a state to those that lead to it. One more state, which gets nothing, lets it flow out.
        turned: Rows = [{len(graph.states): 0} for _ in graph.states]
        source: dict[int, Scalar] = {i: worth(result) for i, result in graph.results.items()}
        for i, pick in picks.items():
            weights = [int(move == pick) if i in graph.choices else w for move, w in enumerate(graph.labels_of[i])]
            for weight, j, event in zip(weights, graph.targets_of[i], graph.events_of[i], strict=True):
                if chance := divide(weight, sum(weights)):
                    turned[j][i] = turned[j].get(i, 0) + chance
                    source[i] = source.get(i, 0) + chance * (gain(event) if event else 0)
        flow = GraphSolver([*turned, {}]).flow(source).values
        values: list[Any] = [flow[i] if i in picks or i in graph.results else None for i in range(len(graph))]
        before, is_best = dict(picks), np.zeros(len(graph.targets), bool)
        for i in picks.keys() & graph.choices:
            options = move_values(graph, i, values, gain)
            picks[i] = max([picks[i], *options], key=options.__getitem__)
            is_best[[graph.first[i] + move for move, value in options.items() if value == values[i]]] = True
        if picks == before:
            return Solution(values, is_best)
        allowed = {i: [picks[i]] for i in picks.keys() & graph.choices}
        if ways_out(graph, going, graph.results.__contains__, allowed).keys() != picks.keys():
            raise no_best_play()
