"""Exact numbers and formulas: reading them, computing with them, and writing them down."""
