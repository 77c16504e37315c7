"""The graph of a game whose moves pay out what its counters gain."""

from functools import cached_property
from typing import Generic

from exactcards.games.play.results import amount_in
from exactcards.machine.counters import Part
from exactcards.numbers.exact import Number
from exactcards.process.decisions import DecisionGraph
from exactcards.process.steps import Process, State
from exactcards.solvers.linear import components, has_cycle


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

    def loops_cancel(self, part: Part) -> bool:
        """Return whether all that is paid to a part comes to 0 on every way round every loop."""
        for members in self.cycles:
            inside, totals, found = set(members), {members[0]: 0}, members[:1]
            for i in found:
                for j, paid in zip(self.targets[i], self.events[i], strict=True):
                    if j in inside:
                        total = totals[i] + amount_in(paid, part)
                        found += [] if j in totals else [j]
                        if totals.setdefault(j, total) != total:
                            return False
        return True


def explored(process: Process[State]) -> PayingGraph[State]:
    graph = PayingGraph[State]()
    graph.explore(process)
    return graph
