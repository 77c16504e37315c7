"""What a deal is made of: calls that draw hands, and the leaves that measure those hands."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import lcm
from typing import NamedTuple

import sympy

from exactcards.cards.deck import Deck
from exactcards.exact.exact import Number
from exactcards.questions import terms
from exactcards.questions.substitution import merge_sums, values_named
from exactcards.questions.terms import Node, Term

_serials = itertools.count()


def is_set(size: Node) -> bool:
    """Return whether a number of cards is known before any is dealt: a whole number, or a formula in symbols."""
    return size is not None and not isinstance(size, Term)


@dataclass(eq=False)
class Call:
    """Hands drawn in turn from what `parent` left, after the cards `back` are shuffled in."""

    parent: "Call | None"
    back: dict[int, Node] = field(default_factory=dict)
    draws: list["Draw"] = field(default_factory=list)
    serial: int = field(default_factory=_serials.__next__)

    def lineage(self) -> Iterator["Call"]:
        """Return this call, and those that came before it."""
        call: Call | None = self
        while call:
            yield call
            call = call.parent

    def nodes(self) -> list[Node]:
        """Return all that decides how it draws: the counts put back, the sizes, and any stopping event."""
        return [*self.back.values(), *(node for draw in self.draws for node in (draw.size, draw.stop))]

    @property
    def plain(self) -> bool:
        """Whether it draws fixed numbers of cards and puts none back."""
        return not self.back and all(type(draw.size) is int for draw in self.draws)

    @property
    def is_set(self) -> bool:
        """Whether it is plain, or would be if its symbols had values."""
        return not self.back and all(is_set(draw.size) for draw in self.draws)


@dataclass(eq=False)
class Draw:
    """One hand of `size` cards; or, where that is None, of cards dealt until the event `stop` holds."""

    call: Call
    size: Node
    stop: Node = None
    serial: int = field(default_factory=_serials.__next__)

    @property
    def fixed_size(self) -> Number:
        """The size of a draw that is set beforehand. In a plain call it is an int."""
        assert is_set(self.size)
        return self.size

    @property
    def source(self) -> "Draw | None":
        """The draw whose leftovers this one takes from, or None for the whole deck."""
        if place := self.call.draws.index(self):
            return self.call.draws[place - 1]
        return self.call.parent.draws[-1] if self.call.parent else None

    @property
    def back(self) -> dict[int, Node]:
        """The copies of each card that are shuffled in just before it."""
        return self.call.back if self is self.call.draws[0] else {}


class Total(NamedTuple):
    """A leaf: the sum over some draws of a whole value for each card."""

    draws: tuple[Draw, ...]
    values: tuple[tuple[int, ...], ...]


class Shape(NamedTuple):
    """A leaf: the copies of each card in some draws together."""

    draws: tuple[Draw, ...]


@dataclass(frozen=True)
class Last:
    """A leaf: the card that ended a draw."""

    draws: tuple[Draw]


def calls_of(quantities: Iterable[Term]) -> list[Call]:
    """Return, oldest first, every call that some leaves depend on."""
    found: set[Call] = set()
    waiting = [draw.call for quantity in quantities for draw in quantity.key.draws]
    for call in waiting:
        if call not in found:
            found.add(call)
            waiting += [call.parent] if call.parent else []
            waiting += [draw.call for quantity in inputs(call) for draw in quantity.key.draws]
    return sorted(found, key=lambda call: call.serial)


def inputs(call: Call) -> list[Term]:
    """Return the leaves that decide how a call draws."""
    return [quantity for node in call.nodes() for quantity in terms.leaves(node)]


def lump(deck: Deck, quantities: Sequence[Term], marks: Sequence[Hashable]) -> list[list[int]]:
    """Return the cards in kinds that no leaf tells apart, and whose `marks` are equal."""
    by_name = any(type(quantity.key) is Shape for quantity in quantities)
    if by_name:
        marks = list(zip(marks, deck.names, strict=True))
    columns = [values for q in quantities if type(q.key) is Total for values in q.key.values]
    kinds: dict[Hashable, list[int]] = {}
    for card, signature in enumerate(zip(marks, *columns, strict=True)):
        kinds.setdefault(signature, []).append(card)
    if by_name:
        deck.require_undivided(range(len(marks)), list(kinds.values()))
    return list(kinds.values())


def names_asked(deck: Deck, node: Node) -> list[Hashable]:
    """Return the names of the cards that a node tells apart as a last card."""
    asked = [values_named(node, quantity) for quantity in terms.leaves(node) if type(quantity.key) is Last]
    return [name for name in dict.fromkeys(deck.names) if any(names is None or name in names for names in asked)]


def marks_for(deck: Deck, node: Node) -> list[Hashable]:
    """Return what sets each card apart besides totals and shapes: its weight, and being asked for by name."""
    named = names_asked(deck, node)
    return [(weight, name in named and (name,)) for weight, name in zip(deck.weights, deck.names, strict=True)]


def kinds_for(deck: Deck, question: Term, calls: list[Call]) -> list[list[int]]:
    """Return the cards in kinds that neither a question nor the way some calls draw tells apart."""
    everything = terms.together(question, *(node for call in calls for node in call.nodes()))
    kinds = lump(deck, terms.leaves(everything), marks_for(deck, everything))
    deck.require_undivided((card for call in calls for card in call.back), kinds)
    return kinds


def total_of(model: object, deck: Deck, values: Mapping[Draw, Sequence[Number]]) -> Node:
    """Return the sum over some draws of a rational value for each card."""
    scale = lcm(*{value.denominator for row in values.values() for value in row})
    rows = {
        draw: tuple(int(value * scale) for value in values[draw]) if scale != 1 else tuple(map(int, values[draw]))
        for draw in sorted(values, key=lambda draw: draw.serial)
        if any(values[draw])
    }
    if not rows:
        return 0
    low: int | None = 0
    high: int | None = 0
    for draw, row in rows.items():
        most = terms.bounds(draw.size)[1]
        if most is None and draw.call.parent is None and type(deck.size) is int:
            most = deck.size
        low = None if low is None or (min(row) < 0 and most is None) else low + min(0, *row) * (most or 0)
        high = None if high is None or (max(row) > 0 and most is None) else high + max(0, *row) * (most or 0)
    leaf = terms.leaf(model, Total(tuple(rows), tuple(rows.values())), low, high)
    return leaf if scale == 1 else terms.linear(0, [(leaf, sympy.Rational(1, scale))])


def with_totals_merged(deck: Deck, node: Node, takes: Callable[[Number], bool]) -> Node:
    """Return a node in which each sum of multiples of totals is one total. `takes` says which factors may go in."""

    def merged(items: list[tuple[Term, Number]]) -> Node:
        values: dict[Draw, list[Number]] = {}
        for quantity, factor in items:
            for draw, row in zip(quantity.key.draws, quantity.key.values, strict=True):
                before = values.get(draw, [0] * len(row))
                values[draw] = [a + factor * b for a, b in zip(before, row, strict=True)]
        return total_of(items[0][0].model, deck, values)

    return merge_sums(node, lambda leaf, factor: type(leaf.key) is Total and takes(factor), merged)


def with_counts_added(deck: Deck, node: Node) -> Node:
    """Return a node in which counts that are added are one count. A difference is left, so that counts only grow."""
    return with_totals_merged(deck, node, lambda factor: type(factor) is int and factor > 0)
