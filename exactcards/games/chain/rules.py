"""Exploring a chain: from a start and a step function to numbered states and checked rows."""

import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from flint import fmpq

from exactcards.numbers.exact import amount
from exactcards.numbers.field import RationalFunction, Scalar, expression, scalar
from exactcards.numbers.formulas import as_text
from exactcards.runtime.errors import ExactCardsError, located, shown
from exactcards.runtime.limits import meter
from exactcards.solvers.linear import Rows

_ADVICE = "if the chain should have fewer states, check that step gives {} somewhere and that they are bounded"


def _step_function(start: Hashable, step: Any) -> Callable[[Any], Any]:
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


def _pairs(state: Hashable, moves: Any) -> Iterable[tuple[Hashable, Any]]:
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


def _unhashable(state: object) -> ExactCardsError:
    return ExactCardsError(f"the state {shown(state)} is not hashable; use a tuple in place of a list")


def explore(start: Hashable, step: Any) -> tuple[list[Hashable], Rows, list[Hashable]]:
    """Return the states that can be reached, their rows, and the states named only with probability 0."""
    try:
        numbers = {start: 0}
    except TypeError:
        raise _unhashable(start) from None
    step = _step_function(start, step)
    gauge = meter()
    states, rows, unreached = [start], [], []
    known: dict[Any, Scalar] = {}
    with gauge.task("exploring the chain", _ADVICE):
        for state in states:
            moves = step(state)
            row: dict[int, Scalar] = {}
            mass: Scalar = 0
            pairs = moves.items() if type(moves) is dict else _pairs(state, moves)
            for target, given in pairs:
                try:
                    p = given if type(given) in (fmpq, RationalFunction) else known[given]
                except (KeyError, TypeError):
                    with located(f"the step from {shown(state)} to {shown(target)}"):
                        p = scalar(amount(given, "its probability"))
                    known[given] = p
                try:
                    j = numbers.setdefault(target, len(states)) if p else hash(target)
                except TypeError:
                    raise _unhashable(target) from None
                if not p:
                    unreached.append(target)
                    continue
                if j == len(states):
                    states.append(target)
                row[j] = row[j] + p if j in row else p
                mass += p
            if pairs and mass - 1:
                raise ExactCardsError(
                    f"the probabilities from state {shown(state)} sum to {as_text(expression(mass))}, not 1; "
                    "correct them (in a dict, a repeated next state replaces the earlier one: give pairs)"
                )
            rows.append(row)
            if not len(rows) % 1000:
                gauge.doing = f"exploring the chain, after {len(rows):,} states"
            gauge.states(len(states))
    return states, rows, unreached
