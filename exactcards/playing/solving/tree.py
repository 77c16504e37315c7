"""All that can happen in a game, and what is needed to compare the ways of playing it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from exactcards.cards.shuffled import BottomReached
from exactcards.engine.beliefs import look_alikes
from exactcards.exact.exact import is_rational
from exactcards.exact.field import RationalFunction, Scalar, int_or_scalar, scalar
from exactcards.language.functions import Function
from exactcards.playing.exploring.bag_orders import BagOrder
from exactcards.playing.exploring.describing import advice_on_size, values_taken, where
from exactcards.playing.exploring.effects import Payout
from exactcards.playing.exploring.rules import FunctionRules, PackMet, Setup
from exactcards.playing.reading.counters import Part
from exactcards.playing.reading.outside import Outside
from exactcards.playing.solving.goal import Goal
from exactcards.playing.solving.paying_graph import PayingGraph
from exactcards.playing.solving.results import amount_in
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import collecting_garbage_rarely, meter


class GameTree:
    """The `graph` of a function's game. If it has choices, `gain` and `worth` give the goal of payouts and results.

    It is explored under some `setup`, and again whenever that turns out to leave out something that matters.
    """

    def __init__(
        self, function: Function, args: Sequence[Any], outside: Outside, goal: Goal, order: BagOrder, setup: Setup
    ) -> None:
        self.name, self.goal, self.setup = function.definition.name, goal, setup
        self._advice = ""
        while True:
            self.rules = FunctionRules(function, args, outside, self.setup, order)
            if (needed := self._explore()) == self.setup:
                break
            self.setup = needed
        self.gain = cache(self._gain)
        with self.working("exploring"):
            results = self.graph.results.values() if self.has_choices else []
            self._worths = {result: scalar(goal.of(result)) for result in results}
            self._look_alikes = look_alikes(self.graph) if self.has_choices else []
            self.hides = bool(self._look_alikes)
            self._require_solvable()

    def _explore(self) -> Setup:
        """Explore the game, and return the setup that it needs, as far as that has shown."""
        self.graph: PayingGraph[Any] = PayingGraph()
        try:
            with self.working("exploring"), self.rules.running():
                self.graph.explore(self.rules, advice_on_size)
                self.graph.even_out_loops()
        except BottomReached:
            return self.setup._replace(keeps_bottom_order=True)
        except PackMet:
            return self.setup._replace(alphabets=self.setup.alphabets | self.rules.vocabulary.alphabets)
        self.rules.require_known_names()
        self._advice = advice_on_size(self.graph.states)
        self.has_choices = any(len(options) > 1 for options in self.graph.options.values())
        self._slopes = self.goal.slopes(self.graph.results.values(), self.graph.paid) if self.has_choices else {}
        not_linear = {part for part, slope in self._slopes.items() if slope is None}
        if self.goal.is_plain_python:  # no test can prove that linear, so rely on one only for a count with no bound
            not_linear |= self._slopes.keys() - self.graph.paid_in_loops.keys()
        self._require_bounded(not_linear)
        return self.setup._replace(in_state=self.setup.in_state | not_linear)

    @contextmanager
    def working(self, doing: str) -> Iterator[None]:
        """Describe some work on the game. If it is refused, the message says which variables make the game large."""
        with meter().task(f"{doing} {self.name}", self._advice), collecting_garbage_rarely():
            yield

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
