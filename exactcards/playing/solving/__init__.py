"""From a game's graph to its best play, and to the answers about its result."""
