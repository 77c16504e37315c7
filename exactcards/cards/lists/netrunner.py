"""NetrunnerDB's text: a title, the identity, cards by type, and a summary that gives the deck's size."""

import re

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.lines import Line, require_total

_HEADING = re.compile(r"(?P<type>[^\d()]+) \([0-9]{1,4}\)")
_CARD = re.compile(r"(?P<count>[0-9]{1,9})x (?P<name>.+?)(?: \([^()]*\))?[ ●•○★]*", re.IGNORECASE)  # pack, influence
_INFLUENCE = re.compile(r"\d+ influence spent", re.IGNORECASE)
_SIZE = re.compile(r"([0-9]{1,9}) cards \(min \d+\)", re.IGNORECASE)


def recognises(lines: list[Line]) -> bool:
    return any(_INFLUENCE.match(line.text) or _SIZE.fullmatch(line.text) for line in lines)


def read(lines: list[Line]) -> list[Entry]:
    entries: list[Entry] = []
    category = None
    for line in lines:
        if heading := _HEADING.fullmatch(line.text):
            category = heading["type"]
        elif category and (card := _CARD.fullmatch(line.text)):
            entries.append(Entry(card["name"], int(card["count"]), (category,)))
        elif size := _SIZE.fullmatch(line.text):  # this proves that no other line was a card
            require_total(line, int(size[1]), sum(entry.copies for entry in entries))
            return entries
    raise lines[-1].error("ends a Netrunner list that does not give its size; paste the whole export")
