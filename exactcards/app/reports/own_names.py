"""The names that a user's own Python files define, for ``--with``, and those of deck lists, for ``--deck``."""

import runpy
import sys
import traceback
from functools import cache
from inspect import ismodule
from pathlib import Path

import sympy

from exactcards.cards.lists import read_deck_file
from exactcards.runtime.errors import ExactCardsError, shown


@cache
def own_names(files: tuple[str, ...]) -> dict[str, object]:
    """Return the public names that some Python files define. A worker runs them once, for all its jobs."""
    names: dict[str, object] = {}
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
        own = (
            found["__name__"],
            "exactcards.questions",
            "exactcards.games",
            "exactcards.engine",
            "exactcards.playing.play",
            "exactcards.playing.solving",
        )
        for name, value in found.items():
            foreign = callable(value) and not isinstance(value, sympy.Basic)
            foreign = foreign and not str(getattr(value, "__module__", "")).startswith(own)
            if name in found.get("__all__", ()) or not (name.startswith("_") or foreign or ismodule(value)):
                names[name] = value
    return names


def given_on_command_line(models: tuple[str, ...], decks: list[str]) -> dict[str, object]:
    """Return the names from ``--with FILE.py`` and from ``--deck NAME=FILE``."""
    names = dict(own_names(models))
    for binding in decks:
        name, _, file = binding.partition("=")
        if not name.isidentifier() or not file:
            raise ExactCardsError(f"--deck {shown(binding)} needs a name and a file, as in --deck burn=burn.txt")
        names[name] = read_deck_file(Path(file))
    return names
