"""Calling a user's function on each outcome of a variable, or on each state of a chain.

To Python and to a query, ``3 == k`` is false for a symbol k. In such a function that would quietly mean "k is never
3", so there the comparison is an error.
"""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from itertools import chain, islice, permutations
from types import CellType, CodeType, FrameType, FunctionType
from typing import Any, Protocol, runtime_checkable

import sympy

from exactcards.questions.alphabetical import (
    Sorts,
    Texts,
    alphabetical_slip,
    constants_of,
    current_sorts,
    spelt_out,
    watched,
)
from exactcards.questions.ranked_text import alphabets_in_use, alphabets_of, by_rank, ranked
from exactcards.runtime.errors import ExactCardsError, shown

comparing_outcomes: ContextVar[bool] = ContextVar("on outcomes", default=False)

_BY_RANK = {"min": by_rank(min), "max": by_rank(max), "sorted": watched(by_rank(sorted))}
_ORDERS_TRIED = 24  # of a bag, which are all those of four cards


class Unordered(tuple[Any, ...]):
    """The cards of a bag in a game's result. They are listed sorted, but a function of them may not rest on that."""

    __slots__ = ()


def _in_other_orders(outcome: object) -> Iterator[object]:
    """Yield an outcome with the cards of a bag in it listed in other ways."""
    if type(outcome) is Unordered and len(set(outcome)) > 1:
        yield from map(Unordered, dict.fromkeys([outcome[::-1], *islice(permutations(outcome), 1, _ORDERS_TRIED)]))
    elif type(outcome) is tuple:
        for place, part in enumerate(outcome):
            yield from ((*outcome[:place], other, *outcome[place + 1 :]) for other in _in_other_orders(part))


@runtime_checkable
class _LooksNamesUpLate(Protocol):
    """A function that a query made with `def`."""

    def as_it_is_now(self) -> Callable[[Any], object]: ...


def has_symbols(value: object) -> bool:
    """Return whether a value is a formula with symbols, or a collection that holds one."""
    if isinstance(value, tuple | list | frozenset | set | dict):
        return any(map(has_symbols, value))
    return isinstance(value, sympy.Expr) and bool(value.free_symbols)


def cannot_tell(a: object, b: object) -> ExactCardsError:
    """Return the error for two values that are equal or not depending on a symbol."""
    return ExactCardsError(f"cannot tell whether {shown(a)} equals {shown(b)}; give the symbols values")


def require_comparable(a: object, b: object) -> None:
    """Raise if two values were found unequal, but a symbol in them could make them equal. `b` may be a collection.

    Outside a function of outcomes, ``==`` on formulas asks whether they are the same formula. Nobody asks that of
    a lone symbol and a number, so that is refused everywhere.
    """
    if comparing_outcomes.get() and (has_symbols(a) or has_symbols(b)):
        raise cannot_tell(a, b)
    others = b if isinstance(b, Collection) else [b]
    if isinstance(a, sympy.Symbol) or isinstance(b, sympy.Symbol):
        for value in chain([a], others):
            if isinstance(value, int | sympy.Rational):
                raise cannot_tell(value, a if isinstance(a, sympy.Symbol) else b)


def truth(value: object) -> bool:
    """Return whether a value counts as true in a condition, which for a formula means that it is not 0."""
    if isinstance(value, sympy.Expr) and value.free_symbols:
        require_comparable(value, 0)
    return bool(value)


def _frozen(function: FunctionType) -> FunctionType:
    """Return a Python function with the present values of the names that it uses, since it may be called later."""
    cells = []
    for cell in function.__closure__ or ():
        try:
            cells.append(CellType(cell.cell_contents))
        except ValueError:  # the name has no value yet
            cells.append(cell)
    frozen = FunctionType(function.__code__, dict(function.__globals__), None, function.__defaults__, tuple(cells))
    frozen.__kwdefaults__ = function.__kwdefaults__
    return frozen


def _sorting_by_rank(function: FunctionType, copies: dict[FunctionType, FunctionType]) -> FunctionType:
    """Return a copy of a Python function that sorts plain text in the order of the pack in use, as its helpers do."""
    if function not in copies:
        copy = copies[function] = _frozen(function)
        for name, replacement in _BY_RANK.items():
            copy.__globals__.setdefault(name, replacement)
        for name in _names_used(function):
            helper = copy.__globals__.get(name)
            if isinstance(helper, FunctionType) and helper.__module__ == function.__module__:
                copy.__globals__[name] = _sorting_by_rank(helper, copies)
    return copies[function]


def _codes_of(function: FunctionType) -> list[CodeType]:
    codes = [function.__code__]
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return codes


def _names_used(function: FunctionType) -> list[str]:
    return [name for code in _codes_of(function) for name in code.co_names]


def _written_in(function: object) -> set[Texts]:
    """Return the texts that a function and its helpers spell out, or name."""
    if not isinstance(function, FunctionType):
        return set(spelt_out(getattr(function, "values_used", list)(set())))
    functions: set[FunctionType] = set()
    values = list(_values_used(function, functions))
    return set(spelt_out([*values, *(c for f in functions for code in _codes_of(f) for c in constants_of(code))]))


def _values_used(function: FunctionType, seen: set[FunctionType]) -> Iterator[object]:
    """Return the values that a Python function names, and those that its helpers in the same module name."""
    seen.add(function)
    values = list(map(function.__globals__.get, _names_used(function)))
    values += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # the name has no value yet
            values.append(cell.cell_contents)
    for value in values:
        if isinstance(value, FunctionType) and value not in seen and value.__module__ == function.__module__:
            yield from _values_used(value, seen)
        yield value


def _watch_comparisons(frame: FrameType, event: str, result: object) -> None:
    """Raise when sympy tells code outside it that two values are unequal. Python has no other way to see that."""
    answer_if_equal = {"__eq__": True, "__ne__": False}.get(frame.f_code.co_name, result)
    if event == "return" and result is not answer_if_equal and frame.f_back:
        caller = frame.f_back.f_globals.get("__name__", "")
        a, b = frame.f_locals.get("self"), frame.f_locals.get("other")
        if isinstance(a, sympy.Expr) and not caller.startswith(("sympy.", "exactcards.")):
            require_comparable(a, b)


def on_outcomes(function: Callable[[Any], object]) -> Callable[[Any], Any]:
    """Return a user's function as it is now, made to refuse a comparison of an outcome with a symbol.

    Where an outcome has cards of a pack, the function sorts all text in that pack's order. Where it has a bag, the
    function must give the same for other orders of its cards.
    """
    watch, for_cards = False, None
    if isinstance(function, FunctionType):
        watch = any(map(has_symbols, _values_used(function, set())))  # watching is slow, and else needless
        function, for_cards = _frozen(function), _sorting_by_rank(function, {})
    elif isinstance(function, _LooksNamesUpLate):
        function = function.as_it_is_now()

    written = cache(lambda: _written_in(function))

    def call(outcome: object, sorts: Sorts) -> Any:
        alphabets, profiler = alphabets_of(outcome), sys.getprofile()
        tokens = comparing_outcomes.set(True), alphabets_in_use.set(alphabets), current_sorts.set(sorts)
        if watch:
            sys.setprofile(_watch_comparisons)
        try:
            return ranked((for_cards if alphabets and for_cards else function)(outcome))
        finally:
            if watch:
                sys.setprofile(profiler)
            for token in tokens:
                token.var.reset(token)  # type: ignore[arg-type]

    def guarded(outcome: object) -> Any:
        result = call(outcome, sorts := Sorts())
        if sorts.noted and (suspects := sorts.noted & written()) and call(outcome, Sorts(suspects)) != result:
            raise alphabetical_slip(suspects)
        if any(call(other, sorts) != result for other in _in_other_orders(outcome)):
            raise ExactCardsError("the game returns a bag, whose cards have no order; let it return sorted(...) of it")
        return result

    return guarded
