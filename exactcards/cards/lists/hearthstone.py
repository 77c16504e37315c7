"""Hearthstone's export, in which each card looks like a comment: ``# 2x (4) Fireball``."""

import re
from collections.abc import Iterator

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.lines import Line
from exactcards.runtime.csv_input import tidy
from exactcards.runtime.errors import ExactCardsError

_CARD = re.compile(r"#(?P<indent>\s+)(?P<count>[0-9]{1,9})\s?[x×]\s+\(\d+\)\s(?P<name>.+)")
_DECK_CODE = re.compile(r"AAE[A-Za-z0-9+/=…]*")
_COMMENT = re.compile(r"#(?! *\d+ ?[x×] )")


def recognises(lines: list[Line]) -> bool:
    return any(_CARD.fullmatch(line.text) or (_DECK_CODE.fullmatch(line.text) and line.text[18:]) for line in lines)


def read(lines: list[Line]) -> Iterator[Entry]:
    cards = [_CARD.fullmatch(line.written) for line in lines]
    if not any(cards):
        raise ExactCardsError("a Hearthstone deck code holds no names; paste the whole list, with its '# 2x' lines")
    margin = min(len(card["indent"]) for card in cards if card)
    for line, card in zip(lines, cards, strict=True):
        if card:  # a card that is indented under another is in that one's sideboard
            yield Entry(tidy(card["name"]), int(card["count"]), left_out="sideboard" * (len(card["indent"]) > margin))
        elif not _DECK_CODE.fullmatch(line.text) and not _COMMENT.match(line.text):
            raise line.error("is not a card; write it like '# 2x (4) Fireball'")
