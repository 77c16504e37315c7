"""Writing a user's text into Markdown, LaTeX, HTML or CSV so that it stays text."""

import html
import re

_LATEX = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {char: "{" + char + "}" for char in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def escape(text: str, form: str) -> str:
    r"""Return text that shows as itself, on one line, in a format.

    >>> escape("R&D | 5%", "markdown"), escape("R&D 5%", "latex"), escape("=1+1", "csv")
    ('R&amp;D \\| 5%', 'R\\&D 5\\%', "'=1+1")
    """
    text = _CONTROL.sub(" ", text)
    if form == "markdown":
        return _MARKDOWN.sub(r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")
    if form == "latex":
        return text.translate(_LATEX)
    if form == "html":
        return html.escape(text)
    if form == "csv" and text.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + text
    return text
