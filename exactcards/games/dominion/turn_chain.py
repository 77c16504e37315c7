"""One turn as a chain, whose states a user can read."""

from typing import NamedTuple, TypeAlias

from exactcards.games.dominion.cards import watched_cards
from exactcards.games.dominion.model import TurnSetup
from exactcards.games.dominion.rules import Position, TurnPlayed, with_treasures_played
from exactcards.process.steps import Chance, Process, Stop
from exactcards.questions.game_object import in_queries
from exactcards.runtime.errors import ExactCardsError

NamedPile: TypeAlias = tuple[tuple[str, int], ...]


@in_queries("hand", "draw", "discard", "played", "actions", "coins", "buys")
class TurnState(NamedTuple):
    """Piles are pairs of a name and a count. `coins` includes the treasures in hand. `hand` is None at first."""

    hand: NamedPile | None
    draw: NamedPile
    discard: NamedPile
    played: NamedPile
    actions: int
    coins: int
    buys: int
    merchants: int

    def __str__(self) -> str:
        if self.hand is None:
            return "start"
        return ", ".join(f"{count} {name}" for name, count in self.hand) + f" ({self.coins} coins)"


class TurnChain(Process[TurnState]):
    """The first step deals the hand, and each other plays an action."""

    def __init__(self, setup: TurnSetup) -> None:
        if setup.symbolic:
            raise ExactCardsError("the states of a turn are counts of cards, so .chain() needs numbers for all counts")
        self._rules, self._cards = setup.rules(), watched_cards(setup.order, setup.hand | setup.draw | setup.discard)
        self._positions: dict[TurnState, Position] = {}
        self.start = self._shown(self._rules.start)

    def _shown(self, now: Position) -> TurnState:
        hand, draw, discard, played = (
            tuple((card.name, count) for card in self._cards if (count := pile.get(card)))
            for pile in map(dict, (now.hand, now.draw, now.discard, now.in_play))
        )
        first, coins = (hand, with_treasures_played(now).coins) if now.to_draw is None else (None, 0)
        state = TurnState(first, draw, discard, played, now.actions, coins, now.buys, now.merchants)
        self._positions[state] = now
        return state

    def step(self, state: TurnState) -> Chance[TurnState] | Stop:
        step = self._rules.follow(self._positions[state])
        if isinstance(step, Stop) or isinstance(step.moves[0][2], TurnPlayed):
            return Stop(state)
        # This order numbers the states, which users see in tables and in PRISM files, so it must not change.
        moves = sorted(step.moves, key=lambda move: [move[1].hand.copies(card) for card in reversed(self._cards)])
        return Chance([(ways, self._shown(position), None) for ways, position, _ in moves])
