"""The rules of a match: two players take turns, and share the supply."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from exactcards.cards.pile import Pile
from exactcards.engine.steps import Chance, Process, Stop, surely
from exactcards.games.dominion.cards import TOUCHING_OTHERS, is_own
from exactcards.games.dominion.game_rules import WholeTurns
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.model import GameSetup, points_of
from exactcards.games.dominion.position import Position
from exactcards.games.dominion.rules import State, TurnRules, next_turn
from exactcards.games.dominion.supply import Supply
from exactcards.runtime.errors import ExactCardsError

TIE, UNFINISHED = "tie", "unfinished"


class MatchState(NamedTuple):
    turns: int  # that both players together have finished
    players: tuple[Position, ...]  # each as their next turn begins, or as this one began
    now: State  # how far the turn has come


def winner(first: int, second: int, last_mover: int) -> Hashable:
    """Return who wins with such points. With equal points it is the one who had fewer turns."""
    if first != second:
        return int(second > first)
    return 1 if last_mover == 0 else TIE


def refuse_attacks(kingdom: Kingdom, played: Iterable[str]) -> None:
    for card in played:
        if card in TOUCHING_OTHERS and not is_own(kingdom.cards[card]):
            raise ExactCardsError(f"{card} touches the other player, which a match cannot follow; leave it out")


class MatchRules(Process[MatchState]):
    """The match ends with the turn that empties the Provinces, or a third pile. The result is the winner."""

    repeats = False

    def __init__(self, games: Sequence[GameSetup], supply: Supply) -> None:
        self._rules, self._turns = [TurnRules(game.start, game.kingdom) for game in games], 2 * games[0].turns
        players = tuple(game.start._replace(supply=supply) for game in games)
        self.start = MatchState(0, players, players[0])

    def step(self, state: MatchState) -> Chance[MatchState] | Stop:
        turns, players, _ = state
        if players[0].supply.ends_game:
            return Stop(winner(points_of(players[0].owned), points_of(players[1].owned), (turns - 1) % 2))
        return Stop(UNFINISHED) if turns == self._turns else self._move(state)

    def _move(self, state: MatchState) -> Chance[MatchState]:
        rules = self._rules[state.turns % 2]
        step = rules.follow(state.now)
        if isinstance(step, Chance):
            return Chance([(weight, state._replace(now=target), None) for weight, target, _ in step.moves])
        return surely(self._handed_over(state, step.result.in_play, next_turn(step.result, rules.kingdom)))

    def _handed_over(self, state: MatchState, played: Pile[str], after: Position) -> MatchState:
        """Return the match after a turn, when the other player is to move."""
        mover = state.turns % 2
        refuse_attacks(self._rules[mover].kingdom, dict(played))
        waiting = state.players[1 - mover]._replace(supply=after.supply)
        return MatchState(state.turns + 1, (waiting, after) if mover else (after, waiting), waiting)


class MatchByWholeTurns(MatchRules):
    """The shortcut that makes each turn one step."""

    def __init__(self, games: Sequence[GameSetup], supply: Supply) -> None:
        super().__init__(games, supply)
        self._games = [WholeTurns(game.start, game.kingdom, game.turns) for game in games]

    def _move(self, state: MatchState) -> Chance[MatchState]:
        outcomes = self._games[state.turns % 2].outcomes(state.players[state.turns % 2]).items()
        return Chance([(p, self._handed_over(state, played.in_play, after), None) for (played, after), p in outcomes])
