"""Tables in a document that a spec generates."""

import re
from collections.abc import Mapping
from pathlib import Path

from exactcards.documents.claims.kinds import Form
from exactcards.documents.claims.reading.markers import Mark
from exactcards.documents.tables.build import table
from exactcards.output.render import grid
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.folders import below
from exactcards.runtime.workers.steps import step

_LINE_END = re.compile(r"\r\n?|\n")


def _spec_path(document: Path, name: str) -> Path:
    """Return a spec that lies below the document's folder, or below the working folder."""
    if not name.lower().endswith(".toml"):
        raise ExactCardsError(f"{shown(name)} is not a table spec; name a .toml file, from this file's folder")
    try:
        return below(document.parent, name)
    except ExactCardsError:
        below(Path.cwd(), str(document.parent.absolute() / name))
        return document.parent / name


def fresh_table(document: Path, form: Form, source: str, begin: Mark, names: Mapping[str, object]) -> str:
    """Return what should stand between a table's two comments, with the document's own line ends and indent."""
    spec, style = _spec_path(document, begin.text), {Form.HTML: "html", Form.LATEX: "latex"}.get(form, "markdown")
    lines = step(lambda: grid(table(spec, names=names)._table(), style), keep_result=True).split("\n")
    ending = _LINE_END.search(source, begin.end) or _LINE_END.search(source)
    newline = ending[0] if ending else "\n"
    lead = source[max(source.rfind(end, 0, begin.start) for end in "\r\n") + 1 : begin.start]
    lead = re.sub(r"[^\s>]", " ", lead) if re.fullmatch(r"[\s>]*(?:[-+*]|[0-9]+[.)])?\s*", lead) else ""
    lines = ["", *lines, ""] if style == "markdown" else lines
    return newline + "".join((lead + line).rstrip() + newline for line in lines) + lead


def is_same_table(first: str, second: str) -> bool:
    """Return whether two tables differ at most in how their cells and rules are padded, as an editor may change."""
    return len({re.sub(r"(?<=[|:])-+|\s*([|&\n])\s*", r"\1", text.strip()) for text in (first, second)}) == 1
