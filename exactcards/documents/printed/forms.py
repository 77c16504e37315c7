"""The grammar of printed forms: percentages, odds, "1 in N", hedges, bounds, ranges and errors."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from flint import fmpq

from exactcards.documents.printed.numerals import NUMERAL, PLAIN, SCALES, Digits, Numeral, Quotient, read_numeral
from exactcards.documents.printed.readings import (
    ITSELF,
    ONE_IN,
    PER_MILLE,
    PERCENT,
    Doubt,
    Interval,
    Point,
    Reading,
    Scale,
)
from exactcards.documents.printed.words import in_digits


def _form(text: str) -> re.Pattern[str]:
    """Compile a pattern in which # is a numeral, and a space is any white space."""
    return re.compile(text.replace(" ", r"\s").replace("#", NUMERAL), re.IGNORECASE)


_GAP = r"(?: |\\[,;]|~)?"
_PERCENT = rf"(?:{_GAP}\\?%(?:[- ]points?)?| (?:per ?cent(?:age points?)?|pct|prozent)|{_GAP}(?:pp|p\.p\.))"
HEDGE = _form(
    r"(?:~|≈|≃|≒|約|\\approx|\\sim(?:eq)?|\\textasciitilde(?:\{\})?|(?:about|roughly|around|approximately"
    r"|approx\.|circa|ca\.|(?:(?:down|falls?|fell|drops?|dropped) to )?(?:nearly|almost)|close to)(?= )) ?"
)
_LESS = r"under|below|(?:less|fewer|lower|smaller) than"
_MORE = r"over|above|(?:more|greater|higher|larger) than"
# What says that a number is close, and on which side.
NEAR = _form(
    r"(?:(?P<short>nearly|almost|not quite)"
    r"|(?:just|slightly|barely|marginally|narrowly|fractionally|not much|(?:a )?little|a (?:bit|shade|touch|tad|hair))"
    rf" (?:{_LESS}|short of|shy of|(?P<over>{_MORE}))) (?:an? |about |roughly |around )?"
)
_WAY = r"against|in favou?r|on|(?P<favourite>favou?rites?)|(?P<underdog>(?:under)?dogs?|long ?shots?|outsiders?)"
_SHARE = _form(
    rf"(?P<a>#)(?:(?P<percent>{_PERCENT})|{_GAP}(?P<mille>‰)|(?P<times>x|{_GAP}(?:×|\\times|倍)|-fold))?|\\?%(?P<b>#)"
)
_ONE_IN = _form(
    r"(?:1|one|once)(?:(?: [a-z]{3,12})? (?:(?:in|out of|per) (?:every )?|every )|-in-)"
    r"(?P<hedge>~|(?:about|roughly|around) )?(?P<n>#)|(?P<japanese>#)[回枚人手戦]に[1一][回度枚人手戦]"
)
_ONE_OVER = _form(r"1/(?P<n>#)|(?P<japanese>#)分の1")
_ODDS = _form(rf"(?P<a>#)(?::| : |(?P<to> to )|-to-)(?P<b>#)(?: odds)?(?: (?P<way>{_WAY}))?")
_BOUND = _form(
    r"(?P<not>(?:no|not|never) )?(?:(?P<most><=|≤|≦|\\leq?(?:slant)?|at most |up to )"
    r"|(?P<least>>=|≥|≧|\\geq?(?:slant)?|at least )"
    rf"|(?P<under><|\\lt|\\textless(?:\{{\}})?|(?:{_LESS}) )"
    rf"|(?P<over>>|\\gt|\\textgreater(?:\{{\}})?|(?:{_MORE}|exceeds?|exceeding|in excess of|upwards of) )) ?"
)
_BOUND_AFTER = _form(r"(?:(?P<least>\+| or (?:more|higher|above))|(?P<most> or (?:less|fewer|lower|below)))$")
_BETWEEN = _form(r"between (?P<a>.+) and (?P<b>.+)")
_DASH = _form(r"(?:--|[-–—~])| (?:--|[-–—~]|(?P<to>to)) ")
_IN_NO_FORM = re.compile(r"(?<![<>])=|!|\\binom")  # to pass over equations quickly
_WIDEST_RANGE = 10  # the factor between its ends
_ERROR = _form(
    rf"(?P<open>\()?(?P<a>#)(?P<first>{_PERCENT})? ?(?:±|\+/?-|\\pm) ?(?P<b>#)(?(open)\))(?P<second>{_PERCENT})?"
)
_SHORT_ERROR = _form(rf"(?P<a>#)\((?P<b>[0-9]{{1,2}})\)(?P<percent>{_PERCENT})?")
_UNIT = re.compile(r"(?P<of>\sof(?:\s(?:the|all|your|our|my))?)?\s(?P<word>[A-Za-zÀ-ÿ]{3,30})$|\s?(?:\\?\$|[€£])$")
# A word after a number is taken for its unit, unless it could change what the number means.
_NO_UNIT = re.compile(
    "|".join(SCALES) + r"|.*illi[oa].*|hundred.*|thousand.*|tausend|mille|permille|promille|mio|mrd|mil|mln|bln|lakhs?"
    r"|crores?|dozens?|half|halves|quarters?|.*ths?|thirds?|pp[mb]|bps|per ?cents?|pro[cz]ent|pct|against|odds|and"
    r"|squared|cubed|factorial|recurring|repeating|plus|minus|cents?|fold|that|this|these|those"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|.*teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty",
    re.IGNORECASE,
)


class _Reader:
    """Reads forms from plain text, under one choice for marks that read two ways."""

    def __init__(self, written: str, comma: bool, settled: bool) -> None:
        self.written, self.text, self.comma, self.settled = written, written.translate(PLAIN), comma, settled

    def numeral(self, span: tuple[int, int], hedged: bool = False) -> Numeral | None:
        return read_numeral(self.text, *span, comma=self.comma, settled=self.settled, hedged=hedged)

    def points(self, start: int, end: int, hedged: bool = False) -> list[Point]:
        """Return the readings of a single number, in any of its forms."""
        if match := _ONE_IN.fullmatch(self.text, start, end):
            numeral = self.numeral(match.span("n" if match["n"] else "japanese"), hedged or bool(match["hedge"]))
            if numeral:
                return [Point(numeral, ONE_IN)]
        if match := _ONE_OVER.fullmatch(self.text, start, end):  # 1/46 is an exact fraction, but 1/45.6 is rounded
            numeral = self.numeral(match.span("n" if match["n"] else "japanese"), hedged)
            if isinstance(numeral, Digits) and (numeral.point or numeral.unit != 1):
                return [Point(numeral, ONE_IN)]
        if match := _SHARE.fullmatch(self.text, start, end):
            numeral = self.numeral(match.span("a" if match["a"] else "b"), hedged)
            scale = PERCENT if match["percent"] or match["b"] else PER_MILLE if match["mille"] else ITSELF
            bare = scale == ITSELF and isinstance(numeral, Digits) and not match["times"]
            if isinstance(numeral, Quotient) and numeral.may_be_product:
                doubt = Doubt.PRODUCT if numeral.looks_mixed else None
                return [Point(numeral, scale), Point(replace(numeral, is_product=True), scale, doubt)]
            return [Point(numeral, scale, bare=bare)] if numeral else []
        match = _ODDS.fullmatch(self.text, start, end)
        return self._odds(match, hedged) if match else []

    def _odds(self, match: re.Match[str], hedged: bool) -> list[Point]:
        flipped = match["a"] == "1" and match["b"] != "1"  # the side that is not 1 is the rounded one
        varying = self.numeral(match.span("b" if flipped else "a"), hedged)
        other = self.numeral(match.span("a" if flipped else "b"))
        if not varying or not other or other.value <= 0:
            return []
        k, way = other.value, (match["way"] or "").lower()
        if match["favourite"] or match["underdog"]:  # whichever number comes first, a favourite has the greater one
            way = "on" if bool(match["favourite"]) == ((varying.value >= k) != flipped) else "against"
        against, favour = Scale.of(-k, k, 1, 0, " in the odds"), Scale.of(k, 0, -1, 1, " in the odds")
        if flipped:
            against, favour = favour, against
        points = [
            Point(varying, s, beside_one=k == 1 and not flipped)
            for s in ([against] if way == "against" else [favour] if way else [against, favour])
        ]
        if flipped and not way:
            points.append(Point(varying, ONE_IN, Doubt.ONE_IN_N))
        return points

    def _range(self, first: tuple[int, int], second: tuple[int, int], dash: str = "") -> Iterator[Interval]:
        """Yield the readings of a range, whose ends must be of one kind and size. `dash` is empty for words."""
        lows = [point for point in self.points(*first) if not point.doubt]
        highs = [point for point in self.points(*second) if not point.doubt]
        for a, b in zip(lows, highs, strict=False):
            if type(a.numeral) is not type(b.numeral) or not (a.scale == b.scale or a.bare):
                continue
            low, high, widest = a.numeral.value, b.numeral.value, _WIDEST_RANGE
            if isinstance(a.numeral, Digits) and isinstance(b.numeral, Digits):
                if not a.numeral.match["scale"]:
                    low *= 10 ** SCALES.get((b.numeral.match["scale"] or "").lower(), 0)  # "3-4 million"
                if dash and a.scale != b.scale and b.numeral.point and not a.numeral.point:
                    widest = 3  # "1-2.5%" is a range, but the 20 of "20 - 99.9%" is more likely a label
            sizes = sorted([abs(low), abs(high)])
            falling = dash and low > high and not b.scale.c  # "5 - 3" is a subtraction
            if not falling and (not sizes[0] or sizes[1] <= widest * sizes[0]):
                hyphenated = dash == "-" and a.scale == b.scale
                yield Interval(min(low, high), max(low, high), b.scale, bare=b.bare, hyphenated=hyphenated)

    def _intervals(self, start: int, end: int) -> list[Reading]:
        text = self.text
        found: list[Reading]
        if match := _ERROR.fullmatch(text, start, end):
            centre, error = self.numeral(match.span("a")), self.numeral(match.span("b"))
            scale = PERCENT if match["first"] or match["second"] else ITSELF
            if not centre or not error:
                return []
            found = [Interval(centre.value - error.value, centre.value + error.value, scale, bare=scale == ITSELF)]
            if match["second"] and not match["first"] and not match["open"]:
                wide = abs(centre.value) * error.value / 100
                found.append(Interval(centre.value - wide, centre.value + wide, ITSELF, doubt=Doubt.RELATIVE_ERROR))
            return found
        if (match := _SHORT_ERROR.fullmatch(text, start, end)) and isinstance(
            a := self.numeral(match.span("a")), Digits
        ):
            wide = int(match["b"]) * a.unit
            # With so large an error, the brackets more likely hold a repeating digit.
            sure = a.point and 20 * wide < abs(a.value)
            scale = PERCENT if match["percent"] else ITSELF
            return [Interval(a.value - wide, a.value + wide, scale, bare=scale == ITSELF)] if sure else []
        if match := _BETWEEN.fullmatch(text, start, end):
            return list(self._range(match.span("a"), match.span("b")))
        found = []
        for dash in islice(_DASH.finditer(text, start + 1, end), 4):
            if "−" not in self.written[dash.start() : dash.end()]:  # a true minus sign
                found += self._range((start, dash.start()), (dash.end(), end), "" if dash["to"] else dash[0].strip())
        return found

    def _bound(self, match: re.Match[str], start: int, end: int) -> list[Reading]:
        words = match.groupdict()
        upper, strict = bool(words["most"] or words.get("under")), bool(words.get("under") or words.get("over"))
        if words.get("not"):
            upper, strict = not upper, not strict
        if hedge := HEDGE.match(self.text, start, end):
            start = hedge.end()
        points = self.points(start, end)
        if self.text.startswith(("a ", "an "), start):  # but not "over a 40 card deck"
            points = [point for point in self.points(self.text.index(" ", start) + 1, end) if not point.bare]
        found: list[Reading] = []
        for point in points:
            # "Under 1 in 100" bounds the chance, while a bound on odds is one on the printed number.
            limit, scale = (point.value, ITSELF) if not point.scale.a else (point.numeral.value, point.scale)
            if limit is not None and not point.doubt:
                found.append(
                    Interval(None if upper else limit, limit if upper else None, scale, strict, bare=point.bare)
                )
        return found

    def read(self, start: int, end: int) -> list[Reading]:
        text = self.text
        if text[start:end] in ("–", "—", "-", "--", "---"):
            return [Interval(fmpq(0), fmpq(0), ITSELF)]
        unit = unit_at_end(text)
        if unit and re.fullmatch(_WAY, unit["word"] or "", re.IGNORECASE) and (odds := self._without_unit(start, end)):
            return odds
        found = self._without_unit(start, unit.start()) if unit and unit.start() > start else []
        if not unit or not found:
            return self._without_unit(start, end)
        counted = not unit["of"] and (unit["word"] or "").lower() in ("time", "times")
        found = [replace(r, is_count=counted) if isinstance(r, Point) and r.scale == ITSELF else r for r in found]
        return [replace(reading, bare=False) for reading in found]

    def _near(self, words: re.Match[str], end: int) -> list[Reading]:
        """Return the readings of a form such as "just under 60%". "Nearly" stops short of a number, coming from 0."""
        found: list[Reading] = []
        for point in self.points(words.end(), end, hedged=True):
            value = point.numeral.value
            side = (value < 0) - (value > 0) if words["short"] else 1 if words["over"] else -1
            found.append(replace(point, side=-side if point.scale == ONE_IN else side))
        return found

    def _without_unit(self, start: int, end: int) -> list[Reading]:
        text, hedged = self.text, False
        if (near := NEAR.match(text, start, end)) and (found := self._near(near, end)):
            return found
        if hedge := HEDGE.match(text, start, end):
            start, hedged = hedge.end(), True
        elif text.endswith("~", start, end):
            end, hedged = end - 1, True
        if bound := _BOUND.match(text, start, end):
            return self._bound(bound, bound.end(), end)
        if bound := _BOUND_AFTER.search(text, start, end):
            return self._bound(bound, start, bound.start())
        points, intervals = self.points(start, end, hedged), self._intervals(start, end)
        if points and intervals:
            return [
                *points,
                *(replace(interval, doubt=Doubt.RANGE) for interval in intervals if " to " in text[start:end]),
            ]
        return [*points, *intervals]


def unit_at_end(text: str) -> re.Match[str] | None:
    """Return the words that end a text, if they only say what is counted: " cards", or " of the time"."""
    unit = _UNIT.search(text, max(0, len(text) - 40))
    return unit if unit and not _NO_UNIT.fullmatch(unit["word"] or "") else None


@lru_cache(maxsize=64)
def read(text: str, decimal: str | None = None) -> tuple[Reading, ...]:
    """Return the readings of a printed form, the usual ones first. `decimal` is "point", "comma" or None."""
    text = text.rstrip()
    if _IN_NO_FORM.search(text):
        return ()
    span = len(text) - len(text.lstrip()), len(text)
    reader = _Reader(text, decimal == "comma", decimal is not None)
    found = reader.read(*span)
    if found and decimal is None and re.search(r"[0-9](?:[.,]|\{,\})[0-9]{3}", reader.text):
        others = _Reader(text, comma=True, settled=False).read(*span)
        found += [replace(other, doubt=other.doubt or Doubt.DECIMAL_COMMA) for other in others]
    if not found and (spelt := in_digits(text)) != text:
        return tuple(replace(r, in_words=True) if isinstance(r, Point) else r for r in read(spelt, decimal))
    return tuple(found)
