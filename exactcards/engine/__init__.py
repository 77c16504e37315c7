"""A game as steps and as a graph, and the solvers, each written once for all games."""
