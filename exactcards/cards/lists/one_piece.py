"""One Piece lists, as OPTCG Sim writes them (``4xOP01-016``), and the leader, which their exports do not mark."""

import re

from exactcards.cards.lists.deck_list import DeckList
from exactcards.cards.lists.lines import Line
from exactcards.runtime.errors import ExactCardsError

_DECK_SIZE = 50
_CODE = re.compile(r"\b(?:(?:OP|ST|EB|PRB)[0-9]{2}|P)-[0-9]{3}\b", re.IGNORECASE)
# An ending such as _p1 names another picture.
_CARD = re.compile(
    r"((?:leader: )?[0-9]{1,9})(?: ?x ?| )([A-Z]{1,4}[0-9]{0,2}-[0-9]{3})(?:_[a-z][0-9]{1,2})?", re.IGNORECASE
)


def as_plain_lines(lines: list[Line]) -> list[Line]:
    """Return a list from OPTCG Sim with its cards written as ``4 OP01-016``, and any other list as it is."""
    cards = {line: card for line in lines if (card := _CARD.fullmatch(line.text))}
    if all(" " in line.text for line in cards):
        return lines
    plain: list[Line] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if card := cards.get(line):  # the game has no sideboard, so a blank line between two cards means nothing
            line = line._replace(text=f"{card[1]} {card[2]}", after_blank=line.after_blank and above not in cards)
        plain.append(line)
    return plain


def without_leader(deck: DeckList) -> DeckList:
    """Take the leader out of a One Piece list that has more cards than a deck. It is one copy, and first or last."""
    if "leader" in deck.left_out or sum(deck.values()) <= _DECK_SIZE or not all(map(_CODE.search, deck)):
        return deck
    first, *_, last = [*deck, *deck]
    singles = [card for card, copies in deck.items() if copies == 1]
    if first not in singles and singles != [last]:
        raise ExactCardsError(f"this One Piece list has over {_DECK_SIZE} cards and no clear leader; put that first")
    return deck.without(singles[0], "leader")
