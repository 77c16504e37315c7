"""Which way round some odds are meant, going by the words near them."""

import re

from exactcards.documents.printed.forms import read

_SIDE = r"favou?rite|underdog|long\s?shot|outsider"
_AFTER = re.compile(
    rf"(?:\sodds)?[-\s]\(?(?:(against|in\s(?:your\s|our\s|my\s)?favou?r|dog\b|on(?=\s*(?:[.,;)]|\Z)))"
    rf"|(?:(?!the |an? |for |to |and )\w+\s)?({_SIDE}))",
    re.IGNORECASE,
)
# In the same clause: "the odds against a flush are", or "you are the favourite, at".
_BEFORE = re.compile(
    r"\b(?:odds|chances)\s(?:are\s)?(against|in\sfavou?r)\b(?:(?!\b(?:odds|and|but|for)\b)[^.,;!?])*\Z"
    rf"|\b({_SIDE}|favou?red)s?(?:\sto\s\w+)?,?\s(?:at|by)\s(?:odds\sof\s)?\Z",
    re.IGNORECASE,
)
_HEADING = re.compile(r"\bodds\W+(against|in\sfavou?r)\b", re.IGNORECASE)


def way_of(text: str, before: str, after: str, heading: str = "") -> str:
    """Return the words that complete some odds. There are none for another form, or if nothing near gives the way.

    >>> way_of("2 to 1", "The odds against it are ", "."), way_of("2:1", "a ", " favourite"), way_of("2%", "", " on")
    (' against', ' favourite', '')
    """
    before, after = (re.sub(r"[\s~]+", " ", words) for words in (before, after))
    words = _AFTER.match(after) or _BEFORE.search(before) or _HEADING.search(heading)
    if not words or not read(f"{text} against"):
        return ""
    way = words[words.lastindex or 0].lower()
    return " in favour" if way.startswith("in ") else " " + re.sub("red$", "rite", way)
