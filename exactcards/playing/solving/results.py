"""The values that a part of a game's result can take, so that asking about another is caught as a slip."""

from collections.abc import Collection, Iterable
from typing import Any

from exactcards.cards.order import in_order
from exactcards.exact.exact import Number
from exactcards.language.values import is_number
from exactcards.questions import domains
from exactcards.questions.domains import ANYTHING, EVENT, NUMBER, WHOLE, Choices, Domain, Pattern
from exactcards.questions.ranked_text import unranked
from exactcards.questions.user_functions import Unordered
from exactcards.runtime.errors import shown


def _bag_fault(cards: object) -> str | None:
    if not isinstance(cards, tuple):
        return "write a tuple of its cards"
    proper = tuple(in_order(unranked(cards)))
    return None if cards == proper else f"write its cards in this order: {shown(proper)}"


def domain_for(values: list[Any], paid: Collection[Number], words: Iterable[str]) -> Domain:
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
