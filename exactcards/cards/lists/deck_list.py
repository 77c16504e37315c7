"""What every reader of a deck list finds, and the deck that those entries add up to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from exactcards.runtime.errors import ExactCardsError, shown, suggestion

# The sizes that the common formats give a deck. A Commander deck has 98 or 99 cards without its commanders.
USUAL_SIZES = (40, 60, 80, 98, 99, 100)


class Entry(NamedTuple):
    """So many copies of a card. `left_out` names the part of the list, such as "sideboard", if it is not the deck."""

    name: str
    copies: int
    categories: tuple[str, ...] = ()
    left_out: str = ""


class DeckList(dict[str, int]):
    """The copies of each card that is shuffled and drawn from, with what else the list said about them.

    `by_category` counts a card's copies by the categories that they are in. Those can differ within one card,
    since an export tags each printing by itself. `left_out` holds the cards of the sideboard and other such parts.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.by_category: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        self.left_out: dict[str, Counter[str]] = defaultdict(Counter)
        cards: dict[str, str] = {}  # how each was first written, so that "Shock" and "shock" are one card
        categories: dict[str, str] = {}
        for entry in entries:
            name = cards.setdefault(_key(entry.name), entry.name)
            if entry.left_out:
                self.left_out[entry.left_out][name] += entry.copies
            else:
                self[name] = self.get(name, 0) + entry.copies
                own = tuple(categories.setdefault(_key(category), category) for category in entry.categories)
                self.by_category[name][own] += entry.copies

    def __reduce__(self) -> tuple[type["DeckList"], tuple[list[Entry]]]:
        return DeckList, (self._entries(),)

    def _entries(self) -> list[Entry]:
        kept = [Entry(name, n, tags) for name, groups in self.by_category.items() for tags, n in groups.items()]
        return kept + [Entry(name, n, (), part) for part, cards in self.left_out.items() for name, n in cards.items()]

    def category_sizes(self) -> Counter[str]:
        """Return the number of cards in each category."""
        sizes: Counter[str] = Counter()
        for entry in self._entries():
            sizes.update(dict.fromkeys(entry.categories, entry.copies))
        return sizes

    def without(self, card: str, part: str) -> "DeckList":
        """Return the list with one copy of a card moved out of the deck, to the part of the given name."""
        entries = self._entries()
        for place, entry in enumerate(entries):
            if _key(entry.name) == _key(card) and entry.copies and not entry.left_out:
                entries[place : place + 1] = [entry._replace(copies=entry.copies - 1)] if entry.copies > 1 else []
                return DeckList([*entries, Entry(entry.name, 1, left_out=part)])
        if _key(card) in map(_key, self.left_out.get("leader", ())):
            return self
        raise ExactCardsError(f"{shown(card)} is not in the deck; {self.why_absent(card) or suggestion(card, self)}")

    def names_with_two_meanings(self) -> set[str]:
        """Return the names that stand for a card, and also for a category that is not just that card.

        A category of the whole deck does not count, since it is the deck's title.
        """
        return {
            name
            for name, size in self.category_sizes().items()
            if name in self and size < sum(self.values())
            if size != self[name] or any(name not in categories for categories in self.by_category[name])
        }

    def why_absent(self, card: object) -> str:
        """Return the end of a message about a card that the list has outside the deck, or else no text."""
        return next((f"it is left out ({part})" for part, cards in self.left_out.items() if card in cards), "")


def two_meanings(name: object) -> ExactCardsError:
    return ExactCardsError(f"{shown(name)} is both a card and a category of the deck list; rename the category")


def _key(name: str) -> str:
    """Return what all spellings of a name share. A passcode may have lost its leading zeros."""
    return name.lstrip("0") if name.isdecimal() else name.casefold().replace("’", "'")
