"""Pushing weight forward through a game whose states never repeat, without writing out its graph."""

import heapq
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from exactcards.engine.steps import Chance, Process, Stop
from exactcards.exact.field import Scalar, divide
from exactcards.questions.model import Law, gather
from exactcards.runtime.limits import meter


def pushed(
    chances: Mapping[Any, Scalar],
    step: Callable[[Any], Chance[Any] | Stop],
    level_of: Callable[[Any], int] | None = None,
) -> dict[Any, Scalar]:
    """Return the chance of each result, given that of each state at the start.

    Equal states of one level merge before they move on. Every move must lead to a higher level, and by default it
    leads to the next, so that only two levels are in memory at once.
    """
    gauge, results = meter(), []
    waiting: dict[int, dict[Hashable, Scalar]] = {}
    ahead: list[int] = []  # the keys of `waiting`, as a heap

    def states_at(level: int) -> dict[Hashable, Scalar]:
        if level not in waiting:
            heapq.heappush(ahead, level)
        return waiting.setdefault(level, {})

    for state, chance in chances.items():
        states_at(level_of(state) if level_of else 0)[state] = chance
    while ahead:
        level = heapq.heappop(ahead)
        states = waiting.pop(level)
        following = {} if level_of or not states else states_at(level + 1)
        for state, chance in states.items():
            gauge.states(len(following))
            if isinstance(next_step := step(state), Stop):
                results.append((next_step.result, chance))
                continue
            share = divide(chance, sum([move[0] for move in next_step.moves]))
            for weight, target, _ in next_step.moves:
                if weight:
                    following = states_at(level_of(target)) if level_of else following
                    following[target] = following.get(target, 0) + share * weight
    return gather(results)


def law_of_result(process: Process[Any]) -> Law:
    return Law(pushed({process.start: 1}, process.follow))
