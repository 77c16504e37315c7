"""A game under its best play, as the rules of a chain whose states a person can read."""

from collections import Counter
from collections.abc import Hashable

from exactcards.engine.steps import Chance, Process, Stop
from exactcards.language.values import is_number
from exactcards.playing.reading.payouts import Payout, added, amount_in, part_of, with_parts, with_payout
from exactcards.playing.solving.best import BestPlay
from exactcards.playing.solving.counts import amounts_paid, amounts_paid_in_loops

UNBOUNDED = "unbounded"  # in an end state, this stands for a count that a loop adds to


class ReadableChain(Process[Hashable]):
    """Each step is a draw or a roll that can go several ways. A state is text, but one where it stops is the result."""

    def __init__(self, best: BestPlay) -> None:
        self._best, self._graph = best, best.played
        self._unbounded = amounts_paid_in_loops(self._graph)
        self._counted = [part for part in amounts_paid(self._graph) if part not in self._unbounded]
        self._names: dict[tuple[int, Payout], str] = {}
        self._named: dict[Hashable, tuple[int, Payout]] = {}
        self._uses: Counter[str] = Counter()
        self.start = self._after(0, (), ())

    def _after(self, i: int, totals: Payout, paid: Payout) -> Hashable:
        """Return the chain's state after a move to state i, passing over the states that have only one move."""
        graph = self._graph
        while len(graph.targets_of[i]) == 1:
            i, paid = graph.targets_of[i][0], added(paid, graph.events_of[i][0])
        totals = added(totals, tuple(item for item in paid if item[0] in self._counted))
        if i in graph.results:
            result = with_payout(graph.results[i], totals)
            unbounded = [part for part in self._unbounded if is_number(part_of(result, part))]
            return with_parts(result, dict.fromkeys(unbounded, UNBOUNDED))
        if (i, totals) not in self._names:
            counts = ", ".join(str(amount_in(totals, part)) for part in self._counted)
            name = self._best.described(i) + f"; counted {counts}" * bool(counts)
            self._uses[name] += 1
            name += f" ({self._uses[name]})" * (self._uses[name] > 1)
            self._names[i, totals], self._named[name] = name, (i, totals)
        return self._names[i, totals]

    def step(self, state: Hashable) -> Chance[Hashable] | Stop:
        if state not in self._named:
            return Stop(state)
        i, totals = self._named[state]
        return Chance([(weight, self._after(j, totals, paid), None) for weight, j, paid in self._graph.moves(i)])
