"""Refusing what Python would work out bit by bit. A game lists all the items at once, which could change its meaning.

``filter(is_spare, hand)`` in a loop that changes the hand is one example, and a `zip` that is used twice another.
"""

import ast

from exactcards.query.function_compiler import uses_up
from exactcards.query.methods import changed_in_place
from exactcards.query.scopes import FunctionNode
from exactcards.query.source import Source
from exactcards.runtime.errors import ExactCardsError, shown


def _is_lazy(call: ast.Call, parent: ast.AST, function: FunctionNode) -> bool:
    stored = parent.targets[0] if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Name) else None
    match call.func:
        case ast.Name("map" | "filter"):
            return not uses_up(parent)
        case ast.Name("zip" | "enumerate" | "reversed") if stored:
            uses = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == stored.id and n is not stored]
            changed = changed_in_place(ast.walk(function))
            return len(uses) > 1 or any(isinstance(arg, ast.Name) and arg.id in changed for arg in call.args)
        case ast.Attribute(ast.Name(mapping), "keys" | "values" | "items") if stored:
            return mapping in changed_in_place(ast.walk(function))
    return False


def require_eager(source: Source, function: FunctionNode) -> None:
    """Raise if a Python function may rely on an iterator or a view being lazy."""
    for parent in ast.walk(function):
        for call in ast.iter_child_nodes(parent):
            if isinstance(call, ast.Call) and _is_lazy(call, parent, function):
                fault = ExactCardsError(
                    f"play cannot follow {shown(ast.unparse(call))} bit by bit; put list(...) round it"
                )
                raise source.blame(fault, call.lineno, getattr(function, "name", "a lambda"))
