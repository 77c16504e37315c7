"""Turning the values of variables into hashable ones for a state, and back into fresh ones that code can change.

Equal values freeze to equal ones. A list or a pile that is reached twice gets a label, so that it thaws as one again.
"""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from exactcards.cards.bag import Bag
from exactcards.cards.shuffled import ShuffledPile
from exactcards.language.functions import Cell, Function
from exactcards.language.iterators import Loop, Stream, View
from exactcards.language.methods import Method
from exactcards.language.values import SortedSet
from exactcards.runtime.limits import meter


class _Shape(NamedTuple):
    """How to take a changeable value apart, and how to put those parts into an empty one."""

    parts: Callable[[Any], Any]
    fill: Callable[[Any, Any], None]


def _by_attributes(*names: str) -> _Shape:
    def fill(value: object, parts: Iterable[object]) -> None:
        for name, part in zip(names, parts, strict=True):
            setattr(value, name, part)

    return _Shape(lambda value: [getattr(value, name) for name in names], fill)


_SHAPES: dict[type, _Shape] = {
    list: _Shape(iter, list.extend),
    dict: _Shape(dict.items, dict.update),
    Counter: _Shape(dict.items, dict.update),
    SortedSet: _Shape(iter, set.update),
    **{kind: _by_attributes(*vars(kind)["__slots__"]) for kind in (Cell, Function, Method, Loop, Stream, View)},
}
_CARDS = {Bag: "held", ShuffledPile: "layers"}  # each has all that it holds in one attribute, which is frozen already
_FROZEN_ALREADY = frozenset([int, str, type(None), range])
_AGAIN = "again"
_NONE: frozenset[Any] = frozenset()


class Frozen:
    """A changeable value. Equal ones are one object, so a state that holds a large pile is still quick to hash.

    With the kind None, `parts` is a value that thaws as itself. With _AGAIN, it is the earlier one with that label.
    """

    __slots__ = ("kind", "label", "parts")

    def __init__(self, kind: Any, parts: Any, label: Hashable = None) -> None:
        self.kind, self.parts, self.label = kind, parts, label


# Python takes True for 1, but a game that returns True gives an event.
_TRUTHS = {truth: Frozen(None, truth) for truth in (False, True)}


class Freezer:
    """`constants` has the ids of the values that never change, and so need no copying."""

    def __init__(self, constants: Container[int]) -> None:
        self._constants = constants
        self._made: dict[Hashable, Frozen] = {}
        self._labels: dict[int, Hashable] = {}  # by id, for each changeable value met in this call of `freeze`
        self._repeated: set[int] = set()
        self._variable: Hashable = None
        self._labelled: list[Hashable] = []  # the variable in which each label was written

    def freeze(self, variables: Sequence[Hashable], values: Sequence[object]) -> tuple[list[Any], frozenset[Any]]:
        """Return the frozen values of some variables, and the variables that hold something which is reached twice."""
        self._labels.clear()
        self._repeated.clear()
        frozen = [value if type(value) in _FROZEN_ALREADY else self._frozen(value) for value in values]
        if not self._repeated:
            return frozen, _NONE
        self._labels.clear()
        self._labelled.clear()
        for place, variable in enumerate(variables):  # again, now that it is known which values need a label
            self._variable = variable
            frozen[place] = self._frozen(values[place])
        return frozen, frozenset(self._labelled)

    def _frozen(self, value: Any) -> Any:
        kind = type(value)
        if kind in _FROZEN_ALREADY:
            return value
        if kind is bool:
            return _TRUTHS[value]
        if kind is tuple:
            meter().tick()
            return tuple(map(self._frozen, value))
        if isinstance(value, tuple):  # a named one
            return self._one(kind, parts := self._frozen(tuple(value)), None, parts)
        if (kind not in _CARDS and kind not in _SHAPES) or id(value) in self._constants:
            return value if isinstance(value, Hashable) else self._one(None, id(value), None, value)
        label = None
        if id(value) in self._labels:
            self._repeated.add(id(value))
            self._labelled.append(self._variable)
            return self._one(_AGAIN, (), self._labels[id(value)], ())
        if id(value) in self._repeated:  # a label says where its value is first met, so it is the same in equal states
            label = self._variable, self._labelled.count(self._variable)
            self._labelled.append(self._variable)
        self._labels[id(value)] = label
        parts = getattr(value, _CARDS[kind]) if kind in _CARDS else tuple(map(self._frozen, _SHAPES[kind].parts(value)))
        return self._one(kind, parts, label, parts)

    def _one(self, kind: Any, key: Hashable, label: Hashable, parts: Any) -> Frozen:
        return self._made.setdefault((kind, key, label), Frozen(kind, parts, label))


def thaw(frozen: Any, labelled: dict[Hashable, Any]) -> Any:
    """Return a fresh value. Values that were frozen together must be thawed in order, with the same `labelled`."""
    if type(frozen) is tuple:
        return tuple([thaw(part, labelled) for part in frozen])
    if type(frozen) is not Frozen:
        return frozen
    kind = frozen.kind
    if kind is None or kind is _AGAIN:
        return frozen.parts if kind is None else labelled[frozen.label]
    if issubclass(kind, tuple):
        return tuple.__new__(kind, thaw(frozen.parts, labelled))
    value = labelled[frozen.label] = kind.__new__(kind)
    if kind in _CARDS:
        setattr(value, _CARDS[kind], frozen.parts)
    else:
        _SHAPES[kind].fill(value, [thaw(part, labelled) for part in frozen.parts])
    return value
