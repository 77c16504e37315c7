"""The cards, ranks and suits of a standard pack. They are text, but compare in the pack's order, so "A" is above "K".

A pack's *alphabet* is its ranks and then its suits, such as "23456789TJQKAcdhs". Texts that it spells compare letter by
letter, as any text does in the ordinary alphabet.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from exactcards.runtime.errors import ExactCardsError, shown

JOKER = "Joker"

# While a game with a pack is played, or a function is called on a pack's cards, any text that the pack spells compares
# in its order. So ``sorted(ranks) == sorted("TJQKA")`` sorts both sides alike.
alphabets_in_use: ContextVar[frozenset[str]] = ContextVar("alphabets", default=frozenset())


@lru_cache(10_000)
def _places(text: str, alphabet: str) -> tuple[int, ...] | None:
    """Return the place of each letter of a text in an alphabet, if it has them all. A joker is above any card."""
    places = (len(alphabet),) if text == JOKER else tuple(map(alphabet.find, text.replace("10", "T")))
    return None if -1 in places else places


def _comparison(operation: Callable[[Any, Any], bool]) -> Callable[["RankedText", Any], Any]:
    def compare(text: "RankedText", other: Any) -> Any:
        if not isinstance(other, str):
            return NotImplemented
        pairs = [(_places(text, alphabet), _places(other, alphabet)) for alphabet in text.alphabets]
        answers = {operation(*pair) for pair in pairs if None not in pair}
        if len(answers) > 1:
            raise ExactCardsError(f"the packs put {shown(text)} and {shown(other)} in different orders; use one pack")
        if not answers and len(other) == 1 and any(other.upper() in alphabet for alphabet in text.alphabets):
            raise ExactCardsError(f"{shown(other)} is no rank; did you mean {shown(other.upper())}?")
        return answers.pop() if answers else operation(str(text), str(other))

    return compare


def _keeping_rank(method: Callable[..., str]) -> Callable[..., str]:
    return lambda text, *args: RankedText(method(text, *args), text.alphabets)


class RankedText(str):
    """Its parts are ranked too, so ``card[0] > "9"`` holds for the tens and above."""

    __slots__ = ("alphabets",)
    alphabets: frozenset[str]

    def __new__(cls, text: str, alphabets: frozenset[str] = frozenset()) -> "RankedText":
        made = super().__new__(cls, text)
        made.alphabets = alphabets
        return made

    def __iter__(self) -> Iterator[str]:
        return (RankedText(letter, self.alphabets) for letter in super().__iter__())

    upper, lower = _keeping_rank(str.upper), _keeping_rank(str.lower)
    strip, lstrip, rstrip = _keeping_rank(str.strip), _keeping_rank(str.lstrip), _keeping_rank(str.rstrip)
    __getitem__, replace = _keeping_rank(str.__getitem__), _keeping_rank(str.replace)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)


def alphabets_of(value: object) -> frozenset[str]:
    """Return the alphabets of the ranked texts in an outcome."""
    if isinstance(value, tuple):
        return frozenset().union(*map(alphabets_of, value))
    return value.alphabets if type(value) is RankedText else frozenset()


def ranked(value: Any) -> Any:
    """Return a value in which each text that an alphabet in use spells is ranked."""
    if not (alphabets := alphabets_in_use.get()):
        return value
    if type(value) in (tuple, list):
        return type(value)(map(ranked, value))
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(ranked, value))
    is_spelt = type(value) is str and any(_places(value, alphabet) for alphabet in alphabets)
    return RankedText(value, alphabets) if is_spelt else value


def unranked(value: Any) -> Any:
    """Return a card as plain text. Piles hold them so, since equal piles must list their cards alike."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(unranked, value))
    return str(value) if type(value) is RankedText else value


def by_rank(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return Python's `sorted`, `min` or `max`, made to take plain text in the order of the alphabets in use."""

    def call(*values: Iterable[Any], key: Callable[[Any], Any] | None = None, **options: Any) -> Any:
        return function(*values, key=lambda item: ranked(key(item) if key else item), **options)

    return call
