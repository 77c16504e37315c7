"""How far a `for` loop has come. A Python iterator cannot be copied or compared, so a cursor is a plain tuple.

As in Python, a loop sees the changes that its body makes to a list or a mapping, also through enumerate or zip.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeAlias

from exactcards.query import library
from exactcards.query.methods import Method
from exactcards.query.values import items, taken
from exactcards.runtime.errors import ExactCardsError

Cursor: TypeAlias = tuple[Any, ...]

_SHORT = 64  # items. A short tuple drops those that are done, so that loops with the same ones left are equal.


def start(values: object) -> Cursor:
    """Return the cursor before the first of some values."""
    if type(values) is dict:
        return "keys", start(tuple(values)), values, len(values)
    return "forward", values if type(values) in (list, range) else tuple(items(values)), 0


def start_copy(values: object) -> Cursor:
    """Return the cursor of values that nothing else can reach, such as a list that is written out in the loop."""
    return start(tuple(values) if type(values) is list else values)


def start_count(values: object) -> Cursor:
    """Return the cursor of a range whose items are not used. Only their number is kept."""
    return ("times", len(values)) if type(values) is range else start(values)


def start_call(function: Callable[..., Any], *args: Any) -> Cursor:
    """Return the cursor of ``function(*args)``. It follows the arguments themselves, where Python would."""
    if function is library.look_up("zip") and args:
        return "zip", *map(start, args)
    if function is library.look_up("enumerate") and len(args) in (1, 2):
        return "zip", start(range(args[1] if args[1:] else 0, sys.maxsize)), start(args[0])
    if function is library.look_up("reversed") and len(args) == 1 and type(args[0]) is list:
        return "backward", args[0], len(args[0]) - 1
    if isinstance(function, Method) and type(function.owner) is dict and not args:
        keys = start(function.owner)
        views = {"keys": keys, "values": ("values", keys), "items": ("zip", keys, ("values", keys))}
        if function.name in views:
            return views[function.name]
    return start(function(*args))


def has_more(cursor: Cursor) -> bool:
    match cursor:
        case ("forward", values, place):
            return bool(values[place : place + 1])
        case ("backward", values, place):
            return bool(0 <= place < len(values))
        case ("times", left):
            return bool(left)
        case ("keys", keys, mapping, size):
            if len(mapping) != size:
                raise ExactCardsError("the mapping changed its size during the loop; go through list(mapping)")
            return has_more(keys)
    return all(map(has_more, cursor[1:]))


def advance(cursor: Cursor) -> tuple[Any, Cursor]:
    """Return the next item, and the cursor after it."""
    match cursor:
        case ("forward", values, place):
            drops = type(values) is range or (type(values) is tuple and len(values) <= _SHORT)
            return taken(values[place]), ("forward", values[place + 1 :], 0) if drops else (
                "forward",
                values,
                place + 1,
            )
        case ("backward", values, place):
            return values[place], ("backward", values, place - 1)
        case ("times", left):
            return None, ("times", left - 1)
        case ("keys", keys, mapping, size):
            key, keys = advance(keys)
            return key, ("keys", keys, mapping, size)
        case ("values", (_, _, mapping, _) as keys):
            key, keys = advance(keys)
            return mapping[key], ("values", keys)
    found, cursors = zip(*map(advance, cursor[1:]), strict=True)
    return found, ("zip", *cursors)
