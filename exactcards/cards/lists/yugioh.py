"""Yu-Gi-Oh's .ydk, which has a line with a passcode for each copy."""

import re
from collections.abc import Iterator

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.lines import Line

_PARTS = {"#main": "", "#extra": "extra deck", "!side": "sideboard", "#side": "sideboard"}


def recognises(lines: list[Line]) -> bool:
    has_counts = any(re.match(r"\d+x? \D", line.text) for line in lines)
    return not has_counts and any(line.text.lower() == "#main" for line in lines)


def read(lines: list[Line]) -> Iterator[Entry]:
    part = None
    for line in lines:
        if line.text.lower() in _PARTS:
            part = _PARTS[line.text.lower()]
        elif not line.text.startswith("#"):
            if part is None or not re.fullmatch("[0-9]+", line.text):
                raise line.error("is not a passcode under #main; remove it")
            yield Entry(line.text, 1, left_out=part)
