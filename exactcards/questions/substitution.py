"""Ways for a model to take a question apart: substitution, and the rewriting that comes before it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from sympy.utilities.iterables import sift

from exactcards.exact.exact import Number
from exactcards.questions.terms import Node, Term, children, connect, leaf, leaves, linear, rebuild


def _substituter(values: Mapping[Term, Node]) -> Callable[[Node], Node]:
    """Return a function that puts values for leaves or other parts into nodes, working out each shared part once."""
    done: dict[Term, Node] = dict(values)
    touched = frozenset[Term]().union(*[part.leaves for part in values])

    def visit(part: Node) -> Node:
        if type(part) is not Term or part.leaves.isdisjoint(touched):
            return part
        if part not in done:
            done[part] = rebuild(part, visit)
        return done[part]

    return visit


def substitute(node: Node, values: Mapping[Term, Node]) -> Node:
    """Return the remainder of a node once some leaves have values."""
    return _substituter(values)(node)


class Substituter:
    """Substitutes values for fixed leaves in many remainders, and remembers the results.

    Values that the question does not tell apart, such as 1 to 4 in ``count >= 1``, share one substitution.
    """

    def __init__(self, quantities: Sequence[Term]) -> None:
        self._quantities = quantities
        self._scope = frozenset(quantities)
        self._substituters: dict[tuple[Any, ...], Callable[[Node], Node]] = {}
        self._parts: dict[Term, tuple[Term, ...]] = {}
        self._results: dict[tuple[Node, ...], Node] = {}

    def __call__(self, node: Node, values: tuple[object, ...]) -> Node:
        if type(node) is not Term:
            return node
        put = self._substituters.get(values)
        if put is None:
            put = self._substituters[values] = _substituter(dict(zip(self._quantities, values, strict=True)))
        if node not in self._parts:
            self._parts[node] = self._largest_parts(node)
        key = (node, *map(put, self._parts[node]))
        if key not in self._results:
            self._results[key] = put(node)
        return self._results[key]

    def _largest_parts(self, root: Term) -> tuple[Term, ...]:
        found, seen, waiting = [], set(), list[Node]([root])
        while waiting:
            part = waiting.pop()
            if type(part) is Term and part not in seen and not part.leaves.isdisjoint(self._scope):
                seen.add(part)
                if part.leaves <= self._scope:
                    found.append(part)
                else:
                    waiting += children(part)
        return tuple(found)


def rewrite(node: Node, rule: Callable[[Term], Node]) -> Node:
    """Return a node with a rule applied to every term in it, from the leaves up."""
    done: dict[Term, Node] = {}

    def visit(part: Node) -> Node:
        if type(part) is not Term:
            return part
        if part not in done:
            unchanged = all(visit(child) is child for child in children(part))
            built = part if unchanged else rebuild(part, visit)
            done[part] = rule(built) if type(built) is Term else built
        return done[part]

    return visit(node)


def values_named(node: Node, quantity: Term) -> set[Any] | None:
    """Return the values that a node tests a leaf for, or None if it also uses the leaf in another way."""
    named = set()

    def take_out(term: Term) -> Node:
        if term.op == "==" and term.args[0] is quantity and type(term.args[1]) is not Term:
            named.add(term.args[1])
            return leaf(None, term, 0, 1)
        return term

    return None if quantity in leaves(rewrite(node, take_out)) else named


def merge_sums(
    node: Node, merges: Callable[[Term, Number], bool], merged: Callable[[list[tuple[Term, Number]]], Node]
) -> Node:
    """Return a node in which each sum's multiples of certain leaves have become a single leaf."""

    def rule(term: Term) -> Node:
        if term.op != "sum":
            return term
        constant, items = term.args
        inside, outside = sift(items, lambda item: item[0].op == "leaf" and merges(*item), binary=True)
        return linear(constant, [(merged(inside), 1), *outside]) if len(inside) > 1 else term

    return rewrite(node, rule)


def split(node: Node, quantities: Iterable[Term]) -> tuple[list[Term], Callable[[Any], Node]]:
    """Return the largest parts of a node that some quantities alone decide, and a function from their values
    to the remainder."""
    deciding = frozenset(quantities)
    holes: dict[Term, Term] = {}
    done: dict[Term, Node] = {}

    def owned(part: Node) -> bool:
        return type(part) is Term and part.leaves <= deciding

    def with_holes(part: Term) -> Node:
        if owned(part):
            return holes.setdefault(part, leaf(None, len(holes)))
        if part.op == "sum":
            inside, outside = sift(part.args[1], lambda item: owned(item[0]), binary=True)
            return linear(part.args[0], [(visit(linear(0, inside)), 1), *((visit(x), f) for x, f in outside)])
        if part.op in ("and", "or"):
            inside, outside = sift(part.args, owned, binary=True)
            return connect(part.op, map(visit, [connect(part.op, inside), *outside]))
        return rebuild(part, visit)

    def visit(part: Node) -> Node:
        if type(part) is not Term:
            return part
        if part not in done:
            done[part] = with_holes(part)
        return done[part]

    template = visit(node)
    return list(holes), lambda values: substitute(template, dict(zip(holes.values(), values, strict=True)))
