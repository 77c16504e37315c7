"""The games and openings that users hold."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from exactcards.exact.exact import is_symbolic, whole
from exactcards.games.dominion.cards import STARTING_DECK, Card
from exactcards.games.dominion.catalogue import Catalogue
from exactcards.games.dominion.decklist import opening_cards, read_pile
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.model import GameModel, GameSetup, Key, points_of
from exactcards.games.dominion.packed.game_questions import PackedGameModel
from exactcards.games.dominion.packed.known_cards import can_play
from exactcards.games.dominion.packed.standings import PackedStandings
from exactcards.games.dominion.standings import Standings, StandingsByRules
from exactcards.games.dominion.strategy import Strategy, read_strategy
from exactcards.games.dominion.supply import Supply, supply_beside
from exactcards.questions.domains import WHOLE
from exactcards.questions.game_object import GameObject, in_queries, must_be_called
from exactcards.questions.variables import Variable, as_variable, quantity
from exactcards.runtime.errors import ExactCardsError


@in_queries("coins", "played", "owned", "points", "turns_to", "order")
class Game(GameObject):
    """Several turns of solitaire. Make one with `game` or `opening`."""

    _hint = ".coins(turn), .played(card, turn), .owned(card, turn), .points(turn) or .turns_to(n, card)"

    def __init__(self, setup: GameSetup, catalogue: Catalogue) -> None:
        is_packed = can_play(setup.order) and not setup.start.supply.ends_game
        self._model = PackedGameModel(setup) if is_packed else GameModel(setup)
        self._catalogue, self._standings = catalogue, cache(self._new_standings)
        self._setup, self._before = setup, setup.first_turn - 1

    def __repr__(self) -> str:
        return f"<a Dominion game, turns {self._before + 1} to {self._before + self._setup.turns}>"

    def _new_standings(self, supply: Supply) -> Standings:
        """Return what a match needs to know of this game."""
        if isinstance(self._model, PackedGameModel):
            return PackedStandings(self._setup, supply)
        return StandingsByRules(self._setup, supply, self._model.whole_turns)

    def _index(self, turn: int, earliest: int = 1) -> int:
        index = whole(turn, "the turn") - self._before
        if not earliest <= index <= self._setup.turns:
            raise ExactCardsError(
                f"turn {turn} is not played; ask about turns {self._before + 1} to "
                f"{self._before + self._setup.turns}, or play more with dominion.game(turns)"
            )
        return index

    @property
    def order(self) -> tuple[str, ...]:
        """The names of the actions that get played, the most urgent first."""
        return tuple(card.name for card in self._setup.order)

    @must_be_called
    def coins(self, turn: int) -> Variable:
        """Return the coins to spend on a turn."""
        return quantity(self._model, Key("coins", self._index(turn)), WHOLE, 0)

    def played(self, card: str | Card, turn: int) -> Variable:
        """Return the copies of a card put in play on a turn."""
        return quantity(self._model, Key("played", self._index(turn), self._catalogue.find(card)), WHOLE, 0)

    def owned(self, card: str | Card, turn: int) -> Variable:
        """Return the copies of a card in the whole deck after a turn."""
        card, index = self._catalogue.find(card), self._index(turn, 0)
        if not index:
            return as_variable(self._setup.deck.get(card, 0))
        return quantity(self._model, Key("owned", index, card), WHOLE, 0)

    @must_be_called
    def points(self, turn: int) -> Variable:
        """Return the victory points of the whole deck after a turn."""
        if not (index := self._index(turn, 0)):
            return as_variable(points_of(self._setup.start.owned))
        return quantity(self._model, Key("points", index), WHOLE)

    def turns_to(self, n: int, card: str | Card) -> Variable:
        """Return the first turn after which n copies of a card are owned."""
        n, card = whole(n, "the number of copies"), self._catalogue.find(card)
        if self._setup.deck.get(card, 0) >= n:
            return as_variable(self._before)
        return quantity(self._model, Key("turns_to", n, card), WHOLE, 1) + self._before


def _game(
    turns: int, deck: dict[Card, Any], strategy: Strategy, play: object, catalogue: Catalogue, first: int
) -> Game:
    if any(map(is_symbolic, deck.values())):
        raise ExactCardsError("a game needs numbers for all counts; symbols work in dominion.turn")
    if (supply := supply_beside([deck])).ends_game and turns > 1:
        raise ExactCardsError(
            f"the deck holds every {' and '.join(supply.empty_piles)} of the supply, so the game ends with its first "
            "turn; start with fewer, or play one turn"
        )
    return Game(GameSetup(deck, Kingdom(deck, strategy, play, catalogue), turns, first), catalogue)


def game(
    turns: int,
    *,
    buy: Iterable[object] = (),
    trash: Iterable[object] = (),
    deck: object = None,
    play: Iterable[str | Card] | None = None,
) -> Game:
    """Return so many turns of solitaire, with real reshuffles and the supply of a game for two.

    The game ends when the Provinces or any three piles run out. Later turns make no coins and change nothing.

    Each Buy takes the first entry of `buy` that is affordable and not sold out: a card, ``(card, most to own)`` or
    ``(card, condition)``. Cards are trashed in the order of `trash`: a card, or ``(card, fewest to keep)``.

    >>> from exactcards import P
    >>> g = game(2)
    >>> P((g.coins(1) == 5) | (g.coins(2) == 5))
    1/6
    """
    catalogue = Catalogue(deck, buy, trash, play)
    cards = read_pile(STARTING_DECK if deck is None else deck, catalogue, whole_deck=True)
    return _game(whole(turns, "turns", 1), cards, read_strategy(buy, trash, catalogue), play, catalogue, 1)


def opening(*cards: str | Card, play: Iterable[str | Card] | None = None) -> Game:
    """Return turns 3 and 4 of the starting deck with these cards added, buying nothing.

    >>> from exactcards import E
    >>> E(opening("Smithy", "Silver").coins(4))
    855/176
    """
    catalogue = Catalogue(cards, play)
    added = Counter(card for entry in cards for card in opening_cards(entry, catalogue))
    return _game(2, dict(Counter(STARTING_DECK) + added), Strategy([], []), play, catalogue, 3)
