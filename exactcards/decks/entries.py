"""One line of a deck list: counts and names, without the set codes and marks around them."""

import re
from typing import NamedTuple

from exactcards.errors import ExactCardsError, shown

_COUNT = r"[0-9]{1,9}"
_COUNT_FIRST = re.compile(rf"({_COUNT})(?: ?[x×*] | ?[×*]| )(?=\S)(.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(rf"(.+?)(?: x| ?[×*:=]) ?({_COUNT})", re.IGNORECASE)
_ARTICLE = re.compile(r"an? (.+)", re.IGNORECASE)
_EXTRAS = re.compile(
    r"""
      \ \*[A-Z]+\*$                                   # a foil mark
    | \ ?\[[^\[\]]*\]$ | ^\[[^\[\]]*\]\ ?             # a tag or a set code in square brackets
    | \ \^[^^]*\^$ | \ <[^<>]*>$ | \ \#\S+$           # other tags
    | \ \((?:(?!\d+\))[A-Z0-9_]{1,6}|[a-z0-9]{3,4})\)(?:\ [A-Za-z0-9-]*\d[\w★†-]*)?$  # (M21) 159
    | \ [A-Z][A-Z0-9]{1,4}(?:-[A-Z]{1,4})?\ [A-Z]{0,4}\d{1,4}[a-z]?(?:\ PH)?$  # SSP 57
    """,
    re.VERBOSE,
)
# Where names are unknown they may hold commas, so a comma parts two entries only beside a count.
_BEFORE_COUNT = re.compile(r"(?:(?<!\d)[,;] ?|[,;] |,? and )(?=-?\d+(?:\.\d+)? ?[x×*]? \S)", re.IGNORECASE)
_AFTER_COUNT = re.compile(r"((?: x|[×*:=]) ?\d+)(?:,? and |[,;] ?(?!\d{3}\b))", re.IGNORECASE)
_ANY_BREAK = re.compile(r" ?(?:[,;+&] ?(?:and )?|\band )", re.IGNORECASE)


class Entry(NamedTuple):
    """So many copies of a card. `copies` is None where only the name was written."""

    name: str
    copies: int | None


def bare_name(text: str) -> str:
    """Return a card's name without foil marks, tags, set codes and collector numbers."""
    while (shorter := _EXTRAS.sub("", text).strip()) != text and shorter:
        text = shorter
    return text


def starts_with_count(line: str) -> bool:
    """Return whether a line opens as ``4 Shock`` does."""
    return bool(_COUNT_FIRST.fullmatch(line))


def _entry(text: str, known_names: bool) -> Entry:
    first, last = _COUNT_FIRST.fullmatch(text), _COUNT_LAST.fullmatch(text)
    if first and last and not known_names and bare_name(text) == text:
        raise ExactCardsError(f"{shown(text)} has a count at both ends; keep one")
    if first:
        entry = Entry(first[2], int(first[1]))
    elif last:
        entry = Entry(last[1], int(last[2]))
    elif known_names and (article := _ARTICLE.fullmatch(text)):
        entry = Entry(article[1], 1)
    else:
        entry = Entry(text, None)
    if not any(map(str.isalnum, entry.name)) or (entry.copies is None and re.match(r"[-+]?[\d.,]+(\W|x|$)", text)):
        raise ExactCardsError(f"{shown(text)} is not a count and a card; write it like '4 Opt' or 'Opt x4'")
    return entry if known_names else entry._replace(name=bare_name(entry.name))


def read_entries(line: str, *, known_names: bool = False) -> list[Entry]:
    """Return the entries on one tidy line. With `known_names`, no name holds a comma or the word "and".

    >>> read_entries("4 Opt (XLN) 65, 1 Krenko, Mob Boss")
    [Entry(name='Opt', copies=4), Entry(name='Krenko, Mob Boss', copies=1)]
    """
    if len(line) > 20_000:
        raise ExactCardsError(f"{shown(line)} is too long for a line of a deck list; put each card on its own")
    line = re.sub(r"^[-*•] ", "", line).rstrip(",; ")
    if known_names:
        pieces = _ANY_BREAK.split(line.rstrip("."))
    else:
        line = re.sub(r",? and an? (?=[A-Z])", ", 1 ", line)
        pieces = _BEFORE_COUNT.sub("\n", _AFTER_COUNT.sub("\\1\n", line)).split("\n")
    return [_entry(piece.strip(), known_names) for piece in pieces if piece.strip()]
