"""All that can happen in a game, and what is needed to compare the ways of playing it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property, partial
from typing import Any, Generic

from exactcards.cards.shuffled import BottomReached
from exactcards.games.play.goal import Goal
from exactcards.games.play.results import amount_in
from exactcards.machine.counters import Part
from exactcards.machine.describing import advice_on_size, values_taken, where
from exactcards.machine.effects import Payout
from exactcards.machine.outside import Outside
from exactcards.machine.rules import FunctionRules
from exactcards.numbers.exact import Number, is_rational
from exactcards.numbers.field import RationalFunction, Scalar, int_or_scalar, scalar
from exactcards.process.decisions import DecisionGraph
from exactcards.process.steps import Process, State
from exactcards.query.functions import Function
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import collecting_garbage_rarely, meter
from exactcards.solvers.beliefs import look_alikes
from exactcards.solvers.linear import components


class PayingGraph(DecisionGraph[State], Generic[State]):
    """A graph whose events are payouts."""

    @cached_property
    def components(self) -> list[list[int]]:
        return components(self.targets)

    @cached_property
    def cycles(self) -> list[list[int]]:
        return [part for part in self.components if len(part) > 1 or part[0] in self.targets[part[0]]]

    @cached_property
    def paid(self) -> dict[Part, list[Number]]:
        """The amounts that one move can add to each part of the result that is counted."""
        payouts = {event for events in {id(events): events for events in self.events}.values() for event in events}
        parts = dict.fromkeys(part for event in payouts if event for part, _ in event)
        amounts = {part: [a for event in payouts if event and (a := amount_in(event, part)) != 0] for part in parts}
        return {part: amounts[part] for part in sorted(parts, key=str) if amounts[part]}

    @cached_property
    def paid_in_loops(self) -> dict[Part, set[Number]]:
        """The same for the moves that can be made again and again."""
        payouts = set()
        for members in self.cycles:
            inside = set(members)
            payouts |= {e for i in members for j, e in zip(self.targets[i], self.events[i], strict=True) if j in inside}
        amounts = {part: {amount_in(event, part) for event in payouts if event} - {0} for part in self.paid}
        return {part: some for part, some in amounts.items() if some}


def explored(process: Process[State]) -> PayingGraph[State]:
    graph = PayingGraph[State]()
    graph.explore(process)
    return graph


class GameTree:
    """The `graph` of a function's game. If it has choices, `gain` and `worth` give the goal of payouts and results."""

    def __init__(self, function: Function, args: Sequence[Any], outside: Outside, goal: Goal) -> None:
        self.name, self.goal = function.definition.name, goal
        self._advice = ""
        in_state: frozenset[Part] = frozenset()
        while True:
            self._explore(partial(FunctionRules, function, args, outside, in_state))
            self.has_choices = any(len(options) > 1 for options in self.graph.options.values())
            self._slopes = goal.slopes(self.graph.results.values(), self.graph.paid) if self.has_choices else {}
            not_linear = {part for part, slope in self._slopes.items() if slope is None}
            if not not_linear:
                break
            self._require_bounded(not_linear)
            in_state |= not_linear
        self.gain = cache(self._gain)
        with self.working("exploring"):
            self._worths = {result: scalar(goal.of(result)) for result in self._results_to_compare()}
            self._look_alikes = look_alikes(self.graph) if self.has_choices else []
            self.hides = bool(self._look_alikes)
            self._require_solvable()

    def _explore(self, new_rules: Callable[[], FunctionRules]) -> None:
        """Explore the game. Most games never draw the cards that they put on the bottom, so try without their order."""
        for keeps_order in (False, True):
            self.rules = new_rules()
            self.graph: PayingGraph[Any] = PayingGraph()
            with suppress(BottomReached), self.working("exploring"), self.rules.running(keeps_order):
                self.graph.explore(self.rules, advice_on_size)
                self._advice = advice_on_size(self.graph.states)
                return

    @contextmanager
    def working(self, doing: str) -> Iterator[None]:
        """Describe some work on the game. If it is refused, the message says which variables make the game large."""
        with meter().task(f"{doing} {self.name}", self._advice), collecting_garbage_rarely():
            yield

    def _results_to_compare(self) -> list[object]:
        return list(self.graph.results.values()) if self.has_choices else []

    def _gain(self, paid: Payout) -> Scalar:
        return int_or_scalar(sum(slope * amount_in(paid, part) for part, slope in self._slopes.items() if slope))

    def worth(self, result: object) -> Scalar:
        return self._worths.get(result, 0)

    def _require_bounded(self, parts: set[Part]) -> None:
        for part, amounts in self.graph.paid_in_loops.items():
            if part in parts and all(map(is_rational, amounts)) and (min(amounts) > 0 or max(amounts) < 0):
                raise ExactCardsError(
                    f"the goal is not linear in {'the result' if part is None else f'result[{part}]'}, and a loop "
                    "can add to that without limit; end the game once its value is settled, or make the goal linear"
                )

    def _require_solvable(self) -> None:
        graph = self.graph
        if self.has_choices:
            has_symbols = any(type(weight) is RationalFunction for weights in graph.weights for weight in weights)
            amounts = [amount for part, slope in self._slopes.items() if slope for amount in graph.paid[part]]
            if has_symbols or not all(map(is_rational, amounts)):
                raise ExactCardsError(
                    f"{where(graph.states[min(graph.options)])}: the best option depends on the values of the "
                    "symbols; give them values, or replace the choice with a rule"
                )
        if self.hides and graph.cycles:
            alike = [graph.states[i] for i in self._look_alikes]
            raise ExactCardsError(
                f"{where(alike[0])}: seeing= hides {', '.join(values_taken(alike)) or 'something'} in a game whose "
                f"states repeat, as they do at {where(graph.states[graph.cycles[0][0]])}; "
                "add that to seeing=, or give the loop a limit"
            )
        for members in graph.cycles if not self.has_choices or not graph.results else ():
            inside = set(members)
            if all(inside.issuperset(graph.targets[i]) for i in members):
                raise self.endless(members[0])

    def endless(self, state: int) -> ExactCardsError:
        how = "however it is played, " * self.has_choices
        return ExactCardsError(
            f"{where(self.graph.states[state])}: {how}the game may never end; give this loop a way out"
        )
