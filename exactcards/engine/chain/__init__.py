"""Any finite Markov chain that a user writes."""
