"""A claim's text, and how the doubts about what was meant bear on its verdict."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum

from exactcards.documents.claims.judging import judgement
from exactcards.documents.claims.setting import Setting
from exactcards.documents.printed import Edit, Judgement, apply_edits, read
from exactcards.documents.printed.equations import links
from exactcards.documents.printed.forms import HEDGE, NEAR
from exactcards.documents.printed.readings import Interval
from exactcards.documents.printed.visible import Visible
from exactcards.exact.exact import is_symbolic
from exactcards.runtime.errors import shown


class Unsure(Enum):
    """Why no verdict can be given, whatever the value is."""

    NO_NUMBER = "no number that can be read ends at the comment; put it right after one"
    CONTINUED = "it may be only the end of a longer expression; write all of that in digits, or reword it"
    CUT = "the marker stands inside a number; move it to the end"


@dataclass(frozen=True)
class Printed:
    """A claim's text. Two are equal if they say the same, wherever they stand."""

    text: str
    seen: Visible = field(compare=False)
    others: tuple[str, ...] = field(default=(), compare=False)  # other ways to read the words that end here
    unsure: Unsure | None = None
    delimited: bool = False  # its start is marked, as a formula's must be
    is_tex: bool = False
    per: int = 1  # from its heading, or from a percent sign after the marker
    per_is_for_chances: bool = False  # as a caption's is, which may stand over a column of means too
    way: str = ""  # such as " against", where the words near some odds say which way round they are
    # What the reader sees, if the writer has marked only a part of it, as in "1 in \claim{17}{...}".
    whole: str = field(default="", compare=False)

    def judged(self, value: object, setting: Setting) -> Judgement:
        """Return the verdict. Where another reading of the sentence would be right, it is unchecked."""
        if is_symbolic(value) and not self.delimited:
            return Judgement("unchecked", "the query gives a formula; state it in a code span or between $ signs")
        if self.unsure:
            return Judgement("unchecked", self.unsure.value)
        found = judgement(self.text + self.way, value, setting)
        if self.whole:
            return self._with_the_whole(found, judgement(self.whole + self.way, value, setting))
        if found.verdict not in ("wrong", "truncated"):
            return found
        for other in () if self.way or NEAR.match(self.text) else self.others:
            # The 1 of "33 to 1" is no number of its own, though any likely event rounds to it.
            if (other != "1" or value == 1) and judgement(other, value, setting).verdict == "right":
                return Judgement(
                    "unchecked", f"it is wrong as {shown(self.text)}, but right as {shown(other)}; reword it"
                )
        if found.edits and self._loses_something(corrected := apply_edits(self.text, found.edits)):
            note = f"{found.note}; it is not certain where the number starts, so correct it by hand"
            return replace(found, edits=None, instead=corrected, note=note)
        return found

    def _with_the_whole(self, part: Judgement, whole: Judgement) -> Judgement:
        """Return the verdict, given that the query may be about the marked part or about the whole."""
        bounds = [r for r in read(self.whole) if (None in (r.low, r.high) if isinstance(r, Interval) else r.side)]
        lead = self.whole.removesuffix(self.text)
        if NEAR.fullmatch(lead):
            edits = [Edit(start - len(lead), end - len(lead), new) for start, end, new in whole.edits or ()]
            return replace(whole, edits=edits or None)
        is_equation = not read(self.whole) and len(links(self.whole)) > 1
        if whole.verdict == "right":
            return whole
        if part.verdict == "right" and (bounds or is_equation):
            return Judgement("unchecked", f"it is right by itself, but not as {shown(self.whole)}; {whole.note}")
        is_same_quantity = is_equation or HEDGE.fullmatch(lead)
        if part.edits and not is_same_quantity:
            note = f"{part.note}; it is part of {shown(self.whole)}, so correct it by hand"
            return replace(part, edits=None, note=note)
        return part

    def _loses_something(self, corrected: str) -> bool:
        """Return whether a correction takes away what may not belong to the number: a dash, or the 4 of "4 611"."""
        doubtful_start = re.match(r"[-–]|[\d.,]+ (?=\d)", self.text)
        return not self.delimited and doubtful_start is not None and not corrected.startswith(doubtful_start[0])
