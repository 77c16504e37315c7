"""Lists of counts and names under optional headings: typed ones, and the text exports of Magic sites."""

import re
from dataclasses import dataclass, field

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.entries import read_entries, require_name, starts_with_count
from exactcards.cards.lists.headings import ABOUT, DECK, Heading, headings, is_card_type, is_comment
from exactcards.cards.lists.lines import Line, require_total
from exactcards.cards.lists.printings import Marks, has_set, read_marks
from exactcards.runtime.errors import ExactCardsError, located, shown

_TOTAL = re.compile(r"(?:grand )?total(?: cards)? ?[:-]? ?([0-9]{1,9})(?: cards)?", re.IGNORECASE)
_TOTAL_AT_END = re.compile(r"([0-9]{1,9}) (?:cards(?: total)?|total(?: cards)?)", re.IGNORECASE)
_ABOUT_A_BOARD = re.compile(r"\W*(?:side|maybe|wish)[- ]?board", re.IGNORECASE)
_LOOSE_COUNT = re.compile(r"(.+?)[ ,;]+\(?([0-9]{1,3})(?:\.0+)?x?\)?")
_LARGEST_SIDEBOARD = 15
_SMALLEST_DECK = 40  # of a game with sideboards


@dataclass(eq=False)
class _Card:
    """`copies` is None where the line has only a name. `after_gap` is true below a blank line with no heading."""

    line: Line
    marks: Marks
    copies: int | None
    after_gap: bool


@dataclass(eq=False)
class _Section:
    """The cards under one heading. `part` is DECK, or the name of a part that is left out."""

    line: Line | None
    heading: Heading | None
    cards: list[_Card] = field(default_factory=list)
    part: str = DECK


def read(lines: list[Line]) -> list[Entry]:
    totals = {line: int(total[1]) for line in lines if (total := _TOTAL.fullmatch(line.text))}
    if len(lines) > 1 and (total := _TOTAL_AT_END.fullmatch(lines[-1].text)):
        totals[lines[-1]] = int(total[1])
    sections = _sections([line for line in lines if line not in totals], max(totals.values(), default=None))
    _assign_parts(sections)
    _find_unheaded_sideboard(sections)
    _require_counts([card for section in sections for card in section.cards if _part(card, section) == DECK])
    entries = [_entry(card, section) for section in sections for card in section.cards]
    entries = _without_total(entries)
    for line, stated in totals.items():
        require_total(line, stated, sum(entry.copies for entry in entries if not entry.left_out))
    _require_clear_names(entries)
    return entries


def _without_total(entries: list[Entry]) -> list[Entry]:
    """Drop a line such as "60 Cards" wherever it stands, if it counts the rest of the deck."""
    deck = [entry for entry in entries if not entry.left_out]
    size = sum(entry.copies for entry in deck)
    totals = [entry for entry in deck if _TOTAL_AT_END.fullmatch(f"{entry.copies} {entry.name}")]
    return [entry for entry in entries if not (entry in totals and 2 * entry.copies == size)]


def _require_clear_names(entries: list[Entry]) -> None:
    names = {entry.name for entry in entries}
    if len(entries) == 1 and re.search(r"\D [0-9]{1,3}x? [^\W\d]", entries[0].name):
        raise ExactCardsError(f"{shown(entries[0].name)} looks like several cards; part them with commas")
    for name in sorted(names):
        if (marked := re.fullmatch(r"(.+) \(([a-z]{3})\)", name)) and marked[1] in names and marked[2] != "red":
            raise ExactCardsError(
                f"{shown(name)} may be a printing of {shown(marked[1])}, or another card; "
                "write a set's code in capitals, or drop the brackets from the name"
            )


def _sections(lines: list[Line], total: int | None) -> list[_Section]:
    counted = [line for line in lines if starts_with_count(line.text)]
    all_have_sets = all(has_set(line.text) for line in counted)
    sections, follows_card, gap = [_Section(None, None)], False, False
    for line, heading in zip(lines, headings(lines, total), strict=True):
        under_about = sections[-1].heading and sections[-1].heading.part == ABOUT
        is_card = not heading and not is_comment(line) and not under_about
        gap = gap or (follows_card and line.after_blank)
        about_a_board = is_comment(line) and not (heading and heading.part) and _ABOUT_A_BOARD.match(line.text)
        if about_a_board and any(below.number == line.number + 1 for below in counted):
            raise line.error("may or may not head cards of the deck; write 'Deck' or 'Sideboard' there")
        if heading:
            sections.append(_Section(line, heading))
        elif under_about and starts_with_count(line.text):
            raise line.error("may or may not be in the deck; put a line 'Deck' above the deck")
        elif is_card:
            sections[-1].cards += _cards(line, gap, all_have_sets)
        if is_card or re.search(r"\w", line.text):  # a rule such as "// -----" changes nothing
            follows_card, gap = is_card, False
    return sections


def _cards(line: Line, after_gap: bool, all_have_sets: bool) -> list[_Card]:
    text, in_sideboard = re.subn(r"^SB: ?", "", line.text, flags=re.IGNORECASE)
    cards: list[_Card] = []
    with located(f"line {line.number}"):
        for written, copies in read_entries(text):
            marks = read_marks(written, all_have_sets=all_have_sets)
            require_name(marks.name)
            marks = marks._replace(part="sideboard") if in_sideboard else marks
            cards.append(_Card(line, marks, copies, after_gap and not cards))
    return cards


def _size(cards: list[_Card]) -> int:
    return sum(1 if card.copies is None else card.copies for card in cards)


def _assign_parts(sections: list[_Section]) -> None:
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
        if section.part in ("commander", "companion", "leader"):
            for card in section.cards:
                if card.after_gap and not card.marks.part:
                    raise card.line.error("may or may not be in the deck; put a line 'Deck' above the deck")


def _heads_token_makers(section: _Section, later: list[_Section]) -> bool:
    """Tell a category "Tokens" from a list of tokens, which comes last and which Deckstats does not write."""
    from_deckstats = bool(section.line and re.match(r"//\w", section.line.text))
    return from_deckstats or any(other.heading and not other.heading.part and other.cards for other in later)


def _part_of_category(section: _Section, current: _Section, sections: list[_Section]) -> str:
    """Return the part that a category is in, given the section whose heading last named a part."""
    assert section.heading and section.line
    heading, unclear = (
        section.heading,
        section.line.error("may or may not head cards of the deck; write 'Deck' or 'Sideboard' above it"),
    )
    if current.part == DECK:
        if heading.is_comment or is_card_type(heading.name):
            return DECK
        # An unknown word could be "Sideboard" in another language, or some game's second deck.
        filled = [other for other in sections if other.cards]
        like_sideboard = len(filled) == 2 and section is filled[1] and _size(filled[0].cards) >= _SMALLEST_DECK
        like_sideboard = like_sideboard and _size(section.cards) <= _LARGEST_SIDEBOARD
        if like_sideboard or (current.heading and current.cards) or re.search("deck|board", heading.name, re.I):
            raise unclear
        return DECK
    if not current.cards and current.part != ABOUT:
        return current.part
    if current.part not in ("sideboard", "maybeboard", "extra deck"):
        return DECK
    from_here = [card for other in sections[sections.index(current) :] for card in other.cards]
    if section.line.after_blank and (current.part != "sideboard" or _size(from_here) > _LARGEST_SIDEBOARD):
        raise unclear
    return current.part


def _part(card: _Card, section: _Section) -> str:
    """Return where a card is. Its own marks come first, but a category in brackets doesn't undo a sideboard heading."""
    if card.marks.part == DECK and section.heading and section.heading.name not in card.marks.categories:
        return section.part
    return card.marks.part or section.part


def _find_unheaded_sideboard(sections: list[_Section]) -> None:
    """Mark the cards after a blank line as the sideboard, where the list has no other way to show one."""
    placed = [(card, _part(card, section)) for section in sections for card in section.cards]
    if any(part == "sideboard" for _, part in placed) or any(section.part == "sideboard" for section in sections):
        return
    cards = [card for card, part in placed if part == DECK]
    gaps = [place for place, card in enumerate(cards) if card.after_gap and place]
    if not gaps or all(card.marks.part for card in cards):
        return
    has_deck_heading = any(section.heading and section.heading.part == DECK for section in sections)
    is_small = _size(cards[gaps[-1] :]) <= _LARGEST_SIDEBOARD
    if has_deck_heading and not is_small:
        return
    if has_deck_heading or len(gaps) > 1 or not is_small:
        raise ExactCardsError(
            f"line {cards[gaps[-1 if has_deck_heading else 0]].line.number}: the blank line above may or may not "
            "start a sideboard; remove it, or write 'Sideboard' there"
        )
    for card in cards[gaps[0] :]:
        card.marks = card.marks._replace(part="sideboard")


def _require_counts(cards: list[_Card]) -> None:
    """Read lines like "Opt 4" where all are so. Names alone are single cards only in a list of nothing else."""
    bare = [card for card in cards if card.copies is None]
    loose = [_LOOSE_COUNT.fullmatch(card.marks.name) for card in bare]
    if len(bare) == len(cards) > 1 and all(loose):
        for card, match in zip(bare, filter(None, loose), strict=True):
            card.marks, card.copies = card.marks._replace(name=match[1]), int(match[2])
    elif bare and (len(bare) < len(cards) or len(bare) == 1 or any(loose)):
        card = next((card for card, match in zip(bare, loose, strict=True) if not match), bare[0])
        raise ExactCardsError(
            f"line {card.line.number}: {shown(card.marks.name)} has no count; "
            "write it like '1 Opt', or start a comment with //"
        )


def _entry(card: _Card, section: _Section) -> Entry:
    part, categories = _part(card, section), card.marks.categories
    if section.heading and not section.heading.part:
        categories = (*categories, section.heading.name)
    return Entry(card.marks.name, _size([card]), tuple(dict.fromkeys(categories)), "" if part == DECK else part)
