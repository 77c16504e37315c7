"""The command line. Commands import what they need when they run, so that --help is instant."""

import io
import os
import signal
import sys

import click

from exactcards import __version__
from exactcards.cli.common import abandon, complain
from exactcards.cli.deal import deal
from exactcards.cli.dominion import dominion
from exactcards.cli.evaluate import evaluate
from exactcards.cli.publish import check, tables
from exactcards.cli.race import race
from exactcards.cli.setgame import set_command
from exactcards.errors import ExactCardsError


@click.group(
    commands=[evaluate, race, dominion, deal, set_command, tables, check],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="exactcards", message="%(prog)s %(version)s")
def command() -> None:
    """Exact card-game probability: regenerate tables, derive formulas, check the numbers in a write-up.

    Exit status: 0 fine; 1 a wrong claim or a stale table; 2 bad input, or something unchecked.
    """


def _run() -> int:
    try:
        try:
            with command.make_context("exactcards", sys.argv[1:]) as context:
                return int(command.invoke(context) or 0)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return 2
    except ExactCardsError as error:
        message, status = str(error), 2
    except (MemoryError, RecursionError):
        message, status = "the result is too large or too deeply nested to show; ask for a part of it", 2
    except KeyboardInterrupt:
        message, status = "interrupted", 130
    except OSError as error:
        abandon(sys.stdout)
        if isinstance(error, BrokenPipeError):
            return 141
        message, status = f"{error.filename or 'the output'}: {error.strerror or error}", 2
    complain(message)
    return status


def main() -> None:
    """Run the command line and exit."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # either may be closed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    sys.set_int_max_str_digits(0)
    # Our float work is on small arrays, where more threads only cost time and address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.exit(_run())
