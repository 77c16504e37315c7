"""``exactcards eval``."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from exactcards.cli.common import FORMATS, budgeted, draw, own_names, plot_option, say, show, with_option
from exactcards.errors import ExactCardsError, shown


def _data(value: Any) -> Any:
    """Return a result as JSON data."""
    import sympy

    from exactcards import formulas
    from exactcards.digits import decimal, is_real
    from exactcards.render import plain_text

    if is_real(value):
        return {"exact": plain_text(value), "decimal": decimal(value)}
    if isinstance(value, sympy.Expr):
        written = {"latex": formulas.as_latex(value), "python": formulas.as_python(value)}
        return {"exact": plain_text(value), "decimal": None, **written}
    if hasattr(value, "confirmed"):
        facts = {name: getattr(value, name) for name in ("kind", "start", "fitted", "confirmed")}
        return {"conjecture": value._written(formulas.as_text), **facts}
    if isinstance(value, Mapping) or hasattr(value, "_asdict"):
        pairs = value.items() if isinstance(value, Mapping) else value._asdict().items()
        return {plain_text(key): _data(item) for key, item in pairs}
    if isinstance(value, list | tuple):
        return [_data(item) for item in value]
    return value if isinstance(value, str | bool | None) else plain_text(value)


def _line(value: Any, form: str) -> str:
    """Return a single value as text, LaTeX or Python."""
    import sympy

    from exactcards import formulas
    from exactcards.digits import decimal, is_real
    from exactcards.render import LONGEST_ON_SCREEN, escape, plain_text

    write = {"latex": formulas.as_latex, "python": formulas.as_python}.get(form)
    if write and hasattr(value, "confirmed"):
        return f"{value._written(write)}  {'%' if form == 'latex' else '#'} conjecture: {value._caveat}"
    if write and isinstance(value, sympy.Expr):
        return write(value)
    if form == "python" and isinstance(value, list | tuple):
        return "[" + ", ".join(_line(item, form) for item in value) + "]"
    if form == "python" and isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_line(item, form)}" for key, item in value.items()) + "}"
    if write:
        return repr(value) if form == "python" else escape(plain_text(value), form)
    text = plain_text(value, LONGEST_ON_SCREEN if sys.stdout.isatty() else None)
    return f"{text} = {decimal(value)}" if is_real(value) and text != decimal(value) else text


def _table(value: Any, form: str) -> Any:
    """Return a result as a table."""
    from exactcards.render import Table, decimal_cell

    if hasattr(value, "quantile"):
        return value._table(bars=form == "text")
    if isinstance(value, Mapping):
        return Table(["key", "exact", "decimal"], [[k, v, decimal_cell(v, 15)] for k, v in value.items()])
    values = value if type(value) in (list, tuple) else [value]
    return Table(["exact", "decimal"], [[item, decimal_cell(item, 15)] for item in values])


def _plot(value: Any, file: str) -> None:
    from exactcards.digits import is_real

    def is_series(values: Any) -> bool:
        return isinstance(values, Mapping) and bool(values) and all(map(is_real, values.values()))

    series = value if isinstance(value, Mapping) and value and all(map(is_series, value.values())) else {"": value}
    if hasattr(value, "quantile") or hasattr(value, "to_prism"):
        value.plot(file)
    elif not all(map(is_series, series.values())):
        raise ExactCardsError(
            "--plot needs a distribution, a chain, or a mapping to numbers such as {n: P(...) for n in range(10)}"
        )
    elif all(is_real(key) for values in series.values() for key in values):
        draw(file, "curves", series)
    else:
        draw(file, "bars", series, across="", up="")


@click.command("eval", context_settings={"ignore_unknown_options": True})
@click.argument("query")
@click.option("--format", "form", type=click.Choice([*FORMATS, "python"]), default="text", help="How to write it.")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@click.option("--deck", "decks", metavar="NAME=FILE", multiple=True, help="Give a deck list a name in the query.")
@with_option
@plot_option
@budgeted
def evaluate(query: str, form: str, as_json: bool, decks: list[str], models: list[str], plot: str | None) -> None:
    """Print the exact value of a query. With - for QUERY, read it from standard input.

    \b
    exactcards eval 'P(deal("4 Opt, 56 Island", 7).count("Opt") >= 1)'
    """
    from exactcards import limits
    from exactcards import query as language
    from exactcards.decks import read_deck_file
    from exactcards.render import require_plain

    names = own_names(models)
    for binding in decks:
        name, _, file = binding.partition("=")
        if not name.isidentifier() or not file:
            raise ExactCardsError(f"--deck {shown(binding)} needs a name and a file, as in --deck burn=burn.txt")
        names[name] = read_deck_file(Path(file))
    value = language.evaluate(sys.stdin.read() if query == "-" else query, names)
    if not hasattr(value, "to_prism"):
        require_plain(value)
    if plot:
        _plot(value, plot)
    many = isinstance(value, Mapping) or type(value) in (list, tuple)
    with limits.metered() as gauge, gauge.task("writing the result"), gauge.watching():
        if as_json or form == "json":
            text = json.dumps(_data(value), ensure_ascii=False)
        elif form == "python" or (form in ("text", "latex") and not many):
            text = _line(value, form)
        else:
            text, table = None, _table(value, form)
    if text is None:
        show([table], form)
    else:
        say(text)
