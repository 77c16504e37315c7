"""All that stays the same during one turn or game: the cards, and how the player uses them."""

from collections.abc import Iterable

from exactcards.games.dominion.cards import (
    ALWAYS_IN_SUPPLY,
    BLANK,
    COLONY,
    CURSE,
    PLATINUM,
    POINTS,
    Card,
    is_action,
    treasure_value,
)
from exactcards.games.dominion.catalogue import Catalogue
from exactcards.games.dominion.order import play_order
from exactcards.games.dominion.strategy import Strategy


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
        self.has_own_texts = any(card.effect for card in self.cards.values())
