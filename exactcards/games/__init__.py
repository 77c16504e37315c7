"""One folder a game. Its rules.py is the game, and all else there only reads arguments or saves time."""
