"""The cells of a document's tables, and the unit that a heading such as "chance (%)" gives to those below it."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

from exactcards.printed.headings import per_whole


@dataclass
class _Table:
    """A table that is being read. `cells` has the start, the end, the first column and the width of each."""

    cells: list[tuple[int, int, int, int]] = field(default_factory=list)
    open_cell: tuple[int, int, int] | None = None
    next_column: int = 0
    rows_taken: dict[int, int] = field(default_factory=dict)  # by cells from above that span rows, for each column


class Tables:
    """Is told where tables, rows and cells begin, and then knows the unit of any place."""

    def __init__(self) -> None:
        self._open: list[_Table] = []
        self._all: list[_Table] = []
        self._units: list[tuple[int, int, int]] = []  # the start and end of a cell, and its units to a whole

    @property
    def inside(self) -> bool:
        return bool(self._open)

    def begin(self) -> None:
        self._open.append(_Table())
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
            self._open.pop()

    def find_units(self, text_of: Callable[[int, int], str], end: int) -> None:
        """Give each cell the unit of a heading above it, or else that of the first cell of its row."""
        while self._open:
            self.end(end)
        for table in self._all:
            of_column: dict[int, int] = {}
            of_row, is_top_row = 1, True
            for place, (start, stop, column, width) in enumerate(table.cells):
                if place and column <= table.cells[place - 1][2]:
                    of_row, is_top_row = 1, False
                own = per_whole(text_of(start, stop))
                if own != 1 and column == 0 and not is_top_row:
                    of_row = own
                elif own != 1:
                    of_column |= dict.fromkeys(range(column, column + width), own)
                elif (per := of_column.get(column, of_row)) != 1:
                    self._units.append((start, stop, per))
        self._units.sort()

    def per_whole_at(self, at: int) -> int:
        nearest = bisect_right(self._units, (at + 1,)) - 1
        return self._units[nearest][2] if nearest >= 0 and at <= self._units[nearest][1] else 1
