"""A game as a process: a state that steps to a chance, a choice or a stop."""
