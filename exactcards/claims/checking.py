"""Checking one file of any kind, and `check`, which does it for Python callers."""

from collections.abc import Mapping
from functools import partial
from os import PathLike
from typing import Any

from exactcards.claims.documents import Document
from exactcards.claims.judging import Options
from exactcards.claims.listed import claim_file, printed_table
from exactcards.claims.report import Report
from exactcards.claims.run import Checked, check_all
from exactcards.errors import ExactCardsError, shown
from exactcards.folders import Found
from exactcards.query import given_names
from exactcards.tables.stored import read_stored
from exactcards.workers import forked


def check_file(file: Found, options: Options) -> Checked | ExactCardsError:
    """Return a file's report and corrected bytes, or what is wrong with the file."""
    try:
        if file.path.suffix.lower() != ".toml":
            document = Document(file.path, options)
            return Checked(document.report, document.corrected)
        stored = read_stored(file.path, named=file.named)
        claims = [] if not stored else (claim_file if stored.kind == "claim" else printed_table)(stored, options)
        return Checked(Report(claims))
    except ExactCardsError as error:
        return ExactCardsError(str(error))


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
    job = partial(check_file, options=Options(given_names(names), decimal, fix))
    report, errors = check_all(paths, partial(forked.each, job, jobs=jobs), strict=strict)
    if errors:
        fixed = [claim.file for claim in report.claims if claim.fixed]
        fixed += [table.file for table in report.tables if table.verdict == "fixed"]
        raise ExactCardsError("\n".join([*errors, *(f"{file} was fixed" for file in dict.fromkeys(fixed))]))
    return report
