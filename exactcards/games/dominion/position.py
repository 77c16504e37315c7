"""Where a player's cards are, and what is still to be done. Piles hold the cards' names."""

from functools import lru_cache, reduce
from typing import Any, NamedTuple

from exactcards.cards.pile import Pile
from exactcards.cards.shuffled import Layers
from exactcards.exact.field import Scalar
from exactcards.games.dominion.supply import Supply

HAND_SIZE = 5
NO_CARDS = Pile[str]()


class Task(NamedTuple):
    """To "draw" so many cards, to "play" a card, to follow a card's "text", or to "buy"."""

    what: str
    which: Any = None


class Position(NamedTuple):
    """With no `tasks` left, the player picks the next action."""

    hand: Pile[str]
    deck: Layers
    discard: Pile[str]
    tasks: tuple[Task, ...] = (Task("draw", HAND_SIZE),)
    in_play: Pile[str] = NO_CARDS
    aside: Pile[str] = NO_CARDS
    actions: int = 1
    buys: int = 1
    coins: int = 0
    merchants: int = 0
    supply: Supply = Supply()

    @property
    def owned(self) -> Pile[str]:
        return reduce(Pile.joined, (self.hand, self.discard, self.in_play, self.aside), self.deck.cards)


class Taken(NamedTuple):
    """Cards from the top of the deck, and the two piles that are left."""

    cards: Pile[str]
    deck: Layers
    discard: Pile[str]


def shuffled_deck(cards: Pile[str]) -> Layers:
    return Layers((), cards, ())


@lru_cache(50_000)
def ways_to_take(count: int, deck: Layers, discard: Pile[str]) -> list[tuple[Scalar, Taken]]:
    """Return each way to take so many cards. When the deck runs out, the discards are shuffled to make the next."""
    size = len(deck.top) + deck.shuffled.size + len(deck.bottom)
    if type(size) is not int:  # a deck with a symbolic count never runs out
        return [(ways, Taken(cards, shuffled_deck(left), discard)) for ways, cards, left in deck.shuffled.hands(count)]
    if count <= size:
        return [(ways, Taken(cards, left, discard)) for ways, cards, left in deck.draws(count)]
    more = discard.hands(min(count - size, discard.size))
    return [(ways, Taken(deck.cards.joined(cards), shuffled_deck(left), NO_CARDS)) for ways, cards, left in more]
