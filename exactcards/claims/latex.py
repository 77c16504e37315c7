r"""Markers in LaTeX: ``\claim{printed}{query}`` and ``% exact:`` comments, outside verbatim text."""

import re

from exactcards.claims.marks import Mark, Visible, visible

_TOKEN = re.compile(
    r"\\begin\{(?P<env>[Vv]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}(?s:.*?)\\end\{(?P=env)\}"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^\w\s{\[])[^\r\n]*?(?P=fence)"
    r"|\\(?:(?:re|provide|new|renew)command\*?|[egx]?def|let|(?:Declare|New)\w*Command)\s*\{?\\claim\b"
    r"|\\(?:url|href)\{[^{}]*\}"
    r"|(?P<claim>\\claim(?![A-Za-z@]))|\\."
    r"|%+[ \t]*(?P<word>exact[ \t]*:|exact-table[ \t]*:|/exact-table)(?P<rest>[^\r\n]*)|%[^\r\n]*"
)
_WRAPPERS = r"text[a-z]{0,6}|math[a-z]{2,6}|emph|mbox|ensuremath|num|boldsymbol|bm|underline"
_MARKUP = re.compile(
    rf"\\(?:{_WRAPPERS})\{{(?=(?:[^{{}}]|\{{[^{{}}]*\}})*\}})(?<!\\textless\{{)|(?<!\\)\$|\\[()]"
    r"|(?P<tie>(?<=[\w%])~(?=[\w\\])|[ \t\r\n]{2,}|[\t\r\n]|\\;)|(?P<brace>\})"
)


def _group(source: str, at: int) -> tuple[int, int] | None:
    """Return the span inside the braces that open at a place, white space aside."""
    opening = re.compile(r"\s*\{").match(source, at)
    depth = 1
    for brace in re.compile(r"\\.|[{}]").finditer(source, opening.end()) if opening else ():
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth and opening:
            return opening.end(), brace.start()
    return None


def find_marks(source: str) -> list[Mark]:
    """Return the markers of a document, in order."""
    marks, at = [], 0
    while token := _TOKEN.search(source, at):
        at = token.end()
        if token["word"]:
            kind = {"exact": "exact", "exact-table": "table"}.get(token["word"].rstrip(": \t"), "end")
            marks.append(Mark(kind, token.start(), at, token["rest"].strip()))
        elif token["claim"]:
            printed = _group(source, at)
            query = printed and _group(source, printed[1] + 1)
            if not printed or not query:
                marks.append(Mark("broken", token.start(), at, r"\claim needs two groups: \claim{53.0\%}{QUERY}"))
                continue
            at = query[1] + 1
            text = re.sub(r"\\([%&#_{}])", r"\1", source[query[0] : query[1]])
            marks.append(Mark("claim", token.start(), at, text, printed))
    return marks


def printed_text(source: str, start: int, end: int) -> Visible:
    """Return a claim's printed form without its math shifts and type styles."""
    closers: set[int] = set()

    def shows(match: re.Match[str]) -> str:
        if match["brace"]:
            return "" if match.start() in closers else "}"
        if match[0].endswith("{") and (inside := _group(source, match.end() - 1)):
            closers.add(inside[1])
        return " " if match["tie"] else ""

    return visible(source, start, end, _MARKUP, shows).stripped()
