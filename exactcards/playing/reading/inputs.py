"""What a game takes from outside itself: its function, its arguments, and the globals that they name.

Each is copied on first use, with exact numbers, and with every function in a form that can be followed.
"""

import builtins
import math
import sys
from collections import ChainMap, Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from types import FunctionType, ModuleType

import sympy

from exactcards.cards.bag import Bag
from exactcards.language.access import Namespace
from exactcards.language.changes import cannot_change
from exactcards.language.compiler import TOP
from exactcards.language.function_compiler import QueryCompiler
from exactcards.language.functions import Cell, Definition, Function, global_value
from exactcards.language.lambdas import Lambda
from exactcards.language.methods import Method
from exactcards.language.scopes import FunctionNode, defaults, names_in
from exactcards.language.values import OrderedSet, PythonFunction, SortedSet, Value, taken
from exactcards.playing.reading.python_source import is_in_package, source_of
from exactcards.playing.reading.routines import Routines
from exactcards.playing.reading.stand_ins import STAND_INS
from exactcards.runtime.errors import ExactCardsError, located

_LIBRARIES = {*sys.stdlib_module_names, "numpy", "scipy", "sympy"}  # whose source a game does not follow


class _FixedCell(Cell):
    """A variable of a function that had returned before the game began."""

    __slots__ = ()

    def assign(self, value: object) -> None:
        raise cannot_change("a nonlocal variable")


class _Globals(Mapping[str, Value]):
    """A function's globals and the built-in names, as the game sees them."""

    __hash__, __eq__ = object.__hash__, object.__eq__

    def __init__(self, given: Mapping[str, Value], inputs: "Inputs") -> None:
        self._given, self._inputs = given, inputs
        self._copies: dict[str, Value] = {}

    def __getitem__(self, name: str) -> Value:
        if name not in self._copies:
            self._copies[name] = self._inputs.constant(global_value(self._given, name), name)
        return self._copies[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __len__(self) -> int:
        return len(self._given)


class _Module(Namespace):
    def __init__(self, module: ModuleType, inputs: "Inputs") -> None:
        self._module, self._inputs = module, inputs

    def attribute(self, name: str) -> Value:
        if name.startswith("_") or not hasattr(self._module, name):
            raise ExactCardsError(f"the module {self._module.__name__} has no public name {name!r}")
        return self._inputs.constant(getattr(self._module, name), f"{self._module.__name__}.{name}")


def _module_of(function: object) -> str:
    owner = getattr(function, "__self__", None)  # a method that is written in C has no module of its own
    return str(getattr(function, "__module__", None) or (owner and type(owner).__module__))


def _is_ours(function: object) -> bool:
    """Return whether a function is one of this package's, which a game calls as it is."""
    if isinstance(function, FunctionType):
        return is_in_package(function.__code__)
    return _module_of(function).startswith("exactcards.")


def _cannot_follow(function: object, name: str) -> ExactCardsError:
    if {"random", "secrets"} & set(_module_of(function).split(".")):
        return ExactCardsError(f"{name} picks at random, which play cannot follow; use roll(...) or shuffled(...)")
    if hasattr(function, "__wrapped__"):
        return ExactCardsError(f"play cannot follow the decorator of {name}; take it off")
    return ExactCardsError(f"play cannot follow {name}; use plain functions of your own, and those that a query has")


def _exact_defaults(definition: Definition, values: list[object]) -> tuple[tuple[str, object], ...]:
    """Return the defaults of a Python function. One such as 1/3, which Python has rounded, is worked out again."""
    found = []
    for (name, node), value in zip(defaults(definition.node).items(), values, strict=True):
        is_arithmetic = isinstance(value, float) and not names_in(node)
        found.append((name, definition.compiler(node)({}) if is_arithmetic else value))
    return tuple(found)


class Inputs:
    """The copies of all that one game takes in. `constants` names each that it may not change, by its id.

    `translate` may give another value for each one that has no parts to copy.
    """

    def __init__(self, translate: Callable[[Value], Value] = lambda value: value) -> None:
        self.translate = translate
        self.constants: dict[int, str] = {}
        self.routines = Routines()
        self.functions: list[FunctionNode] = []  # each that has been met
        self.copies: dict[tuple[int, bool], tuple[object, Value]] = {}  # holding the original keeps its id in use
        self._globals: dict[int, _Globals] = {}
        self._definition = cache(lambda source, node: QueryCompiler(source).definition(node))

    def constant(self, value: object, name: str) -> Value:
        """Return a copy of a global, which is no part of any state."""
        return _Copier(self, name, changeable=False)(value)

    def argument(self, value: object, name: str) -> Value:
        """Return a copy of an argument, which the game may change."""
        return _Copier(self, name, changeable=True)(value)

    def followed_if_possible(self, function: Callable[..., Value]) -> Callable[..., Value]:
        """Return a function in which 1/3 is exact; or the function itself, if it can only be run as Python."""
        with suppress(ExactCardsError):
            return self.constant(function, "the function")
        return function

    def as_function(self, function: Value, name: str) -> Function:
        """Return any kind of function as a Function, whose defaults and cells are not yet copied."""
        if isinstance(function, Function):
            return replace(function, names=self._globals.setdefault(id(function.names), _Globals(function.names, self)))
        if isinstance(function, Lambda):
            names = _Globals(ChainMap(function.kept, function.kept[TOP]), self)
            return Function(self._definition(function.source, function.node), function.defaults, (), names)
        if not isinstance(function, FunctionType) or _module_of(function).partition(".")[0] in _LIBRARIES:
            raise _cannot_follow(function, name)
        code, enclosing = function.__code__, {}
        source, node = source_of(code)
        definition = self._definition(source, node)
        for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # it has no value yet
                enclosing[variable] = cell.cell_contents
        values = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        names = _Globals(ChainMap(enclosing, function.__globals__, vars(builtins)), self)
        return Function(definition, _exact_defaults(definition, values), (), names)


@dataclass
class _Copier:
    """Copies a value and its parts, which all go by one `name` in messages."""

    inputs: Inputs
    name: str
    changeable: bool

    def __call__(self, value: Value) -> Value:
        value = value.function if isinstance(value, PythonFunction) else value
        is_function = callable(value) and not isinstance(value, sympy.Basic)
        if is_function and self.changeable:
            return self.inputs.constant(value, self.name)
        if known := self.inputs.copies.get((id(value), self.changeable)):
            return known[1]
        return _BY_TYPE.get(type(value), _Copier.function if is_function else _Copier.whole)(self, value)

    def noted(self, value: object, made: Value) -> Value:
        """Remember the copy of a value. Do this before its parts are copied, if they may refer to the whole."""
        self.inputs.copies[id(value), self.changeable] = value, made
        if not self.changeable:
            self.inputs.constants[id(made)] = self.name
        return made

    def sequence(self, values: list[object]) -> list[object]:
        made = self.noted(values, [])
        made.extend(map(self, values))
        return made

    def mapping(self, values: dict[object, object]) -> dict[object, object]:
        made = self.noted(values, type(values)())
        dict.update(made, {self(key): self(item) for key, item in values.items()})  # a Counter's own would add up
        return made

    def module(self, module: ModuleType) -> object:
        return module if module.__name__ == "exactcards.dominion" else self.noted(module, _Module(module, self.inputs))

    def cell(self, cell: Cell) -> Cell:
        made = self.noted(cell, _FixedCell())
        made.value = self.inputs.constant(cell.value, "a nonlocal variable")
        return made

    def function(self, value: Value) -> object:
        if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):  # makes named tuples
            return value
        if isinstance(value, Hashable) and value in STAND_INS:
            return STAND_INS[value]
        if not isinstance(value, Function | Lambda) and _is_ours(value):
            return self.whole(value)
        made = self.noted(value, self.inputs.as_function(value, self.name))
        self.inputs.functions.append(made.definition.node)
        made.defaults, made.cells = self(made.defaults), self(made.cells)
        return made

    def whole(self, value: object) -> object:
        """Return what stands for a value that has no parts to copy."""
        if isinstance(value, Iterator):
            raise ExactCardsError(
                f"{self.name} is an iterator, which a game could read only once; put list(...) round it"
            )
        if type(value) is float and math.isinf(value):
            return sympy.oo if value > 0 else -sympy.oo
        with located(self.name):
            return taken(self.inputs.translate(value))


_BY_TYPE: dict[type, Callable[[_Copier, Value], object]] = {
    tuple: lambda copier, values: tuple(map(copier, values)),
    frozenset: lambda copier, members: OrderedSet(SortedSet(map(copier, members))),
    list: _Copier.sequence,
    **dict.fromkeys([dict, Counter], _Copier.mapping),
    **dict.fromkeys([set, SortedSet], lambda copier, members: copier.noted(members, SortedSet(map(copier, members)))),
    Bag: lambda copier, bag: copier.noted(bag, copy(bag)),
    ModuleType: _Copier.module,
    Method: lambda copier, method: copier.noted(method, Method(copier(method.owner), method.name)),
    **dict.fromkeys([Cell, _FixedCell], _Copier.cell),
}
