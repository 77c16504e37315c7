"""Claim files: claims that are listed apart from their write-up."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from exactcards.documents.claims.claim_text import Printed
from exactcards.documents.claims.figures import FigureInText, figures_on, listed
from exactcards.documents.claims.judging import judgement
from exactcards.documents.claims.prose import printed_in_tex
from exactcards.documents.claims.quotes import Place, Quotes
from exactcards.documents.claims.reading.files import DocumentFile
from exactcards.documents.claims.report import Claim, Figure, Report
from exactcards.documents.claims.run import Checked
from exactcards.documents.claims.setting import Options, Setting
from exactcards.documents.claims.settling import settle
from exactcards.documents.printed import Judgement, judge
from exactcards.documents.printed.forms import NEAR
from exactcards.documents.printed.odds import way_of
from exactcards.documents.printed.tex import without_styles
from exactcards.documents.printed.verdicts import NEEDS_ITS_SPREAD
from exactcards.documents.printed.visible import Visible
from exactcards.documents.tables.toml_file import TomlFile, define
from exactcards.exact.digits import as_fraction
from exactcards.exact.exact import whole
from exactcards.language import Program
from exactcards.runtime.errors import ExactCardsError, located, shown
from exactcards.runtime.files import SAVE_AS_UTF8, UNKNOWN_BYTE
from exactcards.runtime.folders import below
from exactcards.runtime.workers.steps import step

_UNIT_KEYS = {"unit": str, "per": int}
_KEYS = {
    "printed": (str, int),
    "query": str,
    "quote": str,
    "trials": (int, Decimal),
    "variance": str,
    "erratum": bool,
    "note": str,
    **_UNIT_KEYS,
}
_UNITS = {"%": 100, "percent": 100, "‰": 1000, "": 1}
_PERCENTAGE = re.compile(r"[\d.,]+\s?\\?%")


def _per(keys: dict[str, Any], otherwise: int) -> int:
    """Return how many a bare number counts to the whole, by the key `unit` or `per`."""
    if "unit" in keys and "per" in keys:
        raise ExactCardsError("unit and per say the same thing; keep one")
    if "unit" in keys and keys["unit"] not in _UNITS:
        raise ExactCardsError(f'unit must be "%" or "‰", not {shown(keys["unit"])}; for others write per = 10000')
    return _UNITS[keys["unit"]] if "unit" in keys else whole(keys.get("per", otherwise), "per", 1)


def _printed(text: str) -> Printed:
    """Return what a `printed` key shows. A dollar sign is a coin, unless a second one ends the text."""
    if re.search(r"\$.+\$\s?\\?%?\s*\Z|\\\(", text):
        # Here a % is never a TeX comment. The full-width sign reads the same, and does not hide the rest of its line.
        return printed_in_tex(re.sub(r"(?<!\\)%(?=.*[\r\n])", "％", text))
    seen = without_styles(Visible.of(text)).stripped()
    return Printed(seen.text, seen, delimited=True)


def _says_more(figure: FigureInText, printed: str, setting: Setting) -> bool:
    """Return whether the document has a sign, a bound, more digits or a unit that a `printed` key leaves out."""
    before, _, after = figure.text.partition(printed)
    has_more = (
        re.search(r"^[-−–]$|[<>≤≥\d]$|(?:than|least|most|under|over|above|below) $", before) or after[:1].isdigit()
    )
    return bool(has_more or (before and NEAR.match(figure.text))) or (figure.per != setting.per == 1)


def _judged(
    entry: dict[str, Any], printed: Printed, setting: Setting, figure: FigureInText | None, value: object
) -> Judgement:
    trials = whole(entry["trials"], "trials", 1) if "trials" in entry else None
    with located("variance"):
        spread = as_fraction(Program(entry["variance"]).value(setting.scope)) if "variance" in entry else None
    judge_number = partial(judge, per=setting.per, trials=trials, variance=spread)
    before, quoted, after = entry.get("quote", "").partition(printed.text or "?")
    way = way_of(printed.text, before, after) if quoted else ""
    found = judgement(printed.text + way, value, replace(setting, judge_number=judge_number))
    if found.verdict == "right" and figure and _says_more(figure, printed.text, setting):
        in_place = setting.under_heading(figure.per, entry["query"], only_chances=figure.from_caption)
        if judgement(figure.text, value, in_place).verdict != "right":
            unit = f", counting {figure.per} to the whole" * (figure.per != 1)
            return Judgement("unchecked", f"the document has {shown(figure.text)}{unit}; give all of that as printed")
    is_mean = re.search(r"\bE\(", entry["query"].split(";")[-1])
    if found.verdict == "wrong" and trials and spread is None and is_mean:
        return NEEDS_ITS_SPREAD
    return replace(found, edits=found.edits and list(printed.seen.in_source(str(entry["printed"]), found.edits)))


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)


def _fault_in(entry: dict[str, Any]) -> str:
    """Return why an entry cannot be checked as it stands, or no text."""
    quoted = _PERCENTAGE.findall(without_styles(Visible.of(entry.get("quote", ""))).text)
    share = _PERCENTAGE.search(str(entry["printed"]))
    if quoted and share and _digits(share[0]) not in map(_digits, quoted):
        return f"the quote {shown(entry['quote'])} has another percentage; copy the printed one from it"
    return "" if entry.get("query", "").strip() else "it has no query yet; fill one in"


class _ClaimFile:
    def __init__(self, toml: TomlFile, options: Options) -> None:
        self._toml, self._options = toml, options
        self._settings = toml.settings({"document": str, **_UNIT_KEYS})
        self._entries = toml.entries(_KEYS, ("printed",))
        self._decimal = self._settings.get("decimal", options.decimal)
        self._scope = {**options.names, **toml.decks()}
        with located(toml.path):
            self._per, name = _per(self._settings, 1), self._settings.get("document")
            path = None if name is None else below(toml.path.parent, name)
            self.document = DocumentFile(path, whole=options.unmarked) if path else None
        self._quotes = Quotes(self.document) if self.document else None
        self._places: dict[str, list[Place | None]] = defaultdict(list)  # of the claims, by their digits

    def claims(self) -> Iterator[Claim]:
        failure = ""
        try:
            step(partial(define, self._settings.get("let", ""), self._scope, "let"))
        except ExactCardsError as error:
            failure = str(error)
        for line, entry in self._entries:
            with located(f"{self._toml.path}:{line}"):
                per = _per(entry, self._per)
            claim, place = self._placed(line, entry)
            if problem := claim.note or _fault_in(entry) or failure:
                yield replace(claim, note=problem)
            else:
                yield self._settled(claim, entry, per, self._figure_at(place, entry))

    def _placed(self, line: int, entry: dict[str, Any]) -> tuple[Claim, Place | None]:
        """Return an unchecked claim at the place of its quote, or with a note if that is not found."""
        printed, document = str(entry["printed"]), self.document
        claim = Claim(str(self._toml.path), line, printed, "unchecked", erratum=entry.get("erratum", False))
        if not (document and self._quotes and entry.get("quote", "").strip()):
            self._places[_digits(printed)].append(None)
            return claim, None
        place = self._quotes.find(entry["quote"], printed)
        if not place:
            note = f"the quote {shown(entry['quote'])} is not in {document.path}; copy it from there"
            if UNKNOWN_BYTE.search(entry["quote"]) or any(part.possible_pages for part in document.parts):
                note = f"the quote was not found in {document.path}, and one of the two is not UTF-8; {SAVE_AS_UTF8}"
            return replace(claim, note=note), None
        self._places[_digits(printed)].append(place)
        line = document.line_of(place.part, place.start)
        return replace(claim, file=str(document.path), line=line, part=place.part.name), place

    def _figure_at(self, place: Place | None, entry: dict[str, Any]) -> FigureInText | None:
        """Return the figure at a quote that has the printed text in it. It may have a sign, a bound or a unit too."""
        if not place:
            return None
        page, printed = place.part.page, str(entry["printed"])
        near = figures_on(page, self._decimal, (max(0, place.start - 30), place.end + 10))
        found = [f for f in near if printed in f.text and place.start < f.end and f.start < place.end]
        return min(found, key=lambda figure: len(figure.text), default=None)

    def _settled(self, claim: Claim, entry: dict[str, Any], per: int, figure: FigureInText | None) -> Claim:
        printed = _printed(str(entry["printed"]))
        setting = Setting(self._scope, self._decimal, printed.is_tex, per)
        program = [self._settings.get("let", ""), entry["query"]] if self._options.why else None
        decide = partial(_judged, entry, printed, setting, figure)
        return settle(claim, partial(self._value_of, entry["query"]), decide, setting, program)[0]

    def _value_of(self, query: str) -> object:
        return Program(query).value(self._scope, with_assumptions=True)

    def unclaimed(self, document: DocumentFile) -> Iterator[Figure]:
        """Yield the figures for which no claim has the same digits, and a quote around them if it has a quote."""
        for part in document.parts:
            for figure in figures_on(part.page, self._decimal):
                if not any(
                    place is None or (place.part is part and place.start < figure.end and figure.start < place.end)
                    for place in self._places.get(_digits(figure.text), [])
                ):
                    yield listed(document, part, figure)


def check_claim_file(toml: TomlFile, options: Options) -> Checked:
    file = _ClaimFile(toml, options)
    report, document = Report(list(file.claims())), file.document
    unmarked = {document.path: list(file.unclaimed(document))} if document and options.unmarked else {}
    return Checked(toml.path, report, unmarked=unmarked)
