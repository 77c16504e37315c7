"""Checking some files and folders."""

from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from exactcards import parallel
from exactcards.claims.documents import FORMS, Document
from exactcards.claims.judging import Options
from exactcards.claims.listed import claim_file, printed_table
from exactcards.claims.report import Report
from exactcards.errors import ExactCardsError, shown
from exactcards.files import search, write_atomically
from exactcards.query import given_names
from exactcards.tables.stored import read_stored


def _check_file(found: tuple[Path, bool], options: Options) -> tuple[Report, bytes | None] | str:
    """Return a file's report and corrected bytes, or what is wrong with the file."""
    path, named = found
    try:
        if path.suffix.lower() != ".toml":
            document = Document(path, options)
            return document.report, document.corrected
        stored = read_stored(path, named=named)
        claims = [] if not stored else (claim_file if stored.kind == "claim" else printed_table)(stored, options)
        return Report(claims), None
    except ExactCardsError as error:
        return str(error)


def check_all(
    paths: Iterable[str | PathLike[str]], options: Options, *, strict: bool, jobs: int, may_be_empty: bool = False
) -> tuple[Report, list[str]]:
    """Return the report on every file that could be read, and the errors of the others."""
    paths = list(paths)
    files = list(search(paths, [*FORMS, ".toml"]).items())
    report, errors = Report(strict=strict), []
    for (path, _), result in zip(files, parallel.each(partial(_check_file, options=options), files, jobs), strict=True):
        if isinstance(result, str):
            errors.append(result)
            continue
        if result[1] is not None:
            write_atomically(path, result[1])
        report.claims += result[0].claims
        report.tables += result[0].tables
    if not (report.claims or report.tables or errors or may_be_empty):
        errors.append(
            f"no claims are in {', '.join(map(str, paths)) or 'no path at all'}; "
            "mark a number like this: 53.0%<!-- exact: QUERY -->"
        )
    return report, errors


def check(
    *paths: str | PathLike[str],
    fix: bool = False,
    strict: bool = False,
    decimal: str | None = None,
    names: Mapping[str, Any] | None = None,
    jobs: int = 1,
) -> Report:
    """Return the verdicts on the claims in some files and folders, as ``exactcards check`` does.

    `decimal` is "point" or "comma", for numbers that read two ways. `names` are values for the queries.
    """
    if decimal not in (None, "point", "comma"):
        raise ExactCardsError(f"decimal must be 'point' or 'comma', not {shown(decimal)}")
    if not all(isinstance(path, str | PathLike) for path in paths):
        raise ExactCardsError("check takes paths one by one, as in check('post.md') or check(*paths)")
    report, errors = check_all(paths, Options(given_names(names), decimal, fix), strict=strict, jobs=jobs)
    if errors:
        raise ExactCardsError("\n".join(errors))
    return report
