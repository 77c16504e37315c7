"""The cells of a document's tables, and what a heading or a caption such as "chance (%)" says of them."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from exactcards.documents.printed.headings import per_whole
from exactcards.documents.printed.tex import group_at

_FLOAT = re.compile(r"(?:\\begin\{|<|(?P<end>\\end\{|</))(?:(?:sub|sideways|wrap|long)?table\*?\}|figure\b)")
_CAPTION = re.compile(r"\\caption(?:of\{table\}|\*)?(?:\[[^\]]*\])?|<figcaption(?P<html>.*?)</figcaption", re.DOTALL)
# In Markdown, a caption is the paragraph right above or below its table.
_LINES = r"^[ \t>*_#]*(?:Table ?[\d.]*[*_]* ?[:.–—](?!\d)|: |[`:]{3,}\{table\}).*(?:\n(?![ \t>]*[|\r\n]).+)*"
_ABOVE, _BELOW = re.compile(rf"({_LINES})[\s>|]*\Z", re.M), re.compile(rf"\s*?({_LINES})", re.M)


class Heading(NamedTuple):
    """What is said of a cell: the `text` at the top of its column, and how many of its unit make a whole."""

    text: str = ""
    per: int = 1
    from_caption: bool = False


@dataclass
class _Table:
    """A table that is being read. `cells` has the start, the end, the first column and the width of each."""

    start: int
    end: int = 0
    cells: list[tuple[int, int, int, int]] = field(default_factory=list)
    open_cell: tuple[int, int, int] | None = None
    next_column: int = 0
    rows_taken: dict[int, int] = field(default_factory=dict)  # by cells from above that span rows, for each column


def _enclosed_caption(source: str, table: _Table) -> tuple[int, int] | None:
    """Return the span of a caption in a table of HTML, or in the figure or LaTeX float that is around a table."""
    if "<caption" in source[table.start : table.cells[0][0]].lower():
        return table.start, table.cells[0][0]
    edges = list(_FLOAT.finditer(source, max(0, table.start - 2000), table.start + 20))
    closing = _FLOAT.search(source, table.end) if edges and not edges[-1]["end"] else None
    captions = list(_CAPTION.finditer(source, edges[-1].start(), closing.start())) if closing and closing["end"] else []
    if len(captions) != 1:
        return None
    return captions[0].span("html") if captions[0]["html"] else group_at(source, captions[0].end())


class Tables:
    """Is told where tables, rows and cells begin, and then knows the heading of any place."""

    def __init__(self) -> None:
        self._open: list[_Table] = []
        self._all: list[_Table] = []
        self._headings: list[tuple[int, int, Heading]] = []  # with the start and end of each cell

    def begin(self, at: int) -> None:
        self._open.append(_Table(at))
        self._all.append(self._open[-1])

    def _close_cell(self, at: int) -> None:
        table = self._open[-1]
        if table.open_cell:
            start, column, width = table.open_cell
            table.cells.append((start, at, column, width))
        table.open_cell = None

    def row(self, at: int) -> None:
        if self._open:
            self._close_cell(at)
            table = self._open[-1]
            table.next_column = 0
            table.rows_taken = {column: rows - 1 for column, rows in table.rows_taken.items() if rows > 1}

    def cell(self, at: int, columns: int = 1, rows: int = 1) -> None:
        if self._open:
            self._close_cell(at)
            table = self._open[-1]
            while table.next_column in table.rows_taken:
                table.next_column += 1
            table.open_cell = at, table.next_column, columns
            if rows > 1:
                table.rows_taken |= dict.fromkeys(range(table.next_column, table.next_column + columns), rows)
            table.next_column += columns

    def end(self, at: int) -> None:
        if self._open:
            self._close_cell(at)
            self._open.pop().end = at

    def find_headings(self, source: str, text_of: Callable[[int, int], str]) -> None:
        """Give each cell the unit of a heading above it, or else of the first cell of its row, or of the caption."""
        while self._open:
            self.end(len(source))
        source = re.sub(r"\r(?!\n)", "\n", source)
        taken = 0  # the end of the last caption in Markdown, which the next table must not take too
        for table in (table for table in self._all if table.cells):
            caption = _enclosed_caption(source, table) or (0, 0)
            of_table = per_whole(text_of(*caption))
            above = _ABOVE.search(source, max(taken, table.start - 500), table.start)
            if caption == (0, 0) and (lines := above or _BELOW.match(source, table.end)):
                of_table, taken = per_whole(lines[1]), lines.end()
            of_column: dict[int, int] = {}
            tops: dict[int, str] = {}
            of_row, is_top_row = 1, True
            for place, (start, stop, column, width) in enumerate(table.cells):
                if place and column <= table.cells[place - 1][2]:
                    of_row, is_top_row = 1, False
                text = text_of(max(start, caption[1]) if start <= caption[0] < stop else start, stop)
                own = per_whole(text)
                if is_top_row:
                    tops |= dict.fromkeys(range(column, column + width), text)
                if own != 1 and column == 0 and not is_top_row:
                    of_row = own
                elif own != 1:
                    of_column |= dict.fromkeys(range(column, column + width), own)
                else:
                    per = of_column.get(column, of_row)
                    heading = Heading(tops.get(column, ""), of_table if per == 1 else per, per == 1 != of_table)
                    self._headings.append((start, stop, heading))
        self._headings.sort()

    def heading_at(self, at: int) -> Heading:
        nearest = bisect_right(self._headings, (at + 1,)) - 1
        return self._headings[nearest][2] if nearest >= 0 and at <= self._headings[nearest][1] else Heading()
