"""A run over some files and folders: finding the files, gathering their reports, and writing their corrections.

The command line's main process imports this, so it must import nothing that evaluates.
"""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import NamedTuple

from exactcards.claims.report import Report
from exactcards.errors import BudgetError, ExactCardsError
from exactcards.files import version_of, write_atomically
from exactcards.folders import Found, search

FORMS = dict.fromkeys([".md", ".markdown", ".mdx", ".qmd", ".rmd"], "markdown")
FORMS |= dict.fromkeys([".html", ".htm", ".xhtml"], "html") | dict.fromkeys([".tex", ".ltx"], "latex")


class Checked(NamedTuple):
    """The report on one file, and its new bytes if anything in it is to be fixed."""

    report: Report
    corrected: bytes | None = None


def check_all(
    paths: Sequence[str | PathLike[str]],
    check_files: Callable[[list[Found]], Iterable[Checked | ExactCardsError]],
    *,
    strict: bool,
    may_be_empty: bool = False,
) -> tuple[Report, list[str]]:
    """Return the report on every file that could be read, and what went wrong with the others."""
    files, errors = search(paths, [*FORMS, ".toml"])
    versions = [version_of(file.path) for file in files]
    report = Report(strict=strict)
    for (path, _), version, outcome in zip(files, versions, list(check_files(files)), strict=True):
        if isinstance(outcome, ExactCardsError):
            unplaced = isinstance(outcome, BudgetError) and str(path) not in str(outcome)
            errors.append(f"{path}: {outcome}" if unplaced else str(outcome))
            continue
        if version_of(path) != version:
            errors.append(f"{path}: it changed while it was checked, so it was left as it is; check it again")
            continue
        found = outcome.report
        if outcome.corrected is not None:
            try:
                write_atomically(path, outcome.corrected)
            except ExactCardsError as error:
                errors.append(str(error))
                found = found._without_fixes()
        report.claims += found.claims
        report.tables += found.tables
    if not (report.claims or report.tables or errors or may_be_empty):
        errors.append(
            f"no claims are in {', '.join(map(str, paths)) or 'no path at all'}; "
            "mark a number like this: 53.0%<!-- exact: QUERY -->"
        )
    return report, list(dict.fromkeys(errors))
