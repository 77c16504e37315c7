"""One order for cards of any type, so that a bag may hold both 10 and "J"."""

from collections.abc import Iterable
from numbers import Rational
from typing import Any, TypeVar

Card = TypeVar("Card")


def _rank(card: object) -> tuple[int, Any]:
    if isinstance(card, Rational):
        return 0, card
    if isinstance(card, str):
        return 1, card
    if isinstance(card, tuple):
        return 2, tuple(map(_rank, card))
    return 3, repr(card)


def in_order(cards: Iterable[Card]) -> list[Card]:
    """Return cards sorted. If they don't compare, numbers come first, then texts, tuples and all else.

    >>> in_order(["J", 10, (1, "a"), 2, (1, 5)])
    [2, 10, 'J', (1, 5), (1, 'a')]
    """
    listed: list[Any] = list(cards)
    try:
        return sorted(listed)
    except TypeError:
        return sorted(listed, key=_rank)
