"""The title above a typed list, which must be told from a card whose count was forgotten."""

import re
from collections.abc import Callable
from itertools import dropwhile

from exactcards.cards.lists.deck_list import USUAL_SIZES, Entry
from exactcards.cards.lists.headings import DECK, headings, is_comment, part_named
from exactcards.cards.lists.lines import Line

# A count at the start of a line, after a colon or a comma, or at its end. A year is not one.
_COUNT = re.compile(r"^\W*\d+(?:\W|x|$)|[:,;] ?\d+x? (?!cards)|[ ,;:=×*]x?\(?\d{1,3}(?:\.0+)?x?\)?$", re.IGNORECASE)
_SAYS_SO = re.compile(r"^(?:name|title|format) ?:|\b(?:deck|(?:deck)?list)\b", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:\d{4}|\d+[- ]card) .*(?:deck|list)", re.IGNORECASE)  # as "2024 Worlds deck"
_GOES_ON = re.compile(r"(?:name|title|format|author|date) ?:|by:|(?-i:by )|[-=*_~]{3,}$", re.IGNORECASE)


def _may_be_title(line: Line) -> bool:
    """Return whether a line has a word and no count, and is not like "Commander: Krenko"."""
    is_labelled = part_named(line.text.partition(":")[0]) not in (None, DECK)
    has_count = _COUNT.search(line.text) and not _NUMBERED.fullmatch(line.text)
    return bool(re.search(r"\w", line.text)) and not has_count and not is_labelled


def read_below_title(lines: list[Line], read: Callable[[list[Line]], list[Entry]]) -> list[Entry]:
    """Read a list without its title, if it has one.

    A title is a first line with no count, and any lines like "Format: Modern" below it. It must say that it is one, or
    stand apart from the cards, or stand above a deck that is whole without it. Where no card has a count, it must do
    both of the first two.
    """
    found = dict(zip(lines, headings(lines, None), strict=True))
    first = next((line for line in lines if found[line] or not is_comment(line)), None)
    if first is None or found[first] or not _may_be_title(first):
        return read(lines)
    start = lines.index(first)
    below = list(dropwhile(lambda line: _GOES_ON.match(line.text), lines[start + 1 :]))
    says_so = _SAYS_SO.search(first.text)
    stands_apart = below and (below[0].number > first.number + 1 or found[below[0]] or is_comment(below[0]))
    if not any(_COUNT.search(line.text) for line in below if not found[line]) and not (says_so and stands_apart):
        return read(lines)
    entries = read([*lines[:start], *below])
    size = sum(entry.copies for entry in entries if not entry.left_out)
    is_whole, lacks_one = size in USUAL_SIZES, size + 1 in USUAL_SIZES  # 98 and 99 are both
    if says_so or ((is_whole or not lacks_one) if stands_apart else (is_whole and not lacks_one)):
        return entries
    raise first.error("has no count; write a card like '1 Opt', or start a title with //")
