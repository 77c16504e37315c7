"""Reading documents: each format's reader makes a `Page`, which holds what a reader sees and the markers on it."""
