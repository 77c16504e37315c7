"""CSV files as spreadsheets save them: any separator, a title above the header, blank rows, any letter case."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.files import with_plain_line_ends

_SEPARATORS = ",;\t|"
_END = "\ufffe"
_HEADER_WITHIN = 30  # lines


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    written: list[str]


@dataclass(frozen=True)
class Sheet:
    """The rows under a header, each with the cells of the columns that were asked for and found."""

    rows: list[Row]
    separator: str
    headings: dict[str, str]  # as written, of the columns found
    others: list[str]  # the headings that were not asked for
    title: str  # the lines above the header


def tidy(text: str) -> str:
    """Return text in one Unicode form, with single plain spaces and no invisible marks."""
    return " ".join(re.sub("[\ufeff\u200b\u200e\u200f]", "", unicodedata.normalize("NFC", text)).split())


def whole_number(text: str) -> int | None:
    """Return the whole number in a cell, which a spreadsheet may have saved as 7.0, 7,00 or 7E+00, or else None.

    A number such as 1.000 is None, since its mark may group thousands.
    """
    match = re.fullmatch(r"-?[0-9]{1,18}(?:[.,](?P<decimals>[0-9]{1,18}))?(?P<power>[eE][-+]?[0-9]{1,2})?", text)
    if not match or (len(match["decimals"] or "") == 3 and not match["power"]):
        return None
    value = Fraction(text.replace(",", "."))
    return value.numerator if value.denominator == 1 else None


def _key(heading: str) -> str:
    return re.sub(r"[\s_-]", "", tidy(heading).casefold())


def _records(text: str, separator: str, *, strict: bool) -> Iterable[tuple[int, list[str]]]:
    # A last line of our own shows whether a quotation mark was left open, which would swallow it.
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            if record and record[-1].endswith(_END):
                if strict and record != [_END]:
                    raise ExactCardsError(f"line {line}: a quotation mark is not closed; close it or remove it")
                return
            yield line, [tidy(cell) for cell in record]
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ExactCardsError(f"line {line}: this is not CSV ({error}); save it again") from None


def find_sheet(
    text: str, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]] | None = None
) -> Sheet | None:
    """Return the table whose header has the required columns, each given with its spellings, best first."""
    text = with_plain_line_ends(text)
    for separator in _SEPARATORS:
        for line, header in _records(text, separator, strict=False):
            if line > _HEADER_WITHIN:
                break
            keys = [_key(heading) for heading in header]
            places = {}
            for column, spellings in {**required, **(optional or {})}.items():
                if found := [key for key in map(_key, spellings) if key in keys]:
                    places[column] = keys.index(found[0])
            if places.keys() >= required.keys():
                for place in places.values():
                    if keys.count(keys[place]) > 1:
                        raise ExactCardsError(f"line {line}: two columns are headed {header[place]!r}; rename one")
                headings = {column: header[place] for column, place in places.items()}
                others = [name for place, name in enumerate(header) if name and place not in places.values()]
                title = "\n".join(text.split("\n")[: line - 1])
                return Sheet(_rows(text, separator, line, header, places), separator, headings, others, title)
    return None


def _rows(text: str, separator: str, top: int, header: list[str], places: dict[str, int]) -> list[Row]:
    rows = []
    for line, cells in _records(text, separator, strict=True):
        if line <= top or not any(cells) or cells == header:
            continue
        if any(cells[len(header) :]):
            raise ExactCardsError(
                f"line {line}: {shown(separator.join(cells))} has more cells than the header; "
                f"put quotation marks around a cell that holds {separator!r}"
            )
        rows.append(Row(line, {column: cells[i] if i < len(cells) else "" for column, i in places.items()}, cells))
    return rows


def read_sheet(
    text: str, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]] | None = None
) -> Sheet:
    """Return what `find_sheet` finds, or raise."""
    sheet = find_sheet(text, required, optional)
    if sheet is None:
        wanted = ", ".join(repr(spellings[0]) for spellings in required.values())
        raise ExactCardsError(f"no header row has the columns {wanted}; add one, or correct its spelling")
    return sheet
