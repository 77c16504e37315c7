"""The attributes that a query may use. Any other is refused, whatever the object has."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import sympy

from exactcards.numbers.algebra import substituted
from exactcards.numbers.exact import exact, outcome
from exactcards.query.values import is_number, items, kind, taken
from exactcards.questions.user_functions import require_comparable
from exactcards.runtime.errors import ExactCardsError, shown, suggestion

# By the name of one of our own classes. `.plot` is missing on purpose: it can write a file.
_ATTRIBUTES = {
    "exactcards.dominion": ["Card", "game", "opening", "turn"],
    "Card": ["name", "cost", "cards", "actions", "coins", "buys"],
    "Chain": ["end", "steps", "state", "visits", "total", "graph", "to_prism"],
    "Collection": ["string", "disposition", "phases", "phasing", "sets"],
    "Conjecture": ["formula", "kind", "start", "fitted", "confirmed"],
    "Description": ["string", "disposition", "phases", "phasing", "sets"],
    "Distribution": ["mean", "quantile"],
    "Game": ["coins", "played", "owned", "turns_to", "order"],
    "Hand": ["count", "total", "shape", "size", "then", "last"],
    "Lottery": ["position", "pick"],
    "Race": ["winner", "draws", "drawn", "chain"],
    "RaceState": ["drawn", "winner"],
    "SetPack": ["deal", "strings", "classify", "collections"],
    "Turn": ["coins", "buys", "dealt", "drawn", "played", "chain", "order"],
    "TurnState": ["hand", "draw", "discard", "played", "actions", "coins", "buys"],
    "Variable": ["map"],
}


def _subs(formula: Any, *args: Any) -> Any:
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


def _get(mapping: Mapping[Any, Any], key: Any, default: Any = None) -> Any:
    if hasattr(key, "_node"):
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
    ours = type(value).__module__.startswith("exactcards.")
    owner = type(value).__name__ if ours else getattr(value, "__name__", "") if type(value) is type(sympy) else ""
    allowed = _ATTRIBUTES.get(owner, [])
    if name in allowed:
        return taken(getattr(value, name))
    extra: dict[str, Any] = dict(_OF_MAPPINGS) if isinstance(value, Mapping) else {}
    if is_number(value) or owner == "Conjecture":
        extra["subs"] = _subs
    if name in extra:
        return partial(extra[name], value)
    what = "dominion" if owner == "exactcards.dominion" else kind(value)
    hint = suggestion(name, [*allowed, *extra]) if allowed or extra else "it has no attributes in a query"
    raise ExactCardsError(f".{name} is not allowed on {what}; {hint}")
