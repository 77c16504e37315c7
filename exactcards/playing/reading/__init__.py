"""From a user's function to instructions, with what is known about them before anything is run."""
