"""Lambdas that stand outside any `def`. Each keeps the values that its names had when it was made."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from exactcards.language.scopes import values_in
from exactcards.language.source import Source
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter


class Lambda:
    """`kept` has those values, and `body` is the compiled expression, which takes a scope."""

    def __init__(
        self,
        node: ast.Lambda,
        source: Source,
        body: Callable[[Any], Any],
        defaults: dict[str, Any],
        kept: dict[str, Any],
    ) -> None:
        self.node, self.source, self.defaults, self.kept = node, source, defaults, kept
        self._parameters = [argument.arg for argument in (*node.args.posonlyargs, *node.args.args)]
        self._rest, self._body = node.args.vararg.arg if node.args.vararg else None, body

    def __repr__(self) -> str:
        return "<a function>"

    def values_used(self, seen: set[ast.AST]) -> Iterator[object]:
        return values_in(self.node, self.kept.get, seen)

    def __call__(self, *args: object, **named: object) -> Any:
        meter().tick()
        parameters = self._parameters
        given = dict(zip(parameters, args, strict=False))
        if named or self._rest or len(args) != len(parameters):
            fits = named.keys() <= set(parameters[len(args) :]) and (self._rest or len(args) <= len(parameters))
            given = self.defaults | given | named
            if not fits or len(given) < len(parameters):
                raise ExactCardsError(
                    f"a lambda of ({', '.join(parameters)}) was called with {len(args) + len(named)} values"
                )
            if self._rest:
                given[self._rest] = args[len(parameters) :]
        return self._body(self.kept | given)
