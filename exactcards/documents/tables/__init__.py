"""Table specs: reading them, working out their cells, and writing the files that they generate."""
