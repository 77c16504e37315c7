"""Entrants drawn by weight without replacement: draft lotteries and prize equity."""
