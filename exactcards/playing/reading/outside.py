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
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import sympy

from exactcards.cards.bag import Bag
from exactcards.language.access import Namespace
from exactcards.language.changes import cannot_change
from exactcards.language.compiler import TOP
from exactcards.language.function_compiler import FunctionCompiler
from exactcards.language.functions import Cell, Definition, Function, global_value
from exactcards.language.lambdas import Lambda
from exactcards.language.methods import Method
from exactcards.language.scopes import FunctionNode, defaults, names_in
from exactcards.language.source import Source
from exactcards.language.values import OrderedSet, PythonFunction, SortedSet, taken
from exactcards.playing.reading.python_source import source_of
from exactcards.playing.reading.routines import Routines
from exactcards.playing.reading.stand_ins import STAND_INS
from exactcards.runtime.errors import ExactCardsError, located

_LIBRARIES = {*sys.stdlib_module_names, "numpy", "scipy", "sympy"}  # whose source a game does not follow


class _FixedCell(Cell):
    """A variable of a function that had returned before the game began."""

    __slots__ = ()

    def assign(self, value: object) -> None:
        raise cannot_change("a nonlocal variable")


class _Globals(Mapping[str, Any]):
    """A function's globals and the built-in names, as the game sees them."""

    __hash__, __eq__ = object.__hash__, object.__eq__

    def __init__(self, given: Mapping[str, Any], outside: "Outside") -> None:
        self._given, self._outside = given, outside
        self._copies: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._copies:
            self._copies[name] = self._outside.constant(global_value(self._given, name), name)
        return self._copies[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __len__(self) -> int:
        return len(self._given)


class _Module(Namespace):
    def __init__(self, module: ModuleType, outside: "Outside") -> None:
        self._module, self._outside = module, outside

    def attribute(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._module, name):
            raise ExactCardsError(f"the module {self._module.__name__} has no public name {name!r}")
        return self._outside.constant(getattr(self._module, name), f"{self._module.__name__}.{name}")


def _module_of(function: object) -> str:
    owner = getattr(function, "__self__", None)  # a method that is written in C has no module of its own
    return str(getattr(function, "__module__", None) or (owner and type(owner).__module__))


def _is_ours(function: object) -> bool:
    """Return whether a function is one of this package's, which a game calls as it is."""
    if isinstance(function, FunctionType):
        return Path(function.__code__.co_filename).is_relative_to(Path(__file__).parents[2])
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


class Outside:
    """`constants` names each copy that the game may not change, by its id.

    `translate` may give another value for each one that has no parts to copy.
    """

    def __init__(self, translate: Callable[[Any], Any] = lambda value: value) -> None:
        self._translate = translate
        self.constants: dict[int, str] = {}
        self.routines = Routines()
        self.functions: list[FunctionNode] = []  # each that has been met
        self._copies: dict[tuple[int, bool], tuple[object, Any]] = {}  # holding the original keeps its id in use
        self._globals: dict[int, tuple[object, _Globals]] = {}
        self._definitions: dict[FunctionNode, Definition] = {}

    def constant(self, value: object, name: str) -> Any:
        """Return a copy of a global, which is no part of any state."""
        return self._copy(value, name, changeable=False)

    def argument(self, value: object, name: str) -> Any:
        """Return a copy of an argument, which the game may change."""
        return self._copy(value, name, changeable=True)

    def followed_if_possible(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return a function in which 1/3 is exact; or the function itself, if it can only be run as Python."""
        with suppress(ExactCardsError):
            return self.constant(function, "the function")
        return function

    def _copy(self, value: Any, name: str, *, changeable: bool) -> Any:
        if isinstance(value, PythonFunction):
            value = value.function
        is_function = callable(value) and not isinstance(value, sympy.Basic)
        changeable = changeable and not is_function
        if known := self._copies.get((id(value), changeable)):
            return known[1]

        def registered(made: Any) -> Any:
            """Do this before the parts are copied, since they may refer to the whole."""
            self._copies[id(value), changeable] = value, made
            if not changeable:
                self.constants[id(made)] = name
            return made

        def part(item: object) -> Any:
            return self._copy(item, name, changeable=changeable)

        kind = type(value)
        if kind in (tuple, frozenset):
            return tuple(map(part, value)) if kind is tuple else OrderedSet(SortedSet(map(part, value)))
        if kind is list:
            (made := registered([])).extend(map(part, value))
        elif kind in (dict, Counter):
            dict.update(made := registered(kind()), {part(key): part(item) for key, item in value.items()})
        elif kind in (set, SortedSet, Bag):
            made = registered(copy(value) if kind is Bag else SortedSet(map(part, value)))
        elif kind is ModuleType and value.__name__ != "exactcards.dominion":
            made = registered(_Module(value, self))
        elif kind is float and math.isinf(value):
            made = sympy.oo if value > 0 else -sympy.oo
        elif isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
            made = value
        elif isinstance(value, Iterator):
            raise ExactCardsError(f"{name} is an iterator, which a game could read only once; put list(...) round it")
        elif kind is Method:
            made = registered(Method(part(value.owner), value.name))
        elif is_function and isinstance(value, Hashable) and value in STAND_INS:
            made = STAND_INS[value]
        elif kind in (Function, Lambda) or (is_function and not _is_ours(value)):
            function = self._function(value, name)
            made = registered(Function(function.definition, (), (), function.names))
            self.functions.append(function.definition.node)
            made.defaults = part(function.defaults)
            made.cells = tuple(map(self._fixed, function.cells))
        else:
            with located(name):
                made = taken(self._translate(value))
        return made

    def _fixed(self, cell: Cell) -> Cell:
        if (id(cell), False) not in self._copies:
            self._copies[id(cell), False] = cell, (fixed := _FixedCell())
            fixed.value = self.constant(cell.value, "a nonlocal variable")
        return self._copies[id(cell), False][1]

    def _function(self, function: Any, name: str) -> Function:
        """Return any kind of function as a Function, whose defaults and cells are not yet copied."""
        if isinstance(function, Function):
            if id(function.names) not in self._globals:
                self._globals[id(function.names)] = function.names, _Globals(function.names, self)
            return Function(
                function.definition, function.defaults, function.cells, self._globals[id(function.names)][1]
            )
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

    def _definition(self, source: Source, node: FunctionNode) -> Definition:
        if node not in self._definitions:
            self._definitions[node] = FunctionCompiler(source, node).definition(node)
        return self._definitions[node]
