"""The chance that hands are filled from a deck in which some cards are barred from some hands.

Once a hand is known to hold exactly two aces, the other aces are barred from it. The chance of that is the ways to
fill its free places from the cards that remain open to it, over the ways to deal it at all.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import TypeAlias

import sympy

from exactcards.exact.conditions import at_least
from exactcards.exact.exact import Number, expanded
from exactcards.exact.field import Scalar, add_up, divide, falling, int_or_scalar, provided, whole_binomial
from exactcards.exact.sums import Limits, summed_over
from exactcards.runtime.limits import meter

Pools: TypeAlias = Mapping[frozenset[int], Number]  # how many cards are barred from each set of hands


def least_number(*limits: Number | None) -> int | None:
    """Return the least of some limits that are plain numbers, if any is."""
    return min((limit for limit in limits if type(limit) is int), default=None)


def _takings(counts: Sequence[Number], places: Number) -> Iterator[tuple[list[Number], Limits]]:
    """Yield the ways to share some places out among pools of cards. The last pool takes all that are left.

    Where neither a pool nor the places are a number, what the pool takes is the index of a sum.
    """
    if len(counts) == 1:
        yield [places], ()
        return
    most, index = least_number(counts[0], places), sympy.Dummy()
    own: Limits = ((index, 0, places),) if most is None else ()
    for taken in [index] if most is None else range(most + 1):
        meter().tick()
        yield from (([taken, *rest], inner + own) for rest, inner in _takings(counts[1:], expanded(places - taken)))


def _open_to(hand: int, pools: Pools) -> list[frozenset[int]]:
    """Return the pools that a hand may take from, with any whose size is a formula last."""
    found = [barred for barred, count in pools.items() if hand not in barred and count != 0] or [frozenset()]
    return sorted(found, key=lambda barred: pools.get(barred, 0) if type(pools.get(barred, 0)) is int else sympy.oo)


def chance_of_filling(pools: Pools, free: Mapping[int, Number], sizes: Sequence[Number], cards: Number) -> Scalar:
    """Return the ways to fill the free places of some hands from the pools, over the ways to deal them from `cards`."""
    barring = [hand for hand in free if any(hand in barred for barred in pools)]
    if not barring:
        # These hands differ from any others only by a few named cards, and the binomials cancel.
        named = {hand: int(sizes[hand] - places) for hand, places in free.items()}
        ways = prod(falling(int_or_scalar(sizes[hand]), count) for hand, count in named.items())
        chance = divide(ways, falling(int_or_scalar(cards), sum(named.values()))) if ways else 0
        return provided(chance, [at_least(cards, sum(named.values()))] if ways and any(named.values()) else [])
    hand = min(barring, key=lambda hand: (len(_open_to(hand, pools)), type(sizes[hand]) is not int))
    others, sources = {other: places for other, places in free.items() if other != hand}, _open_to(hand, pools)
    counts, parts = [pools.get(barred, 0) for barred in sources], []
    for taking, limits in _takings(counts, free[hand]):
        if ways := prod(map(whole_binomial, counts, taking)):
            left = defaultdict[frozenset[int], Number](int)
            for barred, count in [*pools.items(), *zip(sources, (-taken for taken in taking), strict=True)]:
                left[barred - {hand}] = expanded(left[barred - {hand}] + count)
            rest = chance_of_filling(left, others, sizes, expanded(cards - sizes[hand]))
            parts.append(summed_over(ways * rest, limits))
    return divide(add_up(parts), whole_binomial(cards, sizes[hand]))
