"""Markdown. A CommonMark parser finds the blocks, and so decides what is text and what is an example in code."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from exactcards.documents.claims.kinds import Form
from exactcards.documents.claims.reading.markers import Kind, may_have_markers
from exactcards.documents.claims.reading.markup import Markup
from exactcards.documents.claims.reading.page import END_OF_MATH, MATH, WALL, Page, PageMaker, PageNotice
from exactcards.runtime.files import line_starts, with_plain_line_ends

if TYPE_CHECKING:
    from markdown_it.token import Token

# Footnotes, admonitions, tabs and definitions indent their text. As list items they keep it from being taken for code.
_CONTAINER = re.compile(r"(?<![^\r\n])( *)(?:\[\^[^\]\s]+\]:|!!!|\?\?\?\+?|===[+!]*(?= \")|[:~](?= ))[ \t]+(?=\S)")
_PREFIX = re.compile(r"[ \t>]*(?:(?:[-+*:~]|[0-9]{1,9}[.)]|#{1,6}|\[\^[^\]\s]+\]:)[ \t][ \t>]*)*")
_TABLE_HEAD = re.compile(r"(?<![^\r\n])[^\r\n]*(?:\r\n?|\n)(?=[^\r\n]*\|)[ \t>|:]*-[-|: \t]*(?![^\r\n])")
# A fence holds an example, unless it is mathematics, a diagram or a directive such as {note}. A directive holds text,
# unless it is known for code.
_MATH_FENCE = re.compile(r"(?:math|katex)\b|\{math\}")
_DIRECTIVE = re.compile(
    r"ad-\w|admonish|\{(?!code|sourcecode|(?:r|python|julia|bash|sh|js|ojs|sql|md|markdown|html|verbatim)[ ,}]|math\})"
    r"=?[a-z]",
    re.IGNORECASE,
)
_DEEPEST_DIRECTIVE = 10
_FENCE = re.compile(r"(?:`{3,}|~{3,}).*")
# The examples of reStructuredText and of Org. In the former, a row of tildes underlines a heading.
_LITERAL_BLOCK = re.compile(
    r"^(?P<indent> *)(?:\.\. (?:source)?code[\w-]*::.*|(?! |\.\. ).*::[ \t]*\r?)$"
    r"(?P<rst>(?:\n(?:(?P=indent)[ \t].*|[ \t\r]*$))+)"
    r"|^[ \t]*#\+begin_(?:src|example)(?P<org>(?s:.*?))#\+end_|^(?P<underline>~{3,})(?=\s*?$)",
    re.IGNORECASE | re.MULTILINE,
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


def _is_closed(fence: _Block, lines: list[str]) -> bool:
    return fence.end_line - fence.first_line > 1 and bool(re.fullmatch(r"[\s>]*[`~]{3,}\s*", lines[fence.end_line - 1]))


def _blocks(source: str, form: Form) -> list[_Block]:
    """Return the blocks of a text, with those inside each directive in its place."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 100})
    if form in (Form.MDX, Form.INDENTED):
        parser.disable("code")
    if form is Form.MDX:  # whose comments may hold blank lines, as HTML's may
        source = re.sub(r"\*/ ?\}", "-->", re.sub(r"\{ ?/\*", "<!--", source))
    lines = with_plain_line_ends(_CONTAINER.sub(r"\1-   ", source)).split("\n")
    for _ in range(_DEEPEST_DIRECTIVE):
        blocks = _Blocks()
        parser.block.parse("\n".join(lines), parser, {}, blocks)
        blocks.append(None)
        directives = [block for block in blocks.found if _DIRECTIVE.match(block.info)]
        if not directives:
            break
        for block in directives:  # its fences become rules, so that what is between them is read
            for line in [block.first_line, block.end_line - 1][: 1 + _is_closed(block, lines)]:
                lines[line] = _FENCE.sub("___", lines[line])
    return [
        block._replace(kind="example")
        if block.kind == "fence" and _is_closed(block, lines) and not _is_shown(block.info)
        else block
        for block in blocks.found
    ]


def _is_shown(language: str) -> bool:
    return bool(_MATH_FENCE.match(language) or _DIRECTIVE.match(language)) or language.startswith("mermaid")


class _Reader:
    def __init__(self, source: str, form: Form) -> None:
        self._source, self._for_a_site = source, form is Form.MARKDOWN
        self._lines = [*line_starts(source), len(source)]
        self.page = PageMaker(source)
        self._markup = Markup(self.page, markdown=True, mdx=form is Form.MDX)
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
        goes_on = block.first_line == self._last_line and self._source.startswith(("<!--", "{/*"), text_start)
        goes_on = goes_on and not self._source[start:text_start].strip(" \t>")
        self.page.show(max(self._last_end, self.page.done), text_start, " " if goes_on else WALL)
        if block.kind in ("fence", "example"):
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
        self.page.tables.begin(top)
        self.page.tables.cell(top)
        self._markup.read(top, end, in_table=True)
        self.page.tables.end(end)

    def _fence(self, block: _Block, start: int, end: int) -> None:
        if block.kind == "example":
            self.page.explain(self._lines[block.first_line + 1], end)
        elif _MATH_FENCE.match(block.info) and block.end_line - block.first_line > 2:
            inside = self._span(block.first_line + 1, block.end_line - 1)
            self._markup.enclosed(start, inside, end, MATH + END_OF_MATH)
        self.page.show(start, end, WALL)

    def _indented(self, start: int, end: int) -> None:
        """Take an indented block for an example, unless it is in a box that may make it text."""
        above = self._source[self._last_start : self._last_end]
        if not above.lstrip().startswith(":::") and not _OPENS_A_BOX.match(
            above.replace("\r", "\n").rpartition("\n")[2]
        ):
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


def read_markdown(source: str, form: Form = Form.MARKDOWN) -> Page:
    """Return the page of some Markdown, or of a form that is near enough to be read as Markdown."""
    reader = _Reader(source, form)

    def left_out(literal: re.Match[str]) -> str:
        start, end = literal.span(str(literal.lastgroup))
        reader.page.explain(start, end)
        return literal[0].replace(literal.string[start:end], "\n" * literal.string.count("\n", start, end), 1)

    text = _LITERAL_BLOCK.sub(left_out, re.sub(r"\r(?!\n)", "\n", source)) if form is Form.INDENTED else source
    for block in _blocks(text, form):
        reader.read(block)
    return reader.finish()
