"""Dominion in solitaire: one turn, an opening, or a whole game. `exactcards.dominion` has the public names."""
