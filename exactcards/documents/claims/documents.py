r"""Checking a marked document from top to bottom, with any LaTeX files that it takes in with \input."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from exactcards.documents.claims.corrections import ClaimInText, safe_to_fix
from exactcards.documents.claims.definitions import Definitions
from exactcards.documents.claims.figures import is_figure, unclaimed
from exactcards.documents.claims.inclusions import Inclusions
from exactcards.documents.claims.kinds import Form
from exactcards.documents.claims.prose import printed_at
from exactcards.documents.claims.reading.files import DocumentFile, Part
from exactcards.documents.claims.reading.markers import FILES, Kind, Mark
from exactcards.documents.claims.report import Claim, Notice, Report, TiedTable
from exactcards.documents.claims.run import Checked
from exactcards.documents.claims.setting import Options, Setting
from exactcards.documents.claims.settling import settle
from exactcards.documents.claims.tex_files import files_like, named_files
from exactcards.documents.claims.tied_tables import fresh_table, is_same_table
from exactcards.documents.printed import Edit
from exactcards.documents.tables.outputs import difference
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.files import SAVE_AS_UTF8, UNKNOWN_BYTE, version_of
from exactcards.runtime.folders import is_inside


class _PartChecker:
    """Goes through the markers of one part of a file. `take_in` is called with each one that names a file."""

    def __init__(
        self,
        file: DocumentFile,
        part: Part,
        options: Options,
        definitions: Definitions,
        take_in: Callable[[Mark], None],
    ) -> None:
        self._file, self._part, self._page = file, part, part.page
        self._options, self._definitions, self._take_in = options, definitions, take_in
        self._claims: list[ClaimInText] = []
        self.report = Report()
        self.edits: list[Edit] = []
        self.claimed: list[tuple[int, int]] = []  # the stretches of the source that a claim or a table answers for

    def _new_claim(self, span: tuple[int, int], printed: str = "", note: str = "") -> Claim:
        line = self._file.line_of(self._part, span[0])
        return Claim(str(self._file.path), line, printed, "unchecked", note=note, part=self._part.name, _span=span)

    def _warn(self, at: int, text: str) -> None:
        self.report.warnings.append(Notice(str(self._file.path), self._file.line_of(self._part, at), text))

    def check(self) -> None:
        marks = self._page.marks
        markers = [mark for mark in marks if mark.kind not in (Kind.INCLUDE, Kind.MENTION)]
        neighbours = dict(zip(markers, zip([None, *markers], [*markers[1:], None], strict=False), strict=False))
        for mark in marks:
            before, after = neighbours.get(mark, (None, None))
            try:
                self._visit(before, mark, after)
            except ExactCardsError as error:
                self.report.claims.append(self._new_claim((mark.start, mark.end), note=str(error)))
        for notice in self._page.notices:
            self._warn(*notice)
        self._fix()

    def _visit(self, before: Mark | None, mark: Mark, after: Mark | None) -> None:
        if mark.kind is Kind.BROKEN:
            raise ExactCardsError(mark.text)
        if mark.kind in FILES:
            self._take_in(mark)
        elif mark.kind is Kind.TABLE:
            if after is None or after.kind is not Kind.END_OF_TABLE:
                raise ExactCardsError("this table is not closed; put a comment /exact-table below it")
            self._tied_table(mark, after)
        elif mark.kind is Kind.END_OF_TABLE:
            if before is None or before.kind is not Kind.TABLE:
                raise ExactCardsError("this closes no table; put a comment exact-table: SPEC above the table")
        elif mark.kind is Kind.COMMENT and self._definitions.is_definition(mark.text):
            self._definition(mark)
        elif mark.kind is Kind.COMMENT and self._file.form is Form.LATEX:
            raise ExactCardsError(r"a % exact: comment only defines names; check a number with \claim{..}{..}")
        else:
            self._claim(mark)

    def _last_claim(self) -> Mark | None:
        return self._claims[-1].mark if self._claims else None

    def _definition(self, mark: Mark) -> None:
        self._definitions.define(mark.text)
        printed = printed_at(self._page, mark, self._last_claim(), self._options.decimal)
        if printed.text and not printed.unsure:
            gap = self._page.source[printed.seen.spans[-1][1] : mark.start]
            is_glued = not any(map(str.isspace, gap)) and self._file.form is not Form.LATEX
            if is_glued or (is_figure(printed.text) and not set(gap) & set("\r\n")):
                note = (
                    "this only defines a name, so the number before it is not checked; end it with a value, or move it"
                )
                self.report.claims.append(self._new_claim((mark.start, mark.end), printed.text, note))

    def _claim(self, mark: Mark) -> None:
        options, definitions = self._options, self._definitions
        printed = printed_at(self._page, mark, self._last_claim(), options.decimal)
        for page in self._part.possible_pages:
            other = printed_at(page, mark, self._last_claim(), options.decimal)
            if (other, other.whole) != (printed, printed.whole):
                raise ExactCardsError(f"bytes that are not UTF-8 may change what this number says; {SAVE_AS_UTF8}")
        spans = printed.seen.spans
        setting = Setting(definitions.scope, options.decimal, printed.is_tex)
        setting = setting.under_heading(printed.per, mark.text, only_chances=printed.per_is_for_chances)
        compute, decide = partial(definitions.value_of, mark.text), partial(printed.judged, setting=setting)
        program = [*definitions.history, mark.text] if options.why else None
        span = (spans[0][0], spans[-1][1]) if spans else (mark.start, mark.end)
        claim, edits = settle(self._new_claim(span, printed.text), compute, decide, setting, program)
        to_fix = list(printed.seen.in_source(self._page.source, edits)) if edits and options.fix else []
        # Each character's place is needed no longer, and would take much memory in a long document.
        printed = replace(printed, seen=printed.seen[:0])
        corrected = str(claim.correction) if to_fix else ""
        self._claims.append(ClaimInText(mark, printed, len(self.report.claims), corrected, to_fix))
        self.report.claims.append(claim)
        self.claimed.append((span[0], mark.end))

    def _tied_table(self, begin: Mark, end: Mark) -> None:
        self.claimed.append((begin.start, end.end))
        file, source, fix = self._file, self._page.source, self._options.fix
        present = source[begin.end : end.start]
        if UNKNOWN_BYTE.search(present):
            file.require_known()
        fresh = fresh_table(file.path, file.form, source, begin, self._options.names)
        stale = not is_same_table(present, fresh)
        if stale and fix:
            self.edits.append(Edit(begin.end, end.start, fresh))
        verdict = "current" if not stale else "fixed" if fix else "stale"
        change = difference(present, fresh, file.path) if stale else ""
        line = file.line_of(self._part, begin.start)
        self.report.tables.append(TiedTable(str(file.path), line, begin.text, verdict, change))

    def _fix(self) -> None:
        safe = {claim.mark for claim in safe_to_fix(self._part, self._claims, self._options.decimal)}
        for found in (claim for claim in self._claims if claim.edits):
            claim = self.report.claims[found.place]
            if found.mark in safe:
                self.edits += found.edits
                self.report.claims[found.place] = replace(claim, fixed=True)
            else:
                note = f"{claim.note}; with these digits the sentence would read otherwise, so correct it by hand"
                self.report.claims[found.place] = replace(claim, note=note)


class Document:
    """Reading one runs its claims. `files` then has the outcome for each file that was read.

    With `only`, just that file and its own parts are checked, and the others lend their definitions.
    """

    def __init__(self, main: Path, options: Options, only: Path | None = None) -> None:
        self._main, self._options, self._only = main, options, only
        self._definitions = Definitions(options.names)
        self._open: list[str] = []  # the files that are being read, outermost first
        self.files: list[Checked] = []
        self._read(main)

    def _take_in(self, including: Path, name: str) -> None:
        for path in named_files(name, self._main, including)[:1]:
            if is_inside(path, self._main.parent) and os.path.realpath(path) not in self._open:
                self._read(path)

    def _read(self, path: Path) -> None:
        self._open.append(os.path.realpath(path))
        try:
            if self._only is None:
                self._check(path)
            elif self._open[-1] == os.path.realpath(self._only):
                self._check(self._only)
            elif os.path.realpath(self._only) in self._open:
                self._check(path)
            else:
                self._only_define(path)
        finally:
            self._open.pop()

    def _only_define(self, path: Path) -> None:
        for mark in DocumentFile(path).parts[0].page.marks:
            try:
                if mark.kind is Kind.INPUT:
                    self._take_in(path, mark.text)
                elif mark.kind is Kind.COMMENT and not self.files:
                    self._definitions.define(mark.text)
            except ExactCardsError:
                continue  # a claim that needs these names will say so

    def _check(self, path: Path) -> None:
        place, version, file = len(self.files), version_of(path), DocumentFile(path, whole=self._options.unmarked)
        report, edits, unmarked, inclusions = Report(), {}, [], Inclusions()

        def take_in(part: Part, mark: Mark) -> None:
            line, others = file.line_of(part, mark.start), named_files(mark.text, self._main, path)
            if mark.kind is Kind.INPUT:
                self._take_in(path, mark.text)
                is_in_text = mark.start >= part.page.body  # a preamble may take in TeX's own files
                if not others and (is_in_text or "#" in mark.text):
                    others = files_like(mark.text, self._main)
                if not others and is_in_text:
                    report.warnings.append(Notice(str(path), line, f"{mark.text} is not found, so it was not checked"))
            for other in others:
                if os.path.realpath(other) not in self._open:
                    inclusions.add(other, mark, self._main.parent, (path, line))

        for part in file.parts:
            checker = _PartChecker(file, part, self._options, self._definitions, partial(take_in, part))
            checker.check()
            report._extend(checker.report)
            if checker.edits:
                edits[part] = checker.edits
            if self._options.unmarked:
                unmarked += unclaimed(file, part, checker.claimed, self._options.decimal)
        corrected = file.edited(edits) if edits else None
        self.files.insert(place, Checked(path, report, version, corrected, {path: unmarked}, inclusions))
