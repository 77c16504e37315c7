"""The orders in which a game can list the cards of its bags."""

import random
from collections import defaultdict
from math import factorial, prod
from typing import Any

from exactcards.cards.pile import Pile
from exactcards.playing.exploring.points import Point


class BagOrder:
    """Order 0 is sorted, order 1 is the reverse of that, and each later one shuffles in a fixed way of its own.

    A shuffle depends on the bag and on where the game lists it, so two equal hands need not come alike. If the order
    `is_fresh`, it differs every time. `seen` has the listings of each bag so far, and may be shared with other orders.
    """

    def __init__(self, number: int = 0, *, is_fresh: bool = False, after: "BagOrder | None" = None) -> None:
        self._number, self.is_fresh, self._rng = number, is_fresh, random.Random(number)
        self.seen: dict[Pile[Any], set[tuple[Any, ...]]] = after.seen if after else defaultdict(set)
        self._shuffles: dict[tuple[Point | None, int, Pile[Any]], list[Any]] = {}
        self._point: Point | None = None
        self._listings = 0

    def begin(self, point: Point) -> None:
        """Note that an instruction is about to run."""
        self._point, self._listings = point, 0

    @property
    def was_used(self) -> bool:
        """Whether the last instruction listed a bag that has several orders."""
        return self._listings > 0

    def __call__(self, held: Pile[Any]) -> list[Any]:
        self._listings += 1
        cards = held.cards()[:: -1 if self._number == 1 else 1]
        if self._number > 1:
            self._rng.shuffle(cards)
            cards = cards if self.is_fresh else self._shuffles.setdefault((self._point, self._listings, held), cards)
        self.seen[held].add(tuple(cards))
        return cards

    def has_seen_all(self) -> bool:
        """Return whether each bag has been listed in every order that it has."""
        return all(
            len(listings) == factorial(held.size) // prod(factorial(count) for _, count in held)
            for held, listings in self.seen.items()
        )
