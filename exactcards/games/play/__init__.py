"""Games that are written as functions. The rules are the user's own, and `machine` makes a process of them."""
