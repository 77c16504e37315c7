"""Checking the numbers in a write-up against their queries."""
