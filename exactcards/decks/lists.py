"""A whole deck list: telling its format, and adding up its cards."""

import re
from pathlib import Path

from exactcards.decks.entries import Entry
from exactcards.decks.sections import LEFT_OUT, read_sections
from exactcards.errors import ExactCardsError, located, shown
from exactcards.files import read_text
from exactcards.sheets import Sheet, find_sheet, tidy

_HEARTHSTONE_CARD = re.compile(r"#( +)([0-9]{1,9}) ?[x×] \(\d+\) (.+)")
_HEARTHSTONE_CODE = re.compile(r"AAE[A-Za-z0-9+/=…]*")
_COLUMNS = {
    "name": ["name", "card name", "card"],
    "count": ["count", "quantity", "qty", "copies", "amount"],
}
_BOARD_COLUMNS = {
    "board": ["board", "section", "zone", "location"],
    "category": ["category", "categories"],
    "flag": ["sideboard", "sideboarded"],
}


def _hearthstone(lines: list[str]) -> list[Entry]:
    entries = []
    for number, line in enumerate(lines, 1):
        if card := _HEARTHSTONE_CARD.fullmatch(line):
            if len(card[1]) == 1:  # a card indented under another is in that one's sideboard
                entries.append(Entry(tidy(card[3]), int(card[2])))
        elif line and not _HEARTHSTONE_CODE.fullmatch(line) and not re.match(r"#(?! *\d+ ?[x×] )", line):
            raise ExactCardsError(f"line {number}: {shown(line)} is not a card; write it like '# 2x (4) Fireball'")
    return entries


def _ydk(lines: list[str]) -> list[Entry]:
    entries, section = [], ""
    for number, line in enumerate(lines, 1):
        if line.lower() in ("#main", "#extra", "!side", "#side"):
            section = line.lower()
        elif line and not line.startswith("#"):
            if not re.fullmatch("[0-9]+", line) or not section:
                raise ExactCardsError(f"line {number}: {shown(line)} is not a passcode under #main; remove it")
            if section == "#main":
                entries.append(Entry(line, 1))
    return entries


def _spreadsheet(sheet: Sheet) -> list[Entry]:
    entries = []
    for row in sheet.rows:
        name, count = row.cells["name"], re.fullmatch(r"([0-9]{1,9})(?:[.,]00?|x)?", row.cells["count"])
        if not name or not count:
            raise ExactCardsError(
                f"line {row.line}: the name {shown(name)} and count {shown(row.cells['count'])} are not a card; "
                "give a name and a whole number"
            )
        if name.casefold() in ("total", "sum") and row is sheet.rows[-1]:
            raise ExactCardsError(f"line {row.line}: {shown(name)} looks like a total, not a card; remove the row")
        places = re.split(", ?", f"{row.cells.get('board', '')},{row.cells.get('category', '')}")
        flag = row.cells.get("flag", "").casefold() in ("yes", "y", "true", "1", "x")
        if not flag and not any(re.fullmatch(LEFT_OUT, p, re.IGNORECASE) for p in places):
            entries.append(Entry(name, int(count[1])))
    return entries


def read_deck(text: str) -> dict[str, int]:
    """Return the copies of each card in a deck list's main deck.

    >>> read_deck("Deck\\n2 Shock (M21) 159\\n2x Shock\\n20 Mountain\\n\\nSideboard\\n2 Abrade")
    {'Shock': 4, 'Mountain': 20}
    """
    raw = [line.strip("\ufeff \t\xa0") for line in re.split(r"\r\n|\r|\n", text)]
    lines = [tidy(line) for line in raw]
    if any(map(_HEARTHSTONE_CARD.fullmatch, raw)):
        entries = _hearthstone(raw)
    elif any(re.fullmatch(r"AAE[A-Za-z0-9+/]{15,}=*", line) for line in lines):
        raise ExactCardsError("a Hearthstone deck code holds no names; paste the whole list, with its '# 2x' lines")
    elif "#main" in map(str.lower, lines) and not any(re.match(r"\d+x? \D", line) for line in lines):
        entries = _ydk(lines)
    elif sheet := find_sheet(text, _COLUMNS, _BOARD_COLUMNS):
        entries = _spreadsheet(sheet)
    else:
        entries = read_sections(lines)
    deck: dict[str, int] = {}
    spellings: dict[str, str] = {}
    for name, copies in entries:
        name = spellings.setdefault(name.casefold().replace("’", "'").lstrip("0"), name)
        deck[name] = deck.get(name, 0) + (copies or 0)
    if not deck:
        raise ExactCardsError("the deck list has no cards in its main deck; write lines like '4 Opt'")
    return deck


def read_deck_file(path: Path) -> dict[str, int]:
    """Return the deck in a file."""
    text = read_text(path)
    with located(path):
        return read_deck(text)
