"""The rules of a chain, which a user gives as a step function or as a networkx graph."""

import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from exactcards.engine.steps import Chance, Process, Stop
from exactcards.exact.exact import amount
from exactcards.exact.field import Scalar, expression, scalar
from exactcards.exact.formulas import as_text
from exactcards.runtime.errors import ExactCardsError, located, shown


def _step_function(start: Hashable, step: object) -> Callable[[Any], Any]:
    nx = sys.modules.get("networkx")
    if nx is None or not isinstance(step, nx.Graph):
        if not callable(step):
            raise ExactCardsError(
                f"step must be a function of the state, or a networkx DiGraph, not {shown(step)}; "
                "for a table of rows pass lambda s: rows.get(s, {})"
            )
        return step
    if not step.is_directed():
        raise ExactCardsError("the graph has no directions; pass a networkx DiGraph")
    if start not in step:
        raise ExactCardsError(f"the start {shown(start)} is not a node of the graph; add it, or start elsewhere")

    def follow(state: Hashable) -> list[tuple[Hashable, Any]]:
        edges = list(step.out_edges(state, data="p"))
        for _, target, p in edges:
            if p is None:
                raise ExactCardsError(f"the edge from {shown(state)} to {shown(target)} has no attribute p; set it")
        return [(target, p) for _, target, p in edges]

    return follow


def _pairs(state: Hashable, moves: object) -> Iterable[tuple[Hashable, Any]]:
    if isinstance(moves, Mapping):
        return moves.items()
    if isinstance(moves, Iterable) and not isinstance(moves, str):
        pairs = list(moves)
        if all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            return pairs
    raise ExactCardsError(
        f"the step from {shown(state)} gave {shown(moves)}; "
        "give {next state: probability} or such pairs, and {} where the chain stops"
    )


def _hashable(state: Hashable) -> Hashable:
    try:
        hash(state)
    except TypeError:
        raise ExactCardsError(f"the state {shown(state)} is not hashable; use a tuple in place of a list") from None
    return state


class GivenRules(Process[Hashable]):
    """The rules in a user's step function, checked. `unreached` has the states named only with probability 0."""

    def __init__(self, start: Hashable, step: object) -> None:
        self.start, self._step = _hashable(start), _step_function(start, step)
        self.unreached: list[Hashable] = []
        self._probabilities: dict[Any, Scalar] = {}  # as they were given, and as they were read

    def step(self, state: Hashable) -> Chance[Hashable] | Stop:
        given, moves = self._step(state), []
        for target, chance in given.items() if type(given) is dict else _pairs(state, given):
            try:
                p = self._probabilities[chance]
            except (KeyError, TypeError):
                with located(f"the step from {shown(state)} to {shown(target)}"):
                    p = scalar(amount(chance, "its probability"))
                self._probabilities[chance] = p
            moves.append((p, _hashable(target), None))
            self.unreached += [] if p else [target]
        if moves and (mass := sum([p for p, _, _ in moves])) - 1:
            raise ExactCardsError(
                f"the probabilities from state {shown(state)} sum to {as_text(expression(mass))}, not 1; "
                "correct them (in a dict, a repeated next state replaces the earlier one: give pairs)"
            )
        return Chance(moves) if moves else Stop(state)
