"""One printed numeral: its value, its precision, and how to write another value in its place."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from flint import fmpq, fmpz

from exactcards.exact.digits import fixed, magnitude, rounded

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# Each character maps to one, so places in the text stay as they are.
PLAIN = (
    _FULL_WIDTH
    | dict.fromkeys(map(ord, "\xa0\u2007\u2009\u200a\u202f\u3000"), 32)
    | str.maketrans("−’⁄∕∶〜∼", "-'//:~~")
)
SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "quadrillion": 15, "quintillion": 18}
_FLOAT_DIGITS = 15  # those that a float is sure of; it prints up to two more

_COMMA = r"(?:,|\{,\})"
_GROUP = rf"(?:{_COMMA}|[.' ]|\\[, ])"
_SIGN = r"(?P<sign>[-+–]?)(?:\\?\$|[€£¥])?(?P<late_sign>-?)"
_CUT = r"(?:…|\.\.\.| ?\\(?:ldots|cdots|dots)(?:\{\})?)"
_PLACES = r"(?:(?:[0-9]{3}(?:\\,| ))+[0-9]{1,4}|[0-9]+)"  # which may be in groups too: 0.001 440 576
_GROUPED_PLACES = re.compile(
    r"(?:(?<=\.)|(?<=^0,)|(?<=,\})|(?<=[0-9],)(?=[0-9]+\\))(?:[0-9]{3}(?P<mark>\\,| ))+[0-9]+$"
)
_DECIMAL = (
    rf"{_SIGN}(?P<digits>(?:[1-9][0-9]{{0,2}}(?:{_GROUP}[0-9]{{3}})+|[0-9]+)(?:(?:\.|{_COMMA}){_PLACES})?|\.[0-9]+)"
    rf"(?P<cut>{_CUT})?"
    r"(?:(?:e|\s*(?:[×x·⋅*]|\\times|\\cdot)\s*10(?:(?:\^|\*\*)[{(]?|(?=[⁰¹²³⁴-⁹⁻⁺])))"
    rf"(?P<power>[-+–]?[0-9]{{1,5}}|[{_SUPERSCRIPTS}]{{1,6}})(?:(?<=[0-9])[)}}])?"
    rf"|\s(?P<scale>{'|'.join(SCALES)}))?"
)
_WHOLE = rf"(?:[1-9][0-9]{{0,2}}(?:{_GROUP}[0-9]{{3}})+|[0-9]+)"
_BARS = [
    rf"(?:(?P<whole>[0-9]+) )?(?P<top>{_WHOLE})(?:/| / )(?P<bottom>{_WHOLE})",
    rf"(?P<top>{_WHOLE})\s(?:(?:[a-z]{{3,12}}\s)?(?:in|out\sof|per)|times\sof)\s(?:every\s)?(?P<bottom>{_WHOLE})",
    rf"(?P<whole>[0-9]+)? ?\\(?:[dts]|nice)?frac ?(?P<top>\{{{_WHOLE}\}}|[0-9]) ?(?P<bottom>\{{{_WHOLE}\}}|[0-9])",
    rf"\{{ ?(?P<top>{_WHOLE}) ?\\over ?(?P<bottom>{_WHOLE}) ?\}}",
    rf"(?P<bottom>{_WHOLE})(?:分の|[回枚人手戦]中)(?P<top>{_WHOLE})[回枚人手戦]?",
    r"(?:(?P<whole>[0-9]+) ?)?(?P<vulgar>[¼½¾⅐-⅞])",
]
# The digits that repeat are under a bar, or run from one dot to another: 0.1\overline{6}, 0.\dot{1}4285\dot{7}.
_MARKED_DIGIT = r"(?:\\(?:bar|dot|overline) ?(?:\{[0-9]+\}|[0-9])|[0-9][\u0304\u0305\u0307])"
REPEATING = re.compile(
    rf"{_SIGN}(?P<whole>[0-9]*)(?:\.|{_COMMA})(?P<once>[0-9]*?)(?P<period>{_MARKED_DIGIT}(?:[0-9]*?{_MARKED_DIGIT})*)"
)
_DECIMAL_RE = re.compile(_DECIMAL, re.IGNORECASE)
_BAR_RES = [re.compile(_SIGN + bar, re.IGNORECASE) for bar in _BARS]
# Any numeral, to be built into larger patterns.
NUMERAL = re.sub(
    r"\(\?P<\w+>", "(?:", "(?:" + "|".join([_DECIMAL, REPEATING.pattern, *(_SIGN + bar for bar in _BARS)]) + ")"
)


class Edit(NamedTuple):
    """Put `text` in place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return a text with some edits made, which must not overlap."""
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = end
    return "".join([*pieces, text[done:]])


def _grouped(digits: str, mark: str) -> str:
    head = len(digits) % 3 or 3
    return mark.join([digits[:head], *(digits[i : i + 3] for i in range(head, len(digits), 3))])


def _within_a_tenth(value: fmpq, exact: fmpq) -> bool:
    return 10 * abs(value - exact) <= abs(exact)


def _first_mark(text: str) -> str:
    mark = re.search(r"[^0-9]+", text)
    return mark[0] if mark else ""


def _is_negative(match: re.Match[str]) -> bool:
    return bool(match["late_sign"]) or match["sign"] in ("-", "–")


def _sign_edits(match: re.Match[str], negative: bool) -> list[Edit]:
    if negative == _is_negative(match):
        return []
    return [Edit(*match.span("late_sign" if match["late_sign"] else "sign"), "-" if negative else "")]


@dataclass(frozen=True)
class Digits:
    """A decimal numeral, with the marks that it was read to have. `settled` says that no other was possible."""

    match: re.Match[str]
    point: str
    group: str
    settled: bool
    hedged: bool

    @cached_property
    def _parts(self) -> tuple[str, str]:
        digits = self.match["digits"]
        before, _, after = digits.partition(self.point) if self.point else (digits, "", "")
        return before.replace(self.group, "") if self.group else before, re.sub("[^0-9]", "", after)

    @cached_property
    def _power(self) -> int:
        written = (self.match["power"] or "0").translate(str.maketrans(_SUPERSCRIPTS + "–", "0123456789-+-"))
        return int(written) + SCALES.get((self.match["scale"] or "").lower(), 0)

    @property
    def _places(self) -> int:
        before, after = self._parts
        if self.hedged and not after and before.strip("0"):
            return len(before.rstrip("0")) - len(before)
        return len(after)

    @property
    def unit(self) -> fmpq:
        """The value of the last significant place."""
        return fmpq(10) ** (self._power - self._places)

    @property
    def value(self) -> fmpq:
        before, after = self._parts
        size = fmpz((before + after).lstrip("0") or "0") * fmpq(10) ** (self._power - len(after))
        return -size if _is_negative(self.match) else size

    @property
    def significant(self) -> str:
        """The digits from the first that is not 0, without the zeros that end a whole number."""
        before, after = self._parts
        return (before + after if after else before.rstrip("0")).lstrip("0")

    @property
    def _is_from_float(self) -> bool:
        """Whether this looks like 0.41666666666666663, whose last two digits are noise."""
        return bool(self.point) and not self.group and len(self.significant) - _FLOAT_DIGITS in (1, 2)

    def verdict(self, exact: fmpq) -> str:
        """Return "right", "truncated" or "wrong"."""
        value, unit = self.value, self.unit
        if self._is_from_float:
            return "right" if abs(value - exact) < fmpq(10) ** (magnitude(value) + 1 - _FLOAT_DIGITS) else "wrong"
        if self._places < 0 and not _within_a_tenth(value, exact):
            unit = fmpq(10) ** self._power  # the zeros of "about 100" count after all
        if 2 * abs(value - exact) <= unit:
            return "right"
        if value * exact >= 0 and 0 <= abs(exact) - abs(value) < unit:
            return "right" if self.match["cut"] else "truncated"
        return "wrong"

    def written(self, exact: fmpq, avoid: tuple[int, ...] = ()) -> list[Edit]:
        """Return the edits that make this numeral show a value, which must not be rounded to one in `avoid`."""
        match, places, power, edits = self.match, self._places, self._power, []
        if match["power"]:
            power = magnitude(rounded(exact, max(places, 0) - magnitude(exact))) if exact else 0
            edits.append(Edit(*match.span("power"), self._exponent(power)))
        size = abs(exact) / fmpq(10) ** power
        if size and not rounded(size, places) and (0 in avoid or places < 0 or match["scale"]):
            places = -magnitude(size)
        while places < 0 and not _within_a_tenth(rounded(size, places), size):
            places += 1
        if places == 0 and 1 in avoid and size != 1 == rounded(size, 0):
            places = 1
        text = self._digits(size, places)
        if not self.settled and _two_ways(text) and ("." in text) != (places > 0):
            # Written so, it would be taken the other way.
            text = self._digits(size, places + 1) if places > 0 else text.replace(self.group, "")
        negative = exact < 0 and any(digit in text for digit in "123456789")
        return [*_sign_edits(match, negative), Edit(*match.span("digits"), text), *edits]

    def _digits(self, size: fmpq, places: int) -> str:
        if self.match["cut"]:
            size = (size * fmpq(10) ** places).floor() / fmpq(10) ** places
        before, _, after = fixed(size, places).partition(".")
        before = "" if before == "0" and not self._parts[0] else _grouped(before, self.group)
        if grouped := _GROUPED_PLACES.search(self.match["digits"]):
            after = grouped["mark"].join(re.findall("[0-9]{1,3}", after))
        return before + (after and (self.point or ("," if self.group == "." else ".")) + after)

    def _exponent(self, power: int) -> str:
        old = self.match["power"]
        if old[0] in _SUPERSCRIPTS:
            return str(power).translate(str.maketrans("0123456789-", _SUPERSCRIPTS[:11]))
        digits = old.lstrip("+-–")
        sign = "-" if power < 0 else "+" * old.startswith("+")
        new = sign + str(abs(power)).zfill(len(digits) if digits.startswith("0") else 1)
        bare = len(old) == 1 and self.match.string[: self.match.start("power")].endswith("^")
        return "{" + new + "}" if bare and len(new) > 1 else new


@dataclass(frozen=True)
class Quotient:
    r"""A printed fraction or repeating decimal, which is exact. A hedged fraction has its numerator rounded.

    In TeX, 13\frac{4}{52} may be a mixed number or a product. `is_product` says which this is taken for.
    """

    match: re.Match[str]
    hedged: bool
    is_product: bool = False

    @property
    def may_be_product(self) -> bool:
        return bool(self.match.groupdict().get("whole") and re.search(r"\\[dt]?frac", self.match[0]))

    @property
    def looks_mixed(self) -> bool:
        """Whether its fraction is below 1 and in lowest terms, as that of a mixed number usually is."""
        top, bottom = self._part("top"), self._part("bottom")
        return top < bottom and top.gcd(bottom) == 1

    def _part(self, name: str) -> fmpz:
        if self.match.re is REPEATING and name != "whole":
            once, period = self.match["once"], re.sub("[^0-9]", "", self.match["period"])
            bottom = (fmpz(10) ** len(period) - 1) * fmpz(10) ** len(once)
            return bottom if name == "bottom" else fmpz(once + period) - fmpz(once or "0")
        if vulgar := self.match.groupdict().get("vulgar"):
            top, bottom = unicodedata.normalize("NFKC", vulgar).split("⁄")
            if name != "whole":
                return fmpz(top if name == "top" else bottom)
        return fmpz(re.sub("[^0-9]", "", self.match.groupdict().get(name) or "").lstrip("0") or "0")

    @property
    def value(self) -> fmpq:
        whole, fraction = self._part("whole"), fmpq(self._part("top"), self._part("bottom"))
        size = whole * fraction if self.is_product else whole + fraction
        return -size if _is_negative(self.match) else size

    def verdict(self, exact: fmpq) -> str:
        if self.hedged and exact and self.value == fmpq(1, self._part("bottom")):
            return "right" if 2 * abs(1 / exact - 1 / self.value) <= 1 else "wrong"
        slack = fmpq(1, 2 * self._part("bottom")) if self.hedged else 0
        return "right" if abs(self.value - exact) <= slack else "wrong"

    def outgrows_words(self, exact: fmpq) -> bool:
        """Return whether this is like "2 out of 5", and the exact value would need a far longer fraction."""
        worded = not self.hedged and bool(re.search(r"\s[a-z]+\s", self.match[0]))
        return worded and exact.q > 10 * self._part("bottom")

    def written(self, exact: fmpq, avoid: tuple[int, ...] = ()) -> list[Edit] | None:
        if self.match.re is REPEATING or (
            self.may_be_product and (self.is_product or not self.looks_mixed or abs(exact) < 1)
        ):
            return None
        match, size, bottom = self.match, abs(exact), self._part("bottom")
        edits = _sign_edits(match, exact < 0)
        if match.groupdict().get("whole"):
            if size.q == 1:
                return [*edits, Edit(match.start("whole"), match.end(), str(size))]
            edits.append(Edit(*match.span("whole"), str(size.floor())))
            size -= size.floor()
        elif self.hedged and self._part("top") == 1 and 0 < size <= 1:
            size = 1 / rounded(1 / size, 0)
            bottom = size.q
        if self.hedged and (near := rounded(size * bottom, 0)) > 1:
            size = near / bottom
        top, bottom = ((size * bottom).p, bottom) if (size * bottom).q == 1 else (size.p, size.q)
        if "vulgar" in match.groupdict():
            gap = " " * (match["whole"] is not None and match.end("whole") == match.start("vulgar"))
            return [*edits, Edit(*match.span("vulgar"), f"{gap}{top}/{bottom}")]
        mark = _first_mark(match["bottom"].strip("{}")) or _first_mark(match["top"].strip("{}"))
        for name, number in (("top", top), ("bottom", bottom)):
            text, braced = _grouped(str(number), mark), match[name].startswith("{")
            if not braced and "frac" in match[0] and len(text) > 1:
                text = "{" + text + "}"
            edits.append(Edit(match.start(name) + braced, match.end(name) - braced, text))
        return edits


Numeral = Digits | Quotient


def _two_ways(digits: str) -> bool:
    return bool(re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", digits))


def read_numeral(text: str, start: int, end: int, *, comma: bool, settled: bool, hedged: bool) -> Numeral | None:
    """Return the numeral in a stretch of plain text. Where a lone mark reads two ways, `comma` decides."""
    match = _DECIMAL_RE.fullmatch(text, start, end)
    if not match:
        if match := REPEATING.fullmatch(text, start, end):
            return Quotient(match, hedged=False)
        match = next(filter(None, (bar.fullmatch(text, start, end) for bar in _BAR_RES)), None)
        return Quotient(match, hedged) if match and Quotient(match, hedged)._part("bottom") else None
    digits = _GROUPED_PLACES.sub("0", match["digits"])
    marks = re.findall(r"[^0-9]+", digits)
    if not marks:
        return Digits(match, "", "", settled, hedged)
    last = marks[-1]
    if len(marks) == 1 and _two_ways(digits.replace("{,}", ",")):
        is_point = (last != ".") == comma
    else:
        is_point = last in (".", ",", "{,}") and marks.count(last) == 1
    groups = set(marks[:-1] if is_point else marks)
    if len(groups) > 1 or (not is_point and not re.fullmatch(_WHOLE, digits)):
        return None
    return Digits(match, last if is_point else "", groups.pop() if groups else "", settled, hedged)
