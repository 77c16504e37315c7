"""The joint law of a game's result and of a total that its moves add to, where no loop adds to that total."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from exactcards.engine.decisions import DecisionGraph
from exactcards.engine.linear import Component, has_cycle
from exactcards.exact.field import Scalar, divide
from exactcards.runtime.limits import meter

Chances: TypeAlias = dict[Any, Scalar]  # of each total


def law_of_totals(
    graph: DecisionGraph[Any], parts: list[list[int]], start: Hashable, after: Callable[[Any, Any], Hashable]
) -> dict[int, Chances]:
    """Return the chance of each total at each stop, in a graph with no choices.

    `parts` are its components in order, and ``after(total, event)`` is the total after a move.
    """
    gauge = meter()
    arriving: dict[int, Chances] = defaultdict(dict, {0: {start: 1}})
    for members in parts:
        if has_cycle(graph.targets, members):
            visits = _going_round(graph, members, [arriving.pop(i, {}) for i in members])
        else:
            visits = {} if members[0] in graph.results else {members[0]: arriving.pop(members[0])}
        for i, chances in visits.items():
            gauge.states(len(chances), "values of a count")
            for total, chance in chances.items():
                share = divide(chance, sum(graph.weights[i]))
                for weight, j, event in graph.moves(i):
                    if j not in visits:
                        later, there = after(total, event) if event else total, arriving[j]
                        there[later] = there[later] + share * weight if later in there else share * weight
    return arriving


def _going_round(graph: DecisionGraph[Any], members: list[int], arriving: list[Chances]) -> dict[int, Chances]:
    """Return the mean visits to each state of a component, with each total that enters it."""
    place = {i: k for k, i in enumerate(members)}
    rows: list[dict[int, Scalar]] = [{} for _ in members]
    for row, i in zip(rows, members, strict=True):
        for chance, j in zip(graph.chances(i), graph.targets[i], strict=True):
            if j in place:
                row[place[j]] = row.get(place[j], 0) + chance
    component = Component(rows)
    visits: dict[int, Chances] = {i: {} for i in members}
    for total in dict.fromkeys(total for chances in arriving for total in chances):
        flows, scale = component.solve([chances.get(total, 0) for chances in arriving])
        for i, flow in zip(members, flows, strict=True):
            if not place.keys() >= set(graph.targets[i]):  # only what leaves is wanted
                visits[i][total] = divide(flow, scale)
    return visits
