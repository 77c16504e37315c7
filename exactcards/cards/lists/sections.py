"""Which cards of a text list are in the deck. Where a heading or a blank line leaves that open, the user is asked."""

import re
from dataclasses import dataclass, field

from exactcards.cards.lists.deck_list import USUAL_SIZES
from exactcards.cards.lists.headings import (
    ABOUT,
    DECK,
    Heading,
    is_card_type,
    sounds_like_a_part,
)
from exactcards.cards.lists.lines import Line
from exactcards.cards.lists.printings import Marks
from exactcards.runtime.errors import ExactCardsError

_LARGEST_SIDEBOARD = 15


@dataclass(eq=False)
class Card:
    """`copies` is None where the line has only a name. `after_gap` is true below a blank line with no heading."""

    line: Line
    marks: Marks
    copies: int | None
    after_gap: bool


@dataclass(eq=False)
class Section:
    """The cards under one heading. `part` is DECK, or the name of a part that is left out."""

    line: Line | None
    heading: Heading | None
    cards: list[Card] = field(default_factory=list)
    part: str = DECK


def size_of(cards: list[Card]) -> int:
    return sum(1 if card.copies is None else card.copies for card in cards)


def _is_whole(deck: int, more: int) -> bool:
    """Return whether so many cards are a whole deck without some more. 61 and 15 are, but 85 and 15 make 100."""
    return deck in USUAL_SIZES or (deck > 60 and deck + more not in USUAL_SIZES)


def assign_parts(sections: list[Section]) -> None:
    """Set the part of each section. A category belongs to the part whose heading came last."""
    current = sections[0]
    for place, section in enumerate(sections[1:], 1):
        assert section.heading and section.line
        if section.heading.part == "tokens" and _heads_token_makers(section, sections[place + 1 :]):
            section.heading = section.heading._replace(part=None)
        if section.heading.part:
            section.part, current = section.heading.part, section
        elif section.cards and not all(card.marks.part for card in section.cards):
            section.part = _part_of_category(section, current, sections)


def _heads_token_makers(section: Section, later: list[Section]) -> bool:
    """Tell a category "Tokens" from a list of tokens, which comes last and which Deckstats does not write."""
    from_deckstats = bool(section.line and re.match(r"//\w", section.line.text))
    return from_deckstats or any(other.heading and not other.heading.part and other.cards for other in later)


def _part_of_category(section: Section, current: Section, sections: list[Section]) -> str:
    """Return the part that a category is in, given the section whose heading last named a part."""
    assert section.heading and section.line
    unclear = section.line.error("may or may not head cards of the deck; write 'Deck' or 'Sideboard' above it")
    if not current.cards and current.part not in (DECK, ABOUT):
        return current.part
    if current.part not in ("sideboard", "maybeboard", "extra deck"):
        if _may_be_another_part(section, current, sections):
            raise unclear
        return DECK
    from_here = [card for other in sections[sections.index(current) :] for card in other.cards]
    if section.line.after_blank and (current.part != "sideboard" or size_of(from_here) > _LARGEST_SIDEBOARD):
        raise unclear
    return current.part


def _may_be_another_part(section: Section, current: Section, sections: list[Section]) -> bool:
    """Return whether an unknown heading could be "Sideboard" in another language, or some game's second deck."""
    heading, place = section.heading, sections.index(section)
    assert heading
    if is_card_type(heading.name):
        return False
    above = [other for other in sections[:place] if other.cards and other.part == DECK]
    below = [other for other in sections[place + 1 :] if other.cards]
    above_the_deck = any(other.heading and other.heading.part == DECK for other in sections[place + 1 :])
    if sounds_like_a_part(heading.name):
        return bool(above) or above_the_deck
    deck, size = size_of([card for other in above for card in other.cards]), size_of(section.cards)
    like_sideboard = len(above) == 1 and not below and size <= _LARGEST_SIDEBOARD
    if heading.is_comment:
        return like_sideboard and _is_whole(deck, size) and not (above[0].heading and not above[0].heading.part)
    return (like_sideboard and deck >= min(USUAL_SIZES)) or above_the_deck or bool(current.heading and current in above)


def part_of(card: Card, section: Section) -> str:
    """Return where a card is. Its own marks come first, but a category in brackets doesn't undo a sideboard heading."""
    if card.marks.part == DECK and section.heading and section.heading.name not in card.marks.categories:
        return section.part
    return card.marks.part or section.part


def in_deck(sections: list[Section]) -> list[Card]:
    return [card for section in sections for card in section.cards if part_of(card, section) == DECK]


def find_unheaded_sideboard(sections: list[Section]) -> None:
    """Mark the cards after a whole deck and a blank line as the sideboard, if the list shows none in another way."""
    placed = [(card, part_of(card, section)) for section in sections for card in section.cards]
    if any(part == "sideboard" for _, part in placed) or any(section.part == "sideboard" for section in sections):
        return
    cards = [card for card, part in placed if part == DECK]
    gaps = [place for place, card in enumerate(cards) if card.after_gap and place]
    if not gaps or all(card.marks.part for card in cards):
        return
    has_deck_heading = any(section.heading and section.heading.part == DECK for section in sections)
    before, after = size_of(cards[: gaps[-1]]), size_of(cards[gaps[-1] :])
    is_small = after <= _LARGEST_SIDEBOARD
    if has_deck_heading and not is_small:
        return
    if has_deck_heading or len(gaps) > 1 or not is_small or not _is_whole(before, after):
        if len({card.copies is None for card in cards}) > 1:
            return  # the list is refused for a missing count, which is the likelier slip
        raise ExactCardsError(
            f"line {cards[gaps[-1 if has_deck_heading else 0]].line.number}: the blank line above may or may not "
            "start a sideboard; remove it, or write 'Sideboard' there"
        )
    for card in cards[gaps[0] :]:
        card.marks = card.marks._replace(part="sideboard")


def require_clear_ends(sections: list[Section]) -> None:
    """Raise if the cards after a blank line, in a part that is left out, may be more of the deck."""
    deck = size_of(in_deck(sections))
    for section in sections:
        if section.part == DECK or (
            section.part == "sideboard" and size_of(section.cards) <= _LARGEST_SIDEBOARD and deck
        ):
            continue
        for place, card in enumerate(section.cards):
            if card.after_gap and not card.marks.part and not _is_whole(deck, size_of(section.cards[place:])):
                raise card.line.error("may or may not be in the deck; put a line 'Deck' above the deck")
