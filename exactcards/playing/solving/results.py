"""The result of a game, put together from what its function returns and what its counters have paid out."""

from collections.abc import Iterable, Mapping
from typing import Any

from exactcards.cards.order import in_order
from exactcards.exact import arithmetic
from exactcards.exact.exact import Number
from exactcards.language.values import is_number
from exactcards.playing.exploring.effects import Payout
from exactcards.playing.reading.counters import Part
from exactcards.questions import domains
from exactcards.questions.domains import ANYTHING, EVENT, NUMBER, WHOLE, Choices, Domain, Pattern
from exactcards.questions.ranked_text import unranked
from exactcards.questions.user_functions import Unordered
from exactcards.runtime.errors import ExactCardsError, shown


def part_of(result: Any, part: Part) -> Any:
    """Return a part of a result, or None if it has no such part."""
    if part is None:
        return result
    return result[part] if type(result) is tuple and part < len(result) else None


def amount_in(paid: Payout, part: Part) -> Number:
    """Return what a payout adds to one part."""
    total: Number = 0
    for other, amount in paid:
        if other == part:
            total = total + amount if type(total) is type(amount) is int else arithmetic.add(total, amount)
    return total


def totals_after(parts: list[Part], totals: tuple[Number, ...], paid: Payout) -> tuple[Number, ...]:
    """Return the totals of some parts once a payout has been added to them."""
    return tuple(arithmetic.add(total, amount_in(paid, part)) for total, part in zip(totals, parts, strict=True))


def with_parts(result: Any, values: Mapping[Part, object]) -> Any:
    """Return a result with other values for some of its parts."""
    if type(result) is not tuple:
        return values.get(None, result)
    return tuple(values.get(place, value) for place, value in enumerate(result))


def with_totals(result: Any, totals: Mapping[Part, Number]) -> Any:
    """Return the whole result, given what the function returned with its counters at 0."""
    sums = {}
    for part, total in totals.items():
        if total != 0:
            if not is_number(value := part_of(result, part)):
                raise ExactCardsError(f"the game adds a number to {shown(value)}, which is none")
            sums[part] = arithmetic.add(value + 0, total)
    return with_parts(result, sums)


def _bag_fault(cards: object) -> str | None:
    if not isinstance(cards, tuple):
        return "write a tuple of its cards"
    proper = tuple(in_order(unranked(cards)))
    return None if cards == proper else f"write its cards in this order: {shown(proper)}"


def domain_for(values: list[Any], paid: list[Number], words: Iterable[str]) -> Domain:
    """Return the domain of a part that ends with one of some values, plus some of the amounts `paid`.

    A text that the game mentions may be asked about, although it never comes out. Any other is a slip.
    """
    if all(type(value) is bool for value in values) and not paid:
        return EVENT
    numbers = WHOLE if all(isinstance(value, int) for value in [*filter(is_number, values), *paid]) else NUMBER
    others = [value for value in values if not is_number(value)]
    if all(type(value) is Unordered for value in values):
        return Pattern("a bag as the game lists it", _bag_fault)
    if any(isinstance(value, tuple) for value in others):
        return ANYTHING
    named = Choices([*in_order(others), *words], "a result of this game")
    return numbers if not others else named if len(others) == len(values) else domains.either(numbers, named)
