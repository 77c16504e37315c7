"""Markdown. A CommonMark parser finds the blocks, and so decides what is text and what is an example in code."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from exactcards.claims.reading.markers import Kind, may_have_markers
from exactcards.claims.reading.markup import Markup
from exactcards.claims.reading.page import END_OF_MATH, MATH, WALL, Page, PageMaker, PageNotice
from exactcards.runtime.files import line_starts

if TYPE_CHECKING:
    from markdown_it.token import Token

# Footnotes, admonitions, tabs and definitions indent their text. As list items they keep it from being taken for code.
_CONTAINER = re.compile(r"(?<![^\r\n])( *)(?:\[\^[^\]\s]+\]:|!!!|\?\?\?\+?|===[+!]*(?= \")|[:~](?= ))[ \t]+(?=\S)")
_PREFIX = re.compile(r"[ \t>]*(?:(?:[-+*:~]|[0-9]{1,9}[.)]|#{1,6}|\[\^[^\]\s]+\]:)[ \t][ \t>]*)*")
_TABLE_HEAD = re.compile(r"(?<![^\r\n])[^\r\n]*(?:\r\n?|\n)(?=[^\r\n]*\|)[ \t>|:]*-[-|: \t]*(?![^\r\n])")
# Fences whose content is shown as text or mathematics, and so is no example.
_SHOWN_FENCE = re.compile(
    r"(?P<math>math|\{math\}|katex)\b|mermaid|ad-\w+|\{(?:=\w+|raw|note|tip|hint|important|warning|caution|attention"
    r"|danger|error|seealso|admonition|dropdown|figure|table|list-table|tab-\w+|margin|sidebar|card|prf:\w+)\}"
)
_OPENS_A_BOX = re.compile(r"[ \t]*(?:<[A-Za-z][^<>]*>|:::|///|\{[{%])")  # in which other dialects allow indented text


class _Block(NamedTuple):
    """`kind` is markdown-it's name for it, and `info` is a fence's language."""

    kind: str
    first_line: int
    end_line: int
    info: str


class _Blocks(list["Token"]):
    """Takes the parser's tokens and keeps just the blocks of text and code, since all would take much memory."""

    def __init__(self) -> None:
        self.found: list[_Block] = []
        self._last: Token | None = None  # the parser fills a token in after it has added it

    def append(self, token: "Token | None") -> None:
        last, self._last = self._last, token
        if last and last.map and last.type in ("inline", "html_block", "fence", "code_block"):
            self.found.append(_Block(last.type, last.map[0], last.map[1], last.info.strip()))


def _blocks(source: str, *, indented_code: bool) -> list[_Block]:
    from markdown_it import MarkdownIt

    parser, blocks = MarkdownIt("commonmark", {"maxNesting": 100}), _Blocks()
    if not indented_code:
        parser.disable("code")
    parser.block.parse(re.sub(r"\r\n?", "\n", _CONTAINER.sub(r"\1-   ", source)), parser, {}, blocks)
    blocks.append(None)
    return blocks.found


class _Reader:
    def __init__(self, source: str, for_a_site: bool) -> None:
        self._source, self._for_a_site = source, for_a_site
        self._lines = [*line_starts(source), len(source)]
        self.page = PageMaker(source)
        self._markup = Markup(self.page, markdown=True)
        self._last_start = self._last_end = self._last_line = 0

    def _span(self, first_line: int, end_line: int) -> tuple[int, int]:
        """Return where some lines start and end, without the last line end."""
        start, end = self._lines[first_line], self._lines[end_line]
        return start, end - len(tail := self._source[max(start, end - 2) : end]) + len(tail.rstrip("\r\n"))

    def read(self, block: _Block) -> None:
        start, end = self._span(block.first_line, block.end_line)
        prefix = _PREFIX.match(self._source, start, end)
        text_start = prefix.end() if prefix else start
        # A comment on a line of its own is still about the number that ends the line above.
        goes_on = block.first_line == self._last_line and self._source.startswith("<!--", text_start)
        goes_on = goes_on and not self._source[start:text_start].strip(" \t>")
        self.page.show(max(self._last_end, self.page.done), text_start, " " if goes_on else WALL)
        if block.kind == "fence":
            self._fence(block, text_start, end)
        elif block.kind == "code_block":
            self._indented(text_start, end)
        else:
            known = len(self.page.marks)
            self._text(start, text_start, end, is_html=block.kind == "html_block")
            if self._for_a_site:
                self.page.notices += self._harm_to_the_page(known, text_start, end, block.kind == "html_block")
        self._last_start, self._last_end, self._last_line = start, end, block.end_line

    def finish(self) -> Page:
        self.page.show(max(self._last_end, self.page.done), len(self._source), WALL)
        return self.page.page()

    def _text(self, line_start: int, start: int, end: int, *, is_html: bool) -> None:
        has_bars = not is_html and self._source.find("|", start, end) >= 0
        head = _TABLE_HEAD.search(self._source, line_start, end) if has_bars else None
        if not head:
            self._markup.read(start, end, is_html=is_html)
            return
        self._markup.read(start, head.start())
        top = max(start, head.start())
        edge = re.compile(r"[ \t>]*\|").match(self._source, top)
        top = edge.end() if edge else top
        self.page.show(max(self.page.done, head.start()), top, WALL)
        self.page.tables.begin()
        self.page.tables.cell(top)
        self._markup.read(top, end, in_table=True)
        self.page.tables.end(end)

    def _fence(self, block: _Block, start: int, end: int) -> None:
        shown = _SHOWN_FENCE.match(block.info)
        if not shown:
            self.page.explain(start, end)
        elif shown["math"] and block.end_line - block.first_line > 2:
            inside = self._span(block.first_line + 1, block.end_line - 1)
            self._markup.enclosed(start, inside, end, MATH + END_OF_MATH)
        self.page.show(start, end, WALL)

    def _indented(self, start: int, end: int) -> None:
        """Take an indented block for an example, unless it is in a box that may make it text."""
        above = self._source[self._last_start : self._last_end]
        if not _OPENS_A_BOX.match(above.replace("\r", "\n").rpartition("\n")[2]):
            self.page.explain(start, end)
            if may_have_markers(self._source[start:end], latex=False):
                text = "this is indented as code, so its marker is taken for an example; to say so, put it in a fence"
                self.page.notices.append(PageNotice(start, text))
        self.page.show(start, end, WALL)

    def _harm_to_the_page(self, first_mark: int, start: int, end: int, is_html: bool) -> Iterator[PageNotice]:
        """Yield warnings about the markers of one block that a site generator would not simply hide."""
        for mark in self.page.marks[first_mark:]:
            written = self._source[mark.start : mark.end]
            if mark.kind is Kind.COMMENT and not is_html and re.search(r"(?<!\\)\|", written):
                yield PageNotice(mark.start, r"a bare | makes Jekyll print this query as a table; write `or`, or \|")
            if "{{" in written or "{%" in written:
                yield PageNotice(mark.start, "Jekyll takes {{ and {% for its own; put a space after the first brace")
            if is_html and mark.start == start and re.sub(r"(?s)<!--.*?-->", "", self._source[mark.end : end]).strip():
                yield PageNotice(
                    mark.start, "Hugo deletes the rest of a line that starts with a comment; break the line"
                )


def read_markdown(source: str, *, indented_code: bool = True, for_a_site: bool = True) -> Page:
    """Return a page. MDX has no `indented_code`. If it may be `for_a_site`, Jekyll's and Hugo's ways are warned of."""
    reader = _Reader(source, for_a_site)
    for block in _blocks(source, indented_code=indented_code):
        reader.read(block)
    return reader.finish()
