"""The kinds of file that are checked, by their suffixes."""

from enum import Enum, auto
from pathlib import Path


class Form(Enum):
    MARKDOWN = auto()
    MDX = auto()
    INDENTED = auto()  # reStructuredText and Org, in which text may be indented
    HTML = auto()
    LATEX = auto()
    NOTEBOOK = auto()
    EXTRACTED = auto()  # PDF and Word, of which we have only the text


_FORMS = {
    **dict.fromkeys([".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd", ".myst"], Form.MARKDOWN),
    ".mdx": Form.MDX,
    **dict.fromkeys([".html", ".htm", ".xhtml"], Form.HTML),
    **dict.fromkeys([".tex", ".ltx", ".rnw", ".rtex"], Form.LATEX),
    ".ipynb": Form.NOTEBOOK,
    **dict.fromkeys([".rst", ".org"], Form.INDENTED),
}
# In a folder, these are read if they hold a marker, and are otherwise taken for data.
SEARCHED_IF_MARKED = [".txt", ".text", ".rst", ".adoc", ".org"]
SEARCHED = [suffix for suffix in [*_FORMS, ".toml"] if suffix not in SEARCHED_IF_MARKED]


def form_of(path: Path) -> Form:
    """Return how a document is read. One with an unknown suffix is read as Markdown."""
    suffix = path.suffix.lower()
    return Form.EXTRACTED if suffix in (".pdf", ".docx") else _FORMS.get(suffix, Form.MARKDOWN)
