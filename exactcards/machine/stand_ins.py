"""The exact functions that take the place of Python's own, when a game is written in Python."""

import builtins
import itertools
import math
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from exactcards.numbers import arithmetic
from exactcards.numbers.exact import exact
from exactcards.query import library
from exactcards.query.values import OrderedSet, as_key, items
from exactcards.questions.user_functions import truth


def _fraction(numerator: object = 0, denominator: object = 1) -> Any:
    return arithmetic.divide(exact(numerator), exact(denominator))


def _listing(function: Callable[..., Any]) -> Callable[..., list[Any]]:
    return lambda *args, **named: list(items(function(*args, **named)))


STAND_INS: dict[object, Callable[..., Any]] = {
    **{getattr(builtins, name): library.look_up(name) for name in library.NAMES if hasattr(builtins, name)},
    map: lambda function, *lists: [function(*args) for args in zip(*map(items, lists), strict=False)],
    filter: lambda function, values: [
        value for value in items(values) if truth(function(value) if function else value)
    ],
    frozenset: lambda values=(): OrderedSet(library.look_up("set")(values)),
    Counter: lambda values=(): Counter(values if isinstance(values, Mapping) else map(as_key, items(values))),
    Fraction: _fraction,
    sympy.Rational: _fraction,
    math.comb: arithmetic.binomial,
    math.factorial: arithmetic.factorial,
    math.gcd: math.gcd,
    **{getattr(math, name): library.look_up(name) for name in ("prod", "floor", "ceil")},
    **{
        function: _listing(function)
        for function in (
            itertools.combinations,
            itertools.combinations_with_replacement,
            itertools.permutations,
            itertools.product,
        )
    },
}
