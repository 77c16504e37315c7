"""One turn with every choice made for the most coins on average."""

from collections.abc import Sequence
from typing import Any

from exactcards.engine.best_play import solved
from exactcards.engine.graph import explored
from exactcards.engine.steps import Choice, Stop
from exactcards.exact.field import divide
from exactcards.games.dominion.coins_to_come import CoinsToCome
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.position import Position
from exactcards.games.dominion.rules import State, TurnRules
from exactcards.games.dominion.text_runner import InText
from exactcards.runtime.limits import collecting_garbage_rarely, meter
from exactcards.runtime.method import by_graph


class BestTurn(TurnRules):
    """Of options that are equally good, the one that the habits would take comes first."""

    def __init__(self, start: Position, kingdom: Kingdom) -> None:
        super().__init__(start, kingdom, open_choices=True)
        self._shortcut = None if by_graph.get() or kingdom.has_own_texts else CoinsToCome(self, start)
        with meter().task("finding the best play"), collecting_garbage_rarely():
            graph = explored(self._shortcut or self, open_choices=True)
            self._values = solved(graph, int if self._shortcut else _nothing, _coins).values
        self._numbers = {state: number for number, state in enumerate(graph.states)}

    def _mean_coins(self, state: State) -> Any:
        if not self._shortcut:
            return self._values[self._numbers[state]]
        if isinstance(state, Position):
            known, coins = self._shortcut.reduced(state)
            return coins + self._values[self._numbers[known]]
        step = self.step(state)  # the shortcut has its own states within a text, so look ahead to the text's end
        assert not isinstance(step, Stop)
        if isinstance(step, Choice):
            return max(self._mean_coins(to) for _, to, _ in step.moves)
        return divide(sum(w * self._mean_coins(to) for w, to, _ in step.moves), sum(w for w, _, _ in step.moves))

    def choose(self, state: State, options: Sequence[Any]) -> Any:
        if len(options) == 1 or (self._shortcut and isinstance(state, InText) and self._shortcut.skips(state.start)):
            return options[0]
        step = self.step(state)
        assert isinstance(step, Choice)
        return max(step.moves, key=lambda move: self._mean_coins(move[1]))[0]


def _nothing(event: object) -> int:
    return 0


def _coins(end: Position) -> int:
    return end.coins
