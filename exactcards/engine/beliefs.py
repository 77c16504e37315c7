"""A game in which a player cannot see everything, as one in which a player can.

What the player knows at a choice is a *belief*: the states that fit all that was seen so far, with their odds. Two
histories that lead to the same belief have the same future, so beliefs are the states of a new game.
"""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Iterable
from math import gcd, lcm
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from exactcards.engine.decisions import DecisionGraph
from exactcards.engine.ending import Gain, Picks
from exactcards.engine.steps import Chance, Choice, Process, Stop
from exactcards.runtime.limits import meter


class Belief(NamedTuple):
    """The `states` that a choice may be in, and their `odds` in lowest terms."""

    states: tuple[int, ...]
    odds: tuple[int, ...]


class Waiting(NamedTuple):
    """A move has been taken, and the player waits for what shows next. Before the first choice there is no belief."""

    belief: Belief | None
    move: int


Knowledge: TypeAlias = int | Belief | Waiting  # an int is a state after which nothing is hidden any more


def view_of(graph: DecisionGraph[Any], choice: int) -> Hashable:
    return graph.views.get(choice, choice)


def look_alikes(graph: DecisionGraph[Any]) -> list[int]:
    """Return some choices that a player who remembers everything cannot tell apart; or none, if nothing is hidden."""
    if len(set(graph.views.values())) < len(graph.views):
        for start in dict.fromkeys([0, *(j for choice in graph.options for j in graph.targets[choice])]):
            by_view = defaultdict(list)
            for choice in next_choices(graph, start):
                by_view[view_of(graph, choice)].append(choice)
            if len(alike := max(by_view.values(), key=len, default=[])) > 1:
                return alike
    return []


def next_choices(graph: DecisionGraph[Any], start: int) -> list[int]:
    """Return the choices that can be the first one met, from some state on."""
    meter().tick()
    found, seen = [start], {start}
    for i in found:
        if i not in graph.options:
            found += [j for j in dict.fromkeys(graph.targets[i]) if j not in seen]
            seen.update(graph.targets[i])
    return [i for i in found if i in graph.options]


class BeliefGame(Process[Knowledge]):
    """The game of beliefs, for a graph without cycles whose states are in `order`. Each event is a mean gain."""

    def __init__(self, graph: DecisionGraph[Any], order: list[int], gain: Gain) -> None:
        self.start, self._graph, self._gain = Waiting(None, 0), graph, gain
        self._rank = {i: rank for rank, i in enumerate(order)}
        self._hiding = set(graph.views)  # the states from which a choice with a view can be reached
        for i in reversed(order):
            if not self._hiding.isdisjoint(graph.targets[i]):
                self._hiding.add(i)

    def step(self, state: Knowledge) -> Chance[Knowledge] | Choice[Knowledge] | Stop:
        graph = self._graph
        if isinstance(state, Waiting):
            return self._what_shows(state)
        if isinstance(state, Belief):
            first = state.states[0]
            moves = [(option, Waiting(state, move), 0) for move, option in enumerate(graph.options[first])]
            return Choice(moves, graph.views.get(first))
        if state in graph.results:
            return Stop(graph.results[state])
        gains = [self._gain(event) if event else 0 for event in graph.events[state]]
        if state in graph.options:
            return Choice(list(zip(graph.options[state], graph.targets[state], gains, strict=True)))
        return Chance(list(zip(graph.weights[state], graph.targets[state], gains, strict=True)))

    def _what_shows(self, waiting: Waiting) -> Chance[Knowledge]:
        """Push the belief forward to the next choices, and gather those that look alike."""
        graph, gauge = self._graph, meter()
        chances: dict[int, fmpq] = {}
        ahead: list[tuple[int, int]] = []  # a heap, so that a state is left only once all has arrived there
        gained = fmpq(0)

        def arrive(moves: Iterable[tuple[fmpq, int, Any]]) -> None:
            nonlocal gained
            for chance, j, event in moves:
                if j not in chances:
                    heapq.heappush(ahead, (self._rank[j], j))
                chances[j] = chances.get(j, 0) + chance
                gained += chance * self._gain(event) if event else 0

        if belief := waiting.belief:
            shares = zip(belief.states, (fmpq(odds, sum(belief.odds)) for odds in belief.odds), strict=True)
            arrive((share, graph.targets[i][waiting.move], graph.events[i][waiting.move]) for i, share in shares)
        else:
            arrive([(fmpq(1), 0, None)])
        moves: list[tuple[fmpq, Knowledge]] = []
        alike = defaultdict(list)
        while ahead:
            gauge.tick()
            _, i = heapq.heappop(ahead)
            if i not in self._hiding:
                moves.append((chances[i], i))
            elif i in graph.options:
                alike[view_of(graph, i)].append(i)
            else:
                share = chances[i] / sum(graph.weights[i])
                arrive(zip([share * w for w in graph.weights[i]], graph.targets[i], graph.events[i], strict=True))
        for states in map(sorted, alike.values()):
            shares_of_belief = [chances[i] for i in states]
            moves.append((sum(shares_of_belief), Belief(tuple(states), _lowest_terms(shares_of_belief))))
        weights = _lowest_terms([chance for chance, _ in moves])
        return Chance([(weight, known, gained or 0) for weight, (_, known) in zip(weights, moves, strict=True)])


def _lowest_terms(chances: list[fmpq]) -> tuple[int, ...]:
    scale = lcm(*(int(chance.q) for chance in chances))
    whole = [int(chance.p) * (scale // int(chance.q)) for chance in chances]
    common = gcd(*whole)
    return tuple(number // common for number in whole)


class Following(Process[tuple[int, int | None]]):
    """A graph's game under some picks. A state is one of the graph's, and the last Waiting of the game of `beliefs`.

    If there is such a game, the picks are for it.
    """

    def __init__(self, graph: DecisionGraph[Any], picks: Picks, beliefs: DecisionGraph[Knowledge] | None) -> None:
        self.start = 0, 0 if beliefs else None
        self._graph, self._picks, self._beliefs = graph, picks, beliefs
        self._in_the_open = {
            state: k for k, state in enumerate(beliefs.states if beliefs else []) if type(state) is int
        }
        self._showing: dict[int, dict[int, int]] = {}

    def _belief_at(self, choice: int, waiting: int) -> int:
        """Return the number of the belief that a player has on reaching a choice."""
        assert self._beliefs
        if waiting not in self._showing:
            following = [(k, self._beliefs.states[k]) for k in self._beliefs.targets[waiting]]
            self._showing[waiting] = {i: k for k, known in following if isinstance(known, Belief) for i in known.states}
        return self._showing[waiting][choice]

    def step(self, state: tuple[int, int | None]) -> Chance[tuple[int, int | None]] | Stop:
        (i, waiting), graph = state, self._graph
        if i in graph.results:
            return Stop(graph.results[i])
        if i not in graph.options:
            later = [self._state(j, waiting) for j in graph.targets[i]]
            return Chance(list(zip(graph.weights[i], later, graph.events[i], strict=True)))
        if self._beliefs and waiting is not None:
            move = self._picks[belief := self._belief_at(i, waiting)]
            waiting = self._beliefs.targets[belief][move]
        else:
            move = self._picks[self._in_the_open.get(i, i)]
        return Chance([(1, self._state(graph.targets[i][move], waiting), graph.events[i][move])])

    def _state(self, i: int, waiting: int | None) -> tuple[int, int | None]:
        return i, None if i in self._in_the_open else waiting
