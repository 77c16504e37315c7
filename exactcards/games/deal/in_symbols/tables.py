"""Shortening the formula for an event that pins every card of the deck.

"No two cards of one rank" leaves no card to fill a hand with. Its formula then has a term C(0, k - t) for each number t
of cards, which is 1 if k = t and else 0. So it is a table, here of C(13, t) 4^t, and is better written C(13, k) 4^k.
"""

from collections import defaultdict

import sympy

from exactcards.exact.field import (
    RationalFunction,
    Scalar,
    add_up,
    coefficients_in,
    divide,
    expression,
    scalar,
    whole_binomial,
)


def _as_one_term(table: dict[int, Scalar], size: sympy.Expr) -> Scalar | None:
    """Return c C(d, size - first) r^(size - first), if that is what a table has for every size."""
    first, last = min(table), max(table)
    if len(table) <= max(last - first, 2):
        return None
    ratio = divide(table[first + 1], table[first] * (last - first))
    if any(
        entry - table[first] * whole_binomial(last - first, t - first) * ratio ** (t - first)
        for t, entry in table.items()
    ):
        return None
    if not (base := expression(ratio)).is_Rational:  # a count that is 0 would be raised to a negative power
        return None
    return table[first] * whole_binomial(last - first, size - first) * scalar(base ** (size - first))


def with_tables_as_binomials(formula: Scalar) -> Scalar:
    """Return a formula with each table in it as one term, where it is of that form."""
    tables = defaultdict[sympy.Expr, dict[int, Scalar]](dict)
    for part in formula.generators() if isinstance(formula, RationalFunction) else ():
        if isinstance(part, sympy.binomial) and part.args[0] == 0:
            shift, size = part.args[1].as_coeff_Add()
            top, bottom = coefficients_in(formula, part)
            tables[size][int(-shift)] = divide(top[1], bottom[0])
    for size, table in tables.items() if len(tables) == 1 else ():
        if (term := _as_one_term(table, size)) is not None:
            formula += term - add_up(entry * whole_binomial(0, size - t) for t, entry in table.items())
    return formula
