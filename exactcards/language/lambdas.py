"""Lambdas that stand outside any `def`. Each keeps the values that its names had when it was made."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from exactcards.language.scopes import values_in
from exactcards.language.signatures import Signature
from exactcards.language.source import Source
from exactcards.language.values import Value
from exactcards.runtime.limits import meter


@dataclass(slots=True, eq=False, repr=False)
class Lambda:
    """`kept` has those values. Unlike a Function's, the `body` is compiled by the rules of a query's top level."""

    node: ast.Lambda
    source: Source
    signature: Signature
    body: Callable[[dict[str, Value]], Value]
    defaults: tuple[tuple[str, Value], ...]
    kept: dict[str, Value]

    def __repr__(self) -> str:
        return "<a function>"

    def values_used(self, seen: set[ast.AST]) -> Iterator[object]:
        return values_in(self.node, self.kept.get, seen)

    def __call__(self, /, *args: object, **named: object) -> Value:
        meter().tick()
        values = self.signature.bind(args, named, self.defaults)
        return self.body(self.kept | dict(zip(self.signature.in_order, values, strict=False)))
