"""A function prepared for a game: its instructions, with what is known about them before anything is run."""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import sympy

from exactcards.machine.counters import Counters, Use
from exactcards.machine.hoisting import HoistingLinker, call_parts
from exactcards.machine.moves import choose, roll
from exactcards.machine.needs import needed
from exactcards.numbers.exact import Number
from exactcards.query.access import Namespace
from exactcards.query.compiler import TOP
from exactcards.query.functions import Function, global_value
from exactcards.query.instructions import Instruction, Kind, reachable
from exactcards.query.scopes import Local, assigned_names
from exactcards.runtime.errors import ExactCardsError


class _Callees:
    """Tells what the calls in one function are calls of. A game cannot change a global, so most are known at once."""

    def __init__(self, function: Function) -> None:
        self._function, self._locals = function, function.definition.compiler.scopes.local
        self._pausing: dict[Function, bool] = {}

    def callee(self, node: ast.expr) -> Any:
        with suppress(ExactCardsError):  # which is raised again, with its line, if the game gets there
            if isinstance(node, ast.Name) and node not in self._locals:
                return value if callable(value := global_value(self._function.names, node.id)) else None
            if isinstance(node, ast.Attribute) and (module := self._module(node.value)):
                return value if callable(value := module.attribute(node.attr)) else None
        return None

    def _module(self, node: ast.expr) -> Namespace | None:
        value = None
        if isinstance(node, ast.Name) and node not in self._locals:
            value = global_value(self._function.names, node.id)
        elif isinstance(node, ast.Attribute) and (module := self._module(node.value)):
            value = module.attribute(node.attr)
        return value if isinstance(value, Namespace) else None

    def _may_pause_directly(self, call: ast.Call) -> bool:
        callee = self.callee(call.func)
        if callee is None and isinstance(call.func, ast.Attribute):
            return call.func.attr == "draw"
        return callee is None or callee is roll or callee is choose

    def _calls(self) -> Iterator[ast.Call]:
        nodes = (node for statement in self._function.definition.body for node in ast.walk(statement))
        return (node for node in nodes if isinstance(node, ast.Call))

    def may_pause(self, call: ast.Call) -> bool:
        helper = self.callee(call.func)
        if not isinstance(helper, Function):
            return self._may_pause_directly(call)
        if helper not in self._pausing:
            self._pausing[helper] = _may_pause_within(helper)
        return self._pausing[helper]


def _may_pause_within(function: Function) -> bool:
    """Return whether a function, or any that it calls, may draw, roll or choose. If not, it runs as ordinary code."""
    functions = [function]
    for callees in map(_Callees, functions):
        for call in callees._calls():
            helper = callees.callee(call.func)
            if callees._may_pause_directly(call):
                return True
            if isinstance(helper, Function) and helper not in functions:
                functions.append(helper)
    return False


class Routine:
    """`needed` has the variables that matter at each instruction, and `assigner` the target of each call."""

    def __init__(self, function: Function) -> None:
        self.definition, self.names = function.definition, function.names
        self.scopes, callees = self.definition.compiler.scopes, _Callees(function)
        self.entry = HoistingLinker(self.definition, callees).entry(self.definition.body)
        self.needed = needed(self.entry, self.scopes)
        self.assigner: dict[Instruction, Callable[[Any, Any], None]] = {}
        self.stops: set[Instruction] = set()  # the calls that are not known to be of a helper
        for instruction in reachable(self.entry):
            if instruction.kind is Kind.CALL:
                target, call = call_parts(instruction)
                self.assigner[instruction] = self.definition.compiler.assigner(target)
                if not isinstance(callees.callee(call.func), Function):
                    self.stops.add(instruction)
        self._counters: dict[Use, Counters] = {}

    def counters(self, returned: Use, arguments: Mapping[Local, Any] | None = None) -> Counters:
        """Return the rates of the variables, given the use of the returned value and any known `arguments`."""
        if arguments is not None:
            assigned = assigned_names(self.definition.body)
            fixed = {local: arguments[local] for local in self.definition.parameters.values() if not local.captured}
            fixed = {local: value for local, value in fixed.items() if local.name not in assigned}
            return Counters(self.entry, self.scopes, returned, lambda node: self._constant(node, fixed))
        if returned not in self._counters:
            self._counters[returned] = Counters(self.entry, self.scopes, returned, lambda n: self._constant(n, {}))
        return self._counters[returned]

    def _constant(self, node: ast.expr, fixed: dict[Local, Any]) -> Number | None:
        """Return the value of arithmetic on literals, globals and fixed arguments; or None for anything else."""
        for part in ast.walk(node):
            is_arithmetic = isinstance(part, ast.Constant | ast.Name | ast.BinOp | ast.UnaryOp)
            if (isinstance(part, ast.expr) and not is_arithmetic) or self.scopes.local.get(part) not in (None, *fixed):
                return None
        with suppress(ExactCardsError):
            value = self.definition.compiler(node)({**fixed, TOP: self.names})
            return value if is_countable(value) else None
        return None

    def blame(self, error: BaseException, instruction: Instruction) -> BaseException:
        return self.definition.source.blame(error, instruction.line, self.definition.name)


def is_countable(value: Any) -> bool:
    """Return whether a value can be paid out: a finite number or a formula, but no truth, which must stay one."""
    return type(value) is int or (isinstance(value, sympy.Expr) and value.is_finite is not False)
