"""A run over some files and folders: finding the files, gathering their reports, and writing their corrections.

The command line's main process imports this, so it must import nothing that evaluates.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from exactcards.claims.kinds import SEARCHED, SEARCHED_IF_MARKED
from exactcards.claims.reading.markers import may_have_markers
from exactcards.claims.report import Figure, Report
from exactcards.claims.tex_files import Task, tasks_for
from exactcards.runtime.errors import BudgetError, ExactCardsError
from exactcards.runtime.files import read_text, version_of, write_atomically
from exactcards.runtime.folders import Found, search


@dataclass(frozen=True)
class Checked:
    """The report on one file, and its new bytes if anything in it is to be fixed.

    `version` is what the file was like when it was read. `unmarked` has the figures that this file leaves without
    a claim: its own, or those of the document that it is a claim file for.
    """

    path: Path
    report: Report
    version: tuple[int, int] | None = None
    corrected: bytes | None = None
    unmarked: Mapping[Path, list[Figure]] = field(default_factory=dict)


Outcome = list[Checked] | ExactCardsError


def _is_meant(file: Found) -> bool:
    if file.named or file.path.suffix.lower() not in SEARCHED_IF_MARKED:
        return True
    try:
        return may_have_markers(read_text(file.path), latex=False)
    except ExactCardsError:
        return False


def _unmarked(files: Iterable[Checked]) -> list[Figure]:
    """Return the figures that neither their document nor any claim file for it has a claim about."""
    left: dict[str, list[Figure]] = {}
    for file in files:
        for document, figures in file.unmarked.items():
            places = {(figure.part, figure._at) for figure in figures}
            known = left.get(os.path.realpath(document), figures)
            left[os.path.realpath(document)] = [figure for figure in known if (figure.part, figure._at) in places]
    return [figure for figures in left.values() for figure in figures]


def _written(readings: list[Checked], errors: list[str]) -> list[Report]:
    """Write a file's corrections, and return its reports. It was read more than once if documents share it."""
    first, reports = readings[0], []
    for reading in readings:
        reports += [] if reading.report in reports else [reading.report]
    try:
        if len({reading.corrected for reading in readings}) > 1:
            raise ExactCardsError(f"{first.path}: it is taken in with differing definitions, so it was not fixed")
        if first.corrected is not None:
            write_atomically(first.path, first.corrected)
    except ExactCardsError as error:
        errors.append(str(error))
        return [report._without_fixes() for report in reports]
    return reports


def check_all(
    paths: Sequence[str | os.PathLike[str]],
    check_each: Callable[[list[Task]], Iterable[Outcome]],
    *,
    strict: bool,
    may_be_empty: bool = False,
) -> tuple[Report, list[str]]:
    """Return the report on every file that could be read, and what went wrong with the others."""
    files, errors = search(paths, SEARCHED, SEARCHED_IF_MARKED)
    tasks = tasks_for(list(filter(_is_meant, files)))
    versions = {file.path: version_of(file.path) for file in files}
    readings: dict[str, list[Checked]] = {}
    for ((path, _), _), outcome in zip(tasks, list(check_each(tasks)), strict=True):
        if isinstance(outcome, ExactCardsError):
            unplaced = isinstance(outcome, BudgetError) and str(path) not in str(outcome)
            errors.append(f"{path}: {outcome}" if unplaced else str(outcome))
            continue
        for file in outcome:
            if version_of(file.path) == versions.get(file.path, file.version):
                readings.setdefault(os.path.realpath(file.path), []).append(file)
            else:
                errors.append(f"{file.path}: it changed while it was checked, so it was left as it is; check it again")
    report = Report(strict=strict, unmarked=_unmarked(file for same in readings.values() for file in same))
    for same_file in readings.values():
        for found in _written(same_file, errors):
            report._extend(found)
    if not (report.claims or report.tables or report.unmarked or errors or may_be_empty):
        errors.append(
            f"no claims are in {', '.join(map(str, paths)) or 'no path at all'}; "
            "mark a number like this: 53.0%<!-- exact: QUERY -->"
        )
    return report, list(dict.fromkeys(errors))
