"""Collections of cards from a Set pack, with any number of properties and values."""
