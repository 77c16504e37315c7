"""Checking the numbers in a write-up against their queries."""

from exactcards.claims.run import check

__all__ = ["check"]
