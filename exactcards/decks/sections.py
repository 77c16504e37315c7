"""Text deck lists with headers, comments and sideboards: Magic, Pokémon and plain ones."""

import re
from dataclasses import dataclass, field

from exactcards.decks.entries import Entry, read_entries, starts_with_count
from exactcards.errors import ExactCardsError, located, shown

LEFT_OUT = r"side(?: ?board| deck)?|sb|maybe(?:board)?|considering|commanders?|companions?|extra(?: deck)?"
_POKEMON = r"pok[eé]mon|trainers?|energy"
_TYPES = r"(?:(?:other )?spell|creature|land|instant|artifact|enchantment|planeswalker|battle|monster|trap)s?"
_TYPES += rf"|sorcer(?:y|ies)|{_POKEMON}"
_SECTIONS = {
    "main": r"deck(?: ?list)?|main(?: ?deck| ?board)?",
    "out": LEFT_OUT + "|tokens?",
    "about": r"about|metadata",
    "type": _TYPES,
}
_HEADER = re.compile(
    r"(?://|#+|\[)?[-=* ]*(?:(?P<before>[0-9]{1,9}) )?(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in _SECTIONS.items())
    + r")(?: cards)?(?: ?[:-]? ?\(?(?P<count>[0-9]{1,9})(?: cards)?\)?)? ?[:\]]?[-=* ]*",
    re.IGNORECASE,
)
_MARKED_OUT = re.compile(rf"^SB:|\[(?:[^\[\]]*,)?(?:{LEFT_OUT})[\]{{,]|\{{noDeck\}}|\*CMDR\*", re.IGNORECASE)
_LOOSE_COUNT = re.compile(r"(.+?)[ ,;]+\(?([0-9]{1,3})x?\)?")
_TOTAL = re.compile(r"total(?: cards)? ?[:-] ?([0-9]{1,9})|([0-9]{1,9}) cards(?: total)?", re.IGNORECASE)
_LARGEST_SIDEBOARD = 15


@dataclass
class _Block:
    """Cards that no bare gap divides."""

    line: int
    entries: list[tuple[int, Entry]] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(entry.copies or 1 for _, entry in self.entries)


def _counts_below(lines: list[str]) -> list[int]:
    """Return the counts on the lines like "4 Island" that come next."""
    counts = []
    for line in lines:
        if not starts_with_count(line := line.lstrip("*- ")) or _HEADER.fullmatch(line) or _TOTAL.fullmatch(line):
            break
        counts.append(int(re.split(r"\D", line)[0]))
    return counts


def _section(line: str, below: list[str]) -> str | None:
    """Return the kind of header that a line is, if it is one."""
    header = _HEADER.fullmatch(line)
    if not header:
        return None
    section = next(name for name in _SECTIONS if header[name])
    number, counts = header["before"] or header["count"], _counts_below(below)
    if line.startswith(("/", "#")) or not (number or section == "type") or number == "0":
        return section
    # "Land: 24" or "20 Lands" is a card in a plain list, and a header above the cards that it counts.
    if section != "type":
        return section if counts or re.search("side|main|deck", line, re.IGNORECASE) else None
    if not number or (header["count"] and re.match(_POKEMON, line, re.IGNORECASE)):
        return section if counts else None
    return section if int(number) == sum(counts) or (header["count"] and int(number) == len(counts)) else None


def read_sections(lines: list[str]) -> list[Entry]:
    """Return the entries of the main deck, from tidy lines."""
    blocks: list[_Block] = []
    section, previous, stated = "main", "start", None
    seen: set[str] = set()
    filled = [(number, line) for number, line in enumerate(lines, 1) if line]
    texts = [line for _, line in filled]
    for place, (number, line) in enumerate(filled, 1):
        gap, previous = previous == "card" and not lines[number - 2], "other"
        if kind := _section(line, texts[place : place + 300]):
            if re.search("comm|comp", line, re.IGNORECASE):
                section = "commander"
            elif kind != "type" or section != "out":
                section = "main" if kind == "type" else kind
            seen.add(section)
        elif (total := _TOTAL.fullmatch(line)) and (total[1] or (place == len(filled) and blocks)):
            stated = number, int(total[1] or total[2])
        elif _MARKED_OUT.search(line):
            seen.add("out")
        elif line.startswith(("//", "#")):
            section = "main" if section == "commander" and gap else section
        elif section != "about" or starts_with_count(line):
            previous = "card"
            with located(f"line {number}"):
                if section == "about" or (section == "commander" and gap):
                    raise ExactCardsError(f"is {shown(line)} in the deck? Put a line 'Deck' above the deck")
                entries = read_entries(line)
            if section == "main":
                if gap or not blocks:
                    blocks.append(_Block(number))
                blocks[-1].entries += [(number, entry) for entry in entries]
    entries = _with_counts([item for block in _main_blocks(blocks, seen) for item in block.entries])
    if stated and stated[1] != (size := sum(entry.copies or 0 for entry in entries)):
        raise ExactCardsError(f"line {stated[0]}: the total is {stated[1]}, but {size} cards are listed; correct one")
    return entries


def _main_blocks(blocks: list[_Block], seen: set[str]) -> list[_Block]:
    """Return the blocks that are not a sideboard set off by a blank line."""
    if len(blocks) < 2 or "out" in seen:
        return blocks
    small = blocks[-1].size <= _LARGEST_SIDEBOARD
    if "main" in seen and not small:
        return blocks
    if "main" not in seen and len(blocks) == 2 and small:
        return blocks[:1]
    raise ExactCardsError(
        f"line {blocks[-1 if 'main' in seen else 1].line}: the blank line above may or may not start a sideboard; "
        "remove it, or write 'Sideboard' there"
    )


def _with_counts(numbered: list[tuple[int, Entry]]) -> list[Entry]:
    """Return the entries with a count each. Names alone are single cards only in a list of nothing else."""
    bare = [(number, entry) for number, entry in numbered if entry.copies is None]
    loose = [_LOOSE_COUNT.fullmatch(entry.name) for _, entry in bare]
    if len(bare) == len(numbered) > 1 and all(loose):  # every line is like "Opt 4"
        return [Entry(match[1], int(match[2])) for match in loose if match]
    if bare and (len(bare) < len(numbered) or len(bare) == 1 or any(loose)):
        number, entry = next((item for item, match in zip(bare, loose, strict=True) if not match), bare[0])
        raise ExactCardsError(
            f"line {number}: {shown(entry.name)} has no count; write it like '1 Opt', or start a comment with //"
        )
    return [Entry(entry.name, 1 if entry.copies is None else entry.copies) for _, entry in numbered]
