"""Checking one Markdown, HTML or LaTeX document, and working out its corrected bytes."""

import re
from bisect import bisect_right
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from exactcards.claims import latex, web
from exactcards.claims.judging import NOT_THE_SAME, Options, settle
from exactcards.claims.marks import Mark
from exactcards.claims.prose import Printed, printed_before
from exactcards.claims.report import Claim, Report, TiedTable
from exactcards.claims.run import FORMS
from exactcards.errors import ExactCardsError, shown
from exactcards.files import read_source
from exactcards.folders import below
from exactcards.printed import Edit, apply_edits
from exactcards.query import Program
from exactcards.render import grid
from exactcards.tables.build import table
from exactcards.tables.outputs import difference
from exactcards.workers.steps import step

_CONTEXT = 20_000  # characters before a comment; an exact fraction can be thousands of digits long
_LINE_END = re.compile(r"\r\n?|\n")


class Document:
    """Reading one runs its claims. `report` has the verdicts, and `corrected` any new bytes for the file."""

    def __init__(self, path: Path, options: Options) -> None:
        self._path, self._options, self._form = path, options, FORMS.get(path.suffix.lower(), "markdown")
        source = read_source(path)
        self._text = source.text
        self._line_starts = [0, *(end.end() for end in _LINE_END.finditer(source.text))]
        self._scope = dict(options.names)
        self._program = cache(Program)  # a comment is read first to learn whether it is a claim
        self._edits: list[Edit] = []
        self.report = Report()
        if self._form == "latex":
            marks = latex.find_marks(source.text)
        else:
            marks = web.find_marks(source.text, markdown=self._form == "markdown")
        for before, mark, after in zip([None, *marks], marks, [*marks[1:], None], strict=False):
            try:
                self._visit(before, mark, after)
            except ExactCardsError as error:
                self.report.claims.append(Claim(str(path), self._line(mark.start), "", "unchecked", note=str(error)))
        try:
            self.corrected = source.encoded(apply_edits(source.text, self._edits)) if self._edits else None
        except UnicodeEncodeError as error:
            raise ExactCardsError(
                f"{path}: {shown(error.object[error.start])} does not exist in {source.encoding}; save it as UTF-8"
            ) from None

    def _line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def _visit(self, before: Mark | None, mark: Mark, after: Mark | None) -> None:
        if mark.kind == "broken":
            raise ExactCardsError(mark.text)
        if mark.kind == "table":
            if after is None or after.kind != "end":
                raise ExactCardsError("this table is not closed; put a comment /exact-table below it")
            self._tied_table(mark, after)
        elif mark.kind == "end":
            if before is None or before.kind != "table":
                raise ExactCardsError("this closes no table; put a comment exact-table: SPEC above the table")
        elif mark.printed:
            self._claim(mark, Printed(latex.printed_text(self._text, *mark.printed)))
        elif not self._define(mark.text):
            if self._form == "latex":
                raise ExactCardsError(r"a % exact: comment only defines names; check a number with \claim{..}{..}")
            self._claim(mark, self._printed(before, mark))

    def _printed(self, before: Mark | None, mark: Mark) -> Printed:
        """Return what a comment in Markdown or HTML is about."""
        text, markdown = self._text, self._form == "markdown"
        start = max(mark.start - _CONTEXT, self._line_starts[max(0, self._line(mark.start) - 4)])
        if before and before.end > start:  # a dash right after another claim joins the two, and is no minus sign
            start = before.end + (text[before.end] in "-–" and text[before.start - 1 : before.start].strip() != "")
        seen = web.text_before(text, min(start, mark.start), mark.start, markdown=markdown)
        printed = printed_before(text, mark.start, seen.stripped(), self._options.decimal)
        bare = markdown and seen.text.rstrip("0123456789., ").endswith("|")
        return replace(printed, in_percent=bare and web.under_percent_heading(text, mark.start))

    def _define(self, text: str) -> bool:
        """Run a comment that holds only assignments, and return whether it was one."""
        try:
            program = step(partial(self._program, text))
        except ExactCardsError:
            if (
                not re.match(r"\s*[\w\s,]+=(?!=)[^;\n]*$", re.split("[;\n]", text.strip("; \n"))[-1])
                and self._form != "latex"
            ):
                return False
            self._forget(re.findall(r"\w+", " ".join(re.findall(r"(?:^|[;\n])([\w\s,]+)=(?!=)", text))))
            raise
        if not text.strip():
            raise ExactCardsError("the comment holds no query; write one after exact:")
        if not program.has_value:
            try:
                step(partial(program.run, self._scope))
            except ExactCardsError:
                self._forget(program.assigned)
                raise
        return not program.has_value

    def _forget(self, names: list[str]) -> None:
        """Drop the names of a definition that failed, so that no later claim is judged by their old values."""
        for name in names:
            self._scope.pop(name, None)

    def _claim(self, mark: Mark, printed: Printed) -> None:
        seen = printed.seen
        line = self._line(seen.spans[0][0] if seen.spans else mark.start)
        claim = Claim(str(self._path), line, seen.text.replace("\n", " "), "unchecked")
        decide = partial(printed.judged, scope=self._scope, decimal=self._options.decimal)
        claim, edits = settle(claim, lambda: self._program(mark.text).value(self._scope), decide)
        if edits and self._options.fix and claim.note != NOT_THE_SAME:  # a formula is more than digits
            self._edits += seen.in_source(self._text, edits)
            claim = replace(claim, fixed=True)
        self.report.claims.append(claim)

    def _spec_path(self, name: str) -> Path:
        """Return a spec that lies below the document's folder, or below the working folder."""
        if not name.lower().endswith(".toml"):
            raise ExactCardsError(f"{shown(name)} is not a table spec; name a .toml file, from this file's folder")
        try:
            return below(self._path.parent, name)
        except ExactCardsError:
            below(Path.cwd(), str(self._path.parent.absolute() / name))
            return self._path.parent / name

    def _tied_table(self, begin: Mark, end: Mark) -> None:
        spec, names = self._spec_path(begin.text), self._options.names
        lines = step(lambda: grid(table(spec, names=names)._table(), self._form), keep_result=True).split("\n")
        ending = _LINE_END.search(self._text, begin.end) or _LINE_END.search(self._text)
        newline = ending[0] if ending else "\n"
        lead = self._text[self._line_starts[self._line(begin.start) - 1] : begin.start]
        lead = re.sub(r"[^\s>]", " ", lead) if re.fullmatch(r"[\s>]*(?:[-+*]|[0-9]+[.)])?\s*", lead) else ""
        lines = ["", *lines, ""] if self._form == "markdown" else lines
        fresh = newline + "".join((lead + line).rstrip() + newline for line in lines) + lead
        present = self._text[begin.end : end.start]
        # An editor may pad the cells and rules otherwise, which changes nothing.
        stale = len({re.sub(r"(?<=[|:])-+|\s*([|&\n])\s*", r"\1", text.strip()) for text in (present, fresh)}) > 1
        if stale and self._options.fix:
            self._edits.append(Edit(begin.end, end.start, fresh))
        verdict = "current" if not stale else "fixed" if self._options.fix else "stale"
        change = difference(present, fresh, self._path) if stale else ""
        self.report.tables.append(TiedTable(str(self._path), self._line(begin.start), begin.text, verdict, change))
