"""What the commands share: budget flags, progress, formats and a user's own models."""

import functools
import os
import runpy
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from inspect import ismodule
from pathlib import Path
from typing import Any, TextIO

import click

from exactcards import limits
from exactcards.errors import ExactCardsError

FORMATS = ["text", "markdown", "latex", "html", "csv", "json"]
_QUIET_SECONDS = 1

format_option = click.option("--format", "form", type=click.Choice(FORMATS), default="text", help="How to write it.")
plot_option = click.option("--plot", metavar="FILE", help="Also draw a picture: .png, .svg or .pdf.")
with_option = click.option(
    "--with", "models", metavar="FILE.py", multiple=True, help="Run a Python file for its names."
)
jobs_option = click.option("--jobs", "-j", type=click.IntRange(1), default=1, help="Files to work on at once.")
decimal_option = click.option(
    "--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, where 2,708 reads two ways."
)


class _Progress:
    """One line on a terminal, once work has lasted a second."""

    def __init__(self) -> None:
        self._started, self._drawn = time.monotonic(), False

    def __call__(self, doing: str) -> None:
        if (seconds := time.monotonic() - self._started) > _QUIET_SECONDS:
            line = f"{seconds:.0f} s: {doing or 'working'}..."[: shutil.get_terminal_size().columns - 1]
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = True

    def clear(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = False


@contextmanager
def _showing_progress() -> Iterator[None]:
    line = _Progress()
    token = limits.progress.set(line if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        limits.progress.reset(token)
        line.clear()


def budgeted(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command the budget flags, and a line of progress."""
    defaults = limits.DEFAULTS

    @click.option("--max-seconds", type=float, help=f"Time for one query [default: {defaults.seconds}].")
    @click.option("--max-memory", type=int, help=f"Megabytes for one query [default: {defaults.memory}].")
    @click.option("--max-states", type=int, help=f"States for one query [default: {defaults.states}].")
    @functools.wraps(command)
    def run(max_seconds: float | None, max_memory: int | None, max_states: int | None, **arguments: Any) -> Any:
        with limits.budget(seconds=max_seconds, memory=max_memory, states=max_states), _showing_progress():
            return command(**arguments)

    return run


def say(text: str) -> None:
    """Print a result, in place of any line of progress."""
    if isinstance(line := limits.progress.get(), _Progress):
        line.clear()
    print(text)


def abandon(stream: TextIO) -> None:
    """Drop what a broken stream still holds. Python flushes it again on leaving, which must not fail."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def complain(message: str) -> None:
    """Print an error."""
    try:
        print(f"exactcards: {message}", file=sys.stderr, flush=True)
    except OSError:
        abandon(sys.stderr)


def show(tables: Sequence[Any], form: str) -> None:
    """Print tables. Long fractions are abbreviated only on a terminal."""
    from exactcards.render import render

    say(render(tables, form, on_screen=form == "text" and sys.stdout.isatty()))


def draw(file: str | None, picture: str, *data: Any, **labels: str) -> None:
    """Write one of the pictures in `drawing`, if a file was asked for."""
    if file:
        from exactcards import drawing

        drawing.finish(getattr(drawing, picture)(*data, **labels), file)


def own_names(files: Sequence[str]) -> dict[str, Any]:
    """Return the public names that some Python files define."""
    names: dict[str, Any] = {}
    for file in files:
        if not Path(file).is_file():
            raise ExactCardsError(f"--with {file}: there is no such file; check the path")
        sys.path.insert(0, str(Path(file).resolve().parent))
        try:
            found = runpy.run_path(file)
        except (Exception, SystemExit) as error:
            lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
            place = f"{file}:{lines[-1]}" if lines else file
            raise ExactCardsError(f"{place}: {type(error).__name__}: {error}") from None
        # What the file only imports, such as `open` or sympy's parser, is not handed on to documents.
        own = (found["__name__"], "exactcards.core", "exactcards.models")
        for name, value in found.items():
            foreign = callable(value) and not hasattr(value, "free_symbols")
            foreign = foreign and not str(getattr(value, "__module__", "")).startswith(own)
            if name in found.get("__all__", ()) or not (name.startswith("_") or foreign or ismodule(value)):
                names[name] = value
    return names


def split_names(text: str) -> list[str]:
    """Return the items of an option such as "Village, Smithy"."""
    return [name.strip() for name in text.split(",") if name.strip()]


def chance_cells(chance: Any) -> list[Any]:
    """Return a probability as a percentage and exactly. Only 0 and 1 show as impossible or certain."""
    from exactcards.digits import as_fraction, decimal, fixed
    from exactcards.render import Cell

    percent = chance * 100
    text = decimal(percent, 3) if 0 < percent < 1 else fixed(as_fraction(percent), 2)
    return [Cell(">99.99%" if text == "100.00" and chance != 1 else text + "%", "number"), chance]


def with_bars(rows: list[list[Any]], shares: Sequence[Any], headings: list[str], form: str) -> tuple[list[str], Any]:
    """Return headings and rows with a column of bars after the first two, where the format is text."""
    from exactcards.render import bar

    if form != "text":
        return headings, rows
    top = max(shares)
    return [*headings[:2], "", *headings[2:]], [
        [*r[:2], bar(s, top), *r[2:]] for r, s in zip(rows, shares, strict=True)
    ]
