"""Flesh and Blood lists from FaBrary. The hero and the arena cards start in play, and a pitch is part of a name."""

import re
from collections.abc import Iterator

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.entries import counted_line
from exactcards.cards.lists.lines import Line

_PARTS = {"deck cards": "", "arena cards": "arena", "inventory": "inventory", "sideboard": "sideboard"}
_PASSED_OVER = re.compile(r"Name:|Format:|Made with |See the full deck", re.IGNORECASE)


def recognises(lines: list[Line]) -> bool:
    texts = [line.text.lower() for line in lines]
    return "deck cards" in texts and any(text == "arena cards" or text.startswith("hero:") for text in texts)


def read(lines: list[Line]) -> Iterator[Entry]:
    part = None
    for line in lines:
        if line.text.lower() in _PARTS:
            part = _PARTS[line.text.lower()]
        elif line.text.lower().startswith("hero:"):
            yield Entry(line.text.partition(":")[2].strip(), 1, left_out="hero")
        elif not _PASSED_OVER.match(line.text):
            copies, name = counted_line(line)
            if part is None:
                raise line.error("may or may not be in the deck; move it below 'Deck cards'")
            yield Entry(name, copies, left_out=part)
