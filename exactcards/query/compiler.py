"""Turns the syntax tree of an expression into a Python closure. Syntax without a method here is refused."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

import sympy

from exactcards.numbers.exact import exact
from exactcards.query import library, operators
from exactcards.query.access import attribute
from exactcards.query.f_strings import formatted
from exactcards.query.values import OrderedSet, items, kind, taken
from exactcards.questions.user_functions import truth
from exactcards.questions.variables import Variable, connect, where
from exactcards.runtime.errors import ExactCardsError, shown, suggestion
from exactcards.runtime.limits import meter

Scope: TypeAlias = dict[str, Any]
Code: TypeAlias = Callable[[Scope], Any]

_FLOAT = re.compile(r"[0-9_]*\.?[0-9_]*([eE][-+]?[0-9_]+)?")
TOP = "<top>"  # under this key, an inner scope holds the query's own


def _inner(scope: Scope, names: set[str]) -> Scope:
    return {name: scope[name] for name in names if name in scope} | {TOP: scope.get(TOP, scope)}


def _names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


class Function:
    """A lambda. It keeps the values that its names had when it was made."""

    def __init__(self, parameters: list[str], defaults: Scope, rest: str | None, body: Code, kept: Scope) -> None:
        self._parameters, self._defaults, self._rest = parameters, defaults, rest
        self._body, self._kept = body, kept

    def __repr__(self) -> str:
        return "<a function>"

    def __call__(self, *args: object, **named: object) -> Any:
        meter().tick()
        parameters = self._parameters
        given = dict(zip(parameters, args, strict=False))
        if named or self._rest or len(args) != len(parameters):
            fits = named.keys() <= set(parameters[len(args) :]) and (self._rest or len(args) <= len(parameters))
            given = self._defaults | given | named
            if not fits or len(given) < len(parameters):
                raise ExactCardsError(
                    f"a lambda of ({', '.join(parameters)}) was called with {len(args) + len(named)} values"
                )
            if self._rest:
                given[self._rest] = args[len(parameters) :]
        return self._body(self._kept | given)


class Compiler:
    """Compiles the nodes of one query's text."""

    def __init__(self, text: str) -> None:
        self._lines = text.encode().split(b"\n")

    def _refuse(self, node: ast.AST, fix: str = "") -> ExactCardsError:
        return ExactCardsError(f"{shown(ast.unparse(node))} is not part of the query language{fix and '; ' + fix}")

    def __call__(self, node: ast.AST) -> Code:
        method = getattr(self, "_" + type(node).__name__, None)
        if method is None:
            raise self._refuse(node)
        return method(node)

    def _Constant(self, node: ast.Constant) -> Code:
        value = node.value
        if isinstance(value, float):  # read the digits that were typed
            typed = self._lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(errors="replace")
            is_it = _FLOAT.fullmatch(typed) and any(map(str.isdigit, typed))
            value = exact(typed.replace("_", "") if is_it and float(typed) == value else value)
        elif not isinstance(value, int | str | None):
            raise self._refuse(node)
        return lambda scope: value

    def _Name(self, node: ast.Name) -> Code:
        name = node.id

        def look_up(scope: Scope) -> Any:
            if name in scope:
                return scope[name]
            if name in library.NAMES:
                return library.look_up(name)
            top = scope.get(TOP, scope)
            if name in top:  # it had no value when a lambda was made, as when that calls itself
                return top[name]
            known = [known for known in (*scope, *top, *library.NAMES) if known != TOP]
            hint = "did you mean x ** 0.5?" if name == "sqrt" else suggestion(name, known)
            raise ExactCardsError(f"the name {name!r} is not defined; {hint if 'mean' in hint else 'assign it first'}")

        return look_up

    def _sequence(self, nodes: list[ast.expr]) -> Callable[[Scope], list[Any]]:
        parts = [(self(node.value), True) if isinstance(node, ast.Starred) else (self(node), False) for node in nodes]
        if not any(starred for _, starred in parts):
            plain = [code for code, _ in parts]
            return lambda scope: [code(scope) for code in plain]

        def spread(scope: Scope) -> list[Any]:
            found: list[Any] = []
            for code, starred in parts:
                found += items(code(scope)) if starred else [code(scope)]
                meter().states(len(found), "items")
            return found

        return spread

    def _List(self, node: ast.List) -> Code:
        return self._sequence(node.elts)

    def _Tuple(self, node: ast.Tuple) -> Code:
        parts = self._sequence(node.elts)
        return lambda scope: tuple(parts(scope))

    def _Set(self, node: ast.Set) -> Code:
        parts = self._sequence(node.elts)
        return lambda scope: OrderedSet(parts(scope))

    def _Dict(self, node: ast.Dict) -> Code:
        entries = [(key and self(key), self(value)) for key, value in zip(node.keys, node.values, strict=True)]

        def build(scope: Scope) -> dict[Any, Any]:
            found = {}
            for key, value in entries:
                if key:
                    found[key(scope)] = value(scope)
                else:
                    found.update(_mapping(value(scope)))
            return found

        return build

    def _BinOp(self, node: ast.BinOp) -> Code:
        steps = []
        first: ast.expr = node
        while isinstance(first, ast.BinOp):  # a long sum leans left, and must not recurse
            if type(first.op) not in operators.BINARY:
                raise self._refuse(first, "for a power write **" if isinstance(first.op, ast.BitXor) else "")
            steps.append((operators.BINARY[type(first.op)], self(first.right)))
            first = first.left
        left = self(first)
        if len(steps) == 1:
            operate, right = steps[0]
            return lambda scope: operate(left(scope), right(scope))

        def run(scope: Scope) -> Any:
            value = left(scope)
            for operate, right in reversed(steps):
                value = operate(value, right(scope))
            return value

        return run

    def _UnaryOp(self, node: ast.UnaryOp) -> Code:
        operate, operand = operators.UNARY[type(node.op)], self(node.operand)
        return lambda scope: operate(operand(scope))

    def _BoolOp(self, node: ast.BoolOp) -> Code:
        op, parts = "or" if isinstance(node.op, ast.Or) else "and", [self(value) for value in node.values]

        def run(scope: Scope) -> Any:
            for place, part in enumerate(parts):
                value = part(scope)
                if type(value) is Variable:
                    return connect(op, [value, *(later(scope) for later in parts[place + 1 :])], f"`{op}`")
                if truth(value) == (op == "or"):
                    break
            return value

        return run

    def _Compare(self, node: ast.Compare) -> Code:
        first = self(node.left)
        links = [(operators.COMPARISONS[type(op)], self(x)) for op, x in zip(node.ops, node.comparators, strict=True)]

        def run(scope: Scope) -> Any:
            left = first(scope)
            events: list[Any] = []
            for compare, code in links:
                right = code(scope)
                holds = compare(left, right)
                if type(holds) is Variable or events:
                    events.append(holds)
                elif not holds:
                    return False
                left = right
            return True if not events else events[0] if len(events) == 1 else connect("and", events, "a comparison")

        return run

    def _IfExp(self, node: ast.IfExp) -> Code:
        test, body, otherwise = self(node.test), self(node.body), self(node.orelse)

        def run(scope: Scope) -> Any:
            holds = test(scope)
            if type(holds) is Variable:
                return where(holds, body(scope), otherwise(scope))
            return body(scope) if truth(holds) else otherwise(scope)

        return run

    def _Subscript(self, node: ast.Subscript) -> Code:
        container, key = self(node.value), self(node.slice)

        def run(scope: Scope) -> Any:
            return operators.subscript(container(scope), key(scope))

        return run

    def _Slice(self, node: ast.Slice) -> Code:
        parts = [part and self(part) for part in (node.lower, node.upper, node.step)]
        return lambda scope: slice(*(part(scope) if part else None for part in parts))

    def _Attribute(self, node: ast.Attribute) -> Code:
        owner, name = self(node.value), node.attr
        return lambda scope: attribute(owner(scope), name)

    def _Call(self, node: ast.Call) -> Code:
        callee, positional = self(node.func), self._sequence(node.args)
        keywords = [(keyword.arg, self(keyword.value)) for keyword in node.keywords]

        def run(scope: Scope) -> Any:
            function = callee(scope)
            if not callable(function) or isinstance(function, sympy.Basic):
                fix = "to multiply, write *" if isinstance(function, int | sympy.Basic) else "drop the brackets"
                raise ExactCardsError(f"{shown(ast.unparse(node.func))} is {kind(function)}, not a function; {fix}")
            args = positional(scope)
            named: dict[str, Any] = {}
            for name, code in keywords:
                named.update({name: code(scope)} if name else _mapping(code(scope)))
            try:
                return taken(function(*args, **named))
            except TypeError as error:
                reason = re.sub(r"^[\w.<>]+\(\) ", "", str(error))
                raise ExactCardsError(f"the call of {ast.unparse(node.func)[:60]} fails: {reason}") from None

        return run

    def _Lambda(self, node: ast.Lambda) -> Code:
        arguments, body, used = node.args, self(node.body), _names_in(node.body)
        if arguments.kwonlyargs or arguments.kwarg:
            raise self._refuse(node, "use plain parameters")
        parameters = [argument.arg for argument in (*arguments.posonlyargs, *arguments.args)]
        defaults = list(zip(reversed(parameters), map(self, reversed(arguments.defaults)), strict=False))
        rest = arguments.vararg.arg if arguments.vararg else None
        return lambda scope: Function(
            parameters, {name: code(scope) for name, code in defaults}, rest, body, _inner(scope, used)
        )

    def assigner(self, target: ast.expr) -> Callable[[Scope, Any], None]:
        """Return a function that gives a target, such as ``a, (b, c)``, a value."""
        if isinstance(target, ast.Name):
            return lambda scope, value: scope.__setitem__(target.id, value)
        if not isinstance(target, ast.Tuple | ast.List):
            raise self._refuse(target, "only names can be assigned")
        stars = [place for place, part in enumerate(target.elts) if isinstance(part, ast.Starred)]
        parts = [self.assigner(part.value if isinstance(part, ast.Starred) else part) for part in target.elts]

        def unpack(scope: Scope, value: object) -> None:
            values = list(items(value))
            if stars and len(values) >= len(parts) - 1:
                gathered = slice(stars[0], stars[0] + len(values) - len(parts) + 1)
                values[gathered] = [values[gathered]]
            if len(values) != len(parts):
                raise ExactCardsError(f"{ast.unparse(target)} takes {len(parts)} values, but got {len(values)}")
            for assign, item in zip(parts, values, strict=True):
                assign(scope, item)

        return unpack

    def _comprehension(self, node: Any, element: Code) -> Callable[[Scope], list[Any]]:
        if any(loop.is_async for loop in node.generators):
            raise self._refuse(node)
        loops = [(self.assigner(g.target), self(g.iter), [self(test) for test in g.ifs]) for g in node.generators]
        used = _names_in(node)

        def bindings(scope: Scope, depth: int) -> Iterator[None]:
            assign, source, tests = loops[depth]
            tick = meter().tick
            for value in items(source(scope)):
                tick()
                assign(scope, value)
                if not tests or all(truth(test(scope)) for test in tests):
                    yield from bindings(scope, depth + 1) if depth + 1 < len(loops) else (None,)

        def run(outer: Scope) -> list[Any]:
            scope, found = _inner(outer, used), []
            for _ in bindings(scope, 0):
                found.append(element(scope))
                if not len(found) % 4096:
                    meter().states(len(found), "items")
            return found

        return run

    def _ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Code:
        return self._comprehension(node, self(node.elt))

    _GeneratorExp = _ListComp

    def _SetComp(self, node: ast.SetComp) -> Code:
        members = self._comprehension(node, self(node.elt))
        return lambda scope: OrderedSet(members(scope))

    def _DictComp(self, node: ast.DictComp) -> Code:
        pairs = self._comprehension(node, self._sequence([node.key, node.value]))
        return lambda scope: dict(pairs(scope))

    def _JoinedStr(self, node: ast.JoinedStr) -> Code:
        parts = self._sequence(node.values)

        def run(scope: Scope) -> str:
            pieces = parts(scope)
            meter().states(sum(map(len, pieces)), "characters")
            return "".join(pieces)

        return run

    def _FormattedValue(self, node: ast.FormattedValue) -> Code:
        value, style = self(node.value), self(node.format_spec) if node.format_spec else lambda scope: ""
        if node.conversion not in (-1, ord("s")):
            raise self._refuse(node)
        return lambda scope: formatted(value(scope), style(scope))


def _mapping(value: object) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise ExactCardsError(f"** needs a mapping, not {kind(value)}")
    return value
