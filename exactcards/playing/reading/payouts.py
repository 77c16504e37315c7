"""What counters add to a game's result as it goes, and putting the result together from that and what is returned."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from exactcards.exact import arithmetic
from exactcards.exact.exact import Number
from exactcards.language.values import is_number
from exactcards.runtime.errors import ExactCardsError, shown

Part: TypeAlias = int | None  # a place in a result that is a tuple, or None for all of a result that is a number
Payout: TypeAlias = tuple[tuple[Part, Number], ...]  # what is added to some parts. Equal payouts are equal tuples


def added(a: Payout, b: Payout) -> Payout:
    """Return two payouts together.

    >>> added(((0, 1), (1, 5)), ((0, -1), (1, 2)))
    ((1, 7),)
    """
    if not a or not b:
        return a or b
    total = dict(a)
    for part, amount in b:
        total[part] = arithmetic.add(total.get(part, 0), amount)
    return tuple([(part, total[part]) for part in sorted(total, key=str) if total[part] != 0])


def payout_of(unit: Payout, times: Number) -> Payout:
    """Return a multiple of a payout."""
    if times == 0:
        return ()
    return tuple([(part, times if amount == 1 else arithmetic.multiply(amount, times)) for part, amount in unit])


def amount_in(paid: Payout | None, part: Part) -> Number:
    return dict(paid or ()).get(part, 0)


def part_of(result: Any, part: Part) -> Any:
    """Return a part of a result, or None if it has no such part."""
    if part is None:
        return result
    return result[part] if type(result) is tuple and part < len(result) else None


def with_parts(result: Any, values: Mapping[Part, object]) -> Any:
    """Return a result with other values for some of its parts."""
    if type(result) is not tuple:
        return values.get(None, result)
    return tuple(values.get(place, value) for place, value in enumerate(result))


def with_payout(result: Any, paid: Payout) -> Any:
    """Return the whole result, given what the function returned with its counters at 0."""
    sums = {}
    for part, total in paid:
        if not is_number(value := part_of(result, part)):
            raise ExactCardsError(f"the game adds a number to {shown(value)}, which is none")
        sums[part] = arithmetic.add(value + 0, total)
    return with_parts(result, sums)
