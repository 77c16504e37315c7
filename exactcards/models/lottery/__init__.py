"""Entrants drawn by weight without replacement: draft lotteries and prize equity."""

from exactcards.models.lottery.public import lottery

__all__ = ["lottery"]
