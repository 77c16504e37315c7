"""What leaves a game: its result, and the labels of its options and of what a choice sees. None of them can change."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from exactcards.cards.bag import Cards
from exactcards.cards.order import in_order
from exactcards.exact.exact import outcome
from exactcards.language.functions import Function
from exactcards.language.values import Lazy
from exactcards.questions.ranked_text import ranked
from exactcards.questions.user_functions import Unordered
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import meter


def as_label(value: Any, for_bags: Callable[[list[Any]], Hashable] = tuple) -> Hashable:
    """Return a value with every collection in it as a tuple. A function is known by its name.

    >>> as_label([{"b", "a"}, {"lands": 3}])
    (('a', 'b'), (('lands', 3),))
    """
    if type(value) in (int, str, bool):
        return value
    meter().tick()
    if isinstance(value, Cards):
        return for_bags(value.contents.cards())
    if isinstance(value, set | frozenset):
        return tuple(in_order(value))
    if type(value) in (list, tuple, range) or isinstance(value, Lazy):
        return tuple([as_label(part, for_bags) for part in value])
    if isinstance(value, Mapping):
        return tuple(in_order(map(as_label, value.items())))
    return value.definition.name if isinstance(value, Function) else outcome(value)


def as_result(value: Any) -> Hashable:
    """Return what a game's function returned, as an outcome of a random variable."""
    if isinstance(value, Mapping | Function):
        raise ExactCardsError(f"a game cannot return {shown(value)}; return a number, a truth, a text or a tuple")
    return ranked(as_label(value, Unordered))
