"""A process written out with its choices still open, and with the event of every move."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Generic

from exactcards.engine.steps import Chance, Choice, Process, State, Stop
from exactcards.exact.field import Scalar, divide
from exactcards.runtime.limits import meter


class DecisionGraph(Generic[State]):
    """All the `states` that any play can reach, the start first. The other fields know them by their numbers.

    The moves of state i lead to ``targets[i]``, with ``events[i]``. A chance has their `weights`, a choice has
    their `options` and perhaps a view, and a stop has no moves but a result.
    """

    def __init__(self) -> None:
        self.states: list[State] = []
        self.targets: list[tuple[int, ...]] = []
        self.events: list[tuple[Any, ...]] = []
        self.weights: list[tuple[Scalar, ...]] = []
        self.options: dict[int, tuple[Hashable, ...]] = {}
        self.views: dict[int, Any] = {}
        self.results: dict[int, Any] = {}
        self._copies: dict[Hashable, tuple[Any, ...]] = {}

    def explore(self, process: Process[State], advice: Callable[[list[State]], str] | None = None) -> None:
        """Fill the graph in. `advice` says what a user could do if the budget runs out, given the states so far."""
        gauge, states, numbers = meter(), self.states, {process.start: 0}
        advise_at, all_options = 8, 0
        states.append(process.start)
        for number, state in enumerate(states):
            step = process.step(state)
            labels, following, events = ((), (), ()) if isinstance(step, Stop) else zip(*step.moves, strict=True)
            targets: list[int] = []
            for target in following:
                targets.append(numbers.setdefault(target, len(states)))
                if targets[-1] == len(states):
                    states.append(target)
            self.targets.append(tuple(targets))
            self.events.append(self._shared(events))
            self.weights.append(self._shared(labels) if isinstance(step, Chance) else ())
            if isinstance(step, Stop):
                self.results[number] = step.result
            elif isinstance(step, Choice):
                self.options[number] = labels
                all_options += len(labels)
                if step.view is not None:
                    self.views[number] = step.view
            if advice and len(states) >= advise_at:
                gauge.describe(gauge.doing, advice(states))
                advise_at = 2 * len(states)
            # To a player, a choice and the chances that its options lead to are one state.
            gauge.states(max(len(states) - all_options, len(self.options)))

    def _shared(self, parts: tuple[Any, ...]) -> tuple[Any, ...]:
        """Return one copy of equal tuples, since most states have the same weights and events as many others."""
        return self._copies.setdefault(parts, parts)

    def moves(self, state: int) -> Iterator[tuple[Scalar, int, Any]]:
        """Yield the weight, the target and the event of each move of a chance."""
        return zip(self.weights[state], self.targets[state], self.events[state], strict=True)

    def chances(self, state: int) -> list[Scalar]:
        """Return the probability of each move of a chance."""
        share = divide(1, sum(self.weights[state]))
        return [weight * share for weight in self.weights[state]]
