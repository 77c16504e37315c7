"""Reading deck lists, as people type them and as programs export them."""

from exactcards.decks.deck_list import DeckList
from exactcards.decks.entries import read_entries
from exactcards.decks.formats import read_deck, read_deck_file

__all__ = ["DeckList", "read_deck", "read_deck_file", "read_entries"]
