"""What the moves of a graph pay to the counted parts of the result, and the law of the totals."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from exactcards.engine.arrays import Column
from exactcards.engine.forward import pushed
from exactcards.engine.graph import Graph, explored
from exactcards.engine.linear import Solver
from exactcards.engine.steps import Chance, Process, Stop
from exactcards.exact import arithmetic
from exactcards.exact.exact import Number
from exactcards.exact.field import Scalar, divide
from exactcards.playing.reading.payouts import Part, Payout, added, amount_in, with_payout
from exactcards.questions.model import gather


def _by_part(payouts: Iterable[Payout | None]) -> dict[Part, set[Number]]:
    amounts = [item for paid in payouts for item in paid or ()]
    return {part: {n for other, n in amounts if other == part} for part in sorted(dict(amounts), key=str)}


def amounts_paid(graph: Graph[Any]) -> dict[Part, set[Number]]:
    """Return the amounts that one move can add to each part of the result that is counted."""
    return _by_part(graph.events.distinct())


def amounts_paid_in_loops(graph: Graph[Any]) -> dict[Part, set[Number]]:
    """Return the same for the moves that can be made again and again."""
    return _by_part(graph.events.distinct(graph.levels.goes_round))


def _totals_within(graph: Graph[Any], members: list[int], part: Part) -> dict[int, Number]:
    """Return what is paid from the first state of a loop to each other, unless that is 0 or depends on the way."""
    inside, found = set(members), members[:1]
    totals: dict[int, Number] = {members[0]: 0}
    for i in found:
        for _, j, paid in graph.moves(i):
            if j in inside:
                total = arithmetic.add(totals[i], amount_in(paid, part))
                found += [] if j in totals else [j]
                if totals.setdefault(j, total) != total:
                    return {}
    return {i: total for i, total in totals.items() if total != 0}


def with_loops_evened_out(graph: Graph[Any]) -> Graph[Any]:
    """Where amounts come to 0 on every way round a loop, pay them on leaving it, so that the count has a bound.

    If a loop pays 1 from A to B and -1 from B to A, those moves now pay nothing, and leaving from B pays 1 more.
    """
    for part, amounts in amounts_paid_in_loops(graph).items():
        cycles = graph.levels.cycles if len(amounts) > 1 else []
        if owed := {i: total for members in cycles for i, total in _totals_within(graph, members, part).items()}:
            events = []
            for i in range(len(graph)):
                for _, j, paid in graph.moves(i):
                    shift = arithmetic.add(owed.get(i, 0), -owed.get(j, 0))
                    events.append(added(paid, ((part, shift),)) if shift != 0 else paid)
            graph = replace(graph, events=Column(events, np.arange(len(events))))
    return graph


class _Totalling(Process[tuple[int, Payout]]):
    """A graph with no choices, whose states also hold what has been paid to some parts."""

    def __init__(self, graph: Graph[Any], parts: Collection[Part]) -> None:
        self.start, self._graph = (0, ()), graph
        self._added = cache(lambda total, paid: added(total, tuple(item for item in paid if item[0] in parts)))

    def step(self, state: tuple[int, Payout]) -> Chance[tuple[int, Payout]] | Stop:
        i, total = state
        if i in self._graph.results:
            return Stop(with_payout(self._graph.results[i], total))
        moves = self._graph.moves(i)
        return Chance([(w, (j, self._added(total, paid) if paid else total), None) for w, j, paid in moves])


def law_of_results(graph: Graph[Any], parts: Collection[Part]) -> dict[Any, Scalar]:
    """Return each result with its chance, counting only what is paid to some parts. No loop may add to those."""
    game = _Totalling(graph, parts)
    if not graph.levels.cycles:
        depths = graph.levels.depths.tolist()
        return pushed({game.start: 1}, game.step, lambda state: depths[state[0]])
    unfolded = explored(game)
    visits, scale = Solver(unfolded.rows).visits
    return gather((result, divide(visits[i], scale)) for i, result in unfolded.results.items())
