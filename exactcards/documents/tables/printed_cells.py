"""The CSV of printed values that a spec may name, matched to the spec's rows and columns."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from exactcards.documents.printed import read
from exactcards.documents.printed.headings import is_mean, per_whole
from exactcards.documents.tables.spec import Spec
from exactcards.runtime.csv_input import read_sheet, tidy, whole_number
from exactcards.runtime.errors import ExactCardsError, located, shown, suggestion
from exactcards.runtime.files import read_text
from exactcards.runtime.folders import below


class PrintedCell(NamedTuple):
    line: int
    row: int
    column: int
    text: str
    per: int  # how many of its heading's unit make a whole


def _plain_if_whole(text: str) -> str:
    """Return a label such as 7.0 or 7E+00, as a spreadsheet may save it, as 7."""
    number = whole_number(text)
    return text if number is None else str(number)


def printed_path(spec: Spec) -> Path:
    with located(spec.path):
        return below(spec.path.parent, spec.settings["printed"])


def read_printed(spec: Spec, labels: Sequence[str]) -> list[PrintedCell]:
    """Return the cells that are not empty, in the file's order. `labels` name the spec's rows."""
    path = printed_path(spec)
    text = read_text(path)
    spellings = {
        str(place): [column.heading + sign for sign in ("", " (%)", " %", " in %", " [%]")]
        for place, column in enumerate(spec.columns)
    }
    rows = {tidy(label).casefold(): row for row, label in enumerate(labels)}
    rows |= {tidy(label): row for row, label in enumerate(labels)}
    cells = []
    with located(path):
        if len(set(labels)) < len(labels):
            raise ExactCardsError("the spec's first column repeats, so rows cannot be matched; raise `labels`")
        sheet = read_sheet(text, dict(list(spellings.items())[: spec.labels]), spellings)
        for other in sheet.others:
            hint = suggestion(other, [column.heading for column in spec.columns])
            raise ExactCardsError(f"the spec has no column {shown(other)}; {hint}")
        for line, found in ((row.line, row.cells) for row in sheet.rows):
            written = [found[str(place)] for place in range(spec.labels)]
            label, as_whole = ", ".join(written), ", ".join(map(_plain_if_whole, written))
            row = next((rows[key] for key in (label, label.casefold(), as_whole.casefold()) if key in rows), None)
            if row is None:
                raise ExactCardsError(f"line {line}: the spec has no row {shown(label)}; {suggestion(label, labels)}")
            for place in range(spec.labels, len(spec.columns)):
                if value := found.get(str(place)):
                    per = per_whole(sheet.headings[str(place)])
                    if per == 1 and not is_mean(spec.columns[place].query.text):
                        per = per_whole(sheet.title)
                    is_bare = any(reading.bare for reading in read(value))
                    sign = "%" * (per == 100 and is_bare and spec.columns[place].format.endswith("%"))
                    cells.append(PrintedCell(line, row, place, value + sign, per))
    return cells
