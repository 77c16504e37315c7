"""Random variables and the questions about them. Nothing here knows a game, or how one is solved."""
