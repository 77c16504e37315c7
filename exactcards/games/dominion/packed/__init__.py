"""The shortcut for Dominion: its rules once more, on piles packed into ints, for all shuffles at once."""
