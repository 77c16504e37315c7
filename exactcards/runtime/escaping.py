"""Writing a user's text into Markdown, LaTeX, HTML or CSV so that it stays text."""

import html
import re

from exactcards.runtime import latex_text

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
        return latex_text.as_text(text)
    if form == "html":
        return html.escape(text)
    if form == "csv" and text.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + text
    return text


def escape_heading(text: str, form: str) -> str:
    """Return what `escape` does, but with plain mathematics between dollar signs typeset in LaTeX."""
    return latex_text.as_heading(escape(text, "text")) if form == "latex" else escape(text, form)
