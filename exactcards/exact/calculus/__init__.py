"""Limits, series, sums and roots of formulas. sympy does most of the work, and is handed only formulas, never text."""
