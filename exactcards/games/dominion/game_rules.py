"""The rules of a game of solitaire: one turn after another."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from exactcards.cards.pile import Pile
from exactcards.engine.forward import pushed
from exactcards.engine.steps import Chance, Process, Stop, surely
from exactcards.exact.field import Scalar
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.position import Position
from exactcards.games.dominion.rules import State, TurnRules, next_turn
from exactcards.questions.model import gather

GameState: TypeAlias = tuple[int, State]  # the turn, from 1, and how far it has come


class TurnPlayed(NamedTuple):
    """What a turn gave. `owned` is the whole deck after its buying."""

    coins: int
    in_play: Pile[str]
    owned: Pile[str]


def _after_buying(end: Position, kingdom: Kingdom) -> tuple[TurnPlayed, Position]:
    following = next_turn(end, kingdom)
    return TurnPlayed(end.coins, end.in_play, following.owned), following


class Solitaire(Process[GameState]):
    """So many turns. The event that ends each is its number and a TurnPlayed."""

    repeats = False

    def __init__(self, start: Position, kingdom: Kingdom, turns: int) -> None:
        self.start, self._rules, self._turns = (1, start), TurnRules(start, kingdom), turns

    def step(self, state: GameState) -> Chance[GameState] | Stop:
        turn, now = state
        if turn > self._turns:
            return Stop(None)
        step = self._rules.follow(now)
        if isinstance(step, Chance):
            return Chance([(weight, (turn, target), None) for weight, target, _ in step.moves])
        played, following = _after_buying(step.result, self._rules.kingdom)
        return surely((turn + 1, following), (turn, played))


class WholeTurns(Process[tuple[int, Position]]):
    """The shortcut that makes each turn one step, so that games stay abreast and merge. `outcomes` is remembered."""

    repeats = False

    def __init__(self, start: Position, kingdom: Kingdom, turns: int) -> None:
        self.start, self._rules, self._turns = (1, start), TurnRules(start, kingdom), turns
        self.outcomes: Callable[[Position], dict[tuple[TurnPlayed, Position], Scalar]] = lru_cache(20_000)(self._play)

    def _play(self, start: Position) -> dict[tuple[TurnPlayed, Position], Scalar]:
        ends = pushed({start: 1}, self._rules.follow)
        return gather((_after_buying(end, self._rules.kingdom), chance) for end, chance in ends.items())

    def step(self, state: tuple[int, Position]) -> Chance[tuple[int, Position]] | Stop:
        turn, now = state
        if turn > self._turns:
            return Stop(None)
        outcomes = self.outcomes(now).items()
        return Chance([(chance, (turn + 1, following), (turn, played)) for (played, following), chance in outcomes])
