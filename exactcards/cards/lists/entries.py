"""The counts and names on one line of a deck list."""

import re
from typing import NamedTuple

from exactcards.cards.lists.lines import Line
from exactcards.runtime.csv_input import whole_number
from exactcards.runtime.errors import ExactCardsError, shown

_COUNT = r"[0-9]{1,9}(?:\.0+|(?:\.[0-9]+)?E\+[0-9]{2})?"  # a spreadsheet may save 4 as 4.0 or 4E+00
_COUNT_FIRST = re.compile(rf"(?P<count>{_COUNT})(?:x | ?[×*] ?| (?-i:x )?)(?=\S)(?P<name>.+)", re.IGNORECASE)
_COUNT_LAST = re.compile(rf"(?P<name>.+?)(?: x| ?[×*:=]) ?(?P<count>{_COUNT})", re.IGNORECASE)
_ARTICLE = re.compile(r"an? (.+)", re.IGNORECASE)
# Where names are unknown they may hold commas, so a comma parts two entries only beside a count.
_BEFORE_COUNT = re.compile(r"(?:(?<!\d)[,;] ?|[,;] |,? and | [/+&] )(?=-?\d+(?:\.\d+)? ?[x×*]? \S)", re.IGNORECASE)
_AFTER_COUNT = re.compile(r"((?: x|[×*:=]) ?\d+)(?:,? and |[,;] ?(?!\d{3}\b))", re.IGNORECASE)
_ANY_BREAK = re.compile(r" ?(?:[,;+&] ?(?:and )?|\band )", re.IGNORECASE)
_BULLET = re.compile(r"^[-*•] ")
_BAD_COUNT = re.compile(r"[-+]?[\d.,]*\d[.,]?(?:\W|x|$)", re.IGNORECASE)
_SMALL_IN_NAMES = re.findall(r"\w+", "a an and at by for from in of on the to with de des du la le der di del")
_FULL_STOP = re.compile(r"(?:\S+ ){3,}[a-z]+\.")
_MARKUP = re.compile(r"://|</|/>|^[<{\[]|\w=\S|\": |\|")  # what shows that a line is in some other format


class Written(NamedTuple):
    """A card as a line has it, marks included. `copies` is None where only the name was written."""

    text: str
    copies: int | None


def read_count(text: str) -> int | None:
    """Return the count in a cell or an attribute, such as 4, 4x or 4.0, or None if it is no count."""
    count = whole_number(text.strip().lower().removesuffix("x"))
    return count if count is not None and 0 <= count < 10**9 else None


def starts_with_count(line: str) -> bool:
    """Return whether a line opens as ``4 Shock`` does."""
    return bool(_COUNT_FIRST.fullmatch(_BULLET.sub("", line)))


def leading_count(line: str) -> int:
    """Return the count that a line opens with, or 0."""
    match = _COUNT_FIRST.fullmatch(_BULLET.sub("", line))
    return (read_count(match["count"]) or 0) if match else 0


def counted_line(line: Line) -> tuple[int, str]:
    """Return the count and the rest of a line of an export, which holds one card with its count first."""
    match = re.fullmatch(r"([0-9]{1,9})x? (.+)", line.text)
    if not match:
        raise line.error("is not a count and a card; write it like '4 Opt'")
    return int(match[1]), match[2]


def reads_as_prose(text: str) -> bool:
    """Return whether a line with no count is a sentence. "Ach! Hans, Run!" and "wrath of god" are names."""
    words = text.split()
    small = [word for word in words if word[0].islower() and word not in _SMALL_IN_NAMES]
    ends_a_sentence = re.search(r"[a-z]{3}\.$|[。！？]$", text) or (words[-1] in small and text[-1] in ".!?:")
    return bool(ends_a_sentence) or len(small) > (5 if text.islower() else 2)


def not_a_name(text: str) -> ExactCardsError:
    return ExactCardsError(
        f"{shown(text)} reads as a sentence, not a card; write cards like '4 Opt', and start a comment with //"
    )


def require_name(name: str) -> None:
    """Raise if what is left of a line, once its count and marks are taken off, cannot be a card's name."""
    if re.match(r"0\d\d \D", name):
        raise ExactCardsError(f"{shown(name)} starts with part of a count; write the count without spaces")
    if _FULL_STOP.fullmatch(name):
        raise not_a_name(name)
    if not re.search(r"\w", name) or _MARKUP.search(name):
        raise ExactCardsError(
            f"{shown(name)} is not a card's name, or the list is in a format that is not read; write lines like '4 Opt'"
        )


def _written(text: str, known_names: bool) -> Written:
    first, last = _COUNT_FIRST.fullmatch(text), _COUNT_LAST.fullmatch(text)
    if first and last and not known_names and not re.search(r" [#\[]", text):
        raise ExactCardsError(f"{shown(text)} has a count at both ends; keep one")
    if match := first or last:
        if (copies := read_count(match["count"])) is not None:
            return Written(match["name"], copies)
    elif known_names and (article := _ARTICLE.fullmatch(text)):
        return Written(article[1], 1)
    elif not _BAD_COUNT.match(text):
        return Written(text, None)
    raise ExactCardsError(f"{shown(text)} is not a count and a card; write it like '4 Opt' or 'Opt x4'")


def read_entries(line: str, *, known_names: bool = False) -> list[Written]:
    """Return the cards on one tidy line. With `known_names`, no name holds a comma or the word "and".

    >>> read_entries("4 Opt (XLN) 65, 1 Krenko, Mob Boss")
    [Written(text='Opt (XLN) 65', copies=4), Written(text='Krenko, Mob Boss', copies=1)]
    """
    line = _BULLET.sub("", line).rstrip(",; ")
    if known_names:
        pieces = _ANY_BREAK.split(line.rstrip("."))
    else:
        # An export's tags and remarks end the line, and may hold anything: "#turn 1, 2 drops".
        cards, tags = re.split(r"(?= #\D| \[[^\[\]]*\](?: \^.*)?$|$)", line, maxsplit=1)
        cards = re.sub(r",? and an? (?=[A-Z])", ", 1 ", cards)
        pieces = (_BEFORE_COUNT.sub("\n", _AFTER_COUNT.sub("\\1\n", cards)) + tags).split("\n")
    return [_written(piece.strip(), known_names) for piece in pieces if piece.strip()]
