"""Naming the slip that gives just what was printed, for ``check --why``.

Among enough slips one will fit by luck, so the luck is estimated. Say that a printed number is off by d, and stands
for an interval of width w. An error made at random may be of any size and either sign, so it lands in that interval
with a chance of about w / (10 d). A hint is given only if this, times the number of slips tried, is small.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import sympy
from flint import fmpq

from exactcards.documents.claims.expression_verdicts import stated_by
from exactcards.documents.claims.report import Claim
from exactcards.documents.claims.setting import Setting
from exactcards.documents.claims.variants import attempts
from exactcards.documents.printed.equations import links
from exactcards.documents.printed.numerals import Digits
from exactcards.documents.printed.readings import ITSELF, ONE_IN, Point, Scale
from exactcards.documents.printed.verdicts import readings_of
from exactcards.exact.digits import as_fraction, is_real, magnitude
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter, metered

_MOST_LUCK = {2: fmpq(1, 50), 3: fmpq(1, 7)}  # for so many significant digits; one digit is never enough
_FEWEST_SLIPS = 5  # are counted as tried, since swapped digits stand for several
_MOST_VARIANTS = 40
_WORK_FOR_A_VARIANT = 10_000_000
_SAME = fmpq(1, 10**30)  # as a part of a fraction, which a deck with endless copies only comes near
_ODDS_SLIPS = _ODDS_FOR_N, _N_FOR_ODDS = (
    "this N is the odds against, which are 1 less than the N of 1 in N",
    "these odds are the N of 1 in N, which is 1 more than the odds against",
)


class _Target(NamedTuple):
    """The printed `number` on its scale. It stands for all within `slack` of it, and `width` is its precision."""

    number: fmpq
    scale: Scale
    slack: fmpq
    width: fmpq
    digits: int

    @classmethod
    def exactly(cls, number: fmpq, scale: Scale) -> "_Target":
        """Return the target of a fraction. Those as simple as p/q lie about 1/q² apart."""
        digits = len(f"{abs(number.p)}{number.q if number.q != 1 else ''}")
        return cls(number, scale, abs(number) * _SAME, fmpq(1, number.q**2), digits)


def _targets(printed: str, value: sympy.Expr, setting: Setting) -> Iterator[_Target]:
    """Yield the ways to read a printed number, or the last link of an equation."""
    per = setting.per if abs(value) <= 1 else 1
    text = printed if readings_of(printed, setting.decimal) else links(printed.strip("$ "))[-1].text
    readings = readings_of(text, setting.decimal, per)
    if not readings:
        with suppress(ExactCardsError):
            yield _Target.exactly(as_fraction(stated_by(text, value, setting).value), ITSELF)
    for point in readings:
        if isinstance(point, Point) and not point.doubt:
            numeral = point.numeral
            if isinstance(numeral, Digits):
                yield _Target(numeral.value, point.scale, numeral.unit / 2, numeral.unit, len(numeral.significant))
            else:
                yield _Target.exactly(numeral.value, point.scale)


def _of_the_query(value: fmpq, program: list[str], setting: Setting) -> Iterator[tuple[str, fmpq]]:
    if 0 < value < 1:
        yield "this is the complement, 1 minus the value", 1 - value
    for attempt in islice(attempts(program, setting.scope), _MOST_VARIANTS):
        with suppress(ExactCardsError), meter().trying_for(_WORK_FOR_A_VARIANT):
            words, other = attempt()
            if is_real(other):
                yield f"this is the value {words}", as_fraction(other)


def _of_the_writing(claim: Claim, true: fmpq, target: _Target) -> Iterator[tuple[str, fmpq]]:
    """Yield the slips in writing a number down, each with the printed number that it gives."""
    if target.scale == ONE_IN:
        yield _ODDS_FOR_N, true - 1
    elif target.scale.c:
        yield _N_FOR_ODDS, true + 1
    if true and target.number:
        power = magnitude(3 * target.number / true)
        size = f"{10 ** abs(power):,}" if abs(power) < 7 else f"10^{abs(power)}"
        yield (
            f"this is off by a power of ten: {size} times too {'large' if power > 0 else 'small'}",
            true * fmpq(10) ** power,
        )
    pairs = [(a, b) for a, b in zip(claim.printed, claim.correction or "", strict=False) if a != b]
    if len(claim.printed) == len(claim.correction or "") and len(pairs) == 2 and pairs[0] == pairs[1][::-1]:
        yield from [("two digits are swapped", target.number)] if "".join(pairs[0]).isdigit() else []


def _best(slips: list[tuple[str, fmpq]], true: fmpq, target: _Target) -> str:
    """Return the words for the first slip that fits, unless that could easily be luck."""
    miss = abs(target.number - true)
    if miss <= target.slack or target.digits < min(_MOST_LUCK):
        return ""
    fitting = [words for words, number in slips if abs(number - target.number) <= target.slack]
    tried = max(len({number for _, number in slips} - {true}), _FEWEST_SLIPS)
    is_unlikely = tried * target.width / (10 * miss) <= _MOST_LUCK[min(target.digits, max(_MOST_LUCK))]
    # Odds and "1 in N" differ by just 1, often a single step of the last digit. But that slip is by far the commonest.
    is_about_odds = target.number >= 100 and target.width == 1
    return next((words for words in fitting if is_unlikely or (is_about_odds and words in _ODDS_SLIPS)), "")


def likely_slip(claim: Claim, value: sympy.Expr, program: list[str], setting: Setting) -> str:
    """Return words for the slip that explains a wrong claim, or no text. The query is the last text of `program`."""
    with metered():
        exact, targets = as_fraction(value), list(_targets(claim.printed, value, setting))
        values = list(_of_the_query(exact, program, setting)) if targets else []
        for target in targets:
            if (true := target.scale.printed(exact)) is not None:
                slips = [(words, n) for words, other in values if (n := target.scale.printed(other)) is not None]
                if found := _best([*slips, *_of_the_writing(claim, true, target)], true, target):
                    return found
    return ""
