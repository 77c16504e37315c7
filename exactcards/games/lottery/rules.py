"""The rules of a lottery."""

from collections.abc import Sequence
from typing import TypeAlias

from exactcards.cards.pile import Pile
from exactcards.engine.steps import Chance, Process, Stop
from exactcards.exact.exact import Number
from exactcards.exact.field import int_or_scalar

State: TypeAlias = tuple[int, Pile[int]]  # the next place to fill, from 1, and the entrants who are left


class LotteryRules(Process[State]):
    """Entrants are drawn by weight for the first `picks` places, and the rest follow in the order listed.

    Entrants are numbers, in `kinds` whose members stand in for each other. The event of a move is the place and the
    entrant who takes it. The result is the order of those who were not drawn.
    """

    repeats = False

    def __init__(self, weights: Sequence[Number], picks: int, kinds: list[list[int]]) -> None:
        self._picks, self._kinds = picks, kinds
        self._weights = [int_or_scalar(weights[kind[0]]) for kind in kinds]
        self.start = 1, Pile.of(dict(enumerate(map(len, kinds))))

    def step(self, state: State) -> Chance[State] | Stop:
        place, left = state
        if place > self._picks:
            return Stop(sorted(entrant for kind, count in left for entrant in self._kinds[kind][:count]))
        draws = left.draws(self._weights)
        return Chance([(weight, (place + 1, rest), (place, self._kinds[kind][0])) for weight, kind, rest in draws])
