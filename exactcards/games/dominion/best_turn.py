"""One turn with every choice made for the most coins on average."""

from collections.abc import Sequence
from typing import Any

from exactcards.engine import best_play
from exactcards.engine.decisions import DecisionGraph
from exactcards.engine.linear import components
from exactcards.engine.steps import Choice
from exactcards.games.dominion.coins_to_come import CoinsToCome
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.position import Position
from exactcards.games.dominion.rules import State, TurnRules
from exactcards.runtime.limits import collecting_garbage_rarely, meter
from exactcards.runtime.method import by_graph


class BestTurn(TurnRules):
    """Of options that are equally good, the one that the habits would take comes first."""

    def __init__(self, start: Position, kingdom: Kingdom) -> None:
        super().__init__(start, kingdom, open_choices=True)
        self._shortcut = None if by_graph.get() or kingdom.own_texts else CoinsToCome(self, start)
        graph = DecisionGraph[State]()
        with meter().task("finding the best play"), collecting_garbage_rarely():
            graph.explore(self._shortcut or self)
            if by_graph.get():
                from exactcards.engine import reference

                values = reference.best_values(graph, _nothing, _coins)
            else:
                gain = int if self._shortcut else _nothing
                values = best_play.best_values(graph, components(graph.targets), gain, _coins)
        self._values = dict(zip(graph.states, values, strict=True))

    def _mean_coins(self, state: State) -> Any:
        known, coins = self._shortcut.standing_for(state) if self._shortcut else (state, 0)
        return coins + self._values[known]

    def choose(self, state: State, options: Sequence[Any]) -> Any:
        if len(options) == 1:
            return options[0]
        step = self.step(state)
        assert isinstance(step, Choice)
        return max(step.moves, key=lambda move: self._mean_coins(move[1]))[0]


def _nothing(event: object) -> int:
    return 0


def _coins(end: Position) -> int:
    return end.coins
