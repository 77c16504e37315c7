"""A whole query: assignments, and perhaps a last expression."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from exactcards.numbers.conditions import keeping_assumptions
from exactcards.numbers.exact import allow_printing
from exactcards.query.compiler import Compiler, Scope
from exactcards.query.values import handed_out, imported
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import metered

_LONG_NUMBER = re.compile("[0-9]{4000,}")
_LINE_END = re.compile("\r\n?|\n")


def _parse(text: str) -> list[ast.stmt]:
    allow_printing(3 * max(map(len, _LONG_NUMBER.findall(text)), default=0))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text).body
    except SyntaxError as error:
        line = text.split("\n")[min(error.lineno or 1, text.count("\n") + 1) - 1]
        where = f"line {error.lineno}, " if "\n" in text else ""
        curly = "; use straight quotes" if re.search("[“”‘’]", line) else ""
        raise ExactCardsError(
            f"the query {shown(line)} does not parse at {where}column {error.offset or 1}: {error.msg}"
            f"{curly or '; write it as in Python'}"
        ) from None
    except (MemoryError, RecursionError):
        raise ExactCardsError("the query is nested too deeply; split it into steps") from None
    except ValueError as error:
        raise ExactCardsError(f"the query {shown(text)} cannot be read: {error}") from None


class Program:
    """A query that has been read, and can be run in many scopes."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise ExactCardsError(f"a query must be text, not {shown(text)}")
        # The language has no blocks, so indentation means nothing.
        text = "\n".join(line.lstrip() for line in _LINE_END.split(text.replace("\xa0", " ").strip("\ufeff").strip()))
        self.text, self._numbered = text, "\n" in text
        self._steps: list[tuple[int, Any, list[Any]]] = []
        with metered():
            statements = _parse(text)
            compile_node = Compiler(text)
            for node in statements:
                with self._blaming(node.lineno):
                    if isinstance(node, ast.Expr) and node is not statements[-1]:
                        raise ExactCardsError(f"the value of {shown(ast.unparse(node))} is not used; assign it a name")
                    if not isinstance(node, ast.Assign | ast.Expr):
                        raise ExactCardsError(
                            f"{shown(ast.unparse(node))} is not part of the query language, "
                            "which has only assignments and a last expression"
                        )
                    targets = list(map(compile_node.assigner, getattr(node, "targets", [])))
                    self._steps.append((node.lineno, compile_node(node.value), targets))
        self.has_value = bool(statements) and isinstance(statements[-1], ast.Expr)
        written = [target for node in statements for target in getattr(node, "targets", [])]
        self.assigned = [part.id for target in written for part in ast.walk(target) if isinstance(part, ast.Name)]

    @contextmanager
    def _blaming(self, line: int) -> Iterator[None]:
        place = f"line {line} of the query: " if self._numbered else ""
        try:
            yield
        except ExactCardsError as error:
            raise type(error)(place + str(error)) from None
        except (RecursionError, MemoryError, TimeoutError):
            raise
        except (Exception, SystemExit) as error:  # such as an unhashable key, or a fault in a function from --with
            reason = re.sub(r"unhashable type: '(\w+)'", r"a \1 cannot be a key or a state; use a tuple", str(error))
            raise ExactCardsError(f"{place}the query fails: {reason or type(error).__name__}") from error

    def run(self, scope: Scope) -> Any:
        """Run the query, leaving its assignments in `scope`, and return the value of its last step."""
        value = None
        with metered() as gauge, keeping_assumptions(True):
            for line, code, targets in self._steps:
                with self._blaming(line):
                    gauge.tick()
                    value = code(scope)
                    for assign in targets:
                        assign(scope, value)
        return value

    def value(self, scope: Scope) -> Any:
        """Return the query's value, leaving `scope` as it was."""
        if not self.has_value:
            raise ExactCardsError("the query has no value; end it with an expression, such as P(x >= 1)")
        with metered():
            return handed_out(self.run(dict(scope)))


def given_names(names: Mapping[str, object] | None) -> Scope:
    """Return a scope that holds values from Python."""
    return {name: imported(value) for name, value in (names or {}).items()}


def evaluate(text: str, /, names: Mapping[str, object] | None = None) -> Any:
    """Return the exact value of a query. `names` are values that it may use.

    >>> evaluate('t = dominion.turn("1111111EEE22"); P(4 <= t.coins <= n)', {"n": 5})
    11/18
    """
    with metered():
        return Program(text).value(given_names(names))
