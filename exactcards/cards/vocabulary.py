"""The cards and tags of one game.

A card is a plain value, so it cannot carry its tags from the deck into a bag. Tags therefore belong to the game.
"""

from collections.abc import Collection, Hashable, Iterable
from contextvars import ContextVar

from exactcards.cards.deck import Deck
from exactcards.runtime.errors import ExactCardsError, shown, suggestion


class Vocabulary:
    """`names` are the cards and tags met so far. `asked` has each text that a pile or a bag was asked about."""

    def __init__(self) -> None:
        self.names: dict[Hashable, None] = {}
        self.asked: dict[str, None] = {}
        self.has_deck = False
        self._has_tag: dict[tuple[Hashable, Hashable], bool] = {}
        self._divided: dict[Hashable, Hashable] = {}  # each tag that only some copies of a card have, and that card

    def learn_cards(self, cards: Iterable[Hashable]) -> None:
        self.names.update(dict.fromkeys(cards))

    def learn_deck(self, deck: Deck) -> None:
        self.has_deck = True
        self.learn_cards(deck.names)
        for tag, places in deck.tags().items():
            self.learn_cards([tag])
            tagged = {deck.names[place] for place in places}
            for place, card in enumerate(deck.names):
                if card in tagged and place not in places:
                    self._divided[tag] = card
                if self._has_tag.setdefault((card, tag), card in tagged) != (card in tagged):
                    raise ExactCardsError(
                        f"{shown(card)} has the tag {shown(tag)} at one point of this game and not at another; "
                        "tags hold for the whole game, so give each pile the same ones, or rename this one"
                    )

    def matching(self, cards: Iterable[Hashable], names: Collection[Hashable]) -> list[Hashable]:
        """Return those of some cards that any of some cards or tags stand for."""
        for name in names:
            if isinstance(name, str):
                self.asked[name] = None
            if name in self._divided:
                raise ExactCardsError(
                    f"only some copies of {shown(self._divided[name])} are in the category {shown(name)}, "
                    "and a game cannot tell them apart; give all its copies the same categories"
                )
        # A "no" is remembered, so that a deck which is shuffled later cannot quietly contradict it.
        has_tag = self._has_tag.setdefault
        return [card for card in cards if card in names or any(has_tag((card, name), False) for name in names)]

    def unknown(self, name: str) -> ExactCardsError:
        """Return the error for a text that was asked about, but names nothing."""
        return ExactCardsError(
            f"{shown(name)} is no card or tag of this game; {suggestion(name, self.names)} "
            "(to ask about a card that the deck lacks, list it with the count 0)"
        )


# That of the game that is being explored, if there is one.
current_vocabulary: ContextVar[Vocabulary | None] = ContextVar("vocabulary", default=None)
