"""The solvers, each written once for all processes."""
