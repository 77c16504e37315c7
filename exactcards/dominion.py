"""Dominion in solitaire: one turn, an opening, or a whole game."""

from exactcards.models.dominion.cards import Card
from exactcards.models.dominion.game import game, opening
from exactcards.models.dominion.turn import turn

__all__ = ["Card", "game", "opening", "turn"]
