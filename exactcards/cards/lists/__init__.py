"""Reading deck lists, as people type them and as programs export them."""

from exactcards.cards.lists.deck_list import DeckList
from exactcards.cards.lists.entries import read_entries
from exactcards.cards.lists.formats import read_deck, read_deck_file

__all__ = ["DeckList", "read_deck", "read_deck_file", "read_entries"]
