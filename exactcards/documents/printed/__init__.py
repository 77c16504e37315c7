"""Numbers as people print them: reading their forms, judging them against exact values, and correcting them."""

from exactcards.documents.printed.forms import read
from exactcards.documents.printed.numerals import Edit, apply_edits
from exactcards.documents.printed.verdicts import Judgement, formatted, judge

__all__ = ["Edit", "Judgement", "apply_edits", "formatted", "judge", "read"]
