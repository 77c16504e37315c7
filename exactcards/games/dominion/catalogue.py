"""Finding cards by their names."""

from collections.abc import Sequence

from exactcards.games.dominion.cards import BUILT_IN, Card, is_action
from exactcards.runtime.csv_input import tidy
from exactcards.runtime.errors import ExactCardsError, shown, suggestion

LETTERS = {"1": "Copper", "2": "Silver", "3": "Gold", "E": "Estate", "e": "Estate"}
LETTERS |= {"S": "Smithy", "c": "Chapel", "X": "Blank"}


def _key(name: str) -> str:
    return tidy(name).casefold().replace(" ", "")


def _by_name(cards: Sequence[Card]) -> dict[str, Card]:
    """Return some cards by their names and plurals."""
    names: dict[str, Card] = {}
    for card in cards:
        key = _key(card.name)
        plurals = [key + "s", key + "es"] if key.endswith(("ch", "s")) else [key + "s"]
        names |= dict.fromkeys([*plurals, *([key[:-1] + "ies"] if key.endswith("y") else [])], card)
    return names | {_key(card.name): card for card in cards}


_BUILT_IN = {_key(card.name): card for card in BUILT_IN}


class Catalogue:
    """Finds cards by name: a user's own among the arguments of one model, or else the built-in ones."""

    def __init__(self, *arguments: object) -> None:
        self._used: dict[str, Card] = {}
        waiting = list(arguments)
        for item in waiting:
            if isinstance(item, dict | list | tuple | set):
                waiting += item
            elif isinstance(item, Card):
                self.find(item)
        self._names = _by_name(self.cards)

    @property
    def cards(self) -> list[Card]:
        """All the cards that have a name here."""
        return list((_BUILT_IN | self._used).values())

    def find(self, card: object) -> Card:
        """Return a card given by itself or by name, in any letter case, singular or plural."""
        if isinstance(card, Card):
            key = _key(card.name)
            if is_action(card) and not is_action(_BUILT_IN.get(key, card)):  # the rules count these by their names
                raise ExactCardsError(f"{card.name!r} is a built-in card; give your own card another name")
            if self._used.setdefault(key, card) != card:
                raise ExactCardsError(f"two different cards are named {card.name!r}; rename one")
            return card
        key = _key(LETTERS.get(card, card)) if isinstance(card, str) else ""
        if found := self._used.get(key) or self._names.get(key):
            return self.find(found)
        hint = suggestion(card, [known.name for known in sorted(self.cards, key=is_action)])
        raise ExactCardsError(
            f"{shown(card)} is not a card that we model; {hint} (dominion.Card defines one of your own)"
        )
