"""Numbers as people print them: reading their forms, judging them against exact values, and correcting them."""

from exactcards.printed.forms import read
from exactcards.printed.numerals import Edit, apply_edits
from exactcards.printed.verdicts import Judgement, formatted, judge

__all__ = ["Edit", "Judgement", "apply_edits", "formatted", "judge", "read"]
