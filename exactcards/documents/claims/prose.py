"""Which words of a document a marker is about, and what makes that less than certain."""

import re
from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from exactcards.documents.claims.claim_text import Printed, Unsure
from exactcards.documents.claims.reading.markers import Kind, Mark
from exactcards.documents.claims.reading.page import CODE, END_OF_CODE, END_OF_MATH, MATH, WALL, Page, plain
from exactcards.documents.printed import read
from exactcards.documents.printed.endings import expression_start, form_starts, is_continued
from exactcards.documents.printed.equations import RELATION_AT_END
from exactcards.documents.printed.forms import HEDGE, unit_at_end
from exactcards.documents.printed.odds import way_of
from exactcards.documents.printed.tex import has_mathematics, typeset, without_styles, without_ties
from exactcards.documents.printed.visible import Visible

_ENCLOSED = re.compile(f"{MATH}[^{END_OF_MATH}]*{END_OF_MATH}|{CODE}[^{END_OF_CODE}]*{END_OF_CODE}")
_MARKS = re.compile(f"[{MATH}{END_OF_MATH}{CODE}{END_OF_CODE}]")
_CLOSED_OFF = re.compile(r"(?:(?<=%)|(?<=[a-z]{3}))(?:[).,;]{1,2}|です。?)\Z")
_GOES_ON = re.compile(r" (?:thousand|[a-z]+illion)\b| ?(?:in|out of|to|:) ?\d(?:[\d,.]*\d)?")
_SUM_WITH_WORDS = re.compile(r"\d(?: [a-z]+)? ?[/×*÷+−] ?[\d,.]+ [a-z]+ ?[=≈] ?\Z")  # 9 outs / 46 cards =
_PERCENT_AT_END = re.compile(r"\s?\\?%\Z")
_BEFORE_AN_EXPRESSION = re.compile(rf"(?<!\w)(?:{HEDGE.pattern})?(?:(?:1|one)\sin\s)?\Z|(?<![-=])[<>≤≥]=?\s?\Z", re.I)
_BOUND_IN_WORDS = re.compile(r"\b(?:than|least|most|under|over|above|below|up to)\s\Z", re.IGNORECASE)
# What makes the longest form a doubtful choice, so that its last number is taken for the claim.
_CHANGE = re.compile(r"\b(?:from|by)\s(?:\S+\s)?\Z", re.IGNORECASE)  # from 40% to 55%
_RISE = re.compile(  # goes up to 55%
    r"\b(?:go|went|gone|ris|rose|climb|jump|sho[ot]|mov|c[oa]m|bring|brought|push|bump|boost|get|got|tak|took|work)"
    r"\w*\s(?:\w+\s){0,3}\Z",
    re.IGNORECASE,
)
_LABEL_AND_DASH = re.compile(r"\d+\s[-–—]+\s[\d.,]+\s?\\?%")  # Lands 20 - 55%
_NO_LABEL = re.compile(r"\b(?:is|are|was|were|be|of|in|by|at|about|around|roughly)\s\Z", re.IGNORECASE)


def _follows_a_marker(text: str) -> bool:
    """Return whether a text is only the signs that join what follows to an earlier claim, which is cut off."""
    return bool(re.fullmatch(r"\s*(?:(?:[−+*/×·÷^{}()]|\\(?:cdot|times))\s*)+", text))


class _Ending(NamedTuple):
    """The longest number or expression that ends somewhere, and the starts of the shorter ones."""

    start: int
    shorter: list[int]
    enclosure: str  # MATH or CODE if it ends in such a span
    is_form: bool


class _Sentence:
    """The text in front of a marker, without its markup."""

    def __init__(self, marked: Visible, decimal: str | None) -> None:
        self._decimal = decimal
        self._enclosures = [
            (marked.spans[found.start()][0], marked.spans[found.end() - 1][1], found[0][0])
            for found in _ENCLOSED.finditer(marked.text)
        ]
        self.seen = without_styles(marked.replacing(_MARKS, lambda _: "")).stripped()
        if closing := _CLOSED_OFF.search(self.seen.text, max(0, len(self.seen.text) - 3)):
            self.seen = self.seen[: closing.start()]
        self.text = self.seen.text

    def _enclosure_at(self, end: int) -> tuple[int, str] | None:
        """Return the start and the kind of the mathematics or code that ends somewhere, but for a unit after it."""
        text = self.text[:end]
        unit = _PERCENT_AT_END.search(text, max(0, end - 3)) or unit_at_end(text)
        for last in (end - 1, *([unit.start() - 1] if unit and unit.start() else [])):
            for first, stop, kind in self._enclosures:
                if first <= self.seen.spans[last][0] < stop:
                    start = bisect_left(self.seen.spans, (first,))
                    return start + self.text.startswith(" ", start), kind
        return None

    def ending(self, end: int) -> _Ending | None:
        text, enclosure = self.text[:end], self._enclosure_at(end) if end else None
        latest = enclosure[0] if enclosure else None  # no part of an enclosure can stand for the whole
        forms, unit = form_starts(text, self._decimal, latest), unit_at_end(text)
        expression = expression_start(text[: unit.start()] if unit else text, latest and latest - 1)
        starts = {start for start in (*forms, expression, latest) if start is not None}
        if not starts:
            return None
        start, *shorter = sorted(starts)
        is_form = start in forms
        if not is_form and (lead := _BEFORE_AN_EXPRESSION.search(text, max(0, start - 30), start)):
            start = lead.start()
        return _Ending(start, shorter, enclosure[1] if enclosure else "", is_form)

    def equation_start(self, start: int) -> int:
        """Return where the equation starts whose last link starts at some place. A name before it is left out."""
        while True:
            rest, hedge = self.text[start:], re.match(r"≈|~|\\approx", self.text[start:])
            relation = RELATION_AT_END.search(self.text, max(0, start - 20), start + len(hedge[0]) if hedge else start)
            end = len(self.text[: relation.start()].rstrip()) if relation else 0
            link = self.ending(end) if end and not unit_at_end(self.text[:end]) else None
            # In "with 20 = 55%" the whole number is a label.
            if not link or (self.text[link.start : end].isdigit() and re.search(r"[%./]", rest) and "!" not in rest):
                return start
            if _follows_a_marker(self.text[: link.start]):
                return start
            start = link.start

    def _is_doubtful(self, ending: _Ending) -> bool:
        """Return whether a range or a bound may just as well be some words and then a number."""
        before, form = self.text[max(0, ending.start - 60) : ending.start], self.text[ending.start :]
        if form.lower().startswith("up to"):
            return bool(_RISE.search(before))
        if " to " in form and not form.endswith(" 1"):
            return bool(_CHANGE.search(before))
        return bool(_LABEL_AND_DASH.fullmatch(form)) and not _NO_LABEL.search(before)

    def printed(self) -> Printed:
        text, ending = self.text, self.ending(len(self.text))
        if not ending:
            word = text.rpartition(" ")[2][-40:]
            is_infinity = re.fullmatch(r"-?(∞|\\infty|infinit[ey])", word)
            return Printed(word, self.seen[len(text) - len(word) :], unsure=None if is_infinity else Unsure.NO_NUMBER)
        start = ending.start
        # The number after a sign such as > is no reading of its own.
        others = [at for at in ending.shorter if text[:at].rstrip()[-1] not in "<>≤≥=:"]
        if others and ending.is_form and self._is_doubtful(ending):
            start, others = (
                next(at for at in others if re.search(r"(?:to|[-–—]) \Z", text[:at]) or at == others[-1]),
                [start],
            )
        elif (first := self.equation_start(start)) < start:
            start, others = first, []
        bounded = not ending.is_form and _BOUND_IN_WORDS.search(text, max(0, start - 10), start)
        bounded = bounded or _SUM_WITH_WORDS.search(text[max(0, start - 50) : start + text.startswith("≈", start)])
        return Printed(
            text[start:],
            self.seen[start:],
            tuple(text[at:] for at in others),
            Unsure.CONTINUED if bounded or is_continued(text, start) else None,
            delimited=bool(ending.enclosure) and not ending.shorter,
            is_tex=ending.enclosure == MATH,
        )


def printed_in_tex(tex: str, start: int = 0, *, in_math: bool = False) -> Printed:
    """Return what some LaTeX shows, which stands at `start` of its file."""
    seen = typeset(Visible.of(tex, start))
    return Printed(seen.text, seen, delimited=True, is_tex=in_math or has_mathematics(tex))


def _earliest(page: Page, before: Mark | None) -> int:
    """Return where the text after an earlier claim starts. A dash right there joins the two, and is no minus sign."""
    if not before:
        return 0
    is_glued = page.source[before.start - 1 : before.start].strip() != ""
    return before.end + (is_glued and page.source.startswith(("-", "–"), before.end))


def _whole(page: Page, mark: Mark, earliest: int, part: Printed, after: str, decimal: str | None) -> str:
    """Return the longer number or equation that a marked text is a part of, or no text."""
    text = part.text
    if mark.kind is Kind.CLAIM and (lead := page.seen_before(mark.start, earliest)).text.strip():
        lead = without_ties(lead[-100:])
        joined = Visible(lead.text + text, lead.spans + part.seen.spans)
        longer = _Sentence(joined, decimal).printed()
        text = longer.text if len(longer.text) > len(text) and not longer.unsure else text
    if (more := _GOES_ON.match(after.replace("~", " "))) and read(text + more[0], decimal):
        text += more[0]
    return text if text != part.text else ""


def printed_at(page: Page, mark: Mark, before: Mark | None, decimal: str | None) -> Printed:
    """Return what a marker is about. `before` is the last claim in front of it."""
    earliest = _earliest(page, before)
    if mark.kind is Kind.CLAIM:
        printed = printed_in_tex(page.source[slice(*mark.printed)], mark.printed[0], in_math=mark.in_math)
    else:
        printed = _Sentence(page.seen_before(mark.start, earliest), decimal).printed()
    after = _MARKS.sub("", page.seen(mark.end, mark.end + 30).text).partition(WALL)[0]
    if printed.text[-1:].isdigit() and re.match(r"\d|\.\d|,\d{3}", after) and page.source[mark.start - 1] != " ":
        return replace(printed, unsure=Unsure.CUT)
    has_sign = re.match(r"(?:\s|\\,|~)?\\?%", after) and read(printed.text + "%", decimal)
    heading = page.tables.heading_at(mark.start)
    if has_sign:
        printed = replace(printed, per=100)
    elif not (readings := read(printed.text, decimal)) or any(reading.bare for reading in readings):
        printed = replace(printed, per=heading.per, per_is_for_chances=heading.from_caption)
    if re.search(r":|to", printed.text):
        start = printed.seen.spans[0][0]
        lead = plain(page.shown[max(earliest, start - 200) : start].rpartition(WALL)[2])
        printed = replace(printed, way=way_of(printed.text, lead, after, heading.text))
    return replace(printed, whole=_whole(page, mark, earliest, printed, after, decimal))
