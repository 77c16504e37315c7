"""Cards that any game may use: piles, decks and deck lists."""
