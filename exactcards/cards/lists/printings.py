"""The marks that Magic sites put around a card's name: its printing, its categories, and whether it is in the deck.

All of these name the card Shock:

    Shock (M21) 159 *F* #burn #!removal          Arena and Moxfield
    Shock (m21) 159 [Removal,Burn] ^Have,#f00^   Archidekt
    [M21#159] Shock # a remark                   Deckstats and Magic Workstation
    Shock <showcase> [M21] (F)                   MTGGoldfish

Brackets that tell two cards apart stay in the name, as in "Iron Jab (red)" and "Tin Lantern [2]".
"""

import re
from typing import NamedTuple

from exactcards.cards.lists.headings import DECK, NEVER_CATEGORIES, part_named

_HASH = re.compile(r" #(?![0-9]+(?: |$))(?![^\[\]^]*[\]^]$)(.*)")  # "Agent #7" is a name
_LABEL = re.compile(r" \^[^^]*\^$")
_SQUARE = re.compile(r" ?\[(?!\d{1,2}\])([^\[\]]*)\]$")
_SET_IN_FRONT = re.compile(r"\[[^\[\]]*\] ?(.+?)(?: \(\d{1,2}\))?")  # the number is that of the picture
_LOOKS = r"(?i: \((?:(?:non-?)?foil|etched|promo|showcase|borderless|(?:full|alt|extended)[- ]art)\))$"
_REMARK = re.compile(r" // [a-z][^/]*$")  # the second half of a split card starts with a capital
_PART_IN_BRACKETS = re.compile(r" \((side ?board|maybe ?board|commander|companion)\)$", re.IGNORECASE)
_FINISH = re.compile(r" \*([A-Za-z-]+)\*$|(?<=[\]>]) \(FE?\)$| <[^<>]*>$|" + _LOOKS)
_SET_CODE = re.compile(r"(?=.*[A-Z])[A-Z0-9_]{2,6}(?:[:#]\S+)?")
_SET_AND_NUMBER = re.compile(r" \([A-Za-z0-9_]{0,8}\) [A-Za-z0-9-]*\d[\w★†Φ*/-]*$")
_SET_ALONE = re.compile(r" \(((?=[0-9_]*[A-Z])[A-Z0-9_]{2,6}|(?=[0-9]*[a-z])[a-z0-9]{3,4}|)\)$")
_POKEMON_SET = re.compile(r" (?!LVL)(?:[A-Z]{3}|PR-[A-Z]{2,4}) [A-Z]{0,4}\d{1,4}[a-z]?(?: PH)?$")
_VERSION = re.compile(r"red|blue|pink|gold|gr[ae]y|green|black|white|yellow|purple|[ivx]+|(?:lvl?|xp|v)\d+", re.I)


class Marks(NamedTuple):
    """`part` is DECK or a part such as "sideboard" where the marks settle that, and else None."""

    name: str
    categories: tuple[str, ...] = ()
    part: str | None = None


def _cut(pattern: re.Pattern[str], text: str) -> tuple[str, str | None]:
    """Return a text without the ending that a pattern finds, and the pattern's group."""
    match = pattern.search(text)
    if not match or not match.start():
        return text, None
    return text[: match.start()], (match[1] if pattern.groups else None) or ""


def has_set(text: str) -> bool:
    """Return whether a card has something in round brackets that could be a set."""
    return bool(re.search(r" \(\w{0,6}\)", text))


def _after_hash(text: str) -> tuple[list[str], str | None]:
    """Return Moxfield's tags, or the part that Deckstats names in a remark such as ``# !Commander``."""
    if text.startswith(" ") or not text:
        return [], "commander" if "!commander" in text.lower() else None
    tags = [tag.strip().removeprefix("!") for tag in text.split(" #")]
    board = next((part for part in map(part_named, tags) if part in ("sideboard", "maybeboard")), None)
    return [tag for tag in tags if tag], "commander" if text.lower() == "!commander" else board


def _in_square_brackets(text: str) -> tuple[list[str], str]:
    """Return Archidekt's categories and the part of the list, which the first category decides."""
    written = text.split(",")
    names = [re.sub(r"\{\w*\}", "", category).strip() for category in written]
    part = part_named(names[0])
    if "commander{top}" in text.lower():
        return names, "commander"
    if "{nodeck}" in written[0].lower():
        return names, part if part and part != DECK else names[0]
    return names, part if part in NEVER_CATEGORIES else DECK


def read_marks(text: str, *, all_have_sets: bool = False) -> Marks:
    """Return a card's name and what its marks say.

    A few small letters in brackets, such as "(ktk)" or "(tap)", are a set only if every card of the list has one.

    >>> read_marks("Shock (m21) 159 *F* [Removal,Burn]")
    Marks(name='Shock', categories=('Removal', 'Burn'), part='deck')
    """
    text, remark = _cut(_HASH, text)
    categories, part = _after_hash(remark or "")
    is_export = remark is not None
    if text[:1].isupper():
        text, _ = _cut(_REMARK, text)
    text, named = _cut(_PART_IN_BRACKETS, text)
    part = part_named(named) if named else part
    while True:
        before = text
        text, _ = _cut(_LABEL, text)
        text, flag = _cut(_FINISH, text)
        part = "commander" if (flag or "").upper() == "CMDR" else part
        text, inside = _cut(_SQUARE, text)
        if inside and (has_set(text) or not _SET_CODE.fullmatch(inside)):
            names, bracketed_part = _in_square_brackets(inside)
            categories, part = [*filter(None, names), *categories], part or bracketed_part
        if text == before:
            break
        is_export = True
    return Marks(_without_printing(text, is_export or all_have_sets), tuple(categories), part)


def _without_printing(text: str, is_export: bool) -> str:
    if in_front := _SET_IN_FRONT.fullmatch(text):
        return in_front[1]
    if numbered := _SET_AND_NUMBER.search(text) or _POKEMON_SET.search(text):
        return text[: numbered.start()]
    shorter, code = _cut(_SET_ALONE, text)
    if code is None or _VERSION.fullmatch(code) or (code.isalpha() and code.islower() and not is_export):
        return text
    return shorter
