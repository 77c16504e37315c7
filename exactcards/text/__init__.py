"""Text from and for other programs: reading CSV, and escaping what we write."""
