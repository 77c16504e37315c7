"""A game under its best play, as the rules of a chain whose states a person can read."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from exactcards.engine.steps import Chance, Process, Stop
from exactcards.exact.exact import Number
from exactcards.language.values import is_number
from exactcards.playing.exploring.describing import described
from exactcards.playing.solving.best import BestPlay
from exactcards.playing.solving.results import part_of, totals_after, with_parts, with_totals

UNBOUNDED = "unbounded"  # in an end state, this stands for a count that a loop adds to


class ReadableChain(Process[Hashable]):
    """Each step is a draw or a roll that can go several ways. A state is text, but one where it stops is the result."""

    def __init__(self, best: BestPlay) -> None:
        self._best, self._graph = best, best.played
        self._counted = [part for part in self._graph.paid if part not in self._graph.paid_in_loops]
        self._names: dict[tuple[int, tuple[Number, ...]], str] = {}
        self._named: dict[Hashable, tuple[int, tuple[Number, ...]]] = {}
        self._uses: Counter[str] = Counter()
        self.start = self._after(0, (0,) * len(self._counted), ())

    def _after(self, i: int, totals: tuple[Number, ...], paid: Any) -> Hashable:
        """Return the chain's state after a move to state i, passing over the states that have only one move."""
        graph = self._graph
        while len(graph.targets[i]) == 1:
            i, paid = graph.targets[i][0], paid + graph.events[i][0]
        totals = totals_after(self._counted, totals, paid)
        if i in graph.results:
            result = with_totals(graph.results[i], dict(zip(self._counted, totals, strict=True)))
            unbounded = [part for part in graph.paid_in_loops if is_number(part_of(result, part))]
            return with_parts(result, dict.fromkeys(unbounded, UNBOUNDED))
        if (i, totals) not in self._names:
            name = described(self._best.origin(i)) + f"; counted {', '.join(map(str, totals))}" * bool(totals)
            self._uses[name] += 1
            name += f" ({self._uses[name]})" * (self._uses[name] > 1)
            self._names[i, totals], self._named[name] = name, (i, totals)
        return self._names[i, totals]

    def step(self, state: Hashable) -> Chance[Hashable] | Stop:
        if state not in self._named:
            return Stop(state)
        i, totals = self._named[state]
        return Chance([(weight, self._after(j, totals, paid), None) for weight, j, paid in self._graph.moves(i)])
