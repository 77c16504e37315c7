"""``exactcards eval``."""

import sys

import click

from exactcards.app.cli.common import (
    budgeted,
    deck_option,
    formula_format_option,
    method_option,
    plot_option,
    print_report,
    with_option,
)
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.files import text_of


def _standard_input() -> str:
    """Return what is typed, in the terminal's encoding, or what is piped in, which is read as a file is."""
    if sys.stdin is None:
        raise ExactCardsError("standard input is closed; pass the query as an argument")
    if sys.stdin.isatty() or not hasattr(sys.stdin, "buffer"):
        return sys.stdin.read()
    return text_of(sys.stdin.buffer.read(), "standard input")


@click.command("eval", context_settings={"ignore_unknown_options": True})
@click.argument("query")
@formula_format_option
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@deck_option
@with_option
@plot_option
@click.option("--title", default="", help="The picture's title.")
@click.option("--xlabel", help="The label of the picture's horizontal axis.")
@click.option("--ylabel", help="The label of the picture's vertical axis.")
@click.option("--percent", is_flag=True, help="Mark the picture's vertical axis in percent.")
@method_option
@budgeted
def evaluate(query: str, form: str, as_json: bool, **arguments: object) -> None:
    """Print the exact value of a query. With - for QUERY, read it from standard input.

    \b
    exactcards eval 'P(deal("4 Opt, 56 Island", 7).count("Opt") >= 1)'
    """
    for label in ("title", "xlabel", "ylabel", "percent"):
        if arguments[label] and not arguments["plot"]:
            raise ExactCardsError(f"--{label} is for a picture; add --plot FILE")
    query = _standard_input() if query == "-" else query
    print_report("value", {"query": query, "form": "json" if as_json else form, **arguments})
