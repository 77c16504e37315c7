"""The CSV file of a race: a group and a weight a row."""

import re
import unicodedata
from pathlib import Path

from exactcards.documents.printed import read
from exactcards.documents.printed.numerals import Digits
from exactcards.documents.printed.readings import Point
from exactcards.exact.exact import Number, amount, from_fraction
from exactcards.runtime.csv_input import read_sheet
from exactcards.runtime.errors import ExactCardsError, located, shown
from exactcards.runtime.files import read_text


def _point(text: str, decimal: str) -> Point:
    reading = next(iter(read(text, decimal)), None)
    if not isinstance(reading, Point) or reading.scale.c or not text[-1:].replace("%", "0").isnumeric():
        raise ExactCardsError(f"the weight {shown(text)} is not a number; write it like 170000 or 0.5")
    return reading


def _mark_shown(point: Point) -> str | None:
    """Return the decimal mark that a numeral which reads only one way points to."""
    mark, group = (point.numeral.point, point.numeral.group) if isinstance(point.numeral, Digits) else ("", "")
    return {".": "point", ",": "comma"}.get(mark) or {",": "point", ".": "comma"}.get(group)


def read_weights(path: Path, decimal: str | None) -> dict[str, list[Number]]:
    """Return each group's weights. A number that reads two ways follows the other numbers of the file."""
    text = read_text(path)
    with located(path):
        sheet = read_sheet(text, {"group": ["group", "groups"], "weight": ["weight", "weights"]})
        both = []
        for row in sheet.rows:
            with located(f"line {row.line}"):
                if not row.cells["group"]:
                    raise ExactCardsError(f"the weight {shown(row.cells['weight'])} has no group; name one")
                beside = row.written[row.written.index(row.cells["weight"]) + 1 :][:1] if row.cells["weight"] else []
                split = f"{row.cells['weight']}{sheet.separator}{''.join(beside)}"
                if re.fullmatch(r"\d{1,3},0\d\d", split):
                    raise ExactCardsError(f"{shown(split)} looks like one number; put quotation marks around it")
                both.append({mark: _point(row.cells["weight"], mark) for mark in ("point", "comma")})
        marks = {_mark_shown(ways["point"]) for ways in both if ways["point"].value == ways["comma"].value} - {None}
        if decimal is None and len(marks) == 1:
            decimal = marks.pop()
        elif decimal is None and not marks and sheet.separator == ",":  # such files come from point locales
            decimal = "point"
        groups: dict[str, list[Number]] = {}
        spellings: dict[str, str] = {}
        for row, ways in zip(sheet.rows, both, strict=True):
            with located(f"line {row.line}"):
                if decimal is None and ways["point"].value != ways["comma"].value:
                    raise ExactCardsError(
                        f"the weight {shown(row.cells['weight'])} reads two ways; pass --decimal point or comma"
                    )
                name = row.cells["group"]
                first = spellings.setdefault(
                    re.sub(r"[\s.*_]", "", unicodedata.normalize("NFKC", name)).casefold(), name
                )
                if first != name:
                    raise ExactCardsError(f"is {shown(name)} the same group as {shown(first)}? Spell them alike")
                weight = amount(from_fraction(ways[decimal or "point"].value), "the weight")
                is_sum = len(groups) > 1 and weight == sum(map(sum, groups.values()))
                if row is sheet.rows[-1] and is_sum and re.search("total|sum|gesamt", name, re.IGNORECASE):
                    continue  # a spreadsheet's row of totals
                groups.setdefault(name, []).append(weight)
        if not groups:
            raise ExactCardsError("no cards are below the header; add a row for each")
    return groups
