"""A table spec, read and checked."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from flint import fmpq

from exactcards.documents.printed import formatted
from exactcards.documents.tables.toml_file import TomlFile, read_toml_file
from exactcards.exact.exact import exact
from exactcards.language import Program
from exactcards.runtime.errors import ExactCardsError, located, shown, suggestion

SUFFIXES = {"markdown": ".md", "latex": ".tex", "html": ".html", "csv": ".csv", "json": ".json"}
NAMED_FORMATS = ("exact", "decimal", "text", "latex", "python")
_KEYS = {"note": str, "for": str, "rows": (list, str), "each": str, "printed": str, "labels": int, "outputs": list}
_COLUMN_KEYS = {"heading": str, "query": str, "format": str, "show_printed": bool, "errata": list}


@dataclass(frozen=True)
class Column:
    line: int
    heading: str
    query: Program
    format: str
    show_printed: bool
    errata: list[str]


@dataclass(frozen=True)
class Spec:
    """`settings` are the top-level keys. The first `labels` columns say which row a row is."""

    toml: TomlFile
    settings: dict[str, Any]
    columns: list[Column]
    outputs: list[str]
    labels: int

    @property
    def path(self) -> Path:
        return self.toml.path


def row_value(value: object) -> object:
    """Return a TOML value as a query holds it."""
    if isinstance(value, list):
        return [row_value(item) for item in value]
    if isinstance(value, dict):
        return {key: row_value(item) for key, item in value.items()}
    if not isinstance(value, str | int | Decimal):
        raise ExactCardsError(f"the row {value} is a date or time; put it in quotes")
    return exact(value) if isinstance(value, Decimal) else value


def _column(line: int, entry: dict[str, Any]) -> Column:
    style = entry.get("format", "exact")
    if style not in NAMED_FORMATS:
        try:
            formatted(fmpq(1, 3), style)
        except ExactCardsError as error:
            raise ExactCardsError(f"{error}, or {suggestion(style, NAMED_FORMATS)}") from None
    errata = [str(label) for label in entry.get("errata", [])]
    return Column(line, entry["heading"], Program(entry["query"]), style, entry.get("show_printed", False), errata)


def spec_of(toml: TomlFile) -> Spec:
    """Return the spec in a TOML file."""
    settings, columns = toml.settings(_KEYS), []
    for line, entry in toml.entries(_COLUMN_KEYS, ("heading", "query")):
        with located(f"{toml.path}:{line}"):
            columns.append(_column(line, entry))
            if columns[-1].heading in [column.heading for column in columns[:-1]]:
                raise ExactCardsError(f"two columns are headed {shown(columns[-1].heading)}; rename one")
            if (columns[-1].show_printed or columns[-1].errata) and "printed" not in settings:
                raise ExactCardsError('this column needs printed values; add printed = "FILE.csv" at the top')
    outputs, labels = settings.get("outputs", ["markdown"]), settings.get("labels", 1)
    with located(toml.path):
        if ("for" in settings) != ("rows" in settings):
            raise ExactCardsError('`for` and `rows` go together, as in for = "n" and rows = [1, 2, 3]')
        if not 1 <= labels <= len(columns):
            raise ExactCardsError(f"labels = {labels} does not fit {len(columns)} columns; give at least one of each")
        for output in outputs:
            if not isinstance(output, str) or output not in SUFFIXES:
                raise ExactCardsError(f"{shown(output)} is not an output; {suggestion(output, SUFFIXES)}")
    return Spec(toml, settings, columns, outputs, labels)


def read_spec(path: Path) -> Spec:
    """Return the spec in a file."""
    toml = read_toml_file(path, named=True)
    if toml is None or toml.kind != "column":
        raise ExactCardsError(f"{path}: this is no table spec, since it has no [[column]]; copy one from tables/")
    return spec_of(toml)
