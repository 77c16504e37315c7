"""``exactcards tables`` and ``exactcards check``."""

import json

import click

from exactcards.cli.common import budgeted, complain, decimal_option, jobs_option, own_names, say, with_option


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--check", "checking", is_flag=True, help="Write nothing; show what differs, and exit 1 if anything does."
)
@with_option
@jobs_option
@budgeted
def tables(paths: list[str], checking: bool, models: list[str], jobs: int) -> int:
    """Regenerate tables from their specs (default: tables/)."""
    from exactcards.files import write_atomically
    from exactcards.tables.regenerate import difference, generate

    outputs = generate(paths or ["tables"], own_names(models), jobs)
    stale = [output for output in outputs if output.stale]
    for output in stale if not checking else ():
        output.require_ours()
    for path, before, text in stale:
        if checking:
            say(difference(before or "", text, path) or f"{path}: its last line end differs")
        else:
            write_atomically(path, text.encode("utf-8", "replace"))
            say(f"wrote {path}")
    advice = f"; run {' '.join(['exactcards tables', *paths])}" if checking and stale else ""
    count = f"{len(outputs)} table{'s' * (len(outputs) != 1)}"
    say(f"{count}: {len(outputs) - len(stale)} current, {len(stale)} {'stale' if checking else 'written'}{advice}")
    return 1 if checking and stale else 0


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--fix", is_flag=True, help="Correct the digits of wrong and truncated claims, and regenerate tables.")
@click.option("--strict", is_flag=True, help="Fail on a truncated number too.")
@click.option("--json", "as_json", is_flag=True, help="Give every claim as JSON.")
@click.option("--allow-empty", is_flag=True, help="Pass when the files hold no claims, as a commit hook must.")
@decimal_option
@with_option
@jobs_option
@budgeted
def check(
    paths: list[str],
    fix: bool,
    strict: bool,
    as_json: bool,
    allow_empty: bool,
    decimal: str | None,
    models: list[str],
    jobs: int,
) -> int:
    """Check the numbers in Markdown, HTML and LaTeX files, claim files and folders of them.

    \b
    Mark a number with the query that it should equal:
    53.0%<!-- exact: P(dominion.turn("1111111EEE22").coins >= 5) -->
    """
    from exactcards.claims.judging import Options
    from exactcards.claims.run import check_all
    from exactcards.query import given_names

    options = Options(given_names(own_names(models)), decimal, fix)
    report, errors = check_all(paths, options, strict=strict, jobs=jobs, may_be_empty=allow_empty)
    if report.claims or report.tables or not errors:
        say(json.dumps(report._data(), indent=2) if as_json else str(report))
    for error in errors:
        complain(error)
    return 2 if errors else report.exit_code
