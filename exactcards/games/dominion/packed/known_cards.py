"""The cards that packed piles can play, and which cards a turn with them must tell apart."""

from collections.abc import Iterable

from exactcards.games.dominion.cards import (
    BARON,
    CHAPEL,
    COPPER,
    ESTATE,
    MERCHANT,
    MONEYLENDER,
    POACHER,
    SILVER,
    THRONE_ROOM,
    Card,
)
from exactcards.games.dominion.supply import Supply
from exactcards.games.dominion.texts import text_of

BONUS: dict[Card, int] = {BARON: 4, MONEYLENDER: 3}  # coins, for an Estate discarded or a Copper trashed
USES: dict[Card, Card] = {BARON: ESTATE, MONEYLENDER: COPPER, MERCHANT: SILVER}


def can_play(order: Iterable[Card]) -> bool:
    """Return whether each of some actions has only numbers, or a text that `action_phase` has a branch for."""
    known = BARON, CHAPEL, MERCHANT, MONEYLENDER, POACHER, THRONE_ROOM
    return all(text_of(card) is None or card in known for card in order)


def poacher_may_discard(order: list[Card], barons: int, supply: Supply) -> bool:
    """Return whether a Poacher may find an empty pile in one turn. Packed piles cannot pick its discards."""
    return POACHER in order and bool(supply.without({ESTATE.name: barons * (1 + (THRONE_ROOM in order))}).empty_piles)


class NeedsPlainRules(Exception):
    """A game has come to a turn that packed piles cannot play."""


def watched_cards(order: list[Card], others: Iterable[Card]) -> list[Card]:
    """Return the cards that a turn tells apart: the actions, those that they use, and any others."""
    return list(dict.fromkeys([*order, *(USES[card] for card in order if card in USES), *others]))
