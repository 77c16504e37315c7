"""The other files that a document names. None that has markers is left out in silence."""

from dataclasses import dataclass, field
from pathlib import Path

from exactcards.documents.claims.kinds import SEARCHED, SEARCHED_IF_MARKED, Form, form_of
from exactcards.documents.claims.reading.markers import Kind, Mark, may_have_markers
from exactcards.documents.claims.report import Claim
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.files import read_source
from exactcards.runtime.folders import is_inside

_DOCUMENTS = {*SEARCHED, *SEARCHED_IF_MARKED} - {".toml"}


def has_markers(path: Path) -> bool:
    try:
        return may_have_markers(read_source(path).text, latex=form_of(path) is Form.LATEX)
    except ExactCardsError:
        return False


@dataclass
class Inclusions:
    """The files `to_check` next, and a report on each of the others, for the case that the run never checks it."""

    to_check: list[Path] = field(default_factory=list)
    if_unchecked: dict[Path, Claim] = field(default_factory=dict)

    def add(self, path: Path, mark: Mark, folder: Path, place: tuple[Path, int]) -> None:
        """Note a file that a mark may stand for. The mark is at a `place`, in a document that lies in `folder`."""
        if mark.kind is Kind.MENTION and form_of(path) is not Form.LATEX:
            return
        if mark.kind is Kind.INCLUDE and path.suffix.lower() not in _DOCUMENTS:
            return
        is_near = is_inside(path, folder)
        if mark.kind is Kind.INCLUDE and (is_near or is_inside(path, Path.cwd())):
            self.to_check += [path] * has_markers(path)
        elif has_markers(path):
            cause = "may be taken in here" if is_near else "lies outside this document's folder"
            note = f"{path} has markers and {cause}, but was not checked; name it or its folder too"
            self.if_unchecked.setdefault(path, Claim(str(place[0]), place[1], "", "unchecked", note=note))
