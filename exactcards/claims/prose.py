"""Which words of a sentence a comment is about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exactcards.claims.judging import judgement
from exactcards.claims.marks import Visible
from exactcards.digits import is_real
from exactcards.errors import shown
from exactcards.exact import is_symbolic
from exactcards.printed import Judgement, readings_at_end

_CODE_SPAN = re.compile(r"(?:`([^`\r\n]+)`|<code>([^<\r\n]+)</code>)[\s*_]*$")


@dataclass(frozen=True)
class Printed:
    """A claim's text, with what makes it less than certain that this is the text that was meant."""

    seen: Visible
    shorter: Sequence[str] = ()  # forms that end at the same place
    continued: bool = False  # it may be the tail of a longer expression
    delimited: bool = True  # its start is marked, as a formula's must be
    readable: bool = True
    change: bool = False  # "from 40% to 55%" may be a range, or a change whose end is the claim
    in_percent: bool = False  # its column's heading has the percent sign

    def judged(self, value: Any, *, scope: Mapping[str, Any], decimal: str | None) -> Judgement:
        """Return the verdict. Where another reading of the sentence would be right, it is unchecked."""
        if is_symbolic(value) and not self.delimited:
            return Judgement("unchecked", "the query gives a formula; state it in a code span before the comment")
        if not self.readable:
            return Judgement("unchecked", "no number that can be read ends at the comment; put it right after one")
        found = judgement(self.seen.text, value, scope, decimal)
        if self.in_percent and found.verdict != "right" and is_real(value) and 0 <= value <= 1:
            found = judgement(self.seen.text, value * 100, scope, decimal)
        if (
            self.change
            and found.verdict == "right"
            and judgement(self.shorter[-1], value, {}, decimal).verdict != "right"
        ):
            return Judgement(
                "unchecked", "it is right as a range, but its last number is not; write a range with a dash"
            )
        if found.verdict in ("wrong", "truncated"):
            for text in self.shorter:
                # The 1 of "33 to 1" is no number of its own, though any likely event rounds to it.
                if (text != "1" or value == 1) and judgement(text, value, {}, decimal).verdict == "right":
                    return Judgement(
                        "unchecked", f"it is wrong as a whole, but its end {shown(text)} is right; reword it"
                    )
            if self.continued:
                return Judgement("unchecked", "it may be only the end of a longer expression; reword it")
        return found


def printed_before(source: str, end: int, seen: Visible, decimal: str | None) -> Printed:
    """Return the longest form at the end of some visible text, or the whole of a code span that ends it."""
    starts, continued = readings_at_end(seen.text, decimal)
    if code := _CODE_SPAN.search(source, max(0, end - 4000), end):
        first, last = code.span(code.lastindex or 0)
        if not starts or seen.spans[starts[0]][0] >= first:
            return Printed(Visible(source[first:last], [(i, i + 1) for i in range(first, last)]).stripped())
    if not starts:
        word = re.split(r"[\s|]", seen.text)[-1][-40:]
        readable = bool(re.fullmatch(r"-?(∞|\\infty|infinit[ey])", word))
        return Printed(seen.after(len(seen.text) - len(word)), delimited=False, readable=readable)
    shorter = [seen.text[start:] for start in starts[1:] if seen.text[:start].rstrip()[-1] not in "<>≤≥=:"]
    before, form = seen.text[: starts[0]].split(), seen.text[starts[0] :].split()
    change = bool(shorter) and "to" in form and form[-1] != "1" and "from" in map(str.lower, before[-2:])
    return Printed(seen.after(starts[0]), shorter, continued, delimited=False, change=change)
