"""The order in which actions are played."""

from collections.abc import Iterable
from typing import Any

from exactcards.exact.exact import listed
from exactcards.games.dominion.cards import THRONE_ROOM, Card, is_action, is_own
from exactcards.games.dominion.catalogue import Catalogue
from exactcards.runtime.errors import ExactCardsError

# The Cards and Coins by which an action is placed, where those come from its text.
_PLACED_AS = {"Library": (3, 0), "Treasure Map": (0, 12), "Baron": (0, 4), "Moneylender": (0, 3), "Mine": (0, 1)}


def _default_place(card: Card) -> tuple[Any, ...]:
    if card == THRONE_ROOM:
        return (0,)
    if card.actions:
        return 1, -card.actions, -card.cards, card.name
    numbers = card.cards, card.coins
    cards, coins = numbers if is_own(card) else _PLACED_AS.get(card.name, numbers)
    return 2, -cards, -coins, card.name


def asks_for_best(play: object) -> bool:
    return isinstance(play, str) and play.casefold() == "best"


def play_order(present: Iterable[Card], play: object, catalogue: Catalogue) -> list[Card]:
    """Return the actions among some cards that get played, the most urgent first."""
    actions = set(filter(is_action, present))
    if play is None:
        return sorted(actions, key=_default_place)
    if asks_for_best(play):
        raise ExactCardsError(
            "play='best' is for one turn, as in dominion.turn(deck, play='best'); here list the actions"
        )
    order = [catalogue.find(card) for card in listed(play, "play")]
    for place, card in enumerate(order):
        if not is_action(card):
            raise ExactCardsError(f"play lists {card}, which is no action; treasures are always played")
        if card in order[:place]:
            raise ExactCardsError(f"play lists {card} twice; each is played as often as it can be, so list it once")
    return [card for card in order if card in actions]
