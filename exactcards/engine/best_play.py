"""The greatest mean goal from each state of a game with choices.

Components are solved from the last to the first, so a state on no cycle takes one sum or one maximum. Where states
lead to each other, floats guess the best picks. Those are valued exactly, and changed wherever another move is
strictly better, until none is. That last round is the proof: no way of playing that surely ends can do better.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from math import inf
from operator import add, mul
from typing import Any

from flint import fmpq

from exactcards.engine.decisions import DecisionGraph
from exactcards.engine.ending import Gain, Picks, Values, move_values, no_best_play, ways_out
from exactcards.engine.linear import Component, components, has_cycle
from exactcards.exact.field import Scalar, divide
from exactcards.runtime.limits import meter

_MOST_SWEEPS = 200
_STEADY_SWEEPS = 3  # a guess that has not changed for so long is worth the exact test


def best_values(
    graph: DecisionGraph[Any], parts: list[list[int]], gain: Gain, worth: Callable[[Any], Scalar]
) -> Values:
    """Return the best mean of all that is gained from each state on, plus what the result is worth.

    `parts` are the graph's components, each before all that it leads to.
    """
    solver = _Solver(graph, gain)
    for i, result in graph.results.items():
        solver.values[i] = worth(result)
    tick = meter().tick
    for members in reversed(parts):
        tick()
        if has_cycle(graph.targets, members):
            solver.solve_cycles(members)
        elif graph.targets[members[0]]:
            solver.values[members[0]] = solver.one_step(members[0])
    return solver.values


class _Solver:
    def __init__(self, graph: DecisionGraph[Any], gain: Gain) -> None:
        self._graph, self._gain = graph, gain
        self._gains: Callable[[Any], list[Any]] = cache(
            lambda events: [gain(event) if event else 0 for event in events]
        )
        self.values: list[Any] = [None] * len(graph.states)
        self._some_may_not_end = False

    def one_step(self, i: int) -> Scalar | None:
        """Return the value of a state, from those of the states that it leads to."""
        graph = self._graph
        weights, events = graph.weights[i], graph.events[i]
        later = list(map(self.values.__getitem__, graph.targets[i]))
        if self._some_may_not_end and any(value is None for value in later):
            return None if weights else max(move_values(graph, i, self.values, self._gain).values(), default=None)
        if not weights:
            return max(map(add, later, self._gains(events)) if any(events) else later)
        gained = sum(map(mul, weights, self._gains(events))) if any(events) else 0
        return divide(sum(map(mul, weights, later), gained), sum(weights))

    def solve_cycles(self, component: list[int]) -> None:
        graph, values = self._graph, self.values

        def ending(members: list[int], picks: Picks) -> Picks:
            """Return a move for each member from which the game surely ends, if the choices in `picks` are fixed."""
            allowed = {i: [move] for i, move in picks.items()}
            return ways_out(graph, members, lambda j: values[j] is not None, allowed)

        sure = ending(component, {})
        members = [i for i in component if i in sure]
        self._some_may_not_end |= len(members) < len(component)
        picks = {i: sure[i] for i in members if i in graph.options}
        if picks:
            with suppress(OverflowError):
                picks |= {i: move for i, move in ending(members, self._guess(members)).items() if i in picks}
        while True:
            self._evaluate(members, picks)
            better = {}
            for i in picks:
                options = move_values(graph, i, values, self._gain)
                if options[move := max(options, key=options.__getitem__)] > values[i]:
                    better[i] = move
            if not better:
                return
            picks |= better
            if len(ending(members, picks)) < len(members):  # so a loop that is never left gains on average
                raise no_best_play()

    def _guess(self, members: list[int]) -> Picks:
        """Return the picks that look best after improving all values in floats, time after time."""
        graph, tick = self._graph, meter().tick
        estimates = {j: float(self.values[j]) for i in members for j in graph.targets[i] if self.values[j] is not None}
        estimates |= dict.fromkeys(members, min(estimates.values()))
        # A chance has the probability of each move and their mean gain; a choice has none, and the gain of each move.
        steps: list[tuple[int, tuple[int, ...], list[float], Any]] = []
        for i in reversed(members):
            gains, total = list(map(float, self._gains(graph.events[i]))), sum(graph.weights[i])
            chances: list[Any] = [weight / total for weight in graph.weights[i]]
            steps.append((i, graph.targets[i], chances, sum(map(mul, chances, gains)) if chances else gains))
        picks: Picks = {}
        steady, estimate = 0, estimates.__getitem__
        for _ in range(_MOST_SWEEPS):
            tick()
            before = dict(picks)
            for i, targets, chances, gains in steps:
                if chances:
                    estimates[i] = sum(map(mul, chances, map(estimate, targets)), gains)
                else:  # a state that has no estimate may never end
                    options = [estimates.get(j, -inf) + gain for j, gain in zip(targets, gains, strict=True)]
                    estimates[i] = max(options)
                    picks[i] = options.index(estimates[i])
            steady = steady + 1 if picks == before else 0
            if steady == _STEADY_SWEEPS:
                break
        return picks

    def _evaluate(self, members: list[int], picks: Picks) -> None:
        """Set the values of some states to what they are under picks that surely end."""
        graph, values = self._graph, self.values
        place = {i: k for k, i in enumerate(members)}
        taken = [graph.targets[i][picks[i] : picks[i] + 1] if i in picks else graph.targets[i] for i in members]
        rows = [[place[j] for j in targets if j in place] for targets in taken]
        for part in reversed(components(rows)):
            states = [members[k] for k in part]
            if has_cycle(rows, part):
                self._solve_equations(states, picks)
            elif (i := states[0]) in picks:
                values[i] = values[taken[part[0]][0]] + self._gains(graph.events[i])[picks[i]]
            else:
                values[i] = self.one_step(i)

    def _solve_equations(self, states: list[int], picks: Picks) -> None:
        """Solve ``v = b + Q v``. That is a flow through the states with every move turned round."""
        graph, place = self._graph, {i: k for k, i in enumerate(states)}
        turned: list[dict[int, Scalar]] = [{} for _ in states]
        known: list[Scalar] = [0] * len(states)
        for k, i in enumerate(states):
            chances = {picks[i]: fmpq(1)} if i in picks else dict(enumerate(graph.chances(i)))
            for move, chance in chances.items():
                j, gain = graph.targets[i][move], self._gains(graph.events[i])[move]
                if j in place:
                    turned[place[j]][k] = turned[place[j]].get(k, 0) + chance
                known[k] += chance * (gain if j in place else gain + self.values[j])
        solved, scale = Component(turned).solve(known)
        for i, value in zip(states, solved, strict=True):
            self.values[i] = divide(value, scale)
