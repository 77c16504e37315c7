"""A whole query: statements, and perhaps a last expression."""

import ast
import re
from collections.abc import Mapping
from typing import Any

from exactcards.exact.conditions import keeping_assumptions
from exactcards.exact.exact import is_symbolic
from exactcards.language.compiler import Scope
from exactcards.language.function_compiler import QueryCompiler
from exactcards.language.functions import Function, separate
from exactcards.language.instructions import Linker, run
from exactcards.language.methods import CHANGING, GIVE_NOTHING, changed_in_place
from exactcards.language.scopes import assigned_names, own_nodes
from exactcards.language.source import read_query
from exactcards.language.values import handed_out, imported
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import metered

_WORD = re.compile(r"\w+")


def names_changed(statements: list[ast.stmt]) -> list[str]:
    """Return the names that some statements assign, or whose values they plainly change."""
    return [*assigned_names(statements), *filter(None, changed_in_place(own_nodes(statements)))]


class Program:
    """A query that has been read, and can be run in many scopes. Errors name `file`, if the query is all of one."""

    def __init__(self, text: str, file: str = "") -> None:
        if not isinstance(text, str):
            raise ExactCardsError(f"a query must be text, not {shown(text)}")
        with metered():
            self.source = read_query(text, file)
            self.text, self.statements = self.source.text, self.source.statements
            last = self.statements[-1] if self.statements else None
            value = last.value if isinstance(last, ast.Expr) else None
            self.has_value = value is not None and getattr(getattr(value, "func", None), "attr", "") not in GIVE_NOTHING
            self._entry = Linker(QueryCompiler(self.source)).entry(
                self.statements[:-1] if self.has_value else self.statements, value if self.has_value else None
            )
        self._words = set(_WORD.findall(self.text))
        self._changes_values = self._may_change_a_value()

    def _may_change_a_value(self) -> bool:
        """Return whether the query changes a list or a mapping. Most are one expression, and need no search."""
        if self.has_value and len(self.statements) == 1 and self._words.isdisjoint(CHANGING):
            return False
        return bool(changed_in_place(node for statement in self.statements for node in ast.walk(statement)))

    def run(self, scope: Scope) -> Any:
        """Run the query, leaving its assignments in `scope`, and return its value if it has one."""
        with metered(), keeping_assumptions(True):
            return run(self._entry, scope, self.source)

    def value(self, scope: Mapping[str, Any], *, with_assumptions: bool = False) -> Any:
        """Return the query's value, leaving `scope` as it was. A claim needs a formula `with_assumptions`."""
        if not self.has_value:
            raise ExactCardsError("the query has no value; end it with an expression, such as P(x >= 1)")
        with metered():
            calls_a_def = any(type(scope.get(name)) is Function for name in self._words)
            value = self.run(separate(scope) if calls_a_def or self._changes_values else dict(scope))
            return value if with_assumptions and is_symbolic(value) else handed_out(value)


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
