"""XMage's .dck: cards like ``4 [M21:159] Shock``, among lines for the deck's name and its layout on screen."""

import re
from collections.abc import Iterator

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.lines import Line

_CARD = re.compile(r"(?P<sideboard>SB: ?)?(?P<count>[0-9]{1,9}) ?\[[^\[\]:]*:[^\[\]]*\] ?(?P<name>.+)", re.IGNORECASE)
_SETTING = re.compile(r"(?:NAME|AUTHOR|LAYOUT MAIN|LAYOUT SIDEBOARD):", re.IGNORECASE)


def recognises(lines: list[Line]) -> bool:
    return any(_SETTING.match(line.text) for line in lines) and any(_CARD.fullmatch(line.text) for line in lines)


def read(lines: list[Line]) -> Iterator[Entry]:
    for line in lines:
        if card := _CARD.fullmatch(line.text):
            yield Entry(card["name"], int(card["count"]), left_out="sideboard" if card["sideboard"] else "")
        elif not _SETTING.match(line.text) and not line.text.startswith(("#", "//")):
            raise line.error("is not a card of an XMage deck; write it like '4 [M21:159] Shock'")
