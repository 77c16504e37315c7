"""The verdict on a printed number, and the same form with the right digits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flint import fmpq

from exactcards.documents.printed.forms import read
from exactcards.documents.printed.numerals import PLAIN, Digits, Edit, Quotient, apply_edits
from exactcards.documents.printed.readings import ITSELF, PERCENT, Doubt, Point, Reading, Scale
from exactcards.exact import digits
from exactcards.exact.exact import from_fraction
from exactcards.runtime.errors import ExactCardsError, shown

_STANDARD_ERRORS = 3
_NEAR = fmpq(1, 5)  # of the sum of two numbers, for their difference


@dataclass(frozen=True)
class Judgement:
    """`note` says how far off a number is, or why it is unchecked. `edits` correct its digits, where they can.

    `instead` is what should stand in the place of an expression. That is for the writer to put in.
    """

    verdict: str
    note: str = ""
    edits: list[Edit] | None = None
    instead: str | None = None


def _in_own_characters(text: str, edits: list[Edit]) -> list[Edit]:
    """Return edits that spell digits and marks as the text does: full width, or with a narrow space."""
    restored = []
    for start, end, new in edits:
        old = text[start:end]
        spelling = dict(zip(old.translate(PLAIN), old, strict=True))
        if any("０" <= char <= "９" for char in old):
            spelling |= dict(zip("0123456789", "０１２３４５６７８９", strict=True))
        restored.append(Edit(start, end, "".join(spelling.get(char, char) for char in new)))
    return restored


def _distance(reading: Reading, exact: fmpq) -> tuple[bool, fmpq]:
    """Return a key that orders readings by the factor by which they miss."""
    gap, number = reading.gap(exact), reading.scale.printed(exact)
    if gap is None or number is None:
        return True, fmpq(0)
    return False, abs(gap) / ((abs(number) + abs(number + gap)) or 1)


def _other_meanings(readings: Sequence[Reading], exact: fmpq) -> list[Reading]:
    """Return the readings that a writer may have meant without saying so."""
    first = readings[0]
    if not isinstance(first, Point) or not isinstance(first.numeral, Digits) or not first.numeral.value:
        return []
    if first.numeral.match["scale"] == "Billion":
        a, b, c, d = first.scale.a, first.scale.b, first.scale.c * 1000, first.scale.d * 1000
        return [Point(first.numeral, Scale(a, b, c, d), Doubt.GERMAN_BILLION)]
    if first.scale == ITSELF and 0 < exact <= 1 and not first.is_count:
        return [Point(first.numeral, PERCENT, Doubt.PERCENTAGE)]
    if first.scale == PERCENT and exact > 1:
        return [Point(first.numeral, ITSELF, Doubt.QUERY_IN_PERCENT)]
    return []


def readings_of(text: str, decimal: str | None, per: int = 1) -> list[Reading]:
    """Return the readings of a printed form, in which a bare number counts so many `per` whole."""
    readings = read({"once": "1 time", "twice": "2 times"}.get(text.strip().lower(), text), decimal)
    if per == 1:
        return list(readings)
    unit = PERCENT if per == 100 else Scale.of(per, 0, 0, 1, f" per {per:,}")
    return [replace(reading, scale=unit) if reading.bare else reading for reading in readings]


def judge(
    text: str,
    exact: fmpq,
    *,
    decimal: str | None = None,
    per: int = 1,
    trials: int | None = None,
    variance: fmpq | None = None,
) -> Judgement:
    """Return the verdict on a printed form. A bare number counts so many `per` whole, such as 100 in percent.

    `trials` is the size of the simulation that the number came from.

    >>> found = judge("61.1%", fmpq(19, 33))
    >>> found.verdict, found.note, found.edits
    ('wrong', 'too high by 3.52 percentage points', [Edit(start=0, end=4, text='57.6')])
    """
    readings = readings_of(text, decimal, per)
    if not readings:
        return Judgement("unchecked", f"{shown(text)} is not a form of number that can be read; write it in digits")
    counted = isinstance(readings[0], Point) and readings[0].is_count and 0 <= exact <= 1 and variance is None
    if counted and trials:
        readings = [replace(reading, scale=Scale.of(trials, 0, 0, 1)) for reading in readings]
    usual = [reading for reading in readings if not reading.doubt]
    if any(reading.verdict(exact) == "right" for reading in usual):
        return Judgement("right")
    doubtful = [reading for reading in [*readings, *_other_meanings(readings, exact)] if reading.doubt]
    for reading in doubtful:
        if reading.doubt and reading.verdict(exact) == "right":
            return Judgement("unchecked", reading.doubt.value)
    if counted and not trials:
        return Judgement("unchecked", "a count from a sample needs its size; give trials in a claim file")
    # A less usual reading is corrected only where it comes near, and the usual ones are far off.
    near = [reading for reading in doubtful if _distance(reading, exact) < (False, _NEAR)]
    if near and all(_distance(reading, exact) > (False, 2 * _NEAR) for reading in usual):
        if near[0].doubt is Doubt.PERCENTAGE:
            return Judgement(
                "unchecked", "it looks like a percentage, though a wrong one; add %, or multiply the query by 100"
            )
        if near[0].doubt is Doubt.QUERY_IN_PERCENT:
            return Judgement("unchecked", Doubt.QUERY_IN_PERCENT.value)
        usual += [reading for reading in near if reading.doubt is Doubt.DECIMAL_COMMA]
    nearest = min(usual, key=lambda r: (r.verdict(exact) != "truncated" or bool(r.doubt), _distance(r, exact)))
    gap = nearest.gap(exact)
    if gap is None:
        note = "this form cannot show the exact value"
    elif not gap:
        note = "the exact value is the bound itself"
    else:
        note = f"too {'high' if gap > 0 else 'low'} by {digits.decimal(from_fraction(abs(gap)), 3)}{nearest.scale.unit}"
    if trials and isinstance(nearest, Point) and nearest.value is not None:
        if variance is None and not 0 <= exact <= 1:
            return Judgement("unchecked", 'a simulated mean needs its spread; add variance = "QUERY"')
        spread = exact * (1 - exact) if variance is None else variance
        if (nearest.value - exact) ** 2 * trials <= _STANDARD_ERRORS**2 * spread:
            return Judgement("noise", f"{note}, within three standard errors of {trials:,} trials")
    has_digits = isinstance(nearest, Point) and not nearest.in_words and any(map(str.isnumeric, text))
    edits = nearest.written(exact) if isinstance(nearest, Point) and has_digits else None
    if isinstance(nearest, Point) and isinstance(nearest.numeral, Quotient) and nearest.numeral.outgrows_words(exact):
        note, edits = f"{note}; a fraction is exact, so write 'about' before it", None
    by_odds = nearest.value if isinstance(nearest, Point) and nearest.scale.a and nearest.scale.c else None
    if by_odds is not None and len(usual) == 1 and (2 * by_odds - 1) * (2 * exact - 1) < 0:
        note, edits = (
            f"the odds are the other way round: it is {'more' if 2 * exact > 1 else 'less'} likely than not",
            None,
        )
    verdict = "wrong" if nearest.doubt else nearest.verdict(exact)
    return Judgement(verdict, note, edits and _in_own_characters(text, edits))


def formatted(exact: fmpq, sample: str) -> str:
    """Return a value in the form of a sample, such as "0.0%", "1,000" or "1 in 0.0".

    >>> [formatted(fmpq(19, 33), sample) for sample in ("0.0%", "1 in 0.00", "0.00:1 against")]
    ['57.6%', '1 in 1.74', '0.74:1 against']
    """
    point = next(iter(read(sample)), None)
    if not isinstance(point, Point) or point.in_words:
        raise ExactCardsError(f"{shown(sample)} is not a number format; give a sample such as '0.00' or '0.0%'")
    edits = point.written(exact)
    if edits is None and exact:
        raise ExactCardsError(f"{digits.decimal(from_fraction(exact), 6)} cannot be written like {shown(sample)}")
    return "–" if edits is None else apply_edits(sample, _in_own_characters(sample, edits))
