"""Listing Set collections one by one, to check formulas against."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import sympy

from exactcards import set_pack

b, d, p, u, v = sympy.symbols("b d p u v")


def listed(properties: int, values: int, cards: int, key: Callable[[Any], Any]) -> Counter[Any]:
    """Return how many collections have each key, from classifying them all."""
    pack = set_pack(properties, values)
    return Counter(key(pack.classify(collection)) for collection in pack.collections(cards))


def at(count: sympy.Expr, string: str, values: int = 3) -> sympy.Expr:
    """Return a formula's value for a string."""
    return count.subs({letter: string.count(letter.name.upper()) for letter in (b, d, p, u)} | {v: values})
