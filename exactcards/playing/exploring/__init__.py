"""From instructions to the graph of all the states that a game can reach."""
