"""Dominion in solitaire: one turn, an opening, or a whole game."""

from exactcards.games.dominion.cards import Card
from exactcards.games.dominion.game import game, opening
from exactcards.games.dominion.turn import turn

__all__ = ["Card", "game", "opening", "turn"]
