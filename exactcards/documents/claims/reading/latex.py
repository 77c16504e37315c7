r"""LaTeX: ``\claim{printed}{query}``, ``% exact:`` comments and ``\input``, outside verbatim text."""

import os
import re

from exactcards.documents.claims.reading.markers import Kind, Mark, marker_in
from exactcards.documents.claims.reading.page import END_OF_MATH, MATH, WALL, Page, PageMaker
from exactcards.documents.claims.tex_files import INPUT, input_name
from exactcards.documents.printed.tex import group_at

_VERBATIM = r"[BL]?[Vv]erbatim\*?|lstlisting|minted|tcblisting|comment|filecontents\*?|spverbatim"
_OWN_VERBATIM = re.compile(r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)\{(\w+)\}")
_TABULAR = r"tabular[x*y]?|longtable|tblr|tabu|NiceTabular"
_DISPLAY = r"(?:equation|align|gather|multline|eqnarray|displaymath)\*?"
_OPTION = r"(?:\[[^\]]*\])?"
_CLAIM = r"\\(?:exact)?claim(?![A-Za-z@])"
_TOKENS = [
    r"(?P<example>\\begin\{(?P<verbatim>VERBATIM)\}.*?\\end\{(?P=verbatim)\}"
    rf"|\\(?:[Vv]erb\*?|lstinline|mintinline{_OPTION}\{{\w+\}}|url|path){_OPTION}"
    r"(?P<fence>[^\w\s{\[(])[^\r\n]*?(?P=fence)"
    rf"|\\(?:string|(?:provide|new|renew)command\*?|[egx]?def|let|(?:Declare|New|Provide)\w*Command)\s*\{{?{_CLAIM})",
    rf"(?P<example_in_braces>\\(?:lstinline|Verb|mintinline{_OPTION}\{{\w+\}}|detokenize|(?:nolink)?url|href|path)"
    rf"{_OPTION}(?=\{{))",
    rf"(?P<claim>{_CLAIM})",
    rf"(?P<input>{INPUT})",
    r"(?P<comment>%+(?P<remark>[^\r\n]*))",
    rf"(?P<table>\\begin\{{(?:{_TABULAR})\}}{_OPTION}(?:\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}){{0,2}})",
    rf"(?P<end_of_table>\\end\{{(?:{_TABULAR})\}})",
    rf"(?P<math>\$\$?|\\[()\[\]]|\\(?:begin|end)\{{{_DISPLAY}\}})",
    rf"(?P<edge>&|\\\\\*?{_OPTION})",
    # What holds lengths, names and keys, none of which a reader sees.
    rf"(?P<unseen>\\(?:[vh]space\*?|includegraphics|cite\w*|\w*ref|label|setlength|linespread|scalebox|rule|c(?:mid|line)\w*"
    rf"|renewcommand\{{\\\w+\}}){_OPTION}(?:\{{[^{{}}]*\}})+)",
    rf"(?P<wall>\\(?:begin|end)\{{\w+\*?\}}{_OPTION}|\\(?:item|par|hline|(?:top|mid|bottom)rule)(?![A-Za-z])"
    r"|(?:\r\n?+|\n)[ \t]*(?:\r\n?|\n))",
    # Any other command may take in a file, but for those that only print its name or its source.
    r"(?P<mention>\\(?!text|emph|(?:sub)*section|chapter|includeonly|externaldocument|usepackage|bibliography"
    r"|[A-Za-z]*(?:[Vv]erbatim|listing|minted))"
    rf"[A-Za-z]++\*?{_OPTION}(?=(?P<arguments>(?:\{{[\w./ -]*\}})+)))",
    r"(?P<kept>\\.)",
]
# A def or a loop goes on in the comments below it that are indented, with or without their own "exact:".
# Empty comments may stand between them.
_OPENS_A_BLOCK = re.compile(r"(?:def|for|while|if)\b.*:\s*(?:#.*)?$")
_NEXT_COMMENT = r"(?:\r\n?|\n)[ \t]*%+(?: ?exact:)?+ ?+"
_LINE_OF_A_BLOCK = re.compile(
    rf"(?:{_NEXT_COMMENT}[ \t]*(?=[\r\n]))*{_NEXT_COMMENT}(?P<text>(?:[ \t]|el(?:se|if)\b[^\r\n]*:)[^\r\n]*)"
)
_MULTICOLUMN = re.compile(r"(?:\s|\\hline|\\[a-z]+rule)*\\multicolumn\{([1-9][0-9]?)\}")


class _Reader:
    """Each group in `_TOKENS` has a method here."""

    def __init__(self, source: str) -> None:
        self._source, self.page = source, PageMaker(source)
        self._in_math = False

    def read(self) -> None:
        verbatim = "|".join([_VERBATIM, *_OWN_VERBATIM.findall(self._source)])
        pattern = re.compile(r"(?=[\\%$&\r\n])(?:" + "|".join(_TOKENS).replace("VERBATIM", verbatim) + ")", re.DOTALL)
        at = 0
        while token := pattern.search(self._source, max(at, self.page.done)):
            at = token.end()
            getattr(self, f"_{token.lastgroup}")(token)

    def _example(self, token: re.Match[str], end: int | None = None) -> None:
        self.page.explain(token.start(), end or token.end())
        self.page.show(token.start(), end or token.end(), WALL)

    def _example_in_braces(self, token: re.Match[str]) -> None:
        group = group_at(self._source, token.end())
        self._example(token, group[1] + 1 if group else None)

    def _claim(self, token: re.Match[str]) -> None:
        printed = group_at(self._source, token.end())
        query = printed and group_at(self._source, printed[1] + 1)
        if not printed or not query:
            self.page.add(Mark(Kind.BROKEN, *token.span(), r"\claim needs two groups: \claim{53.0\%}{QUERY}"))
            return
        text = re.sub(r"\\([%&#_{}])", r"\1", self._source[query[0] : query[1]])
        self.page.add(Mark(Kind.CLAIM, token.start(), query[1] + 1, text, printed, self._in_math))
        self.page.show(token.start(), printed[0])
        self.page.show(printed[1], query[1] + 1)

    def _input(self, token: re.Match[str]) -> None:
        self.page.add(Mark(Kind.INPUT, *token.span(), input_name(token)))
        self.page.show(*token.span(), WALL)

    def _mention(self, token: re.Match[str]) -> None:
        names = token["arguments"][1:-1].split("}{")
        if re.search("[A-Za-z]{2}", token["arguments"]):
            for name in dict.fromkeys([*names, os.path.join(*names)]):
                self.page.marks.append(Mark(Kind.MENTION, *token.span(), name))

    def _comment(self, token: re.Match[str]) -> None:
        """Take in a marker, or else explain the claims that are commented out."""
        meant_as_percent = self._source[max(0, token.start() - 1) : token.start()].isdigit()
        end = token.end()
        if mark := marker_in(token["remark"], *token.span()):
            lines = [mark.text]
            while _OPENS_A_BLOCK.match(mark.text) and (line := _LINE_OF_A_BLOCK.match(self._source, end)):
                lines.append(line["text"])
                end = line.end()
            self.page.add(mark._replace(end=end, text="\n".join(lines)))
        if not meant_as_percent:
            self.page.explain(token.start() + 1, end)
        self.page.show(token.start(), end)

    def _new_cell(self, at: int) -> None:
        wide = _MULTICOLUMN.match(self._source, at)
        self.page.tables.cell(at, int(wide[1]) if wide else 1)

    def _table(self, token: re.Match[str]) -> None:
        self.page.tables.begin(token.start())
        self._new_cell(token.end())
        self._wall(token)

    def _end_of_table(self, token: re.Match[str]) -> None:
        self.page.tables.end(token.start())
        self._wall(token)

    def _edge(self, token: re.Match[str]) -> None:
        if self._in_math:
            return
        if token[0] != "&":
            self.page.tables.row(token.start())
        self._new_cell(token.end())
        self._wall(token)

    def _math(self, token: re.Match[str]) -> None:
        self._in_math = not self._in_math if token[0][0] == "$" else token[0].startswith(("\\(", "\\[", "\\begin"))
        self.page.show(*token.span(), MATH if self._in_math else END_OF_MATH)

    def _unseen(self, token: re.Match[str]) -> None:
        self.page.show(*token.span())

    def _wall(self, token: re.Match[str]) -> None:
        self._in_math = self._in_math and token[0].startswith("\\")  # no mathematics runs past a blank line
        if not self._in_math:
            self.page.show(*token.span(), WALL)

    def _kept(self, _: re.Match[str]) -> None:
        r"""Leave a command as it is, so that the % of \% starts no comment."""


def read_latex(source: str) -> Page:
    reader = _Reader(source)
    reader.read()
    return reader.page.page(latex=True, body=max(0, source.find("\\begin{document}")))
