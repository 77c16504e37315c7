"""HTML, and the markup within a block of Markdown: comments, tags, entities, code, mathematics and emphasis."""

import html
import re
from functools import cache

from exactcards.documents.claims.reading.markers import Kind, Mark, marker_in
from exactcards.documents.claims.reading.page import (
    CODE,
    END_OF_CODE,
    END_OF_MATH,
    MATH,
    SAME,
    WALL,
    Page,
    PageMaker,
    PageNotice,
)

_CODE_TAGS = {"code", "pre", "script", "style", "textarea"}
_WALL_TAGS = re.compile(
    r"p|div|br|hr|h[1-6]|[uod]l|li|d[td]|blockquote|section|article|aside|header|footer|nav|main|body|head|html|title"
    r"|fig(?:ure|caption)|details|summary|caption|t(?:able|head|body|foot|[rdh])|img|svg|math|m(?:[ino]|frac|row|su[bp])"
    r"|option|button|input|center|rt"
)
_ENTITY = r"(?P<entity>&\#?\w{1,32};)"
_ATTRIBUTES = r"""(?:\s(?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*+)?"""
_COMMENT = r"(?:<!-|\{ ?/\*)"
_NO_MARKER = rf"(?:(?!{_COMMENT}).){{0,2000}}?"
# @ stands for a bar in a table, and else for nothing.
_MATH_TEXT = r"(?:[^$<`\\{@]|\\.|<(?!!-|/?[a-z]+[ >])|\{(?! ?/\*))"
# Backticks in different cells of a table make no code. A bar with no spaces may be that of `P(a|b)`.
_ACROSS_CELLS = re.compile(rf"[\r\n]|\s\|\s|\A(?=.*(?<!\\)\|).*{_COMMENT}")
_HTML = [
    r"(?P<comment><!--|\{ ?/\*)",
    rf"(?P<struck><(?P<strike>del|s|strike){_ATTRIBUTES}>{_NO_MARKER}</(?P=strike)>"
    rf"|<span\s[^<>]*?(?:\bhidden\b(?!=)(?<!-hidden)|display:\s*none)[^<>]*>{_NO_MARKER}</span>)",
    r"(?P<fraction><sup>(?P<top>\d+)</sup>(?:/|⁄|&frasl;)<sub>(?P<bottom>\d+)</sub>)",
    r"(?P<overlined><span\s[^<>]*overline[^<>]*>(?P<repeated>\d+)</span>)",
    rf"(?P<tag><(?P<closing>/)?(?P<name>[A-Za-z][\w:-]*){_ATTRIBUTES}/?>|<[!?][A-Za-z\[][^<>]*>)",
    _ENTITY,
    r"(?P<math>\$`(?P<m1>[^`]+)`\$"
    rf"|\$\$(?P<m2>{_MATH_TEXT}++)\$\$"
    rf"|(?<!\d)\$(?P<m3>(?=\S){_MATH_TEXT}++(?<=\S)(?=\$(?!\d))|{_MATH_TEXT}++(?=\$[\s*_%]*{_COMMENT}))\$"
    rf"|\\\\?\((?P<m4>{_NO_MARKER})\\\\?\)|\\\\?\[(?P<m5>{_NO_MARKER})\\\\?\]"
    rf"|\\begin\{{(?P<environment>(?:align|equation|gather)\*?)\}}(?P<m6>{_NO_MARKER})\\end\{{(?P=environment)\}})",
    r"(?P<kept>\\[$%])",
    r"(?P<address>(?<=[ps])://[^\s<>)|]+)",
]
_MARKDOWN = [
    r"(?P<backticks>`+)",
    r"\\(?P<escaped>[-!#&*+.<>\[\]_`|~])",
    r"(?P<line>(?:\r\n?|\n)[ \t>]*(?P<edge>\|)?)",
    r"(?P<bar>\|)",
    r"(?P<times>(?<=[\d)!])\*\*(?=[-(]?\d)|(?<=[\w)!])\*(?=[\d(])|(?<= )\*(?= ))",
    rf"(?P<unseen>~~(?:(?!{_COMMENT}|~~).){{1,2000}}~~|~~|\*+|(?<![^\W_])_+|_+(?![^\W_]|\{{(?! ?/))|\[\^[^\]\s]+\]"
    r"""|\](?:\([^()\s]*(?:\s"[^"]*")?\)|\[[^\[\]]*\]|\{(?! ?/)[^{}]*\})|!?\[(?=[^\[\]]{0,2000}\][(\[{]))""",
]


@cache
def _pattern(markdown: bool, in_table: bool) -> re.Pattern[str]:
    first = r"[<&$\\:`\r\n|*~_\[\]!{]" if markdown else r"[<&$\\:]"  # looking at one character first is much faster
    pieces = "|".join([*_HTML, *_MARKDOWN] if markdown else _HTML).replace("@", "|" if in_table else "")
    return re.compile(f"(?={first})(?:{pieces})", re.DOTALL | re.IGNORECASE)


def _span_of(tag: str, attribute: str) -> int:
    found = re.search(rf"""\b{attribute}\s*=\s*["']?([1-9][0-9]{{0,2}})""", tag, re.IGNORECASE)
    return int(found[1]) if found else 1


class Markup:
    """Reads stretches of a document onto a page. Each group in the patterns above has a method here."""

    def __init__(self, page: PageMaker, *, markdown: bool, mdx: bool = False) -> None:
        self._page, self._source, self._markdown, self._mdx = page, page.source, markdown, mdx
        self._end, self._in_table, self._is_html = 0, False, False
        self._in_open_code = False

    def read(self, start: int, end: int, *, in_table: bool = False, is_html: bool = False) -> None:
        """Read one block. In a block of HTML within Markdown, backticks make no code."""
        self._end, self._in_table, self._is_html = end, in_table, is_html
        pattern, at = _pattern(self._markdown, in_table), start
        while piece := pattern.search(self._source, max(at, self._page.done), end):
            at = piece.end()
            getattr(self, f"_{piece.lastgroup}")(piece)

    def _comment(self, opening: re.Match[str]) -> None:
        is_html = opening[0] == "<!--"
        closing = re.compile("-->" if is_html else r"\*/ ?\}").search(self._source, opening.start() + 2, self._end)
        if not closing or not (is_html or self._mdx):
            return
        start, end = opening.start(), closing.end()
        text = self._source[opening.end() : closing.start()].rstrip("-")
        if self._markdown:
            text = re.sub(r"(?m)^[ \t]*(?:>[ \t]*)*>(?!=)", "", text) if self._is_quoted(start) else text
            text = text.replace(r"\|", "|")
        if "<!--" not in text and (mark := marker_in(text, start, end)):
            unclosed = Mark(Kind.BROKEN, start, end, "a <pre> or <script> above is never closed; close it")
            self._page.add(unclosed if self._in_open_code else mark)
        self._page.show(start, end)

    def _is_quoted(self, at: int) -> bool:
        line = self._source[max(0, at - 2000) : at].replace("\r", "\n").rpartition("\n")[2]
        return line.lstrip().startswith(">")

    def _tag(self, tag: re.Match[str]) -> None:
        name, tables = (tag["name"] or "").lower(), self._page.tables
        if name in _CODE_TAGS and not tag["closing"]:
            self._code_element(tag, name)
            return
        if name == "table":
            tables.end(tag.start()) if tag["closing"] else tables.begin(tag.start())
        elif name == "tr" and not tag["closing"]:
            tables.row(tag.start())
        elif name in ("td", "th") and not tag["closing"]:
            tables.cell(tag.end(), _span_of(tag[0], "colspan"), _span_of(tag[0], "rowspan"))
        raised = {"sup": "^{", "sub": "_{"}.get(name)
        shown = ("}" if tag["closing"] else raised) if raised else WALL * bool(_WALL_TAGS.fullmatch(name))
        self._page.show(*tag.span(), shown)

    def _code_element(self, tag: re.Match[str], name: str) -> None:
        inline = name == "code"
        ending = re.compile(rf"</{name}\s*>" + "|<code\\b|</(?:p|li|td)>" * inline, re.IGNORECASE)
        close = ending.search(self._source, tag.end(), self._end if inline else len(self._source))
        if not close or not close[0].lower().startswith(f"</{name}"):
            self._in_open_code = self._in_open_code or not inline
            self._page.show(*tag.span())
            return
        self._page.explain(tag.start(), close.end())
        if re.search(r"(?i)<!--\s*exact", self._source[tag.end() : close.start()]):
            text = f"a marker inside <{name}> is not checked; move it out, or show it as an example with &lt;"
            self._page.notices.append(PageNotice(tag.start(), text))
        if inline and "<" not in self._source[tag.end() : close.start()]:
            self.enclosed(tag.start(), (tag.end(), close.start()), close.end(), CODE + END_OF_CODE)
        else:
            self._page.show(tag.start(), close.end(), WALL)

    def _backticks(self, ticks: re.Match[str]) -> None:
        close = re.compile(f"(?<!`){ticks[0]}(?!`)").search(self._source, ticks.end(), self._end)
        inside = self._source[ticks.end() : close.start()] if close else ""
        is_apostrophe = re.fullmatch("[A-Za-z]`[a-z]", self._source[max(0, ticks.start() - 1) : ticks.end() + 1])
        is_stray = (self._is_html or is_apostrophe) and re.search(_COMMENT, inside)
        if not close or is_stray or (self._in_table and _ACROSS_CELLS.search(inside)):
            self._page.show(*ticks.span())
            return
        self._page.explain(ticks.start(), close.end())
        self.enclosed(ticks.start(), (ticks.end(), close.start()), close.end(), CODE + END_OF_CODE)

    def _math(self, math: re.Match[str]) -> None:
        inside = next(math.span(f"m{n}") for n in range(1, 7) if math[f"m{n}"] is not None)
        self.enclosed(math.start(), inside, math.end(), MATH + END_OF_MATH)

    def enclosed(self, start: int, inside: tuple[int, int], end: int, marks: str) -> None:
        """Show mathematics or code between its two marks. Only entities mean anything else than themselves there."""
        self._page.show(start, inside[0], marks[0])
        for entity in re.compile(_ENTITY).finditer(self._source, *inside):
            self._entity(entity)
        self._page.show(inside[1], end, marks[1])

    def _entity(self, entity: re.Match[str]) -> None:
        self._page.show(*entity.span(), html.unescape(entity[0]), filler=SAME)

    def _escaped(self, escape: re.Match[str]) -> None:
        self._page.show(*escape.span(), escape["escaped"], filler=SAME)

    def _fraction(self, fraction: re.Match[str]) -> None:
        self._page.show(fraction.start(), fraction.start("top"), " ")
        self._page.show(fraction.end("top"), fraction.start("bottom"), "/", filler=SAME)
        self._page.show(fraction.end("bottom"), fraction.end())

    def _overlined(self, span: re.Match[str]) -> None:
        self._page.show(span.start(), span.start("repeated"), r"\overline{")
        self._page.show(span.end("repeated"), span.end(), "}")

    def _line(self, line: re.Match[str]) -> None:
        if self._in_table:
            self._page.tables.row(line.start())
            self._page.tables.cell(line.end())
        self._page.show(*line.span(), WALL if self._in_table or line["edge"] else " ")

    def _bar(self, bar: re.Match[str]) -> None:
        if self._in_table:
            self._page.tables.cell(bar.end())
        self._page.show(*bar.span(), WALL)

    def _address(self, address: re.Match[str]) -> None:
        self._page.show(*address.span(), WALL)

    def _unseen(self, markup: re.Match[str]) -> None:
        self._page.show(*markup.span())

    def _kept(self, _: re.Match[str]) -> None:
        """Leave a character as it is."""

    _struck, _times = _unseen, _kept


def read_html(source: str) -> Page:
    page = PageMaker(source)
    Markup(page, markdown=False).read(0, len(source))
    return page.page()
