"""Reading deck lists, as people type them and as programs export them."""

from exactcards.decks.entries import read_entries
from exactcards.decks.lists import read_deck, read_deck_file

__all__ = ["read_deck", "read_deck_file", "read_entries"]
