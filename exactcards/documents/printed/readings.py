"""What a printed form says about a value: that it rounds to a numeral, or lies in an interval."""

from dataclasses import dataclass, replace
from enum import Enum

from flint import fmpq

from exactcards.documents.printed.numerals import Digits, Edit, Numeral


@dataclass(frozen=True)
class Scale:
    """The printed number for a value v is (a v + b) / (c v + d): a percentage, the N of "1 in N", or odds."""

    a: fmpq
    b: fmpq
    c: fmpq
    d: fmpq
    unit: str = ""

    @classmethod
    def of(cls, a: object, b: object, c: object, d: object, unit: str = "") -> "Scale":
        return cls(fmpq(a), fmpq(b), fmpq(c), fmpq(d), unit)

    def printed(self, value: fmpq) -> fmpq | None:
        """Return the number that stands for a value, or None if this form cannot show it."""
        if not (bottom := self.c * value + self.d):
            return None
        number = (self.a * value + self.b) / bottom
        return None if self.c and number < 0 else number

    def value(self, number: fmpq) -> fmpq | None:
        """Return the value that a number stands for."""
        bottom = self.a - self.c * number
        return (self.d * number - self.b) / bottom if bottom else None


ITSELF = Scale.of(1, 0, 0, 1)
PERCENT = Scale.of(100, 0, 0, 1, " percentage points")
PER_MILLE = Scale.of(1000, 0, 0, 1, " per mille")
ONE_IN = Scale.of(0, 1, 1, 0, " in the N of 1 in N")


class Doubt(Enum):
    """The less usual ways to read a form. Each value tells the writer what to do if only that reading fits."""

    DECIMAL_COMMA = "it is right only with a decimal comma; pass --decimal comma, or --decimal point to rule that out"
    ONE_IN_N = "it is right as '1 in N', but not as odds; write that"
    RANGE = "it is right as a range, but not as odds; write a range with a dash"
    RELATIVE_ERROR = "it is right only if the error is relative; write the error in the number's own unit"
    PRODUCT = r"it is right as a product, but not as a mixed number; put \cdot before the fraction"
    GERMAN_BILLION = "it is right only as the German Billion, 10^12; use digits"
    PERCENTAGE = "it is right as a percentage; add %, or multiply the query by 100"
    QUERY_IN_PERCENT = "the query seems to be in percent already; drop its factor of 100"


@dataclass(frozen=True)
class Point:
    """A numeral on a scale."""

    numeral: Numeral
    scale: Scale
    doubt: Doubt | None = None
    beside_one: bool = True  # odds with a 1 on the other side; else a 1 here would change which side is rounded
    is_count: bool = False  # as in "995 times"
    bare: bool = False  # digits with no unit or form of their own, to which a heading's percent sign applies
    in_words: bool = False  # as in "one in six", which has no digits to correct
    side: int = 0  # 1 if the true number is a little above the numeral, as after "just over", and -1 if below

    @property
    def value(self) -> fmpq | None:
        return self.scale.value(self.numeral.value)

    def verdict(self, exact: fmpq) -> str:
        number = self.scale.printed(exact)
        if number is None or not self.side:
            return "wrong" if number is None else self.numeral.verdict(number)
        gap = self.side * (number - self.numeral.value)
        return "right" if gap > 0 and (gap <= self._little or self.numeral.verdict(number) == "right") else "wrong"

    @property
    def _little(self) -> fmpq:
        """How far "just over" reaches: a step of the last digit that counts, but at most a tenth of the number.

        A number that ends in 5 is a round one too, so its step is 5.
        """
        tenth = abs(self.numeral.value) / 10
        if not isinstance(self.numeral, Digits):
            return tenth
        return min(tenth, self.numeral.unit * (5 if self.numeral.significant.endswith("5") else 1))

    def gap(self, exact: fmpq) -> fmpq | None:
        """Return how far the printed number lies above the true one."""
        number = self.scale.printed(exact)
        return None if number is None else self.numeral.value - number

    def written(self, exact: fmpq) -> list[Edit] | None:
        number = self.scale.printed(exact)
        avoid = () if not self.scale.c else (0,) if self.beside_one else (0, 1)
        if number is not None and self.side and isinstance(self.numeral, Digits):
            digits = replace(self.numeral, hedged=False)
            if digits.verdict(number) == "right":  # so it is the words that are wrong
                return None
            # It is rounded away from the side that the value is on.
            return digits.written(self.side * (self.side * number / digits.unit).floor() * digits.unit, avoid)
        return None if number is None else self.numeral.written(number, avoid)


@dataclass(frozen=True)
class Interval:
    """A bound, a range or a number with its error, in printed numbers. A missing end is None."""

    low: fmpq | None
    high: fmpq | None
    scale: Scale
    strict: bool = False
    doubt: Doubt | None = None
    bare: bool = False
    hyphenated: bool = False  # a range such as "3 - 4", which in mathematics would be a subtraction

    def gap(self, exact: fmpq) -> fmpq | None:
        """Return how far the nearest end lies above the true number, or 0 if that is inside."""
        number = self.scale.printed(exact)
        if number is None:
            return None
        if self.low is not None and number < self.low:
            return self.low - number
        return self.high - number if self.high is not None and number > self.high else fmpq(0)

    def verdict(self, exact: fmpq) -> str:
        on_end = self.strict and self.scale.printed(exact) in (self.low, self.high)
        return "right" if self.gap(exact) == 0 and not on_end else "wrong"


Reading = Point | Interval
