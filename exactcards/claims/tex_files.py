r"""Which LaTeX files are parts of which. A file that another takes in with \input is read as part of that one."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from exactcards.claims.kinds import Form, form_of
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.files import read_text
from exactcards.runtime.folders import Found, is_inside

INPUT = (
    r"\\(?:input|include|subfile|(?:sub)?import\{(?P<folder>[^{}#]*)\})\s*\{(?P<file>[^{}#\0]+)\}"
    r"|\\input +(?P<bare_file>[\w./-]+)"
)
_INPUT_OR_COMMENT = re.compile(rf"{INPUT}|\\.|%.*")


class Task(NamedTuple):
    """A file to check. If it is a part of a LaTeX document, `within` is that one, whose definitions reach it."""

    file: Found
    within: Path | None = None


def input_name(command: re.Match[str]) -> str:
    return os.path.join(command["folder"] or "", (command["file"] or command["bare_file"]).strip())


def input_path(name: str, main: Path, including: Path) -> Path | None:
    """Return the file that a name stands for, if it exists. TeX looks beside the main file, and `import` nearer."""
    paths = (folder / (name + suffix) for folder in (main.parent, including.parent) for suffix in (".tex", ""))
    return next((Path(os.path.normpath(path)) for path in paths if os.path.isfile(path)), None)


def _parts_of(main: Path) -> set[str]:
    """Return the real paths of the files in or below its folder that a document takes in, at any depth."""
    found, waiting = {os.path.realpath(main)}, [main]
    for including in waiting:
        with suppress(ExactCardsError):  # a file that cannot be read is reported when it is checked
            for command in _INPUT_OR_COMMENT.finditer(read_text(including)):
                path = input_path(input_name(command), main, including) if command.lastgroup else None
                if path and is_inside(path, main.parent) and os.path.realpath(path) not in found:
                    found.add(os.path.realpath(path))
                    waiting.append(path)
    return found - {os.path.realpath(main)}


def tasks_for(files: list[Found]) -> list[Task]:
    """Return a task for each file. A LaTeX file gets the outermost document that takes it in, if there is one.

    That is looked for in its folder, and in those above it up to the working folder. So a part that is named
    alone, as a commit hook names it, still gets its definitions. If its document is among the files, it is checked
    with that one and needs no task.
    """
    parts_of = cache(_parts_of)
    listed = [file.path for file in files if form_of(file.path) is Form.LATEX and os.path.isfile(file.path)]

    def main_of(path: Path) -> Path | None:
        above = [folder for folder in Path(os.path.abspath(path)).parents[1:] if is_inside(folder, Path.cwd())]
        near = [Path(os.path.relpath(tex)) for folder in above for tex in sorted(folder.glob("*.tex"))]
        others = [*listed, *sorted(path.parent.glob("*.tex")), *near]
        mains = [main for main in others if os.path.isfile(main) and os.path.realpath(path) in parts_of(main)]
        return max(mains, key=lambda main: len(parts_of(main)), default=None)

    tasks = [Task(file, main_of(file.path) if file.path in listed else None) for file in files]
    whole = {os.path.realpath(task.file.path) for task in tasks if not task.within}
    return [task for task in tasks if not task.within or os.path.realpath(task.within) not in whole]
