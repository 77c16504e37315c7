"""Finding the syntax tree of a Python function. Its code is never run: a game follows its source."""

import ast
import inspect
import linecache
import os
from functools import lru_cache
from importlib.abc import InspectLoader
from pathlib import Path
from types import CodeType

from exactcards.language.scopes import FunctionNode, parameters
from exactcards.language.source import Source
from exactcards.runtime.errors import ExactCardsError


@lru_cache(16)
def _parsed(text: str, file: str) -> Source:
    return Source(text, file)


def _is_text_of(node: FunctionNode, code: CodeType) -> bool:
    first_line = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    names = {arg.arg for arg in parameters(node)}
    is_named_so = getattr(node, "name", "<lambda>") == code.co_name and names <= set(code.co_varnames)
    return first_line == code.co_firstlineno and is_named_so


def _holds(function: FunctionNode, code: CodeType) -> bool:
    """Return whether all the operations of some code come from within the body of a lambda."""
    node = function.body if isinstance(function, ast.Lambda) else function
    spans = [
        ((line, column), (last_line, last_column))
        for line, last_line, column, last_column in code.co_positions()
        if line and last_line and column is not None and last_column
    ]
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    return bool(spans) and all(start <= first and last <= end for first, last in spans)


def is_in_package(code: CodeType) -> bool:
    return Path(code.co_filename).is_relative_to(Path(__file__).parents[2])


def _was_edited(code: CodeType, source: Source) -> bool:
    """Return whether a function's file was saved while this program ran, and now gives other code for it."""
    if is_in_package(code):  # our own code is also read in a browser, which has no psutil
        return False
    import psutil

    if os.path.getmtime(code.co_filename) < psutil.Process().create_time():
        return False
    codes = [InspectLoader.source_to_code(source.text, code.co_filename)]
    for outer in codes:
        codes += [inner for inner in outer.co_consts if isinstance(inner, CodeType)]
    return code not in codes


def _no_source(code: CodeType) -> ExactCardsError:
    return ExactCardsError(
        f"the source of {code.co_name} cannot be found, and play needs it; put the function in a file or in a "
        "notebook cell with no %% magic, or pass its text to exactcards.evaluate"
    )


def source_of(code: CodeType) -> tuple[Source, FunctionNode]:
    """Return the file or the notebook cell that a function is in, and the function's node there."""
    linecache.checkcache(code.co_filename)
    try:
        lines = linecache.getlines(code.co_filename) or inspect.findsource(code)[0]  # the latter knows more prompts
        source = _parsed("".join(lines), os.path.basename(code.co_filename))
    except (OSError, SyntaxError):
        raise _no_source(code) from None
    nodes = [node for statement in source.statements for node in ast.walk(statement) if isinstance(node, FunctionNode)]
    found = [node for node in nodes if _is_text_of(node, code)]
    if len(found) > 1:  # several lambdas on one line; an outer one holds the code of those inside it too
        found = [node for node in found if _holds(node, code)][-1:]
    if os.path.isfile(code.co_filename) and (not found or _was_edited(code, source)):
        raise ExactCardsError(f"{source.file} has changed since {code.co_name} was loaded from it; load it again")
    if not found:
        raise _no_source(code)
    return source, found[0]
