"""Collections of cards from a Set pack, with any number of properties and values."""

from exactcards.models.setgame.formula import set_formula
from exactcards.models.setgame.pack import set_pack

__all__ = ["set_formula", "set_pack"]
