"""One game each. No model imports another."""
