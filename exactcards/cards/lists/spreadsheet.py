"""Deck lists in CSV, with a column of names and a column of counts."""

import re
from collections import Counter

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.entries import read_count
from exactcards.cards.lists.headings import DECK, NEVER_CATEGORIES, part_named, sounds_like_a_part
from exactcards.runtime.csv_input import Row, Sheet, find_sheet
from exactcards.runtime.errors import ExactCardsError, shown

_REQUIRED = {
    "name": ["name", "card name", "card"],
    "count": ["count", "quantity", "qty", "copies", "amount"],
}
_OPTIONAL = {
    "board": ["board", "section", "zone", "location"],
    "category": ["category", "categories"],
    "tags": ["secondary categories", "tags"],
    "sideboard": ["sideboard", "sideboarded", "is sideboard", "in sideboard", "side", "sb"],
    "maybeboard": ["maybeboard", "is maybeboard", "maybe"],
    "commander": ["commander", "is commander"],
    "pitch": ["pitch", "color", "colour"],
    "level": ["level", "xp"],
}
# With what spreadsheets write in other languages.
_YES = ("yes", "y", "true", "t", "x", "✓", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "vero", "waar")
_NO = ("", "no", "n", "false", "f", "-", "falsch", "nein", "faux", "non", "falso", "onwaar")
# A row of totals is called so, or has no name at all.
_TOTAL = re.compile(
    r"(?:grand |deck |sub-?)?(?:totals?|sum|summe|gesamt(?:summe|ergebnis)?|totale)(?: cards| général| \(.*\))? ?:?"
    r"|deck size|cards|",
    re.IGNORECASE,
)


def find(text: str) -> Sheet | None:
    """Return the table of cards in a text, if it has one."""
    return find_sheet(text, _REQUIRED, _OPTIONAL)


def read(sheet: Sheet) -> list[Entry]:
    entries: list[Entry] = []
    since_total = 0  # the place in `entries` after the last row of totals
    for row, name in zip(sheet.rows, _names(sheet), strict=True):
        copies = read_count(row.cells["count"])
        if copies is None:
            raise ExactCardsError(
                f"line {row.line}: the name {shown(name)} and count {shown(row.cells['count'])} are not a card; "
                "give a name and a whole number"
            )
        if not _TOTAL.fullmatch(name):
            entries.append(Entry(name, copies, _categories(row), _left_out(row, sheet)))
            continue
        sums = [entries, entries[since_total:], [entry for entry in entries if not entry.left_out]]
        if copies not in [sum(entry.copies for entry in some) for some in sums]:
            raise ExactCardsError(
                f"line {row.line}: {shown(name)} is no card's name, and {copies} is not the total of the rows above; "
                "correct the row, or remove it"
            )
        since_total = len(entries)
    return entries


def _categories(row: Row) -> tuple[str, ...]:
    written = f"{row.cells.get('category', '')},{row.cells.get('tags', '')}"
    return tuple(filter(None, re.split(" ?, ?", written)))


def _is_flagged(row: Row, flag: str) -> bool:
    cell = row.cells.get(flag, "").casefold()
    number = read_count(cell)
    if cell in (*_YES, *_NO) or number in (0, 1):
        return cell in _YES or number == 1
    raise ExactCardsError(f"line {row.line}: {shown(cell)} does not say whether this is {flag}; write yes or no")


def _left_out(row: Row, sheet: Sheet) -> str:
    for flag in ("sideboard", "maybeboard", "commander"):
        if _is_flagged(row, flag):
            return flag
    board = row.cells.get("board", "").split(",")[0]
    names_parts = sheet.headings.get("board", "").casefold() in ("board", "zone") or "board" in board.casefold()
    names_parts = names_parts or sounds_like_a_part(board)
    if board and names_parts and not part_named(board):
        raise ExactCardsError(f"line {row.line}: {shown(board)} is no known part of a list; write Main or Sideboard")
    # Of several categories, the first says where the card is.
    parts = [part_named(row.cells.get(column, "").split(",")[0]) for column in ("board", "category")]
    if parts[1] not in NEVER_CATEGORIES:
        parts[1] = None
    return next((part for part in parts if part and part != DECK), "")


def _names(sheet: Sheet) -> list[str]:
    """Return each row's name. Where one name comes with several pitches or levels, those are added in brackets."""
    pairs = [(row.cells["name"], row.cells.get("pitch") or row.cells.get("level")) for row in sheet.rows]
    versions = Counter(name for name, _ in set(pairs))
    return [f"{name} ({version})" if version and versions[name] > 1 else name for name, version in pairs]
