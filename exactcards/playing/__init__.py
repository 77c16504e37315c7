"""`play`: a user's function is read, explored into a graph, solved and checked. Start at play.py."""
