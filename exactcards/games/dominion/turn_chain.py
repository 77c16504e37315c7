"""One turn as a chain, whose states a user can read."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from exactcards.engine.forward import law_of_result
from exactcards.engine.steps import Chance, Choice, Process, Stop
from exactcards.games.dominion.model import TurnSetup
from exactcards.games.dominion.packed.known_cards import watched_cards
from exactcards.games.dominion.position import Position
from exactcards.games.dominion.rules import State, TurnRules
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
    supply: NamedPile

    def __str__(self) -> str:
        if self.hand is None:
            return "start"
        return ", ".join(f"{count} {name}" for name, count in self.hand) + f" ({self.coins} coins)"


class TurnChain(Process[TurnState]):
    """The first step deals the hand, and each other plays an action, with all that it leads to."""

    def __init__(self, setup: TurnSetup, rules: TurnRules) -> None:
        if setup.symbolic:
            raise ExactCardsError("the states of a turn are counts of cards, so .chain() needs numbers for all counts")
        owned = watched_cards(setup.order, setup.hand | setup.draw | setup.discard)
        self._rules, self._cards = rules, list(dict.fromkeys([*(card.name for card in owned), *setup.kingdom.cards]))
        self._positions: dict[TurnState, Position] = {}
        self.start = self._shown(setup.start)

    def _shown(self, now: Position) -> TurnState:
        hand, draw, discard, played = (
            tuple((card, count) for card in self._cards if (count := pile.get(card)))
            for pile in map(dict, (now.hand, now.deck.shuffled, now.discard, now.in_play))
        )
        top, bottom = (
            tuple((f"{card} on {side}", 1) for card in cards)
            for cards, side in [(now.deck.top, "top"), (now.deck.bottom, "the bottom")]
        )
        first, coins = (None, 0) if now.tasks else (hand, self._rules.with_treasures(now).coins)
        numbers = now.actions, coins, now.buys, now.merchants
        state = TurnState(first, top + draw + bottom, discard, played, *numbers, tuple(now.supply))
        self._positions[state] = now
        return state

    def step(self, state: TurnState) -> Chance[TurnState] | Stop:
        now: State = self._positions[state]
        if state.hand is not None:
            choice = self._rules.step(now)
            assert isinstance(choice, Choice)
            following = {card: target for card, target, _ in choice.moves}
            if (card := self._rules.choose(now, list(following))) is None:
                return Stop(state)
            now = following[card]
        outcomes = law_of_result(_UntilNextAction(self._rules, now)).weights
        # This order numbers the states, which users see in tables and in PRISM files, so it must not change.
        ordered = sorted(outcomes, key=lambda after: [after.hand.copies(card) for card in reversed(self._cards)])
        return Chance([(outcomes[after], self._shown(after), None) for after in ordered])


class _UntilNextAction(Process[State]):
    def __init__(self, rules: TurnRules, start: State) -> None:
        self._rules, self.start = rules, start

    def step(self, state: State) -> Chance[State] | Choice[State] | Stop:
        return Stop(state) if isinstance(state, Position) and not state.tasks else self._rules.step(state)

    def choose(self, state: State, options: Sequence[Any]) -> Any:
        return self._rules.choose(state, options)
