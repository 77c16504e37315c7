"""Functions made with `def`, and the lambdas inside them. They bind names as Python does."""

import ast
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from exactcards.query import library
from exactcards.query.changes import CHANGEABLE
from exactcards.query.compiler import TOP, Code, Compiler, Scope, undefined
from exactcards.query.instructions import Linker, run
from exactcards.query.methods import CHANGING
from exactcards.query.scopes import FunctionNode, Local, Scopes, defaults, parameters
from exactcards.query.source import Source
from exactcards.query.values import SortedSet
from exactcards.runtime.errors import ExactCardsError, shown, suggestion

UNSET = object()
_CONSUMERS = {"all", "any", "bag", "choose", "Counter", "dict", "extend", "frozenset", "join", "list", "max", "min"}
_CONSUMERS |= {"prod", "roll", "set", "shuffle", "shuffled", "sorted", "sum", "tuple", "update"}


def uses_up(node: ast.AST) -> bool:
    """Return whether a node takes all the items of an iterator below it at once, so that a list would do as well."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in _CONSUMERS
    return isinstance(node, ast.Starred) or (isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple))


@dataclass(slots=True, eq=False)
class Cell:
    """Holds a variable that an inner function shares with the one around it."""

    value: Any = UNSET

    def assign(self, value: object) -> None:
        self.value = value


class Definition:
    """The compiled text of a function."""

    def __init__(self, node: FunctionNode, compiler: "FunctionCompiler") -> None:
        self.node, self.compiler, self.source = node, compiler, compiler.source
        self.name = getattr(node, "name", "a lambda")
        self.body: list[ast.stmt] = (
            node.body if isinstance(node, ast.FunctionDef) else [ast.copy_location(ast.Return(node.body), node)]
        )
        scopes = compiler.scopes
        self.parameters = {arg.arg: scopes.local[arg] for arg in parameters(node)}
        self.positional = [arg.arg for arg in (*node.args.posonlyargs, *node.args.args)]
        self.rest = node.args.vararg.arg if node.args.vararg else None
        self.captured = [local for local in scopes.own[node] if local.captured]
        self.free = scopes.free[node]
        if node.args.kwarg or getattr(node, "decorator_list", None):
            what = "**" + node.args.kwarg.arg if node.args.kwarg else "a decorator"
            fault = ExactCardsError(f"{what} is not part of the query language; write a plain function")
            raise self.source.blame(fault, node.lineno, self.name)
        self.entry = Linker(compiler, self.name).entry(self.body)


@dataclass(slots=True, eq=False, repr=False)
class Function:
    """A definition with the values that it needs: its defaults, a cell for each free variable, and its globals."""

    definition: Definition
    defaults: tuple[tuple[str, Any], ...]
    cells: tuple[Cell, ...]
    names: Mapping[str, Any]

    def __repr__(self) -> str:
        return f"<the function {self.definition.name}>"

    def __call__(self, *args: object, **named: object) -> Any:
        definition = self.definition
        return run(definition.entry, self.scope_for(args, named), definition.source, definition.name)

    def as_it_is_now(self) -> "Function":
        """Return the function with the present values of the names that it uses, since it may be called later."""
        names = separate(self.names) if isinstance(self.names, dict) else self.names
        return replace(self, names=names, cells=tuple(Cell(cell.value) for cell in self.cells))

    def scope_for(self, args: Sequence[object], named: Mapping[str, object]) -> Scope:
        """Return the variables at the start of a call."""
        definition = self.definition
        given = dict(zip(definition.positional, args, strict=False))
        if named or definition.rest or not len(args) == len(given) == len(definition.parameters):
            given = self._completed(given, args, named)
        scope: Scope = {definition.parameters[name]: value for name, value in given.items()}
        for local in definition.captured:
            scope[local] = Cell(scope.get(local, UNSET))
        scope.update(zip(definition.free, self.cells, strict=True))
        scope[TOP] = self.names
        return scope

    def _completed(self, given: dict[str, Any], args: Sequence[object], named: Mapping[str, object]) -> dict[str, Any]:
        definition = self.definition
        call = f"{definition.name}({', '.join(definition.parameters)})"
        if definition.rest:
            given[definition.rest] = tuple(args[len(given) :])
        elif len(args) > len(given):
            raise ExactCardsError(f"{call} was called with {len(args)} values, which is too many")
        for name in named:
            if name in given:
                raise ExactCardsError(f"{call} was given {name} twice")
            if name not in definition.parameters:
                raise ExactCardsError(f"{call} has no parameter {name}; {suggestion(name, definition.parameters)}")
        given = dict(self.defaults) | given | dict(named)
        if missing := [name for name in definition.parameters if name not in given]:
            raise ExactCardsError(f"{call} was called without {' and '.join(missing)}")
        return given


def global_value(names: Mapping[str, Any], name: str) -> Any:
    """Return what a global name stands for, or UNSET."""
    value = names.get(name, UNSET)
    return library.look_up(name) if value is UNSET and name in library.NAMES else value


def separate(scope: Mapping[Any, Any]) -> Scope:
    """Return a copy of a query's names, in which nothing that is assigned or changed affects the original."""
    new: Scope = {}
    copies: dict[int, Any] = {}

    def copied(value: Any) -> Any:
        kind = type(value)
        if id(value) in copies:
            return copies[id(value)]
        if kind is tuple:
            return copies.setdefault(id(value), tuple(map(copied, value)))
        if kind not in (*CHANGEABLE, Function, Cell):
            return value
        made = copies[id(value)] = copy(value)
        if kind is list:
            made[:] = map(copied, value)
        elif kind is dict:
            made.update({key: copied(item) for key, item in value.items()})
        elif kind is Cell:
            made.value = copied(value.value)
        elif kind is Function:
            made.defaults, made.cells = copied(value.defaults), copied(value.cells)
            made.names = new if value.names is scope else value.names
        return made

    new.update({name: copied(value) for name, value in scope.items()})
    return new


def function_maker(node: FunctionNode, outer: Compiler) -> Code:
    """Return the code of a `def` or a lambda, which stands in the text that `outer` compiles."""
    compiler = outer if isinstance(outer, FunctionCompiler) else FunctionCompiler(outer.source, node)
    definition = compiler.definition(node)
    given = [(name, outer(value)) for name, value in defaults(node).items()]
    return lambda scope: Function(
        definition,
        tuple((name, code(scope)) for name, code in given),
        tuple(scope[local] for local in definition.free),
        scope.get(TOP, scope),
    )


class QueryCompiler(Compiler):
    """Compiles the top level of a query, where a `def` may stand."""

    def _FunctionDef(self, node: ast.FunctionDef) -> Code:
        return function_maker(node, self)


class FunctionCompiler(Compiler):
    """Compiles one function and those inside it. A scope has a value, or a Cell, under each Local."""

    def __init__(self, source: Source, function: FunctionNode) -> None:
        super().__init__(source)
        self.scopes = Scopes(function)
        self._nodes = list(ast.walk(function))
        self._definitions: dict[FunctionNode, Definition] = {}

    def definition(self, node: FunctionNode) -> Definition:
        if node not in self._definitions:
            self._definitions[node] = Definition(node, self)
        return self._definitions[node]

    def temporary(self, name: str) -> tuple[ast.Name, ast.Name]:
        load, store = ast.Name(name, ast.Load()), ast.Name(name, ast.Store())
        self.scopes.local[load] = self.scopes.local[store] = Local(name)
        return load, store

    def is_built_in(self, node: ast.Name) -> bool:
        return node not in self.scopes.local and node.id in library.WITHOUT_EFFECT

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

    def name_assigner(self, target: ast.Name | ast.FunctionDef) -> Callable[[Scope, Any], None]:
        local = self.scopes.local.get(target)
        if local is None:
            raise self.refusal(target, "it was made outside the outermost function, which may not change it")
        if local.captured:
            return lambda scope, value: scope[local].assign(value)
        return lambda scope, value: scope.__setitem__(local, value)

    def _NamedExpr(self, node: ast.NamedExpr) -> Code:
        assign, value = self.assigner(node.target), self(node.value)

        def run_and_assign(scope: Scope) -> Any:
            assign(scope, found := value(scope))
            return found

        return run_and_assign

    def _FunctionDef(self, node: ast.FunctionDef) -> Code:
        return function_maker(node, self)

    def _Lambda(self, node: ast.Lambda) -> Code:
        if node not in self.scopes.key_functions:
            return function_maker(node, self)
        (parameter,), body = self.scopes.own[node], self(node.body)
        return lambda scope: lambda item: body(scope | {parameter: item})

    def _set(self, members: list[Any]) -> Any:
        return SortedSet(members)

    def _comprehension_scope(self, node: ast.expr) -> Callable[[Scope], Scope]:
        captured = [local for local in self.scopes.own[node] if local.captured]

        def with_new_cells(scope: Scope) -> Scope:
            scope.update({local: Cell() for local in captured})
            return scope

        return with_new_cells

    def _acts(self, call: ast.Call) -> bool:
        """Return whether a call may change something."""
        if isinstance(call.func, ast.Attribute):
            return call.func.attr in CHANGING
        return not (isinstance(call.func, ast.Name) and self.is_built_in(call.func))

    def require_used_at_once(self, node: ast.GeneratorExp) -> None:
        """Raise for a generator that Python may work out bit by bit, or only in part."""
        parent = next(parent for parent in self._nodes if node in ast.iter_child_nodes(parent))
        acts = any(self._acts(part) for part in ast.walk(node) if isinstance(part, ast.Call))
        if not uses_up(parent) and (acts or not isinstance(parent, ast.Call)):
            raise self.refusal(node, "write square brackets, or hand the generator straight to sum, any or the like")

    def _GeneratorExp(self, node: ast.GeneratorExp) -> Code:
        self.require_used_at_once(node)
        return self._ListComp(node)

    def _Call(self, node: ast.Call) -> Code:
        match node:
            case ast.Call(ast.Name("any" | "all" as name) as callee, [ast.GeneratorExp() as generator], []):
                if callee not in self.scopes.local:  # as in Python, these stop at the first item that decides
                    function, found = self(callee), self._comprehension(generator, self(generator.elt), name == "any")
                    return lambda scope: function(scope)(found(scope))
        return super()._Call(node)
