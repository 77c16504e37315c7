"""Guessing a formula from exact values, by linear algebra. A guess is confirmed on further values, not proved."""

from collections.abc import Callable, Sequence

import sympy

from exactcards.exact.exact import whole
from exactcards.questions.guessing.conjecture import Conjecture
from exactcards.questions.guessing.samples import Samples
from exactcards.questions.guessing.sequences import guess_sequence
from exactcards.questions.guessing.several import guess_in_several
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import metered

__all__ = ["Conjecture", "guess"]


def guess(
    f: Callable[..., object], n: sympy.Symbol | Sequence[sympy.Symbol], start: int | Sequence[int] = 1
) -> Conjecture:
    """Return a conjecture for f(n), from the exact values f(start), f(start + 1), ..., or raise if none fits.

    `n` may be two or three symbols, one for each argument of f. `start` may then be a number for each.

    >>> from exactcards import E, race
    >>> guess(lambda k: E(race([[1] * k] * 2).draws), sympy.Symbol("k"))
    conjecture: 2*k**2/(k + 1) (a rational function for k >= 1, confirmed by 12 further values)
    """
    symbols = tuple(n) if isinstance(n, tuple | list) else (n,)
    if not callable(f) or not all(isinstance(symbol, sympy.Symbol) for symbol in symbols):
        raise ExactCardsError("guess takes a function and a symbol, as in guess(lambda k: ..., symbols('n'))")
    if not 1 <= len(symbols) <= 3 or len(set(symbols)) < len(symbols):
        raise ExactCardsError(f"guess takes one, two or three different symbols, not {shown(n)}")
    given = start if isinstance(start, tuple | list) else [start] * len(symbols)
    if len(given) != len(symbols):
        raise ExactCardsError(f"start has {len(given)} values for {len(symbols)} symbols; give one, or one for each")
    starts = tuple(whole(value, "start", None) for value in given)
    with metered():
        if len(symbols) == 1:
            return guess_sequence(Samples(f), symbols[0], starts[0])
        return guess_in_several(Samples(f), symbols, starts)
