"""Markers, and everything that looks like one.

No marker is passed over, because finding them does not depend on understanding the document. `unexplained` looks
through the raw text for anything like a marker, and reports each one that the format's reader neither took as a
marker nor knew for an example in code.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    COMMENT = auto()  # a comment that holds a query or assignments
    CLAIM = auto()  # a LaTeX claim, which encloses what is printed
    TABLE = auto()  # the comment above a tied table
    END_OF_TABLE = auto()
    INPUT = auto()  # LaTeX's \input and its kin
    INCLUDE = auto()  # the like in Markdown, whose file is checked as a document of its own
    MENTION = auto()  # the argument of some other LaTeX command, which may name a file that it takes in
    BROKEN = auto()  # a marker that cannot be read; its text says why


FILES = (Kind.INPUT, Kind.INCLUDE, Kind.MENTION)


class Mark(NamedTuple):
    """A marker from `start` to `end` of the source. A LaTeX claim has the span of what is `printed`."""

    kind: Kind
    start: int
    end: int
    text: str
    printed: tuple[int, int] = (0, 0)
    in_math: bool = False


def _one_slip_from(word: str) -> str:
    """Return a pattern for a word with at most one letter dropped, added, changed, or swapped with the next."""
    cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    changed = [f"{head}[a-z]{tail}" for head, tail in cuts] + [f"{head}[a-z]?{tail[1:]}" for head, tail in cuts if tail]
    swapped = [head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1]
    return f"(?:{'|'.join(changed + swapped)})"


_WORD = re.compile(r"[\s>-]*(?:(?P<table>exact-table\s*:)|(?P<end>/exact-table)|exact\s*:)", re.IGNORECASE)
_NEAR_WORD = (
    rf"[\s>*_\\-]*(?:(?:{_one_slip_from('exact')}|exactly|exactcards)(?:[-_ ]?tab\w+)?\s*[:：;=]"
    rf"|/\s?{_one_slip_from('exact')}[-_ ]?tab|exact(?:-table)?\s+(?:[\w.]+[(\[]|[\d(]|\S+\s*(?:-->|$)))"
)
# How a comment opens, and what editors, other languages and slips of the hand make of that.
_OPENER = r"\\?(?:[<‹＜«]|&lt;|&\#60;) ?\\?[!！]? ?\\?[-–—−]+|<!|\{ ?/\\?[*_]|\{\#|%%|\]: ?(?:\#|<>) ?[(\"]"
_OPENER += r"|^[ \t]*(?:\.\.|//)(?= exact:)"  # the comments of reStructuredText and AsciiDoc
_AFTER_A_NUMBER = r"(?<=[\d%$])<!--\s*(?:(?:\w+\s*:\s*)?(?:P|E|ways|variance)\(|claim:|[^<>]{0,200}?\sexact:)"
_CLAIM = r"\\(?:exact)?claim\s*\{"
_LIKE_A_COMMENT = re.compile(
    rf"(?:(?=[\\<‹＜«&{{%\]])|^)(?:(?:{_OPENER}){_NEAR_WORD}|{_AFTER_A_NUMBER}|{_CLAIM})", re.I | re.M
)
_LIKE_LATEX = re.compile(
    rf"(?=[\\<%])(?:(?<!\\)%+{_NEAR_WORD}|<!--{_NEAR_WORD}|{_CLAIM}"
    rf"|\\(?:{_one_slip_from('claim')}|{_one_slip_from('exactclaim')})\{{(?=[^\n]*?\d[^\n]*?\}}\s*\{{))",
    re.IGNORECASE | re.MULTILINE,
)
# How Quarto, MyST, Jekyll, mdBook, reStructuredText, Org, AsciiDoc, knitr, MkDocs and MDX take in a file.
_INCLUDE = re.compile(
    r"(?:(?:\{[{<%#\- ]*|^[ \t]*(?:\.\. |#\+)|^(?=include::))include[\w-]*[}: ]|\bchild ?[=:]|--8<--|^import \w+ from)"
    r"""[: "']*(?P<file>[\w./-]+\.\w+)""",
    re.IGNORECASE | re.MULTILINE,
)


def marker_in(comment: str, start: int, end: int) -> Mark | None:
    """Return the marker that the text of a comment makes, or None if it is an ordinary comment."""
    word = _WORD.match(comment)
    if not word:
        return None
    kind = Kind.TABLE if word["table"] else Kind.END_OF_TABLE if word["end"] else Kind.COMMENT
    return Mark(kind, start, end, comment[word.end() :].strip())


def may_have_markers(source: str, *, latex: bool) -> bool:
    return bool((_LIKE_LATEX if latex else _LIKE_A_COMMENT).search(source))


def _fault(source: str, found: re.Match[str], latex: bool) -> str | None:
    """Return what is wrong with something like a marker, or None if its writer escaped it to show it."""
    text, start = found[0], found.start()
    if latex:
        if text.startswith("<"):
            return r"LaTeX prints this comment; check a number with \claim{..}{..}"
        if re.fullmatch(_CLAIM, text):
            return r"this \claim follows a % that starts a comment, so it is not printed; write \% for the sign"
        return r"this looks like a marker, but is none; write \claim{..}{..}, or a line that starts with % exact:"
    if re.fullmatch(_CLAIM, text, re.IGNORECASE):
        return r"\claim is for LaTeX files; here, put <!-- exact: QUERY --> after the number"
    if re.match(r"\\<!--|&lt;!--", text) and not re.search(r"[\d%$][*_]* ?\Z", source[max(0, start - 5) : start]):
        return None
    if not text.startswith("<!--") or not _WORD.match(source, start + 4):
        in_mdx = ", or in an .mdx file {/* exact: QUERY */}" * text.startswith("{")
        return f"this looks like a marker, but is none; write it just so: <!-- exact: QUERY -->{in_mdx}"
    rest = source[start + 4 : start + 20_000]
    if "-->" not in re.split(r"<!--|\n[ \t\r]*\n", rest, maxsplit=1)[0]:
        return "the comment does not end with --> in the same paragraph"
    return "a marker is not read here, inside a tag, a comment, or a special or unclosed block; move it into the text"


def unexplained(source: str, explained: Sequence[tuple[int, int]], *, latex: bool) -> Iterator[Mark]:
    """Yield a broken marker for whatever looks like one, and each included file, outside some ordered spans."""
    starts = [start for start, _ in explained]

    def is_open(found: re.Match[str]) -> bool:
        nearest = bisect_right(starts, found.start()) - 1
        return nearest < 0 or found.start() >= explained[nearest][1]

    for found in filter(is_open, (_LIKE_LATEX if latex else _LIKE_A_COMMENT).finditer(source)):
        if fault := _fault(source, found, latex):
            yield Mark(Kind.BROKEN, found.start(), found.start(), fault)
    for found in filter(is_open, () if latex else _INCLUDE.finditer(source)):
        yield Mark(Kind.INCLUDE, *found.span(), found["file"])
