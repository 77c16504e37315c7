"""Text deck lists with headers, comments and sideboards: Magic, Pokémon and plain ones."""

import re
from dataclasses import dataclass, field

from exactcards.decks.entries import Entry, read_entries, starts_with_count
from exactcards.errors import ExactCardsError, located, shown

LEFT_OUT = r"side(?: ?board| deck)?|sb|maybe(?:board)?|considering|commanders?|companions?|extra(?: deck)?|tokens?"
_SECTIONS = {
    "main": r"deck(?: ?list)?|main(?: ?deck| ?board)?",
    "out": LEFT_OUT,
    "about": r"about|metadata",
    "type": r"(?:creature|land|instant|spell|artifact|enchantment|planeswalker|battle|monster|trap|trainer)s?"
    r"(?: cards)?|sorcer(?:y|ies)|pok[eé]mon(?: cards)?|energy(?: cards)?",
}
_HEADER = re.compile(
    r"(?://|#+|\[)? ?(?:\d+ (?=side|main))?(?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in _SECTIONS.items())
    + r")(?: ?[:-]? ?\(?(?P<count>\d+)(?: cards)?\)?)? ?[:\]]?",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"total(?: cards)? ?[:-] ?([0-9]{1,9})", re.IGNORECASE)
_LARGEST_SIDEBOARD = 15


@dataclass
class _Block:
    """Cards on consecutive lines. `after_gap` says that only blank lines part it from earlier cards."""

    line: int
    after_gap: bool
    entries: list[tuple[int, Entry]] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(entry.copies or 1 for _, entry in self.entries)


def _section(line: str, following: str) -> str | None:
    """Return the kind of header that a line is, if it is one."""
    header = _HEADER.fullmatch(line)
    if not header:
        return None
    section = next(name for name in _SECTIONS if header[name])
    # "Land: 24" is a card in a plain list, and a header above lines like "4 Island".
    is_card = section == "type" and not starts_with_count(following.lstrip("*- ")) and header["count"] != "0"
    return None if is_card and not line.startswith(("/", "#")) else section


def read_sections(lines: list[str]) -> list[Entry]:
    """Return the entries of the main deck, from tidy lines."""
    blocks: list[_Block] = []
    section, previous, stated = "main", "start", None
    seen: set[str] = set()
    filled = [(number, line) for number, line in enumerate(lines, 1) if line]
    for (number, line), (_, following) in zip(filled, [*filled[1:], (0, "")], strict=False):
        gap = previous == "card" and not lines[number - 2]
        previous = "other"
        if kind := _section(line, following):
            small = bool(re.search("comm|comp", line, re.IGNORECASE))
            section = "commander" if small else kind if kind != "type" else section if section == "out" else "main"
            seen.add(section if kind != "type" else "main")
        elif total := _TOTAL.fullmatch(line):
            stated = number, int(total[1])
        elif line.upper().startswith("SB:"):
            seen.add("out")
        elif line.startswith(("//", "#")) or (section == "about" and not starts_with_count(line)):
            continue
        else:
            previous = "card"
            with located(f"line {number}"):
                if section == "about" or (section == "commander" and gap):
                    raise ExactCardsError(f"is {shown(line)} in the deck? Put a line 'Deck' above the deck")
                entries = read_entries(line)
            if section == "main":
                if gap or not blocks:
                    blocks.append(_Block(number, gap))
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
    if bare and (len(bare) < len(numbered) or len(bare) == 1):
        number, entry = bare[0]
        raise ExactCardsError(
            f"line {number}: {shown(entry.name)} has no count; write it like '1 Opt', or start a comment with //"
        )
    return [Entry(entry.name, 1 if entry.copies is None else entry.copies) for _, entry in numbered]
