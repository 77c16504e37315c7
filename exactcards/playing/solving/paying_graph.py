"""The graph of a game whose moves pay out what its counters gain."""

from functools import cached_property
from typing import Generic

from exactcards.engine.decisions import DecisionGraph
from exactcards.engine.linear import components, has_cycle
from exactcards.engine.steps import Process, State
from exactcards.exact import arithmetic
from exactcards.exact.exact import Number
from exactcards.playing.reading.counters import Part
from exactcards.playing.solving.results import amount_in


class PayingGraph(DecisionGraph[State], Generic[State]):
    """A graph whose events are payouts."""

    @cached_property
    def components(self) -> list[list[int]]:
        return components(self.targets)

    @cached_property
    def cycles(self) -> list[list[int]]:
        return [part for part in self.components if has_cycle(self.targets, part)]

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

    def even_out_loops(self) -> None:
        """Where amounts come to 0 on every way round a loop, pay them on leaving it, so that the count has a bound.

        If a loop pays 1 from A to B and -1 from B to A, those moves now pay nothing, and leaving from B pays 1 more.
        """
        for part in self.paid_in_loops:
            owed = {i: total for members in self.cycles for i, total in self._totals_within(members, part).items()}
            for i, targets in enumerate(self.targets if owed else ()):
                shifts = [arithmetic.add(owed.get(i, 0), -owed.get(j, 0)) for j in targets]
                moves = zip(self.events[i], shifts, strict=True)
                self.events[i] = tuple((*paid, (part, shift)) if shift != 0 else paid for paid, shift in moves)
            if owed:
                vars(self).pop("paid", None)  # so that they are worked out again
                vars(self).pop("paid_in_loops", None)

    def _totals_within(self, members: list[int], part: Part) -> dict[int, Number]:
        """Return what is paid from the first state of a loop to each other, unless that is 0 or depends on the way."""
        inside, found = set(members), members[:1]
        totals: dict[int, Number] = {members[0]: 0}
        for i in found:
            for j, paid in zip(self.targets[i], self.events[i], strict=True):
                if j in inside:
                    total = arithmetic.add(totals[i], amount_in(paid, part))
                    found += [] if j in totals else [j]
                    if totals.setdefault(j, total) != total:
                        return {}
        return {i: total for i, total in totals.items() if total != 0}


def explored(process: Process[State]) -> PayingGraph[State]:
    graph = PayingGraph[State]()
    graph.explore(process)
    return graph
