"""Weighted cards are drawn until some group has enough of its own."""

from exactcards.models.race.race import race

__all__ = ["race"]
