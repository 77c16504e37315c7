"""Checking one file of any kind, and `check`, which does it for Python callers."""

from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike

from exactcards.documents.claims.claim_file import check_claim_file
from exactcards.documents.claims.documents import Document
from exactcards.documents.claims.printed_table import check_printed_table
from exactcards.documents.claims.report import Report
from exactcards.documents.claims.run import Outcome, check_all
from exactcards.documents.claims.setting import Options
from exactcards.documents.claims.tex_files import Task
from exactcards.documents.tables.toml_file import read_toml_file
from exactcards.language import given_names
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.workers import supervisor


def check_file(task: Task, options: Options) -> Outcome:
    """Return the reports and corrected bytes of a file and those that it takes in, or what is wrong with it."""
    (path, named), within = task
    try:
        if path.suffix.lower() != ".toml":
            return Document(within or path, options, only=path if within else None).files
        toml = read_toml_file(path, named=named)
        return [(check_claim_file if toml.kind == "claim" else check_printed_table)(toml, options)] if toml else []
    except ExactCardsError as error:
        return ExactCardsError(str(error))


def check(
    *paths: str | PathLike[str],
    fix: bool = False,
    strict: bool = False,
    decimal: str | None = None,
    names: Mapping[str, object] | None = None,
    jobs: int = 1,
    unmarked: bool = False,
    why: bool = False,
) -> Report:
    """Return the verdicts on the claims in some files and folders, as ``exactcards check`` does.

    `decimal` is "point" or "comma", for numbers that read two ways. `names` are values for the queries.
    `unmarked` lists the figures that have no claim, and `why` looks for the slip behind each wrong number.
    """
    if decimal not in (None, "point", "comma"):
        raise ExactCardsError(f"decimal must be 'point' or 'comma', not {shown(decimal)}")
    if not all(isinstance(path, str | PathLike) for path in paths):
        raise ExactCardsError("check takes paths one by one, as in check('post.md') or check(*paths)")
    work = partial(check_file, options=Options(given_names(names), decimal, fix, unmarked, why))

    def check_each(tasks: list[Task]) -> Iterable[Outcome]:
        if jobs > 1 and len(tasks) > 1 and supervisor.CAN_FORK:
            return supervisor.outcomes(work, [{"task": task} for task in tasks], jobs)
        return map(work, tasks)

    report, errors = check_all(paths, check_each, strict=strict)
    if errors:
        fixed = [claim.file for claim in report.claims if claim.fixed]
        fixed += [table.file for table in report.tables if table.verdict == "fixed"]
        raise ExactCardsError("\n".join([*errors, *(f"{file} was fixed" for file in dict.fromkeys(fixed))]))
    return report
