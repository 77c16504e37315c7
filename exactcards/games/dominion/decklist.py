"""Dominion decks as players type them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from exactcards.cards.lists import read_entries
from exactcards.exact.exact import Number, copies, exact, is_symbolic
from exactcards.games.dominion.cards import STARTING_DECK, Card, is_action
from exactcards.games.dominion.catalogue import LETTERS, Catalogue
from exactcards.runtime.csv_input import tidy
from exactcards.runtime.errors import ExactCardsError, located, shown


def _from_line(line: str, catalogue: Catalogue) -> Iterator[tuple[Card, int]]:
    if re.fullmatch(r"\d+[A-Za-z]{1,2}(,? \d+[A-Za-z]{1,2})+", line):
        raise ExactCardsError(f"the initials in {shown(line)} are not read; write names, as in '7 Copper, 3 Estate'")
    for name, count in read_entries(line, known_names=True):
        yield catalogue.find(name), 1 if count is None else count


def is_opening(text: str) -> bool:
    """Return whether a deck is written as the two cards bought on the first two turns, such as "Smithy/Silver"."""
    return bool(re.fullmatch(r"[^\d/,]+/[^\d/,]+", tidy(text)))


def _from_text(text: str, catalogue: Catalogue, opening: bool) -> Iterator[tuple[Card, int]]:
    word = tidy(text)
    if set(word) <= set(LETTERS):
        yield from Counter(catalogue.find(LETTERS[letter]) for letter in word).items()
    elif re.fullmatch(r"\d\w*", word) and not re.search("[A-Za-z][a-z]{3}", word):
        stray = next(letter for letter in word if letter not in LETTERS)
        raise ExactCardsError(
            f"{stray!r} in the deck {shown(text)} is no card; the letters are 1 2 3 (Copper, Silver, Gold), "
            "E or e (Estate), S (Smithy), c (Chapel) and X (a blank)"
        )
    elif opening and is_opening(word):
        yield from STARTING_DECK.items()
        yield from ((card, 1) for card in opening_cards(word, catalogue))
    else:
        lines = [(number, tidy(line)) for number, line in enumerate(text.splitlines(), 1)]
        for number, line in lines:
            if len(lines) == 1:
                yield from _from_line(line, catalogue)
            elif not line.startswith(("#", "//")):
                with located(f"line {number}"):
                    yield from list(_from_line(line, catalogue))


def opening_cards(card: object, catalogue: Catalogue) -> list[Card]:
    """Return one card, or those of text such as "Poacher/Silver", where "nothing" or "-" is no card."""
    names = [name.strip() for name in card.split("/")] if isinstance(card, str) else [card]
    return [catalogue.find(name) for name in names if str(name).casefold() not in ("nothing", "-")]


def read_pile(pile: object, catalogue: Catalogue, *, whole_deck: bool = False) -> dict[Card, Number]:
    """Return the copies of each card in a mapping, a list, or text. Only a whole deck can be an opening."""
    if isinstance(pile, str):
        entries: list[tuple[Any, Any]] = list(_from_text(pile, catalogue, whole_deck))
    elif isinstance(pile, Mapping):
        entries = list(pile.items())
    elif isinstance(pile, list | tuple):
        entries = [(card, 1) for card in pile]
    else:
        raise ExactCardsError(
            f"{shown(pile)} is not a deck; write '7 Copper, 3 Estate', '1111111EEE' or {{'Copper': 7, ...}}"
        )
    counts: dict[Card, Number] = {}
    for name, count in entries:
        card = catalogue.find(name)
        if is_action(card) and is_symbolic(count):
            raise ExactCardsError(f"the count of the action {card} is the symbol {count}; give it a number")
        counts[card] = exact(counts.get(card, 0) + copies(count, f"the count of {card}"))
    counts = {card: count for card, count in counts.items() if count != 0}
    if whole_deck and not counts:
        raise ExactCardsError(f"the deck {shown(pile)} has no cards; list some, as in '7 Copper, 3 Estate'")
    return counts
