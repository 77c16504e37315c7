"""The row of cards that users hold."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from exactcards.cards.deck import Deck
from exactcards.exact.exact import listed
from exactcards.games.spread.model import SpreadModel
from exactcards.games.spread.rules import Adjacent, Matches
from exactcards.questions.domains import WHOLE
from exactcards.questions.game_object import GameObject, in_queries, must_be_called
from exactcards.questions.variables import Variable, quantity
from exactcards.runtime.errors import ExactCardsError, shown


@in_queries("adjacent", "matches")
class Spread(GameObject):
    """A whole deck in a random row. Make one with `spread`."""

    _hint = ".adjacent(by) or .matches(calls)"

    def __init__(self, deck: Deck) -> None:
        self._deck, self._model = deck, SpreadModel(deck.counts)

    def __repr__(self) -> str:
        return f"<a row of {self._deck.size} cards>"

    @must_be_called
    def adjacent(self, by: str | None = None) -> Variable:
        """Return how many neighbouring pairs are the same card, or have the same "rank" or "suit".

        Three alike in a row are two pairs.
        """
        return quantity(self._model, Adjacent(tuple(self._deck.labels(by))), WHOLE, 0, self._deck.size)

    @must_be_called
    def matches(self, calls: Iterable[Hashable]) -> Variable:
        """Return how many places i have a card that answers to ``calls[i]``, which is a card or a tag."""
        if isinstance(calls, str):
            raise ExactCardsError(f"the calls must be a list; for one call to each letter write list({shown(calls)})")
        called = tuple(self._deck.matching([call]) for call in listed(calls, "the calls"))
        if len(called) > self._deck.size:
            raise ExactCardsError(f"{len(called)} calls are more than the {self._deck.size} cards; make fewer")
        return quantity(self._model, Matches(called), WHOLE, 0, len(called))


def spread(deck: Mapping[Any, Any] | str, *, tags: Mapping[Any, Any] | None = None) -> Spread:
    """Return a deck laid out in a row, in which every order is equally likely. `deck` and `tags` are as in `deal`.

    >>> from exactcards import P
    >>> P(spread({"a": 1, "b": 1, "c": 1, "d": 1}).matches(["a", "b", "c", "d"]) == 0)
    3/8
    """
    checked = Deck(deck, tags, None)
    if checked.symbolic:
        raise ExactCardsError("the counts of a spread must be numbers; for a formula in them, try guess")
    return Spread(checked)
