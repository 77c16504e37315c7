"""Pokémon lists from TCG Live in any of its languages, PTCGO, Limitless and Pocket. None has a sideboard."""

import re

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.entries import counted_line, leading_count, starts_with_count
from exactcards.cards.lists.lines import Line, require_total

_DECK_SIZE = 60
_KINDS = r"pok[eé]mon|trainer(?:s| cards|karten)?|dresseurs?|entrenador(?:es)?|(?:carte )?allenatore|treinador(?:es)?"
_KINDS += r"|[eé]nerg(?:y|ies?|[ií]as?|ien)"
_HEADING = re.compile(rf"(?:## ?)?(?P<kind>{_KINDS}) ?(?:[:-] ?(?P<a>[0-9]{{1,4}})|\((?P<b>[0-9]{{1,4}})\)|:?)", re.I)
_TOTAL = re.compile(r"(?:[^\d:]* )?(?:total\w*|(?:ins)?gesamt\w*)(?: [^\d:]*)? ?[:-] ?([0-9]{1,9})", re.IGNORECASE)
# A banner, a comment, or Pocket's choice of energy, which is no card.
_PASSED_OVER = re.compile(r"\*{3}|//|#|Energy: ?[^\d\s]", re.IGNORECASE)
_SET = r"(?=[0-9]*[A-Z])[A-Z0-9]{2,}[a-z]?(?:-[A-Za-z]+|Energy)?|P-[A-Z]"  # SVI, 30C, A1a, PR-SV, SWSHEnergy
_NUMBER = r"[A-Z]{0,4}[0-9]{1,4}[a-z]?(?: PH)?"  # PH marks a reverse holo
_PRINTING = re.compile(rf" (?:{_SET}) {_NUMBER}$")
# A basic Energy may have the word Energy for its set, or a number alone.
_ENERGY_PRINTING = re.compile(rf"(?:(?<=Energy)|(?<=\}}))(?: Energy)? {_NUMBER}$")


def recognises(lines: list[Line]) -> bool:
    texts = [line.text.removeprefix("* ") for line in lines]
    cards = [text for text in texts if starts_with_count(text)]
    with_printing = sum(bool(_PRINTING.search(text)) for text in cards)
    headings = [heading for text in texts if (heading := _HEADING.fullmatch(text))]
    if any(heading["kind"].lower().startswith("pok") for heading in headings) and cards:
        return bool(with_printing or _HEADING.fullmatch(texts[0]))
    only_cards = all(starts_with_count(t) or _HEADING.fullmatch(t) or _PASSED_OVER.match(t) for t in texts)
    only_cards = only_cards and sum(map(leading_count, cards)) <= _DECK_SIZE  # any more could be a sideboard
    return only_cards and 2 * with_printing > len(cards) and not any(re.search(r", \d", text) for text in cards)


def read(lines: list[Line]) -> list[Entry]:
    groups: list[tuple[Line, re.Match[str] | None, list[Entry]]] = [(lines[0], None, [])]
    totals = []
    for line in lines:
        if heading := _HEADING.fullmatch(line.text):
            groups.append((line, heading, []))
        elif total := _TOTAL.fullmatch(line.text):
            totals.append((line, int(total[1])))
        elif not _PASSED_OVER.match(line.text):
            _, heading, cards = groups[-1]
            copies, text = counted_line(line._replace(text=line.text.removeprefix("* ")))
            name = _ENERGY_PRINTING.sub("", _PRINTING.sub("", text))
            cards.append(Entry(name, copies, (heading["kind"],) if heading else ()))
    for line, heading, cards in groups:
        stated = int(heading["a"] or heading["b"] or 0) if heading else 0
        if stated and not cards:
            raise line.error("has no cards below it; list them, or write it like '12 Energy'")
        # A heading counts lines in some exports and cards in others. A total is the better check, if there is one.
        copies = sum(card.copies for card in cards)
        if stated and not totals and stated not in (len(cards), len({card.name for card in cards})):
            require_total(line, stated, copies)
    entries = [entry for *_, cards in groups for entry in cards]
    for line, stated in totals:
        require_total(line, stated, sum(entry.copies for entry in entries))
    return entries
