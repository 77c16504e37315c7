"""The unit that a heading such as "chance (%)" gives to the bare numbers below it."""

import re
from dataclasses import replace

from flint import fmpq

from exactcards.documents.printed.verdicts import Judgement, judge

# The sign of "lands for 90%" belongs to its number, and is no unit.
_UNIT = re.compile(
    r"(?<![\d\s\\])\s*\\?[%％](?!\d)|^\s*\\?[%％](?!\d)|(?<!\d )\b(?:per ?cent(?:age)?s?|pct|prozent)\b"
    r"|(?<!\d)(?<!\d )(?P<mille>‰|\bper ?mille\b)"
    r"|(?<!\d )\bper (?:(?P<count>10[0,]*0)|(?P<word>hundred|thousand|million))\b",
    re.IGNORECASE,
)


def per_whole(heading: str) -> int:
    """Return how many of a heading's unit make a whole, or 1 if it names no unit.

    >>> [per_whole(text) for text in ("chance (%)", "Win %", "per 10,000 hands", "lands for 90%")]
    [100, 100, 10000, 1]
    """
    unit = _UNIT.search(heading)
    if not unit:
        return 1
    if unit["word"]:
        return {"hundred": 100, "thousand": 1000, "million": 10**6}[unit["word"].lower()]
    return int(unit["count"].replace(",", "")) if unit["count"] else 1000 if unit["mille"] else 100


def is_mean(query: str) -> bool:
    """Return whether a query asks for a mean, to which the unit of a whole table need not apply."""
    return bool(re.search(r"\b(?:E|variance)\(", query))


def _is_in_unit(query: str, per: int) -> bool:
    """Return whether a query's last step is a product with the factor `per`, as "100 * P(...)" is."""
    last_step = re.split("[;\n]", query.strip("; \n"))[-1]
    while str(per) in last_step and (outside := re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", last_step)) != last_step:
        last_step = outside
    has_factor = re.search(rf"(?:^|(?<!\*)\*)\s*{per}(?:\.0)?\s*(?:$|/|\*(?!\*))", last_step)
    return bool(has_factor) and "*" in query and not re.search("[-+]", last_step)


def judge_under_heading(
    text: str, exact: fmpq, *, decimal: str | None, per: int, query: str, only_chances: bool = False
) -> Judgement:
    """Return the verdict on a cell whose heading counts `per` to the whole. The query may be in that unit already.

    If the unit holds for `only_chances`, a mean may be printed as it is.

    >>> [judge_under_heading(text, fmpq(19, 33), decimal=None, per=100, query="p").verdict for text in ("57.6", "0.58")]
    ['right', 'unchecked']
    """
    if per == 1 or _is_in_unit(query, per):
        return judge(text, exact, decimal=decimal)
    in_unit = judge(text, exact, decimal=decimal, per=per)
    if in_unit.verdict == "right":
        return in_unit
    as_it_is = judge(text, exact, decimal=decimal)
    may_have_no_unit = only_chances and is_mean(query)
    if may_have_no_unit and as_it_is.verdict != "right":
        return replace(as_it_is, edits=None)  # since it is not known in which unit to correct it
    if may_have_no_unit or abs(exact) > 1:  # no chance, and so probably in the heading's unit
        return as_it_is
    if as_it_is.verdict == "right" and re.search("[1-9]", text):
        return Judgement("unchecked", f"it is right only without its heading's unit; multiply it or the query by {per}")
    return in_unit
