"""What the calls in a function are calls of, and whether a game may have to pause at them."""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress

from exactcards.language.access import Namespace
from exactcards.language.functions import Function, global_value
from exactcards.language.values import Value
from exactcards.playing.reading.moves import choose, roll
from exactcards.runtime.errors import ExactCardsError

# The methods that can go several ways: that of a pile, and those of the player in a Dominion card's text.
_FORKING = {"draw", "take", "plus", "gain_up_to", "decide", "may"}


class Callees:
    """The callees of one function. A game cannot change a global, so most are known before anything is run."""

    def __init__(self, function: Function) -> None:
        self._function, self.locals = function, function.definition.compiler.scopes.local
        self._pausing: dict[Function, bool] = {}

    def callee(self, node: ast.expr) -> Callable[..., Value] | None:
        """Return the function that an expression names, or None if that is known only when the game runs."""
        with suppress(ExactCardsError):  # which is raised again, with its line, if the game gets there
            return value if callable(value := self._global(node)) else None
        return None

    def _global(self, node: ast.expr) -> Value:
        """Return the value of a global name or of ``module.name``, and None for any other expression."""
        if isinstance(node, ast.Name) and node not in self.locals:
            return global_value(self._function.names, node.id)
        if isinstance(node, ast.Attribute) and isinstance(module := self._global(node.value), Namespace):
            return module.attribute(node.attr)
        return None

    def _may_pause_directly(self, call: ast.Call) -> bool:
        callee = self.callee(call.func)
        if callee is None and isinstance(call.func, ast.Attribute):
            return call.func.attr in _FORKING
        return callee is None or callee is roll or callee is choose

    def _calls(self) -> Iterator[ast.Call]:
        nodes = (node for statement in self._function.definition.body for node in ast.walk(statement))
        return (node for node in nodes if isinstance(node, ast.Call))

    def may_pause(self, call: ast.Call) -> bool:
        """Return whether a call may draw, roll or choose."""
        helper = self.callee(call.func)
        if not isinstance(helper, Function):
            return self._may_pause_directly(call)
        if helper not in self._pausing:
            self._pausing[helper] = _may_pause_within(helper)
        return self._pausing[helper]


def _may_pause_within(function: Function) -> bool:
    """Return whether a function, or any that it calls, may draw, roll or choose. If not, it runs as ordinary code."""
    functions = [function]
    for callees in map(Callees, functions):
        for call in callees._calls():
            helper = callees.callee(call.func)
            if callees._may_pause_directly(call):
                return True
            if isinstance(helper, Function) and helper not in functions:
                functions.append(helper)
    return False
