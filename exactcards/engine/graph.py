"""A process written out as a graph of numbered states."""

from typing import Any, Generic, TypeAlias

from exactcards.engine.steps import Process, State, Stop
from exactcards.exact.field import Scalar, divide
from exactcards.runtime.limits import meter

Rows: TypeAlias = list[dict[int, Scalar]]


class Graph(Generic[State]):
    """All the `states` that a process can reach, the start first.

    ``rows[i]`` maps each successor of state i to its probability. `results` has the result of each state that stops.
    """

    def __init__(self, process: Process[State]) -> None:
        self.states = [process.start]
        self.rows: Rows = []
        self.results: dict[int, Any] = {}
        gauge, numbers = meter(), {process.start: 0}
        for number, state in enumerate(self.states):
            step = process.follow(state)
            weights: dict[int, Scalar] = {}
            if isinstance(step, Stop):
                self.results[number] = step.result
            else:
                for weight, target, _ in step.moves:
                    if weight:
                        j = numbers.setdefault(target, len(numbers))
                        if j == len(self.states):
                            self.states.append(target)
                        weights[j] = weights[j] + weight if j in weights else weight
            share = divide(1, sum(weights.values())) if weights else 0
            self.rows.append({j: weight * share for j, weight in weights.items()})
            gauge.states(len(numbers))
