"""The solver for a process whose states never repeat: push the probability forward, one step at a time."""

from collections.abc import Hashable
from typing import Any

from exactcards.engine.steps import Process, Stop
from exactcards.exact.field import Scalar, divide
from exactcards.questions.model import Law, gather
from exactcards.runtime.limits import meter


def law_of_result(process: Process[Any]) -> Law:
    """Return the chance of each result. Only the states of two steps are in memory at once."""
    gauge, results = meter(), []
    chances: dict[Hashable, Scalar] = {process.start: 1}
    while chances:
        following: dict[Hashable, Scalar] = {}
        for state, chance in chances.items():
            gauge.states(len(following))
            step = process.follow(state)
            if isinstance(step, Stop):
                results.append((step.result, chance))
                continue
            share = divide(chance, sum([move[0] for move in step.moves]))
            for weight, target, _ in step.moves:
                if weight:
                    following[target] = following.get(target, 0) + share * weight
        chances = following
    return Law(gather(results))
