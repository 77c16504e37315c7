"""The rules of a branching process."""

from collections.abc import Mapping

from exactcards.engine.steps import Chance, Process, Stop
from exactcards.exact.field import Scalar


class BranchingRules(Process[int]):
    """The state is the number of items that still wait. Each step uses one up, and its event is the number it adds."""

    def __init__(self, first: int, children: Mapping[int, Scalar]) -> None:
        self.start, self._children = first, children

    def step(self, waiting: int) -> Chance[int] | Stop:
        if not waiting:
            return Stop(None)
        return Chance([(chance, waiting - 1 + more, more) for more, chance in self._children.items()])
