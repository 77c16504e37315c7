"""Expression trees over a model's quantities, which simplify as the quantities become known.

A model answers a question by substituting values a few at a time. What is left, the *remainder*, is again a
term. Equal terms are one object, so histories with the same remainder merge in a dict; and once the remainder
is a plain value, the answer is settled. Events are the numbers 0 and 1.
"""

import itertools
import operator
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, final
from weakref import WeakValueDictionary

import sympy

from exactcards.exact import certain
from exactcards.exact.digits import is_real
from exactcards.exact.exact import Number, exact, is_rational, outcome
from exactcards.questions.user_functions import has_symbols
from exactcards.runtime.errors import BudgetError, ExactCardsError, shown

Bound: TypeAlias = Number | None  # a rational, or None where no bound is known


@final
class Term:
    """An operation on `args`, whose value lies between `low` and `high`. Build one with the functions below."""

    __slots__ = ("__weakref__", "args", "high", "leaves", "low", "op", "serial")
    op: str
    args: tuple[Any, ...]
    leaves: frozenset["Term"]
    low: Bound
    high: Bound
    serial: int

    @property
    def model(self) -> Any:
        """The model that a leaf belongs to."""
        return self.args[0]

    @property
    def key(self) -> Any:
        """What a leaf measures, in its model's own words."""
        return self.args[1]


@final
@dataclass(frozen=True)
class Undefined:
    """The result of a step that failed, such as 1/0. It is an error only if an answer depends on it."""

    reason: str


# A chain's states and a user's own outcomes may be anything hashable. So a node must be narrowed before any use.
Node: TypeAlias = Term | Number | Undefined | Hashable

_interned: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()
_serials = itertools.count()
_by_serial = operator.attrgetter("serial")
_NO_LEAVES: frozenset[Term] = frozenset()


def _term(op: str, args: tuple[object, ...], parts: Iterable[Node], low: Bound, high: Bound) -> Term:
    term = _interned.get((op, args))
    if term is None:
        term = _interned[op, args] = Term()
        term.op, term.args, term.low, term.high, term.serial = op, args, low, high, next(_serials)
        term.leaves = _NO_LEAVES.union(*[part.leaves for part in parts if type(part) is Term])
    return term


def leaf(model: object, key: Hashable, low: Bound = None, high: Bound = None) -> Term:
    """Return a quantity that `model` knows how to measure."""
    term = _term("leaf", (model, key, low, high), (), low, high)
    if not term.leaves:
        term.leaves = frozenset([term])
    return term


def leaves(node: Node) -> list[Term]:
    """Return the quantities that a node depends on, oldest first."""
    return sorted(node.leaves, key=_by_serial) if type(node) is Term else []


def bounds(node: Node) -> tuple[Bound, Bound]:
    """Return limits that a node's value cannot pass."""
    if type(node) is Term:
        return node.low, node.high
    return (node, node) if type(node) is int or is_rational(node) else (None, None)


def number(value: object) -> Number:
    """Return a plain value as a number, or as Undefined."""
    if type(value) in (int, Undefined):
        return value
    if isinstance(value, str):
        return Undefined(f"{shown(value)} is not a number; give the outcomes numbers with .map({{...}})")
    return attempt(exact, value, "each outcome")


def attempt(function: Callable[..., object], *values: object) -> Any:
    """Return the outcome of a function, or Undefined if it has none for these values."""
    try:
        return outcome(function(*values))
    except BudgetError:
        raise
    except ExactCardsError as error:
        return Undefined(str(error))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        return Undefined(f"no value for {', '.join(map(shown, values))}: {type(error).__name__}: {error}")


def linear(constant: Number, items: Iterable[tuple[Node, Number]]) -> Node:
    """Return a constant plus multiples of nodes."""
    factors: dict[Term, Number] = {}
    for node, factor in items:
        if type(node) is not Term:
            value = node if type(node) is int else number(node)
            if type(value) is Undefined:
                return value
            constant += factor * value
        elif node.op == "sum":
            constant += factor * node.args[0]
            for part, inner in node.args[1]:
                factors[part] = factors.get(part, 0) + factor * inner
        else:
            factors[node] = factors.get(node, 0) + factor
    if type(constant) is not int and type(constant := number(constant)) is Undefined:
        return constant
    kept = []
    low, high = bounds(constant)
    for part in sorted(factors, key=_by_serial):
        factor = factors[part]
        if type(factor) is not int and not is_rational(factor := exact(factor)):
            low = high = None
        if not factor:
            continue
        kept.append((part, factor))
        if low is not None:
            least = part.low if factor > 0 else part.high
            low = None if least is None else low + factor * least
        if high is not None:
            most = part.high if factor > 0 else part.low
            high = None if most is None else high + factor * most
    if not kept:
        return constant
    if constant == 0 and len(kept) == 1 and kept[0][1] == 1:
        return kept[0][0]
    return _term("sum", (constant, tuple(kept)), [part for part, _ in kept], low, high)


def summands(node: Node) -> tuple[Any, tuple[tuple[Term, Number], ...]]:
    """Return a node as a constant and multiples of terms: the reverse of `linear`."""
    if type(node) is not Term:
        return node, ()
    return node.args if node.op == "sum" else (0, ((node, 1),))


_EVENTS = frozenset(["==", "<", "<=", "and", "or", "not"])
_ORDERS = {"<": operator.lt, "<=": operator.le}


def compare(op: str, a: Node, b: Node) -> Node:
    """Return the event ``a == b``, ``a < b`` or ``a <= b``."""
    if type(a) is Undefined or type(b) is Undefined:
        return a if type(a) is Undefined else b
    if type(a) is not Term and type(b) is not Term:
        return _compare_values(op, a, b)
    (a_low, a_high), (b_low, b_high) = bounds(a), bounds(b)
    if a_high is not None and b_low is not None:
        if op == "==":
            if a_high < b_low:
                return 0
        elif _ORDERS[op](a_high, b_low):
            return 1
    if a_low is not None and b_high is not None and (a_low >= b_high if op == "<" else a_low > b_high):
        return 0
    return _as_and_or(op, a, b) or _term(op, (a, b), (a, b), 0, 1)


def _as_and_or(op: str, a: Node, b: Node) -> Node:
    """Return a test of a sum of events as "all of them" or "at least one", which settle sooner; or else None."""
    count, limit = (a, b) if op == "==" else (b, a)
    if type(count) is Term and count.op == "sum" and type(limit) is int:
        least = limit + (op == "<")
        joined = "and" if least == count.high else "or" if op != "==" and least - 1 == count.low else None
        if joined and all(factor == 1 and part.op in _EVENTS for part, factor in count.args[1]):
            return connect(joined, [part for part, _ in count.args[1]])
    return None


def _gap(a: Number, b: Number) -> Number:
    """Return a - b, where a symbol stands for a finite number."""
    return a if abs(a) is sympy.oo else -b if abs(b) is sympy.oo else sympy.expand(a - b)


def _compare_values(op: str, a: object, b: object) -> Node:
    if type(a) is not int or type(b) is not int:
        if op == "==" and a == b:
            return 1
        a, b = attempt(outcome, a), attempt(outcome, b)
        if has_symbols((a, b)):
            gap = attempt(_gap, a, b)
            if not (is_rational(gap) or gap in (sympy.oo, -sympy.oo)):
                return Undefined(f"cannot tell whether {a} {op} {b}; give the symbol a value, or ask for distribution")
            a, b = gap, 0
        if is_real(a) and is_real(b) and not (is_rational(a) and is_rational(b)):
            a, b = certain.order(a, b), 0
    if op == "==":
        return int(a == b)
    try:
        return int(bool(_ORDERS[op](a, b)))
    except TypeError:
        return Undefined(f"{shown(a)} and {shown(b)} have no order; compare them with == or use .map")


def negate(event: Node) -> Node:
    """Return the opposite event."""
    if type(event) is not Term:
        return event if type(event) is Undefined else int(not event)
    return event.args[0] if event.op == "not" else _term("not", (event,), (event,), 0, 1)


def connect(op: str, events: Iterable[Node]) -> Node:
    """Return the "and" or the "or" of events."""
    decisive = int(op == "or")
    parts: set[Term] = set()
    failed: tuple[Undefined, ...] = ()
    for event in events:
        if type(event) is not Term:
            if event == decisive:
                return decisive
            if type(event) is Undefined and not failed:
                failed = (event,)
        elif event.op != op:
            parts.add(event)
        elif type(event.args[-1]) is Undefined:
            parts.update(event.args[:-1])
            failed = failed or event.args[-1:]
        else:
            parts.update(event.args)
    args = (*sorted(parts, key=_by_serial), *failed)
    if len(args) > 1:
        return _term(op, args, parts, 0, 1)
    return args[0] if args else 1 - decisive


def choice(event: Node, a: Node, b: Node) -> Node:
    """Return `a` where the event holds, and `b` elsewhere."""
    if type(event) is not Term:
        return event if type(event) is Undefined else a if event else b
    (a_low, a_high), (b_low, b_high) = bounds(a), bounds(b)
    low = None if a_low is None or b_low is None else min(a_low, b_low)
    high = None if a_high is None or b_high is None else max(a_high, b_high)
    return _term("where", (event, a, b), (event, a, b), low, high)


def extreme(op: str, a: Node, b: Node) -> Node:
    """Return the "min" or the "max" of two nodes."""
    first_is_less = 0 if compare("<=", b, a) == 1 else compare("<=", a, b)
    if type(first_is_less) is not Term:
        return choice(first_is_less, *((a, b) if op == "min" else (b, a)))
    lows, highs = ([x for x in pair if x is not None] for pair in zip(bounds(a), bounds(b), strict=True))
    if op == "min":
        low, high = min(lows) if len(lows) == 2 else None, min(highs, default=None)
    else:
        low, high = max(lows, default=None), max(highs) if len(highs) == 2 else None
    return _term(op, (a, b), (a, b), low, high)


def apply(function: Callable[..., object], *nodes: Node) -> Node:
    """Return a function of nodes, which is called once they are all known."""
    for node in nodes:
        if type(node) is Undefined:
            return node
    if any(type(node) is Term for node in nodes):
        return _term("apply", (function, *nodes), nodes, None, None)
    return attempt(function, *nodes)


def together(*nodes: Node) -> Node:
    """Return the tuple of some nodes. One that is undefined does not spoil the others."""
    if any(type(node) is Term for node in nodes):
        return _term("tuple", nodes, nodes, None, None)
    return nodes


def children(term: Term) -> Iterable[Node]:
    """Return the nodes directly below a term."""
    if term.op == "sum":
        return [part for part, _ in term.args[1]]
    return () if term.op == "leaf" else term.args[1:] if term.op == "apply" else term.args


def rebuild(term: Term, change: Callable[[Node], Node]) -> Node:
    """Return a term with each node directly below it changed, and simplified anew."""
    op, args = term.op, term.args
    if op == "sum":
        return linear(args[0], [(change(part), factor) for part, factor in args[1]])
    if op in ("==", "<", "<="):
        return compare(op, change(args[0]), change(args[1]))
    if op in ("and", "or"):
        return connect(op, map(change, args))
    if op == "where":
        event = change(args[0])
        if type(event) is int:
            return change(args[1] if event else args[2])
        return choice(event, change(args[1]), change(args[2]))
    if op == "not":
        return negate(change(args[0]))
    if op == "apply":
        return apply(args[0], *map(change, args[1:]))
    if op == "tuple":
        return together(*map(change, args))
    return term if op == "leaf" else extreme(op, change(args[0]), change(args[1]))
