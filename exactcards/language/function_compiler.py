"""Compiling a `def` and the expressions inside it, where each name is known to be local, captured or global."""

import ast
from collections.abc import Callable
from functools import cached_property
from typing import Any

from exactcards.cards.bag import Bag
from exactcards.language.compiler import TOP, Assigner, Code, Compiler, Scope, called, undefined
from exactcards.language.functions import UNSET, Cell, Definition, Function, global_value
from exactcards.language.generators import GeneratorRewriter
from exactcards.language.methods import CHANGING
from exactcards.language.scopes import FunctionNode, Local, Scopes
from exactcards.language.source import Source
from exactcards.language.values import SortedSet
from exactcards.runtime.errors import ExactCardsError, shown

_BLIND_TO_ORDER = {"all", "any", "max", "min", "set", "sorted", "sum"}  # unless they are given a key


def _in_any_order(values: object) -> object:
    return values.contents.cards() if isinstance(values, Bag) else values


class QueryCompiler(Compiler):
    """Compiles the top level of a query, where a `def` may stand."""

    def definition(self, node: FunctionNode) -> Definition:
        """Return a function that stands in this text, compiled."""
        return FunctionCompiler(self.source, node).definition(node)

    def _FunctionDef(self, node: FunctionNode) -> Code:
        definition, defaults = self.definition(node), self.defaults(node)
        return lambda scope: Function(
            definition, defaults(scope), tuple(scope[local] for local in definition.free), scope.get(TOP, scope)
        )


class FunctionCompiler(QueryCompiler):
    """Compiles one function and those inside it. A scope has a value, or a Cell, under each Local."""

    _set = SortedSet

    def __init__(self, source: Source, function: FunctionNode) -> None:
        super().__init__(source)
        ast.fix_missing_locations(GeneratorRewriter().visit(function))
        self.scopes = Scopes(function)
        self._nodes = list(ast.walk(function))
        self._definitions: dict[FunctionNode, Definition] = {}
        self._orderless: set[ast.AST] = set()

    def __call__(self, node: ast.AST) -> Code:
        code = super().__call__(node)
        return (lambda scope: _in_any_order(code(scope))) if node in self._orderless else code

    def definition(self, node: FunctionNode) -> Definition:
        if node not in self._definitions:
            self._definitions[node] = Definition(node, self)
        return self._definitions[node]

    def temporary(self, name: str) -> tuple[ast.Name, ast.Name]:
        load, store = ast.Name(name, ast.Load()), ast.Name(name, ast.Store())
        self.scopes.local[load] = self.scopes.local[store] = Local(name)
        return load, store

    @cached_property
    def _used(self) -> set[Local | None]:
        changed = {node.target for node in self._nodes if isinstance(node, ast.AugAssign)}
        names = [node for node in self._nodes if isinstance(node, ast.Name)]
        return {self.scopes.local.get(name) for name in names if isinstance(name.ctx, ast.Load) or name in changed}

    def is_unused(self, target: ast.expr) -> bool:
        return target in self.scopes.local and self.scopes.local[target] not in self._used

    def _Name(self, node: ast.Name) -> Code:
        name, local = node.id, self.scopes.local.get(node)

        def look_up_global(scope: Scope) -> Any:
            if (value := global_value(scope[TOP], name)) is UNSET:
                raise undefined(name, [*(other.name for other in self.scopes.local.values()), *scope[TOP]])
            return value

        if local is None:
            return look_up_global

        def look_up(scope: Scope) -> Any:
            value = scope[local].value if local.captured else scope.get(local, UNSET)
            if value is UNSET:
                raise ExactCardsError(f"{shown(name)} is used before it has a value; assign it first, on every path")
            return value

        return look_up

    def name_assigner(self, target: ast.Name | ast.FunctionDef) -> Assigner:
        local = self.scopes.local.get(target)
        if local is None:
            raise self.refusal(target, "it was made outside the outermost function, which may not change it")
        if local.captured:
            return lambda scope, value: scope[local].assign(value)
        return lambda scope, value: scope.__setitem__(local, value)

    def _NamedExpr(self, node: ast.NamedExpr) -> Code:
        return self.assignment([node.target], self(node.value))

    def _Lambda(self, node: ast.Lambda) -> Code:
        if node not in self.scopes.key_functions:
            return self._FunctionDef(node)
        (parameter,), body = self.scopes.own[node], self(node.body)
        return lambda scope: lambda item: body(scope | {parameter: item})

    def _comprehension_scope(self, node: ast.expr) -> Callable[[Scope], Scope]:
        captured = [local for local in self.scopes.own[node] if local.captured]

        def with_new_cells(scope: Scope) -> Scope:
            scope.update({local: Cell() for local in captured})
            return scope

        return with_new_cells

    def _has_no_effect(self, call: ast.Call, own: list[Local]) -> bool:
        """Return whether a call in a comprehension surely changes nothing. A helper can reach only what it is given."""
        if isinstance(call.func, ast.Attribute):
            return call.func.attr not in CHANGING
        is_ours = isinstance(call.func, ast.Name) and self.is_built_in(call.func)
        return is_ours or all(self.scopes.local.get(part) in (None, *own) for part in ast.walk(call))

    def _note_if_orderless(self, call: ast.Call) -> None:
        """Spare a game the check of a bag's order where it plainly cannot matter: ``sum(worth(c) for c in hand)``."""
        match call:
            case ast.Call(ast.Name(name) as callee, [values]) if name in _BLIND_TO_ORDER and self.is_built_in(callee):
                if any(keyword.arg not in ("reverse", "default") for keyword in call.keywords):
                    return
                if isinstance(values, ast.ListComp | ast.GeneratorExp):
                    calls = [part for part in ast.walk(values) if isinstance(part, ast.Call)]
                    if all(self._has_no_effect(part, self.scopes.own[values]) for part in calls):
                        values = values.generators[0].iter
                self._orderless.add(values)

    def _Call(self, node: ast.Call) -> Code:
        self._note_if_orderless(node)
        match node:
            case ast.Call(ast.Name("any" | "all" as name) as callee, [ast.GeneratorExp() as generator], []):
                if self.is_built_in(callee):  # as in Python, these stop at the first item that decides
                    function, found = self(callee), self._comprehension(generator, self(generator.elt), name == "any")
                    return lambda scope: function(scope)(found(scope))
        parts = self.call_parts(node)

        def call(scope: Scope) -> Any:
            function, args, named = parts(scope)
            return called(node, function.run if type(function) is Function else function, args, named)

        return call
