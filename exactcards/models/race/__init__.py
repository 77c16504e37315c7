"""Weighted cards are drawn until some group has enough of its own."""

from exactcards.models.race.public import race

__all__ = ["race"]
