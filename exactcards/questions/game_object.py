"""What the models that users hold have in common: they are not variables, and say so."""

import functools
import numbers
from collections.abc import Callable
from types import MethodType
from typing import Any, TypeVar, cast

from exactcards.runtime.errors import ExactCardsError

Method = TypeVar("Method", bound=Callable[..., Any])


class GameObject:
    """A model as a user holds it. `_hint` lists the variables that it gives."""

    _hint: str

    def __eq__(self, other: object) -> bool:
        if isinstance(other, numbers.Number | str | tuple):
            raise ExactCardsError(f"{self!r} is a model, not a random variable; compare one of {self._hint}")
        return self is other

    def __hash__(self) -> int:
        return id(self)


class _Uncalled(functools.partial[Any]):
    def __eq__(self, other: object) -> bool:
        name = cast(MethodType, self.func).__name__
        raise ExactCardsError(f".{name} is a method; call it, as in .{name}(...), before comparing")

    __hash__ = functools.partial.__hash__


def must_be_called(method: Method) -> Method:
    """Mark a method that is easily taken for a property, so that ``hand.shape == ...`` is an error."""
    return cast(Method, property(lambda owner: _Uncalled(MethodType(method, owner)), doc=method.__doc__))
