"""Forge's .dck: sections such as ``[Main]``, with cards like ``4 Shock|M21|1``."""

import re
from collections.abc import Iterator

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.entries import counted_line
from exactcards.cards.lists.lines import Line
from exactcards.cards.lists.printings import read_marks

_SECTION = re.compile(r"\[([A-Za-z ]+)\]")
_SETTINGS = ("metadata", "shop", "quest", "duel", "general")
_OUTSIDE_THE_DECK = (
    *("sideboard", "commander", "avatar", "planes", "schemes", "conspiracy", "dungeon", "attractions"),
    "contraptions",
)


def recognises(lines: list[Line]) -> bool:
    printed = any(re.fullmatch(r"\d+ [^|]+\S\|\w+(\|.*)?", line.text) for line in lines)
    return printed or any(line.text.lower() in ("[metadata]", "[shop]") for line in lines)


def read(lines: list[Line]) -> Iterator[Entry]:
    section = "main"
    for line in lines:
        if heading := _SECTION.fullmatch(line.text):
            section = heading[1].lower()
        elif section not in _SETTINGS and not line.text.startswith(("#", "//", ";")):
            if section != "main" and section not in _OUTSIDE_THE_DECK:
                raise line.error(f"is under [{section}], which may or may not be the deck; move it, or remove it")
            copies, text = counted_line(line)
            name = read_marks(text.split("|")[0].strip().removesuffix("+")).name  # a plus sign marks a foil
            yield Entry(name, copies, left_out="" if section == "main" else section)
        elif section in _SETTINGS and re.fullmatch(r"\d+x? [^=]+", line.text):
            raise line.error(f"is under [{section}]; put a line [Main] above the deck")
