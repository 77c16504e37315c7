"""A write-up with the verdict on each of its numbers, and with the wrong ones corrected."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from exactcards.app.page import for_the_page
from exactcards.documents.claims.documents import Document
from exactcards.documents.claims.report import Claim, Report
from exactcards.documents.claims.setting import Options
from exactcards.runtime.errors import ExactCardsError

_SUFFIXES = {"markdown": ".md", "html": ".html", "latex": ".tex"}


def _verdict(claim: Claim) -> dict[str, object]:
    note = for_the_page("; ".join(filter(None, [claim.note, claim.why])))
    facts = {"verdict": claim.verdict, "line": claim.line, "printed": claim.printed, "exact": claim._brief}
    return facts | {"correction": claim.correction, "note": note, "fixed": claim.fixed}


def _pieces(text: str, report: Report) -> Iterator[dict[str, object]]:
    """Yield a text cut into pieces. One that is a number has its verdict, which is "unmarked" if it has no claim."""
    marked = [(claim._span, _verdict(claim)) for claim in report.claims]
    marked += [((figure._at, figure._end), {"verdict": "unmarked"}) for figure in report.unmarked]
    done = 0
    for (start, end), verdict in sorted(marked, key=lambda pair: pair[0]):
        start, end = max(start, done), max(end, done)
        yield {"text": text[done:start]}
        yield {"text": text[start:end], **verdict}
        done = end
    yield {"text": text[done:]}


def reply(text: str, form: str, decimal: str) -> dict[str, object]:
    """Return what ``exactcards check --fix --why --unmarked`` finds in a text, which is Markdown, HTML or LaTeX."""
    if form not in _SUFFIXES or decimal not in ("", "point", "comma"):
        raise ExactCardsError("choose the kind of text, and its decimal mark, from the menus")
    text = text.removeprefix("\ufeff")
    with TemporaryDirectory() as folder:
        path = Path(folder, "write-up" + _SUFFIXES[form])
        path.write_bytes(text.encode("utf-8", "replace"))
        try:
            checked = Document(path, Options({}, decimal or None, fix=True, unmarked=True, why=True)).files[0]
        except ExactCardsError as error:
            raise ExactCardsError(str(error).replace(f"{path}: ", "")) from None
    claims = [replace(claim, note=claim.note.replace(f"{folder}/", "")) for claim in checked.report.claims]
    report = replace(checked.report, claims=claims, unmarked=checked.unmarked[path])
    return {
        "summary": report._without_fixes()._summary(),
        "pieces": list(_pieces(text, report)),
        "warnings": [f"line {warning.line}: {warning.note}" for warning in report.warnings],
        "fixed": checked.corrected and checked.corrected.decode(),
    }
