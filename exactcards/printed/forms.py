"""The grammar of printed forms: percentages, odds, "1 in N", hedges, bounds, ranges and errors."""

import re
from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from exactcards.printed.numerals import NUMERAL, PLAIN, SCALES, Digits, Numeral, read_numeral
from exactcards.printed.readings import ITSELF, PER_MILLE, PERCENT, Interval, Point, Reading, Scale


def _form(text: str) -> re.Pattern[str]:
    """Compile a pattern in which # is a numeral, and a space is any white space."""
    return re.compile(text.replace(" ", r"\s").replace("#", NUMERAL), re.IGNORECASE)


_GAP = r"(?: |\\[,;]|~)?"
_PERCENT = rf"(?:{_GAP}\\?%| (?:per ?cent(?:age points)?|pct|prozent))"
_HEDGE = _form(
    r"(?:~|≈|≃|≒|約|\\approx|\\sim(?:eq)?|\\textasciitilde(?:\{\})?|(?:about|roughly|around|approximately"
    r"|approx\.|circa|ca\.|nearly|almost|close to)(?= )) ?"
)
_SHARE = _form(rf"(?P<a>#)(?:(?P<percent>{_PERCENT})|{_GAP}(?P<mille>‰))?|\\?%(?P<b>#)")
_ONE_IN = _form(r"(?:1|one|once)(?:(?: [a-z]{3,12})? (?:(?:in|out of|per) (?:every )?|every )|-in-)(?P<n>#)|1/(?P<m>#)")
_ODDS = _form(r"(?P<a>#)(?::| : |(?P<to> to )|-to-)(?P<b>#)(?: odds)?(?: (?P<way>against|in favou?r|on))?")
_BOUND = _form(
    r"(?P<not>(?:no|not|never) )?(?:(?P<most><=|≤|≦|\\leq?(?:slant)?|at most |up to )"
    r"|(?P<least>>=|≥|≧|\\geq?(?:slant)?|at least )"
    r"|(?P<under><|\\lt|\\textless(?:\{\})?|(?:under|below|(?:less|fewer|lower|smaller) than) )"
    r"|(?P<over>>|\\gt|\\textgreater(?:\{\})?|(?:over|above|(?:more|greater|higher|larger) than) )) ?"
)
_BOUND_AFTER = _form(r"(?:(?P<least>\+| or (?:more|higher|above))|(?P<most> or (?:less|fewer|lower|below)))$")
_BETWEEN = _form(r"between (?P<a>.+) and (?P<b>.+)")
_DASH = _form(r"(?:--|[-–—~])| (?:--|[-–—~]|to) ")
_ERROR = _form(
    rf"(?P<open>\()?(?P<a>#)(?P<first>{_PERCENT})? ?(?:±|\+/?-|\\pm) ?(?P<b>#)(?(open)\))(?P<second>{_PERCENT})?"
)
_SHORT_ERROR = _form(rf"(?P<a>#)\((?P<b>[0-9]{{1,2}})\)(?P<percent>{_PERCENT})?")
_UNIT = re.compile(r"\s([A-Za-zÀ-ÿ]{3,30})$|\s?(?:\\?\$|[€£])$")
# A word after a number is taken for its unit, unless it could change what the number means.
_NO_UNIT = re.compile(
    "|".join(SCALES) + r"|.*illi[oa].*|hundred.*|thousand.*|tausend|mille|permille|promille|mio|mrd|mil|mln|bln|lakhs?"
    r"|crores?|dozens?|half|halves|quarters?|.*ths?|thirds?|pp[mb]|bps|per ?cents?|pro[cz]ent|pct|against|odds|and"
    r"|squared|cubed|factorial|recurring|repeating|plus|minus|cents?",
    re.IGNORECASE,
)
# What cannot stand right before a form, since the form would then be the tail of something else.
_JOINED = re.compile(
    r"(?:[A-Za-z0-9/^_\\'万億千百⁰¹²³⁴-⁹]|分の|回に|[0-9][.,)}]|[\^_]\{-?|\^\(?-?|\}\{|\{,\}|\\,|[0-9][eE][-+])\Z"
)
_NUMBER_WORD = "once|twice|one|two|three|four|five|six|seven|eight|nine|ten|twenty|fifty|hundred|thousand|million"
_CONTINUED = re.compile(
    rf"(?:(?:\d|\b(?:{_NUMBER_WORD}))(?:\s(?:to|of)|(?:\s[a-z]+)?\s(?:in|out of|per|every)(?:\severy)?)"
    r"|[\d)}}%]\s?(?:[-+/×*·÷^±]|\\times|\\cdot|\\pm)"
    r"|\d:\Z|\d[.,]\d{3}|√|\\sqrt\{?|\\over|\bminus|\bnegative)\s?$",
    re.IGNORECASE,
)
_PART = re.compile(r"[0-9]+(?:(?:[,.']|\{,\}|\\,)[0-9]+)*|[A-Za-z]+|\S")
# A whole number after such a word names something, and does not begin a range or a group of thousands.
_LABEL = re.compile(
    r"(?:\b(?:turn|round|hand|pick|seed|deck|day|week|level|step|case|game|row|table)\s|#)\Z", re.IGNORECASE
)
_MOST_PARTS = 30  # places at which a form might start


class _Reader:
    """Reads forms from plain text, under one choice for marks that read two ways."""

    def __init__(self, text: str, comma: bool, settled: bool) -> None:
        self.text, self.comma, self.settled = text, comma, settled

    def numeral(self, span: tuple[int, int], hedged: bool = False) -> Numeral | None:
        return read_numeral(self.text, *span, comma=self.comma, settled=self.settled, hedged=hedged)

    def points(self, start: int, end: int, hedged: bool = False) -> list[Point]:
        """Return the readings of a single number, in any of its forms."""
        if match := _ONE_IN.fullmatch(self.text, start, end):
            numeral = self.numeral(match.span("n" if match["n"] else "m"), hedged)
            if numeral and (match["n"] or (isinstance(numeral, Digits) and (numeral.point or numeral.unit != 1))):
                return [Point(numeral, Scale.of(0, 1, 1, 0, " in the N of 1 in N"))]
        if match := _SHARE.fullmatch(self.text, start, end):
            numeral = self.numeral(match.span("a" if match["a"] else "b"), hedged)
            scale = PERCENT if match["percent"] or match["b"] else PER_MILLE if match["mille"] else ITSELF
            return [Point(numeral, scale)] if numeral else []
        match = _ODDS.fullmatch(self.text, start, end)
        return self._odds(match, hedged) if match else []

    def _odds(self, match: re.Match[str], hedged: bool) -> list[Point]:
        flipped = match["a"] == "1" and match["b"] != "1"  # the side that is not 1 is the rounded one
        varying = self.numeral(match.span("b" if flipped else "a"), hedged)
        other = self.numeral(match.span("a" if flipped else "b"))
        if not varying or not other or other.value <= 0:
            return []
        k, way = other.value, (match["way"] or "").lower()
        against, favour = Scale.of(-k, k, 1, 0, " in the odds"), Scale.of(k, 0, -1, 1, " in the odds")
        if flipped:
            against, favour = favour, against
        points = [
            Point(varying, s, beside_one=k == 1 and not flipped)
            for s in ([against] if way == "against" else [favour] if way else [against, favour])
        ]
        if flipped and not way:
            points.append(Point(varying, Scale.of(0, 1, 1, 0), "it is right as '1 in N', but not as odds; write that"))
        return points

    def _range(self, first: tuple[int, int], second: tuple[int, int]) -> Iterator[Interval]:
        lows = [point for point in self.points(*first) if not point.doubt]
        highs = [point for point in self.points(*second) if not point.doubt]
        for a, b in zip(lows, highs, strict=False):
            low, high, scale = a.numeral.value, b.numeral.value, b.scale if a.scale == ITSELF else a.scale
            if isinstance(a.numeral, Digits) and isinstance(b.numeral, Digits) and not a.numeral.match["scale"]:
                low *= 10 ** SCALES.get((b.numeral.match["scale"] or "").lower(), 0)  # "3-4 million"
            if ITSELF not in (a.scale, b.scale) and a.scale != b.scale:
                if a.value is None or b.value is None:
                    continue
                low, high, scale = a.value, b.value, ITSELF
            yield Interval(min(low, high), max(low, high), scale)

    def _intervals(self, start: int, end: int) -> list[Reading]:
        text = self.text
        if match := _ERROR.fullmatch(text, start, end):
            centre, error = self.numeral(match.span("a")), self.numeral(match.span("b"))
            scale = PERCENT if match["first"] or match["second"] else ITSELF
            if not centre or not error:
                return []
            found: list[Reading] = [Interval(centre.value - error.value, centre.value + error.value, scale)]
            if match["second"] and not match["first"] and not match["open"]:
                wide = abs(centre.value) * error.value / 100
                doubt = "it is right only if the error is relative; write the error in the number's own unit"
                found.append(Interval(centre.value - wide, centre.value + wide, ITSELF, doubt=doubt))
            return found
        if (match := _SHORT_ERROR.fullmatch(text, start, end)) and isinstance(
            a := self.numeral(match.span("a")), Digits
        ):
            wide = int(match["b"]) * a.unit
            # With so large an error, the brackets more likely hold a repeating digit.
            sure = a.point and 20 * wide < abs(a.value)
            return [Interval(a.value - wide, a.value + wide, PERCENT if match["percent"] else ITSELF)] if sure else []
        if match := _BETWEEN.fullmatch(text, start, end):
            return list(self._range(match.span("a"), match.span("b")))
        dashes = list(_DASH.finditer(text, start + 1, end))[:4]
        return [found for dash in dashes for found in self._range((start, dash.start()), (dash.end(), end))]

    def _bound(self, match: re.Match[str], start: int, end: int) -> list[Reading]:
        words = match.groupdict()
        upper, strict = bool(words["most"] or words.get("under")), bool(words.get("under") or words.get("over"))
        if words.get("not"):
            upper, strict = not upper, not strict
        if hedge := _HEDGE.match(self.text, start, end):
            start = hedge.end()
        found: list[Reading] = []
        for point in self.points(start, end):
            # "Under 1 in 100" bounds the chance, while a bound on odds is one on the printed number.
            limit, scale = (point.value, ITSELF) if not point.scale.a else (point.numeral.value, point.scale)
            if limit is not None and not point.doubt:
                found.append(Interval(None if upper else limit, limit if upper else None, scale, strict))
        return found

    def read(self, start: int, end: int) -> list[Reading]:
        text = self.text
        if re.fullmatch("[–—]|-{1,3}", text[start:end]):
            return [Interval(fmpq(0), fmpq(0), ITSELF)]
        unit = _UNIT.search(text, start, end)
        if unit and not _NO_UNIT.fullmatch(unit[1] or "") and (found := self._bare(start, unit.start())):
            counted = (unit[1] or "").lower() in ("time", "times")
            return [replace(r, is_count=counted) if isinstance(r, Point) and r.scale == ITSELF else r for r in found]
        return self._bare(start, end)

    def _bare(self, start: int, end: int) -> list[Reading]:
        text, hedged = self.text, False
        if hedge := _HEDGE.match(text, start, end):
            start, hedged = hedge.end(), True
        elif text.endswith("~", start, end):
            end, hedged = end - 1, True
        if bound := _BOUND.match(text, start, end):
            return self._bound(bound, bound.end(), end)
        if bound := _BOUND_AFTER.search(text, start, end):
            return self._bound(bound, start, bound.start())
        points, intervals = self.points(start, end, hedged), self._intervals(start, end)
        if points and intervals:
            doubt = "it is right as a range, but not as odds; write a range with a dash"
            return [*points, *(replace(interval, doubt=doubt) for interval in intervals if " to " in text[start:end])]
        return [*points, *intervals]


def _read(text: str, start: int, decimal: str | None) -> list[Reading]:
    found = _Reader(text, decimal == "comma", decimal is not None).read(start, len(text))
    if decimal is None and re.search(r"[0-9](?:[.,]|\{,\})[0-9]{3}", text[start:]):
        doubt = "it is right only with a decimal comma; pass --decimal comma, or --decimal point to rule that out"
        others = _Reader(text, True, False).read(start, len(text))
        found += [replace(other, doubt=other.doubt or doubt) for other in others if found]
    return found


def read(text: str, decimal: str | None = None) -> list[Reading]:
    """Return the readings of a printed form, the usual ones first. `decimal` is "point", "comma" or None."""
    plain = text.translate(PLAIN).rstrip()
    return _read(plain, len(plain) - len(plain.lstrip()), decimal)


def readings_at_end(text: str, decimal: str | None = None) -> tuple[list[int], bool]:
    """Return where each form that ends a text starts, the longest first; and whether the longest may be only
    the tail of something that we cannot read, such as a sum."""
    plain = text.translate(PLAIN)
    starts = []
    for part in list(_PART.finditer(plain))[-_MOST_PARTS:]:
        at = part.start()
        before = plain[max(0, at - 5) : at]
        if (part[0][0].isalnum() or part[0] in ".-–+") and _JOINED.search(before):
            continue
        if part[0][0].isdigit() and before.endswith(".") and not before[-2:-1].isalpha():
            continue
        labelled = _LABEL.search(plain[max(0, at - 12) : at]) and re.match(r"[0-9]+(?:\s[-–—]?\s?[0-9]|:)", plain[at:])
        if labelled or re.search(r"[0-9%]\s*−\s*[0-9.]", text[at:]) or (part[0] == ">" and before.endswith(("-", "="))):
            continue  # a label, a subtraction or an arrow
        lone_dash = not plain[at:].strip("-–—")
        if (not lone_dash or plain[:at].rstrip()[-1:] in ("", "|")) and _read(plain, at, decimal):
            starts.append(at)
    return starts, bool(starts and _CONTINUED.search(plain[max(0, starts[0] - 40) : starts[0]]))
