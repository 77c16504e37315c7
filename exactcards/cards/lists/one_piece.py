"""One Piece lists from OPTCG Sim: ``4xOP01-016``. The leader is not marked, so it counts as a card."""

import re
from collections.abc import Iterator

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.lines import Line

_CODE = r"(?P<code>[A-Z]{1,4}[0-9]{0,2}-[0-9]{3})(?:_[a-z][0-9]{1,2})?"  # the ending names another picture
_CARD = re.compile(rf"(?P<count>[0-9]{{1,9}})(?: ?x ?| ){_CODE}", re.IGNORECASE)


def recognises(lines: list[Line]) -> bool:
    return any(_CARD.fullmatch(line.text) and " " not in line.text for line in lines)


def read(lines: list[Line]) -> Iterator[Entry]:
    for line in lines:
        if card := _CARD.fullmatch(line.text):
            yield Entry(card["code"], int(card["count"]))
        elif not line.text.startswith(("#", "//")):
            raise line.error("is not a card of a One Piece list; write it like '4xOP01-016'")
