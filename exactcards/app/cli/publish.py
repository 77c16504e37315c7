"""``exactcards tables``, ``check`` and ``draft``. Workers evaluate, and only this process writes."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from exactcards.app.cli.common import (
    ANY_PATH,
    budgeted,
    decimal_option,
    jobs_option,
    method_option,
    outcomes_of,
    results_of,
    with_option,
)
from exactcards.app.cli.terminal import complain
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.files import write_atomically
from exactcards.runtime.folders import is_inside, search

if TYPE_CHECKING:
    from exactcards.documents.claims.run import Outcome
    from exactcards.documents.claims.tex_files import Task
    from exactcards.documents.tables.outputs import Output

_PUBLISHING = "exactcards.app.reports.publishing"


def _write_all(outputs: list["Output"], errors: list[str]) -> int:
    """Write each stale file that can be written, and return how many were. Failures are added to `errors`."""
    stale, written = [output for output in outputs if output.stale], 0
    for output in stale:
        output.require_replaceable()
    for output in outputs:
        if not output.stale:
            output.record()
            continue
        try:
            copy = output.write()
        except ExactCardsError as error:
            errors.append(str(error))
        else:
            written += 1
            print(f"wrote {output.path}" + (f"; what it held may be your own, and is kept in {copy}" if copy else ""))
    return written


@click.command()
@click.argument("paths", nargs=-1, type=ANY_PATH, metavar="[PATH]...")
@click.option(
    "--check", "checking", is_flag=True, help="Write nothing; show what differs, and exit 1 if anything does."
)
@with_option
@jobs_option
@method_option
@budgeted
def tables(paths: list[str], checking: bool, models: list[str], jobs: int) -> int:
    """Regenerate tables from their specs (default: tables/)."""
    from exactcards.documents.tables.outputs import difference

    files, errors = search(paths or ["tables"], [".toml"])
    found = results_of(f"{_PUBLISHING}:generated", [{"file": file, "models": models} for file in files], jobs)
    if all(outputs is None for outputs in found):
        errors.append(f"no table spec is in {', '.join(paths or ['tables'])}; a spec is TOML with [[column]]")
    else:
        outputs = [output for outputs in found for output in outputs or ()]
        stale = [output for output in outputs if output.stale]
        if checking:
            for path, _, before, text in stale:
                print(difference(before or "", text, path) or f"{path}: its last line end differs")
            outcome = f"{len(stale)} stale" + (f"; run {' '.join(['exactcards tables', *paths])}" if stale else "")
        else:
            written = _write_all(outputs, errors)
            outcome = f"{written} written" + (f", {len(stale) - written} not written" if written < len(stale) else "")
        print(f"{len(outputs)} table{'s' * (len(outputs) != 1)}: {len(outputs) - len(stale)} current, {outcome}")
    for error in errors:
        complain(error)
    return 2 if errors else 1 if checking and stale else 0


@click.command()
@click.argument("paths", nargs=-1, required=True, type=ANY_PATH, metavar="PATH...")
@click.option("--fix", is_flag=True, help="Correct the digits of wrong and truncated claims, and regenerate tables.")
@click.option("--strict", is_flag=True, help="Fail on a truncated number too.")
@click.option("--unmarked", is_flag=True, help="List the figures that have no claim, and fail if there are any.")
@click.option("--why", is_flag=True, help="Look for the slip that gives each wrong number.")
@click.option("--json", "as_json", is_flag=True, help="Give every claim as JSON.")
@click.option("--allow-empty", is_flag=True, help="Pass when the files hold no claims, as a commit hook must.")
@decimal_option
@with_option
@jobs_option
@method_option
@budgeted
def check(paths: list[str], strict: bool, as_json: bool, allow_empty: bool, jobs: int, **options: object) -> int:
    """Check the numbers in Markdown, HTML, LaTeX, notebooks, claim files and folders of them.

    \b
    Mark a number with the query that it should equal:
    53.0%<!-- exact: P(dominion.turn("1111111EEE22").coins >= 5) -->
    """
    import json

    from exactcards.documents.claims.run import check_all

    def check_each(tasks: list["Task"]) -> Iterable["Outcome"]:
        return outcomes_of(f"{_PUBLISHING}:checked", [{"task": task, **options} for task in tasks], jobs)

    report, errors = check_all(paths, check_each, strict=strict, may_be_empty=allow_empty)
    if report.claims or report.tables or report.unmarked or report.warnings or not errors:
        print(json.dumps(report._data(), indent=2) if as_json else report)
    for error in errors:
        complain(error)
    return 2 if errors else report.exit_code


@click.command()
@click.argument("file", type=ANY_PATH)
@click.option("--output", "-o", type=ANY_PATH, metavar="FILE.toml", help="Save it there, and not to standard output.")
@decimal_option
def draft(file: str, output: str | None, decimal: str | None) -> None:
    """Write a claim file for a write-up, with each figure and its quote, and the queries left to fill in.

    The write-up may be Markdown, HTML, LaTeX, a notebook, a PDF or a Word file.
    """
    folder = Path(output or "claims.toml").parent
    if output and Path(output).exists():
        raise ExactCardsError(f"{output} exists, so it is left alone; choose another name")
    job = {"document": Path(file), "folder": folder, "decimal": decimal}
    (text,) = results_of("exactcards.documents.claims.drafting:draft", [job])
    if output:
        write_atomically(Path(output), text.encode())
        print(f"wrote {output}; fill in its queries, then run exactcards check {output}")
    else:
        print(text, end="")
    if not is_inside(Path(file), folder):
        click.echo(f"Keep the claim file in one folder with {file}, where it will look for it.", err=True)
