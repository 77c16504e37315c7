"""Random variables, the questions asked of them, and the state graph with its solver."""
