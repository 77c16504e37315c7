"""Markers in Markdown and HTML. Real parsers decide which comments are comments, and which are code."""

import html
import re
from html.parser import HTMLParser

from exactcards.claims.marks import Mark, Visible, visible

_OPENING = re.compile(
    r"(?<!\\)<!--+(?=[\s>]*(?:exact\s*:|exact-table\s*:|/exact-table"
    r"|(?P<slip>exacts\s*:|exact\s*[;=]|exact\s+(?:\w+\(|[\d./ ]+-->))))",
    re.IGNORECASE,
)
# Each candidate gets its number between two private characters, to be known again in a parser's output.
_TAG = re.compile("\ue000([0-9]+)\ue001")
_CODE = {"code", "pre", "script", "style", "textarea"}
_INLINE = "a|abbr|b|big|code|del|em|font|i|ins|kbd|mark|nobr|s|small|span|strong|tt|u|var"
_HTML = (
    r"(?P<entity>&#?\w{1,32};)|(?P<up><sup>(?=[-−+&0-9]))|(?P<down></sup>)"
    rf"|</?(?:{_INLINE})(?:\s[^<>]*)?>|(?P<wall></?[A-Za-z][^<>]*>|-->)"
    r"|\\[()\]\[]|\\(?:text|math)[a-z]*\{(?P<inner>[^{}0-9]*)\}"
)
_MARKDOWN = (
    r"|(?P<block>(?:\r\n|\r(?!\n)|\n)[ \t>]*(?:\r\n?|\n|(?:[-+*]|#{1,6}|[0-9]{1,9}[.)])[ \t]))"
    r"|(?P<line>(?:\r\n?|\n)[ \t>]*)|(?P<quote>(?<![^\r\n])(?: {0,3}>)+)"
    r"|\\(?P<escaped>[<>~*_.+-])|(?P<times>(?<=[0-9])[ ]?\*[ ]?(?=10[\^*⁻⁰¹²³⁴-⁹])|(?<=10)\*\*(?=[-(]?[0-9]))"
    r"|\*+|~~|`+|(?<![^\W_])_+|_+(?![^\W_]|\{)|\]\([^()\s]*\)|\[(?=[^\[\]]*\]\()"
)
_SPACES = r"|(?P<space>[ \t\r\n]{2,}|[\t\r\n])"
_STYLE = r"\\(?:text|math)[a-z]*\{"
_STYLED = re.compile(_STYLE + r"[^{}]*\}")
_DOLLARS = r"|(?<!\\)\$"


class _Comments(HTMLParser):
    """Collects the tagged comments that stand outside code, and those that show as text."""

    def __init__(self) -> None:
        super().__init__()
        self.found: dict[int, str | None] = {}
        self._code: list[str] = []
        self.unclosed: list[int] = []  # the comments since a code tag that is still open

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _CODE:
            self._code.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._code:
            del self._code[self._code.index(tag) :]
        elif tag in ("p", "li", "td") and self._code == ["code"]:  # an inline tag that was never closed
            self._code.clear()

        if not self._code:
            self.unclosed.clear()

    def handle_comment(self, data: str) -> None:
        if tag := _TAG.match(data):
            if self._code:
                self.unclosed.append(int(tag[1]))
            else:
                self.found[int(tag[1])] = data[tag.end() :]

    def handle_data(self, data: str) -> None:
        if not self._code:
            self.found.update(dict.fromkeys(map(int, _TAG.findall(data))))


def find_marks(source: str, *, markdown: bool) -> list[Mark]:
    """Return the markers of a document, in order."""
    openings = list(_OPENING.finditer(source))
    if not openings:
        return []
    numbers = iter(range(len(openings)))
    page = _OPENING.sub(lambda _: f"<!--\ue000{next(numbers)}\ue001", source.replace("\ue000", " "))
    if markdown:
        from markdown_it import MarkdownIt

        # As list items, footnotes and admonitions keep their indented paragraphs from being taken for code.
        page = re.sub(r"(?m)^( *)(?:\[\^[^\]\s]+\]:|!!!|\?\?\?\+?) ", r"\1-   ", page)
        page = MarkdownIt("commonmark", {"maxNesting": 100}).render(page)
    parser = _Comments()
    parser.feed(page.replace("<![", "&lt;!["))  # Python's parser fails on marked sections that it does not know
    parser.close()
    marks = [
        Mark("broken", openings[n].start(), 0, "a <pre> or <code> above is never closed; close it")
        for n in parser.unclosed
    ]
    for number, body in sorted(parser.found.items()):
        start, end = openings[number].start(), source.find("-->", openings[number].end()) + 3
        if body is None or _TAG.search(body) or end < start:
            marks.append(Mark("broken", start, start, "the comment does not end with --> in the same paragraph"))
            continue
        if openings[number]["slip"]:
            marks.append(Mark("broken", start, end, "a claim's comment must begin with exact: and nothing else"))
            continue
        word, _, text = body.partition(":")
        kind = {"exact": "exact", "exact-table": "table"}.get(word.strip().lower(), "end")
        marks.append(Mark(kind, start, end, (text.replace(r"\|", "|") if markdown else text).strip().rstrip("-")))
    return sorted(marks, key=lambda mark: mark.start)


def _shows(match: re.Match[str]) -> str:
    kind = match.lastgroup
    if kind == "entity":
        return html.unescape(match[0])
    if kind in ("escaped", "inner", "times"):
        return match[kind]
    return {"up": "^{", "down": "}", "wall": "|", "block": "|", "line": "\n", "space": " "}.get(kind or "", "")


def text_before(source: str, start: int, end: int, *, markdown: bool) -> Visible:
    """Return the text that a reader sees in front of a comment. A bar stands for the edge of a block."""
    # A dollar sign is a coin, unless the text ends with one: then they enclose mathematics.
    mathematics = re.search(r"\$(?:\s?\\?%)?[\s*_]*$", source[max(start, end - 20) : end])
    markup = _HTML + (_MARKDOWN if markdown else "") + (_DOLLARS if mathematics else "")
    markup += r"|(?P<space>[ \t]{2,}|\t)" if markdown else _SPACES
    styled = {match.end() - 1 for match in _STYLED.finditer(source, start, end)}

    def shows(match: re.Match[str]) -> str:
        return "}" if match[0] == "}" and match.start() not in styled else _shows(match)

    return visible(source, start, end, re.compile(markup + rf"|{_STYLE}(?=[^{{}}]*\}})|\}}", re.IGNORECASE), shows)


def under_percent_heading(source: str, at: int) -> bool:
    """Return whether a place is in a column of a Markdown table whose heading has a percent sign."""
    *above, row = re.sub(r"<!--.*?-->", "", source[max(0, at - 100_000) : at]).splitlines() or [""]
    column = len(re.findall(r"(?<!\\)\|", row.strip().removeprefix("|")))
    while len(above) > 1 and "|" in above[-1]:
        if re.fullmatch(r"[\s|:-]+", above.pop()):
            headings = re.split(r"(?<!\\)\|", above[-1].strip().removeprefix("|"))
            return bool(re.search("%|percent", "".join(headings[column : column + 1]), re.IGNORECASE))
    return False
