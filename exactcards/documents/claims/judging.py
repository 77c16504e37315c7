r"""From a printed text and a query's value to a verdict.

The text is taken as an equation, which usually has just one link. In ``P(\text{pair}) = 6/4165 \approx 0.00144``
the name is passed over, and each other link must say something true of the value.
"""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import sympy

from exactcards.documents.claims.expression_verdicts import expression_verdict, stated_by
from exactcards.documents.claims.setting import Setting
from exactcards.documents.printed import Edit, Judgement, apply_edits
from exactcards.documents.printed.equations import BOUNDS, DENIAL, Link, is_name, links
from exactcards.documents.printed.expressions import Unreadable
from exactcards.documents.printed.numerals import Digits
from exactcards.documents.printed.readings import Interval, Point
from exactcards.documents.printed.verdicts import readings_of
from exactcards.exact.digits import as_fraction
from exactcards.exact.exact import is_symbolic
from exactcards.output.render import plain_text
from exactcards.questions.variables import require_plain
from exactcards.runtime.errors import ExactCardsError, shown

_INFINITY = re.compile(r"\s*([-−]?)\+?(∞|oo|\\infty|infinity|infinite)\s*", re.IGNORECASE)
_POWER_WITHOUT_BRACES = re.compile(r"\^(?:[-+]|\d\.?\d)")
_FULL_STOP = re.compile(r"\s*(?:\\,)?(?<![.\\])[.,;]\Z")  # of a sentence that ends in mathematics
_WORST_FIRST = ("wrong", "unchecked", "truncated", "noise", "right")


def _is_decimal(text: str, setting: Setting) -> bool:
    """Return whether a text is a number that may have been rounded, and so no fraction or expression."""
    return any(isinstance(r, Point) and isinstance(r.numeral, Digits) for r in readings_of(text, setting.decimal))


def _number_verdict(link: Link, value: sympy.Expr, setting: Setting) -> Judgement | None:
    """Return the verdict on a link that is a printed form, or None if it is none."""
    lead = "" if link.relation == "=" else link.relation
    readings = readings_of(lead + link.text, setting.decimal)
    if not readings and link.relation == "≈":  # it has a hedge of its own
        lead, readings = "", readings_of(link.text, setting.decimal)
    if not readings:
        return None
    found = setting.judge_number(lead + link.text, as_fraction(value), decimal=setting.decimal)
    if any(isinstance(reading, Interval) and reading.hyphenated for reading in readings):
        subtraction = expression_verdict(link.text, link.relation, value, setting)
        found, other = (subtraction, found) if setting.is_tex else (found, subtraction)
        if found.verdict != "right" and other.verdict == "right":
            return Judgement("unchecked", "it may be a range or a subtraction; write a range with –, and minus with −")
    shift = link.start - len(lead)
    return replace(found, edits=found.edits and [Edit(a + shift, b + shift, text) for a, b, text in found.edits])


def _link_verdict(link: Link, value: sympy.Expr, setting: Setting) -> Judgement:
    infinity = _INFINITY.fullmatch(link.text)
    if infinity or value.is_infinite:
        if link.relation in BOUNDS:
            return Judgement("unchecked", "a bound with an infinite side is not checked")
        right = infinity is not None and value == (-sympy.oo if infinity[1] else sympy.oo)
        return Judgement("right") if right else Judgement("wrong", "only one of the two is infinite")
    if setting.is_tex and _POWER_WITHOUT_BRACES.search(link.text):
        return Judgement("unchecked", "TeX raises only the first character after ^; add braces, as in 2^{10}")
    if not is_symbolic(value):
        if found := _number_verdict(link, value, setting):
            return found
        if link.text.isidentifier():
            return Judgement("unchecked", f"{shown(link.text)} is not a form of number that can be read; use digits")
    return expression_verdict(link.text, link.relation, value, setting)


def _only_names(link: Link, value: sympy.Expr, setting: Setting, *, is_last: bool) -> bool:
    """Return whether a link is a name for the value. One such as n/m is arithmetic, if its letters have values."""
    if not is_name(link.text) or _INFINITY.fullmatch(link.text):
        return False
    if re.search(r"[-−+*/^!]|C\(|\\[dt]?(?:frac|binom)", link.text) or (is_last and is_symbolic(value)):
        with suppress(Unreadable):
            stated_by(link.text, value, setting)
            return False
    return True


def _statements(chain: list[Link], value: sympy.Expr, setting: Setting) -> list[Link]:
    """Return the links that say something of the value, each with its relation as seen from the value.

    The value stands at the first name. With no name it stands at the start, or at an end that is exactly it.
    """
    names = [link for link in chain if _only_names(link, value, setting, is_last=link is chain[-1])]
    last, at = chain[-1], chain.index(names[0]) if names else 0
    if not names and last.relation != "=" and not _is_decimal(last.text, setting):
        at = len(chain) - 1 if _link_verdict(last._replace(relation="="), value, setting).verdict == "right" else 0
    leftwards = [link.flipped(after.relation) for link, after in pairwise(chain[: at + 1])][::-1]
    found = [chain[at]._replace(relation="=")]
    for side in (leftwards, chain[at + 1 :]):
        if any(link.relation in BOUNDS for link in side[:-1]):
            raise ExactCardsError("what lies beyond an inequality says nothing of the value; mark each part by itself")
        rounded = False
        for link in side:
            rounded = rounded or link.relation == "≈"
            found.append(link._replace(relation="≈") if rounded and link.relation == "=" else link)
    passed_over = [link.start for link in names]
    return sorted((link for link in found if link.start not in passed_over), key=lambda link: link.start)


def _equation_verdict(printed: str, chain: list[Link], value: sympy.Expr, setting: Setting) -> Judgement:
    stated = _statements(chain, value, setting)
    if not stated:
        return Judgement("unchecked", f"{shown(printed)} states no number")
    verdicts = [(link, _link_verdict(link, value, setting)) for link in stated]
    link, found = min(verdicts, key=lambda pair: _WORST_FIRST.index(pair[1].verdict))
    if found.instead:
        found = replace(found, instead=printed[: link.start] + found.instead + printed[link.start + len(link.text) :])
    if len(stated) == 1 or found.verdict == "right":
        return found
    if found.verdict == "wrong" and is_symbolic(value) and readings_of(link.text, setting.decimal):
        return Judgement("unchecked", f"the query gives a formula, but {shown(link.text)} is a number; mark it apart")
    if sum(other.verdict != "right" for _, other in verdicts) > 1:  # correcting one link would leave it wrong
        return Judgement(found.verdict, f"{link.text}: {found.note}")
    # Only the rounded number at the end is corrected, and only if what leads up to it is right.
    if found.edits and not (link is stated[-1] and _is_decimal(link.text, setting)):
        found = replace(found, edits=None, instead=apply_edits(printed, found.edits))
    return replace(found, note=f"{link.text}: {found.note}")


def _verdict(printed: str, value: sympy.Expr, setting: Setting) -> Judgement:
    printed = _FULL_STOP.sub("", printed) if setting.is_tex else printed
    chain = [Link("=", 0, printed)] if readings_of(printed, setting.decimal) else links(printed)
    if any(DENIAL.search(re.sub(r"\(.*\)|\[.*\]", "", link.text)) for link in chain):
        return Judgement("unchecked", "it says what the value is not, and that is not checked")
    if len(chain) > 1:
        return _equation_verdict(printed, chain, value, setting)
    return _link_verdict(chain[0], value, setting)


def judgement(printed: str, value: object, setting: Setting) -> Judgement:
    """Return the verdict on a printed number, expression or equation. Any edits in it make the text right."""
    require_plain(value)
    if not isinstance(value, sympy.Expr):
        raise ExactCardsError(f"the query gives {shown(plain_text(value))}, which is not a number; ask for one")
    found = _verdict(printed, value, setting)
    if found.edits and _verdict(apply_edits(printed, found.edits), value, setting).verdict != "right":
        return replace(found, edits=None)
    return found
