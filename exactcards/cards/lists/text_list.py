"""Lists of counts and names under optional headings: typed ones, and the text exports of Magic sites."""

import re

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.entries import not_a_name, read_entries, reads_as_prose, require_name, starts_with_count
from exactcards.cards.lists.headings import (
    ABOUT,
    DECK,
    headings,
    is_comment,
    part_named,
)
from exactcards.cards.lists.lines import Line, require_total
from exactcards.cards.lists.printings import has_set, read_marks
from exactcards.cards.lists.sections import (
    Card,
    Section,
    assign_parts,
    find_unheaded_sideboard,
    in_deck,
    part_of,
    require_clear_ends,
    size_of,
)
from exactcards.runtime.errors import ExactCardsError, located, shown

_TOTAL = re.compile(r"(?:grand )?total(?: cards)? ?[:-]? ?([0-9]{1,9})(?: cards)?", re.IGNORECASE)
_TOTAL_AT_END = re.compile(r"([0-9]{1,9}) (?:cards(?: total)?|total(?: cards)?)", re.IGNORECASE)
_ABOUT_A_BOARD = re.compile(r"\W*(?:(?:side|maybe|wish)[- ]?board|(?:side|extra|planar|scheme) deck)", re.IGNORECASE)
_LOOSE_COUNT = re.compile(r"(.+?)[ ,;]+\(?([0-9]{1,3})(?:\.0+)?x?\)?")
_FEW_CARDS = ("commander", "companion", "leader")  # parts of one or two cards


def read(lines: list[Line]) -> list[Entry]:
    totals = {line: int(total[1]) for line in lines if (total := _TOTAL.fullmatch(line.text))}
    if len(lines) > 1 and (total := _TOTAL_AT_END.fullmatch(lines[-1].text)):
        totals[lines[-1]] = int(total[1])
    sections = _sections([line for line in lines if line not in totals], max(totals.values(), default=None))
    assign_parts(sections)
    _read_loose_counts(in_deck(sections))
    find_unheaded_sideboard(sections)
    require_clear_ends(sections)
    _require_counts(in_deck(sections))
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
    commanders = {entry.name for entry in entries if entry.left_out == "commander"}
    if twice := [entry.name for entry in entries if entry.name in commanders and not entry.left_out]:
        raise ExactCardsError(f"{shown(twice[0])} is listed as the commander and in the deck; keep one")
    for name in sorted(names):
        if (marked := re.fullmatch(r"(.+) \(([a-z]{3})\)", name)) and marked[1] in names and marked[2] != "red":
            raise ExactCardsError(
                f"{shown(name)} may be a printing of {shown(marked[1])}, or another card; "
                "write a set's code in capitals, or drop the brackets from the name"
            )


def _sections(lines: list[Line], total: int | None) -> list[Section]:
    counted = [line for line in lines if starts_with_count(line.text)]
    all_have_sets = all(has_set(line.text) for line in counted)
    sections, follows_card, gap = [Section(None, None)], False, False
    for line, heading in zip(lines, headings(lines, total), strict=True):
        under_about = sections[-1].heading and sections[-1].heading.part == ABOUT
        is_card = not heading and not is_comment(line) and not under_about
        gap = gap or (follows_card and line.after_blank)
        about_a_board = is_comment(line) and not (heading and heading.part) and _ABOUT_A_BOARD.match(line.text)
        if about_a_board and any(below.number == line.number + 1 for below in counted):
            raise line.error("may or may not head cards of the deck; write 'Deck' or 'Sideboard' there")
        if heading:
            sections.append(Section(line, heading))
        elif under_about and starts_with_count(line.text):
            raise line.error("may or may not be in the deck; put a line 'Deck' above the deck")
        elif is_card:
            _require_clear_label(line, sections[-1])
            sections[-1].cards += _cards(line, gap, all_have_sets)
        if is_card or re.search(r"\w", line.text):  # a rule such as "// -----" changes nothing
            follows_card, gap = is_card, False
    return sections


def _label(line: Line) -> tuple[str | None, str]:
    """Return the part that a line such as "Commander: 1 Krenko" names, if it names one, and the line's cards."""
    label, _, rest = line.text.partition(":")
    part = part_named(label) if re.search(r"[^\W\d]", rest) else None
    return (part, rest.strip()) if part and part != ABOUT else (None, line.text)


def _require_clear_label(line: Line, section: Section) -> None:
    """Raise for a plain line right below "Sideboard: 2 Abrade", which may go on with that part. "SB:" does not."""
    if section.cards and not line.after_blank and not _label(line)[0]:
        above = section.cards[-1].line
        if _label(above)[0] not in (None, DECK, *_FEW_CARDS) and not above.text.upper().startswith("SB"):
            raise line.error("may or may not be in the deck; put the heading above it on a line of its own")


def _cards(line: Line, after_gap: bool, all_have_sets: bool) -> list[Card]:
    part, text = _label(line)
    cards: list[Card] = []
    with located(f"line {line.number}"):
        for written, copies in read_entries(text):
            marks = read_marks(written, all_have_sets=all_have_sets)
            require_name(marks.name)
            cards.append(Card(line, marks._replace(part=part or marks.part), copies, after_gap and not cards))
    return cards


def _read_loose_counts(cards: list[Card]) -> None:
    """Read lines like "Opt 4", where all are so."""
    loose = [_LOOSE_COUNT.fullmatch(card.marks.name) if card.copies is None else None for card in cards]
    if len(cards) > 1 and all(loose):
        for card, match in zip(cards, filter(None, loose), strict=True):
            card.marks, card.copies = card.marks._replace(name=match[1]), int(match[2])


def _require_counts(cards: list[Card]) -> None:
    """Raise for a name with no count. Names alone are single cards only in a list of nothing else."""
    bare = [card for card in cards if card.copies is None]
    loose = [_LOOSE_COUNT.fullmatch(card.marks.name) or re.search(r": [0-9]+x? ", card.marks.name) for card in bare]
    if bare and (len(bare) < len(cards) or len(bare) == 1 or any(loose)):
        card = next((card for card, match in zip(bare, loose, strict=True) if not match), bare[0])
        raise ExactCardsError(
            f"line {card.line.number}: {shown(card.marks.name)} has no count; "
            "write it like '1 Opt', or start a comment with //"
        )
    if prose := [card for card in bare if reads_as_prose(card.marks.name)]:
        with located(f"line {prose[0].line.number}"):
            raise not_a_name(prose[0].marks.name)


def _entry(card: Card, section: Section) -> Entry:
    part, categories = part_of(card, section), card.marks.categories
    if section.heading and not section.heading.part:
        categories = (*categories, section.heading.name)
    return Entry(card.marks.name, size_of([card]), tuple(dict.fromkeys(categories)), "" if part == DECK else part)
