"""Objects that a game may hold and change. Each of their fields takes a slot of the game's state."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from exactcards.language.values import Unread


class Record:
    """Its fields are its attributes. One that is Unread is kept aside, so that any look at it asks for its slot."""

    __slots__ = ("__dict__", "_filled")
    _filled: dict[str, Any]  # all the fields, as `fill` was given them

    def __getattr__(self, name: str) -> Any:
        if name == "_filled":
            return {}
        if name in self._filled:
            self._filled[name].ask()
        raise AttributeError(name)


def fields_of(record: Record) -> dict[str, Any]:
    return record._filled | vars(record)


def fill(record: Record, fields: Iterable[tuple[str, Any]]) -> None:
    """Give an empty record its fields."""
    record._filled = dict(fields)
    vars(record).update({name: value for name, value in record._filled.items() if type(value) is not Unread})


class Fork(NamedTuple):
    """What a record's method returns if it can go several ways. Each has a weight, or a label, and the call's value.

    A generator of the `ways` may change the game before it yields each one.
    """

    ways: Iterable[tuple[Any, object]]
    is_choice: bool = False
