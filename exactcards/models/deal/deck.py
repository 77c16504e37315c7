"""A deck's cards, tags and biases, checked and copied from a user's arguments."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from exactcards.decks import read_deck
from exactcards.errors import ExactCardsError, shown, suggestion
from exactcards.exact import Number, amount, copies, exact, is_symbolic, listed, outcome


def mapping(value: Any, what: str, example: str) -> Mapping[Any, Any]:
    """Return a user's mapping, or raise."""
    if not isinstance(value, Mapping):
        raise ExactCardsError(f"{what} must be a mapping such as {example}, not {shown(value)}")
    return value


class Deck:
    """Cards are numbered in the order given."""

    def __init__(self, deck: Any, tags: Any, weights: Any) -> None:
        cards = read_deck(deck) if isinstance(deck, str) else mapping(deck, "the deck", "{'Opt': 4} or '4 Opt'")
        self.names: list[Hashable] = [outcome(name) for name in cards]
        self.counts: list[Number] = [
            count if type(count) is int and count >= 0 else copies(count, f"the count of {shown(name)}")
            for name, count in cards.items()
        ]
        self.size: Number = exact(sum(self.counts))
        self.symbolic = any(map(is_symbolic, self.counts))
        self._places = {name: place for place, name in enumerate(self.names)}
        self._tags: dict[Hashable, frozenset[int]] = {}
        for tag, members in mapping({} if tags is None else tags, "tags", "{'land': ['Island']}").items():
            places = frozenset(map(self.card, listed(members, f"the cards of the tag {shown(tag)}")))
            if tag in self._places and places != {self._places[tag]}:
                raise ExactCardsError(f"{shown(tag)} is both a card and a tag; rename the tag")
            self._tags[tag] = places
        biases = self.by_card(mapping({} if weights is None else weights, "weights", "{'rare': 0.5}"))
        self.weights: list[Number] = [1] * len(self.names)
        for place, bias in biases.items():
            self.weights[place] = amount(bias, f"the weight of {shown(self.names[place])}")
            if self.weights[place] == 0:
                raise ExactCardsError(f"{shown(self.names[place])} has weight 0, so it is never drawn; leave it out")
        self.biased = len({w for w, count in zip(self.weights, self.counts, strict=True) if count != 0}) > 1

    def card(self, name: Any) -> int:
        """Return the number of a card. A passcode may be given as an int."""
        name = outcome(name)
        for spelling in (
            name,
            *([str(name), f"{name:08}"] if type(name) is int and 0 < name < 10**10 else []),
        ):
            if spelling in self._places:
                return self._places[spelling]
        if name in self._tags:
            raise ExactCardsError(f"{shown(name)} is a tag, and a card is needed here; name its cards")
        raise ExactCardsError(f"{shown(name)} is not in the deck; {suggestion(name, [*self.names, *self._tags])}")

    def matching(self, names: Iterable[Any]) -> frozenset[int]:
        """Return the cards that any of some cards or tags stand for."""
        return frozenset().union(*(self._tags[n] if outcome(n) in self._tags else [self.card(n)] for n in names))

    def by_card(self, values: Mapping[Any, Any]) -> dict[int, Any]:
        """Return a mapping from cards or tags as one from cards."""
        found: dict[int, Any] = {}
        for name, value in values.items():
            for place in self.matching([name]):
                if place in found:
                    raise ExactCardsError(f"{shown(self.names[place])} is given two values, through a tag; keep one")
                found[place] = value
        return found
