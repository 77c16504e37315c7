"""Counting methods that the shortcuts of several games share."""
