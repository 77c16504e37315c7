"""Items that each add more items, as free spins that retrigger do."""
