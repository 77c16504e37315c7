"""All that stays the same during one turn or game: the cards, and how the player uses them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from exactcards.engine.replay import Replay
from exactcards.games.dominion.cards import (
    ALWAYS_IN_SUPPLY,
    BLANK,
    COLONY,
    CURSE,
    PLATINUM,
    POINTS,
    Card,
    is_action,
    is_own,
    treasure_value,
)
from exactcards.games.dominion.catalogue import Catalogue
from exactcards.games.dominion.order import play_order
from exactcards.games.dominion.strategy import Strategy

if TYPE_CHECKING:
    from exactcards.games.dominion.player import Player


class Kingdom:
    """The rules know a card by its name, and `cards` has the card for each.

    `order` has the actions that get played, the most urgent first. `present` has those that are owned or bought.
    The supply has `piles` of the basic cards, those that `buy` names, and the kingdom cards that are owned.
    """

    def __init__(self, owned: Iterable[Card], strategy: Strategy, play: object, catalogue: Catalogue) -> None:
        owned, bought = list(owned), [card for card, _ in strategy.buy]
        self.strategy = strategy
        order = play_order(catalogue.cards, play, catalogue)
        self.order = [card.name for card in order]
        self.present = [card for card in order if card in owned or card in bought]
        self.cards = {card.name: card for card in catalogue.cards}
        self.coins = {name: treasure_value(card) for name, card in self.cards.items()}
        self.types = {
            "Action": {name for name, card in self.cards.items() if is_action(card)},
            "Treasure": {name for name, coins in self.coins.items() if coins},
            "Victory": {card.name for card in POINTS if card != CURSE},
        }
        in_kingdom = [card for card in owned if card not in (BLANK, PLATINUM, COLONY)]
        self.piles = list(dict.fromkeys(card.name for card in [*ALWAYS_IN_SUPPLY, *bought, *in_kingdom]))
        self.texts = {name: card.effect for name, card in self.cards.items() if card.effect and not is_own(card)}
        self.own_texts = None
        if any(card.effect and is_own(card) for card in self.cards.values()):
            from exactcards.games.dominion.own_texts import OwnTexts  # late, since most decks have no such card

            self.own_texts = OwnTexts(self.cards, self.types)

    def follow_text(self, card: str, me: "Player", replay: Replay) -> None:
        """Do what a card says beyond its numbers."""
        if card in self.texts:
            self.texts[card](me)
        elif self.own_texts:
            self.own_texts.run(card, me, replay)
