"""Questions about a chain that may be infinite. Each follows the chain only until its own answer is settled."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import sympy

from exactcards.engine.chain.model import END, ChainModel
from exactcards.engine.graph import Graph, explored
from exactcards.engine.pairing import plus
from exactcards.engine.process_model import MayNeverEnd, ProcessModel
from exactcards.engine.steps import Chance, Process, Stop
from exactcards.exact.exact import Number
from exactcards.exact.field import Scalar
from exactcards.questions import terms
from exactcards.questions.model import Law, Moments, settled_from
from exactcards.questions.substitution import substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import BudgetError, ExactCardsError
from exactcards.runtime.limits import meter, metered

# No search can tell an infinite chain from a large one. So one that may not end gets only this part of the budget.
_SHARE_OF_STATES = 50


@dataclass(frozen=True)
class Tally:
    """The key of a running total: `gain` of each state that is left, and perhaps of the one where the chain stops."""

    gain: Callable[[Any], Number]
    counts_the_end: bool = False


class _Timed(Process[tuple[Hashable, int]]):
    """A chain with its steps counted as far as `horizon`. Each move's event is the state that it leaves, and when."""

    def __init__(self, rules: Process[Hashable], horizon: int, *, repeats: bool) -> None:
        self.start, self.repeats, self._rules, self._horizon = (rules.start, 0), repeats, rules, horizon

    def step(self, state: tuple[Hashable, int]) -> Chance[tuple[Hashable, int]] | Stop:
        if isinstance(step := self._rules.follow(state[0]), Stop):
            return step
        later = min(state[1] + 1, self._horizon + 1)
        return Chance([(p, (target, later), state) for p, target, _ in step.moves])


def _not_searching_for_ever() -> AbstractContextManager[None]:
    gauge = meter()
    return gauge.trying_with(gauge.limits.states // _SHARE_OF_STATES)


class LazyChainModel(ProcessModel):
    """The key of a quantity is END, a time t for the state then, or a Tally."""

    task = "following the chain", "ask about fewer steps"

    def __init__(self, rules: Process[Hashable]) -> None:
        super().__init__()
        self._rules = rules
        self._whole: tuple[Graph[Any], ChainModel] | None = None
        self.steps = terms.leaf(self, Tally(lambda _: 1), 0)
        self.visits = cache(lambda state: terms.leaf(self, Tally(lambda other: int(other == state), True), 0))

    def is_running_total(self, quantity: Term) -> bool:
        return type(quantity.key) is Tally

    def _is_settled_in_time(self, question: Node) -> bool:
        """Return whether a question is settled after some number of steps, whatever the chain does."""
        # Suppose that the chain takes very many steps. Is anything left to ask but its states at fixed times?
        late = terms.leaf(self, END, low=10**100)
        return all(type(quantity.key) is int for quantity in terms.leaves(substitute(question, {self.steps: late})))

    def process(self, question: Term) -> _Timed:
        horizon = max((quantity.key for quantity in question.leaves if type(quantity.key) is int), default=-1)
        return _Timed(self._rules, horizon, repeats=not self._is_settled_in_time(question))

    def after(self, quantity: Term, event: tuple[Hashable, int]) -> Node:
        state, time = event
        if type(quantity.key) is Tally:
            return plus(quantity.key.gain(state), quantity)
        return state if quantity.key == time else quantity

    def at_end(self, quantity: Term, result: Hashable) -> Node:
        if type(quantity.key) is Tally:
            return quantity.key.gain(result) if quantity.key.counts_the_end else 0
        return result

    def _explored(self) -> tuple[Graph[Any], ChainModel]:
        if self._whole is None:
            with metered() as gauge:
                try:
                    with _not_searching_for_ever():
                        graph = explored(self._rules)
                except BudgetError:
                    raise ExactCardsError(
                        f"this needs the whole chain, and no end of it was found within "
                        f"{gauge.limits.states // _SHARE_OF_STATES:,} states or the time allowed. Ask about its first "
                        "steps, as with .state(t) or .steps <= t. If its items each add more, as free spins do, use "
                        "branching. If it is finite, leave out lazy=True"
                    ) from None
            self._whole = graph, ChainModel(graph)
        return self._whole

    def whole_graph(self) -> Graph[Any]:
        """Return all the chain's states, or raise if there seems to be no end of them."""
        return self._explored()[0]

    def _on_the_whole(self, *nodes: Node) -> tuple[ChainModel, list[Node]]:
        """Return the model of the whole chain, and some nodes in its terms."""
        graph, chain = self._explored()

        def restated(quantity: Term) -> Node:
            if type(quantity.key) is not Tally:
                return terms.leaf(chain, quantity.key)
            states = zip(graph.states, graph.rows, strict=True)
            return chain.running_total([quantity.key.gain(s) if row else self.at_end(quantity, s) for s, row in states])

        quantities = {quantity: restated(quantity) for quantity in terms.leaves(terms.together(*nodes))}
        return chain, [substitute(node, quantities) for node in nodes]

    def solve(self, question: Term) -> Law:
        if self._is_settled_in_time(question):
            return super().solve(question)
        totals = list(filter(self.is_running_total, question.leaves))
        if totals and all(total.low is not None and settled_from(question, total) is not None for total in totals):
            # "It reaches 10 before it ends" has no time limit, but may still need only a few of the states.
            with suppress(BudgetError, MayNeverEnd), _not_searching_for_ever():
                return super().solve(question)
        chain, (restated,) = self._on_the_whole(question)
        return chain.law(restated)

    def _needs_the_whole(self, x: Node, by: Node) -> bool:
        is_of_a_total = any(part.op == "leaf" and self.is_running_total(part) for part, _ in terms.summands(x)[1])
        return is_of_a_total and not self._is_settled_in_time(terms.together(x, by))

    def moments(self, x: Node, by: Node, order: int) -> dict[Any, Moments]:
        if not self._needs_the_whole(x, by):
            return super().moments(x, by, order)
        chain, (x, by) = self._on_the_whole(x, by)
        return chain.moments(x, by, order)

    def prefers_masking(self, masked: Node) -> bool:
        return self._is_settled_in_time(masked)

    def generating(self, x: Node, by: Node, z: sympy.Symbol) -> dict[Any, Scalar]:
        if not self._needs_the_whole(x, by):
            return super().generating(x, by, z)
        chain, (x, by) = self._on_the_whole(x, by)
        return chain.generating(x, by, z)
