"""Refusing a game that leaves something unsaid: what its player sees, or the order of a bag."""
