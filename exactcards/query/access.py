"""Looking up attributes in a query. Any that its class has not declared with `in_queries` is refused."""

from collections.abc import Mapping
from functools import partial
from types import ModuleType
from typing import Any

import sympy

from exactcards.numbers.algebra import substituted
from exactcards.numbers.exact import exact, outcome
from exactcards.query.values import is_number, items, kind, taken
from exactcards.questions.game_object import ATTRIBUTES_IN_QUERIES
from exactcards.questions.guessing import Conjecture
from exactcards.questions.user_functions import require_comparable
from exactcards.questions.variables import Variable
from exactcards.runtime.errors import ExactCardsError, shown, suggestion


def _subs(formula: Any, *args: object) -> Any:
    """Take what sympy's `subs` takes: a mapping, pairs, or a symbol and its value."""
    if len(args) not in (1, 2):
        raise ExactCardsError(".subs takes a mapping, as in .subs({n: 24})")
    pairs = [args] if len(args) == 2 else args[0].items() if isinstance(args[0], Mapping) else items(args[0])
    values = {}
    for symbol, value in pairs:
        if isinstance(symbol, str) and symbol.isidentifier():
            symbol = sympy.Symbol(symbol)
        if not isinstance(symbol, sympy.Symbol):
            raise ExactCardsError(f".subs replaces symbols, and {shown(symbol)} is not one; make it with symbols(...)")
        values[symbol] = exact(value, f"the value of {symbol}")
    return substituted(exact(formula), values) if is_number(formula) else formula.subs(values)


def _get(mapping: Mapping[Any, object], key: object, default: object = None) -> Any:
    if isinstance(key, Variable):
        known = {key._domain.check(name): value for name, value in mapping.items()}
        return key.map(lambda value: _get(known, value, default))
    if outcome(key) not in mapping:
        require_comparable(key, mapping)
    return mapping.get(outcome(key), default)


_OF_MAPPINGS = {
    "get": _get,
    "items": lambda mapping: [(key, taken(value)) for key, value in mapping.items()],
    "keys": list,
    "values": lambda mapping: list(map(taken, mapping.values())),
}


def attribute(value: Any, name: str) -> Any:
    """Return an allowed attribute of a value."""
    is_dominion = isinstance(value, ModuleType) and value.__name__ == "exactcards.dominion"
    allowed = value.__all__ if is_dominion else ATTRIBUTES_IN_QUERIES.get(type(value), ())
    if name in allowed:
        return taken(getattr(value, name))
    extra: dict[str, Any] = dict(_OF_MAPPINGS) if isinstance(value, Mapping) else {}
    if is_number(value) or isinstance(value, Conjecture):
        extra["subs"] = _subs
    if name in extra:
        return partial(extra[name], value)
    what = "dominion" if is_dominion else kind(value)
    hint = suggestion(name, [*allowed, *extra]) if allowed or extra else "it has no attributes in a query"
    raise ExactCardsError(f".{name} is not allowed on {what}; {hint}")
