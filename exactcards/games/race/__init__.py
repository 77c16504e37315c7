"""Weighted cards are drawn until some group has enough of its own."""
