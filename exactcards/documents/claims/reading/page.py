"""What a reader of a document sees, lined up with its source.

`Page.shown` is as long as the source, so a place in one is the same place in the other. Markup is overwritten
with the control characters below. With · for HIDDEN, ``a **5**&nbsp;%`` is shown as ``a ··5·· ˉˉˉˉˉ%``.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from exactcards.documents.claims.reading.cells import Tables
from exactcards.documents.claims.reading.markers import Mark, unexplained
from exactcards.documents.printed.visible import Visible

HIDDEN = "\x00"  # markup that shows nothing
SAME = "\x01"  # more of the source of the character before, as in an entity
WALL = "\x02"  # the edge of a paragraph, a cell or anything else that no number runs across
MATH, END_OF_MATH = "\x03", "\x04"
CODE, END_OF_CODE = "\x05", "\x06"

_CONTROL = re.compile("[\x00-\x06]")
_RUN = re.compile("([^\x00\x01]+)(\x01*)")
_UNSEEN = re.compile("[\x00\x01\x03-\x06]+")
_ENOUGH = 400  # characters of source before a place; more are taken until a wall or so much text is found


class PageNotice(NamedTuple):
    """A warning about a place in the source."""

    at: int
    text: str


@dataclass(frozen=True)
class Page:
    """`body` is where the text starts, after any preamble."""

    source: str
    shown: str
    marks: list[Mark]
    notices: list[PageNotice]
    tables: Tables
    body: int = 0

    def seen(self, start: int, end: int) -> Visible:
        """Return what a stretch of the source shows, with the marks of walls, mathematics and code."""
        text: list[str] = []
        spans: list[tuple[int, int]] = []
        for run in _RUN.finditer(self.shown, start, end):
            first, last = run.span(1)
            text.append(run[1])
            spans += zip(range(first, last), [*range(first + 1, last), run.end()], strict=True)
        return Visible("".join(text), spans)

    def seen_before(self, end: int, earliest: int) -> Visible:
        """Return what is shown from the last wall up to a place. Of a long paragraph, only the last words are."""
        reach = _ENOUGH
        while True:
            start = max(earliest, end - reach)
            if (wall := self.shown.rfind(WALL, start, end)) >= 0:
                return self.seen(wall + 1, end)
            stretch = self.shown[start:end]
            if start == earliest or _is_enough(stretch):
                return self.seen(start, end)
            reach *= 4


def _is_enough(shown: str) -> bool:
    """Return whether some text has sentences enough to be sure that what ends it starts within it."""
    whole = shown.count(MATH) >= shown.count(END_OF_MATH) and shown.count(CODE) >= shown.count(END_OF_CODE)
    return whole and len(re.findall(r"(?<![\\\w])[^\W\d]{3,}", _UNSEEN.sub("", shown[: len(shown) // 2]))) > 8


def plain(shown: str) -> str:
    """Return shown text without its control characters, and with a space for each wall."""
    return _UNSEEN.sub("", shown).replace(WALL, " ")


class PageMaker:
    """Makes a page from the front to the back. Source that it is not told about shows as it is."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.marks: list[Mark] = []
        self.notices: list[PageNotice] = []
        self.tables = Tables()
        self._as_it_is = _CONTROL.sub("\ufffd", source)
        self._shown: list[str] = []
        self._explained: list[tuple[int, int]] = []
        self.done = 0  # the place up to which the page is made

    def show(self, start: int, end: int, text: str = "", *, filler: str = HIDDEN) -> None:
        """Show some text, which must not be longer, in place of a stretch of the source."""
        if start >= self.done and end > start:
            self._shown += [self._as_it_is[self.done : start], text[: end - start].ljust(end - start, filler)]
            self.done = end

    def explain(self, start: int, end: int) -> None:
        """Note that whatever looks like a marker in some stretch is only an example, or has been dealt with."""
        self._explained.append((start, end))

    def add(self, mark: Mark) -> None:
        self.marks.append(mark)
        self.explain(mark.start, mark.start + 1)

    def page(self, *, latex: bool = False, body: int = 0) -> Page:
        shown = "".join([*self._shown, self._as_it_is[self.done :]])
        self.tables.find_headings(self.source, lambda start, end: plain(shown[start:end]))
        marks = [*self.marks, *unexplained(self.source, sorted(self._explained), latex=latex)]
        return Page(self.source, shown, sorted(marks, key=lambda mark: mark.start), self.notices, self.tables, body)
