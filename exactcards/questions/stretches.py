"""Cutting the values of a count into stretches, on each of which a question no longer tests it.

``(x >= 2) & (x <= j)`` is false below 2, true from 2 to j, and false after that. So its chance is a sum over one
stretch.

A question here is a pair, as for `Model.moments`: a number to average, and an event or other value that tells the cases
apart. The number may go on adding and multiplying the count, since the means of its powers have formulas of their own.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations
from typing import NamedTuple, cast

import sympy

from exactcards.exact.assumptions import Whole
from exactcards.exact.conditions import Condition, at_least, can_be_large
from exactcards.exact.exact import Number, expanded, is_rational, is_symbolic, is_whole
from exactcards.questions import terms
from exactcards.questions.substitution import rewrite, substitute
from exactcards.questions.terms import Node, Term
from exactcards.questions.variables import is_polynomial_step
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter

_TESTS = {"==": operator.eq, "<": operator.lt, "<=": operator.le}
_MOST_THRESHOLDS = 4  # whose order has to be chosen
_VAST = 10**100
_FALSE = (0, 0)  # nothing to average, and the event does not hold


class NoClosedForm(ExactCardsError):
    """A question in symbols for which no formula can be derived."""


def no_closed_form(why: str) -> NoClosedForm:
    return NoClosedForm(
        f"no closed form can be derived, since {why}; give the symbols values, or look for a formula with guess"
    )


class Stretch(NamedTuple):
    """The values from `low` up to but not including `high`, and what is left of a question there. None is no end."""

    low: Number | None
    high: Number | None
    rest: Node

    @property
    def length(self) -> int | None:
        """The number of values, if that is known."""
        length = None if self.low is None or self.high is None else expanded(self.high - self.low)
        return length if type(length) is int else None


class Split(NamedTuple):
    """A question is `usual` for all values of a count, but for the `exceptions`. That holds under `conditions`.

    `usual` is None if no two values leave the same question, and all are then exceptions.
    """

    usual: Node
    exceptions: list[Stretch]
    conditions: list[Condition]

    def corrections(self, stretch: Stretch) -> list[tuple[Node, int]]:
        """Return the questions to add and to take away on a stretch, to turn the usual one into its own."""
        return [(stretch.rest, 1)] if self.usual is None else [(stretch.rest, 1), (self.usual, -1)]


def _parts(node: Node) -> Iterator[Term]:
    """Yield each term in a node once."""
    seen, waiting = set(), [node]
    while waiting:
        part = waiting.pop()
        if type(part) is Term and part not in seen:
            seen.add(part)
            waiting += terms.children(part)
            yield part


def halves(question: Node) -> tuple[Node, Node]:
    """Return the two parts of a question: what is averaged, and what tells the cases apart."""
    return cast(tuple[Node, Node], question.args if type(question) is Term else question)


def tested(question: Node) -> frozenset[Term]:
    """Return the leaves that tell the cases apart, and those that the number does more with than add and multiply."""
    x, by = halves(question)
    tests = [by]
    for term in _parts(x):
        if term.op not in ("leaf", "sum") and not is_polynomial_step(term):
            tests.append(term.args[0] if term.op == "where" else term)
    return frozenset[Term]().union(*(test.leaves for test in tests if type(test) is Term))


def _has_a_symbolic_side(term: Term) -> bool:
    return term.op in (*_TESTS, "min", "max") and any(is_symbolic(terms.summands(side)[0]) for side in term.args)


def _threshold(term: Term) -> tuple[Term, Number, Number] | None:
    """Return the count, its factor and the formula at which a term such as ``2 * x >= k`` has equal sides."""
    if not _has_a_symbolic_side(term):
        return None
    constant, items = terms.summands(terms.linear(0, [(term.args[0], 1), (term.args[1], -1)]))
    if not (is_symbolic(constant) and len(items) == 1 and items[0][0].op == "leaf" and is_rational(items[0][1])):
        return None
    count, factor = items[0]
    return count, factor, sympy.expand(-constant / factor)


def has_thresholds(node: Node) -> bool:
    """Return whether a node compares a sum of counts with a formula in symbols."""
    sides = (side for part in _parts(node) if _has_a_symbolic_side(part) for side in part.args)
    return any(items and all(part.op == "leaf" for part, _ in items) for _, items in map(terms.summands, sides))


def compared_with_symbols(node: Node) -> list[Term]:
    """Return the leaves that a node compares with a formula in symbols, oldest first."""
    found = {threshold[0] for part in _parts(node) if (threshold := _threshold(part))}
    return sorted(found, key=lambda leaf: leaf.serial)


def _plainly_compared(term: Term) -> Node:
    """Return ``x + k >= k`` as ``x >= 0``, and ``min(x, k)`` as "x if x <= k, else k"."""
    if not _has_a_symbolic_side(term):
        return term
    a, b = term.args
    event = terms.compare(term.op if term.op in _TESTS else "<=", terms.linear(0, [(a, 1), (b, -1)]), 0)
    return event if term.op in _TESTS else terms.choice(event, *((a, b) if term.op == "min" else (b, a)))


def _changes(question: Node, count: Term) -> tuple[dict[Term, Node], dict[Number, dict[Term, Node]]]:
    """Return the truth of each comparison with a symbol for a very low count, and the counts at which it changes."""
    first: dict[Term, Node] = {}
    changes: dict[Number, dict[Term, Node]] = defaultdict(dict)
    for term in sorted(_parts(question), key=lambda term: term.serial):
        if (threshold := _threshold(term)) and threshold[0] is count:
            _, factor, value = threshold
            below, at, above = (int(bool(_TESTS[term.op](factor * side, 0))) for side in (-1, 0, 1))
            if below == above and not is_whole(value):
                raise no_closed_form(f"a count is to equal {value}, which may not be whole")
            reached, passed = (value, value + 1) if is_whole(value) else (sympy.ceiling(value), sympy.floor(value) + 1)
            first[term] = below
            for cut, before, after in ((reached, below, at), (passed, at, above)):
                if before != after:
                    changes[cut][term] = after
    return first, changes


def symbolic_stretches(question: Node, count: Term) -> tuple[list[Stretch], list[Condition]]:
    """Return the stretches between the formulas that a count is compared with, and the conditions that order those.

    For ``i <= x <= j`` the order is open. It is taken to be the one in which the question takes the most values.
    """
    question = rewrite(question, _plainly_compared)
    first, changes = _changes(question, count)
    families = defaultdict(list)  # of cuts that differ by a number, and so have a known order
    for cut in sorted(changes, key=lambda cut: sympy.S(cut).as_coeff_Add()[0]):
        families[sympy.S(cut).as_coeff_Add()[1]].append(cut)
    if len(families) > _MOST_THRESHOLDS:
        raise no_closed_form("one count is compared with too many symbols")

    def in_order(order: Iterable[list[Number]]) -> list[Stretch]:
        truths, found = dict(first), []
        for low, high in pairwise([None, *(cut for family in order for cut in family), None]):
            truths |= {} if low is None else changes[low]
            found.append(Stretch(low, high, substitute(question, truths)))
        return found

    order = max(permutations(families.values()), key=lambda order: len({part.rest for part in in_order(order)}))
    conditions = [at_least(later[0], earlier[-1]) for earlier, later in pairwise(order)]
    conditions += [Whole(cut.as_coeff_Add()[1].primitive()[1]) for cut in map(sympy.S, changes) if is_whole(cut)]
    return _joined(in_order(order)), conditions


def _joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Return stretches with any neighbours that leave the same question as one."""
    found: list[Stretch] = []
    for stretch in stretches:
        if found and found[-1].rest == stretch.rest:
            stretch = stretch._replace(low=found.pop().low)
        found.append(stretch)
    return found


def _within(question: Node, count: Term, low: int, high: int | None) -> Stretch | None:
    """Return the stretch from one number to another, unless the question still tests the count there."""
    if high == low + 1:
        return Stretch(low, high, substitute(question, {count: low}))
    inside = terms.leaf(None, "inside", low, None if high is None else high - 1)
    rest = substitute(question, {count: inside})
    return None if inside in tested(rest) else Stretch(low, high, substitute(rest, {inside: count}))


def _by_halving(question: Node, count: Term, low: int, high: int) -> Iterator[Stretch]:
    meter().tick()
    if low < high and (whole := _within(question, count, low, high)):
        yield whole
    elif low < high:
        yield from _by_halving(question, count, low, (low + high) // 2)
        yield from _by_halving(question, count, (low + high) // 2, high)


def _numeric_stretches(question: Node, count: Term, low: int, most: int | None) -> list[Stretch]:
    """Return the stretches of a count that runs from `low` to `most`, or on for ever."""
    if most is not None:
        return _joined(_by_halving(question, count, low, most + 1))
    if not _within(question, count, _VAST, None):
        raise no_closed_form("the question is not settled by small counts")
    far = 0
    while not (last := _within(question, count, far, None)):
        far = 2 * far + 1
    return _joined([*_by_halving(question, count, low, far), last])


def split(question: Node, count: Term, most: int | None = None, top: Number | None = None, least: int = 0) -> Split:
    """Return a question as a usual case with as few exceptions as can be, or raise NoClosedForm.

    The count is a whole number from `least` to `most`, if that is known. `top` is a formula that it cannot pass.
    """
    stretches, conditions = symbolic_stretches(question, count)
    if len(stretches) == 1:
        stretches = _numeric_stretches(stretches[0].rest, count, least, most)
    else:
        # A symbol is taken to lie beyond the small numbers that the count is compared with too.
        small = [_numeric_stretches(stretch.rest, count, least, None) for stretch in stretches]
        beyond = max(parts[-1].low or 0 for parts in small)
        if beyond > least and not can_be_large(stretches[0].high):
            raise no_closed_form("counts that share cards are each compared with a symbol")
        conditions += [at_least(stretches[0].high, beyond)] * (beyond > least)
        large = [stretch._replace(rest=parts[-1].rest) for stretch, parts in zip(stretches, small, strict=True)]
        large[0] = large[0]._replace(low=max(beyond, least))
        large[-1] = large[-1]._replace(high=None if top is None else top + 1)
        stretches = _joined([*_by_halving(stretches[0].rest, count, least, beyond), *large])
    usual = _commonest(stretches)
    return Split(usual, [stretch for stretch in stretches if stretch.rest != usual], conditions)


def _commonest(stretches: list[Stretch]) -> Node:
    """Return what is left of a question for the most values.

    For ``x >= j`` either stretch may be the longer. The one where the event is false is then taken as usual, so that
    the answer is a sum over the event, and not 1 less a sum over its opposite.
    """
    if stretches[-1].high is None:
        return stretches[-1].rest
    sizes = Counter[Node]()
    for stretch in stretches:
        sizes[stretch.rest] += _VAST if stretch.length is None else stretch.length
    if len(sizes) > 2 and max(sizes.values()) == 1:
        return None
    return max(reversed(sizes), key=lambda rest: (sizes[rest], rest == _FALSE))


def as_polynomial(node: Node) -> tuple[sympy.Poly, list[Term]]:
    """Return a node that only adds and multiplies as a polynomial, and the leaf that each of its symbols stands for."""
    leaves = terms.leaves(node)
    symbols = [sympy.Dummy() for _ in leaves]
    return sympy.Poly(substitute(node, dict(zip(leaves, symbols, strict=True))), *symbols), leaves
