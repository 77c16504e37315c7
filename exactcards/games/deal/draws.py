"""What a deal is made of: calls that draw hands, and the leaves that measure those hands."""

import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from exactcards.cards.deck import Deck
from exactcards.questions import terms
from exactcards.questions.terms import Node, Term

_serials = itertools.count()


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

    @property
    def plain(self) -> bool:
        """Whether it draws fixed numbers of cards and puts none back."""
        return not self.back and all(type(draw.size) is int for draw in self.draws)


@dataclass(eq=False)
class Draw:
    """One hand of `size` cards; or, where that is None, of cards dealt until the event `stop` holds."""

    call: Call
    size: Node
    stop: Node = None
    serial: int = field(default_factory=_serials.__next__)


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
    nodes = [*call.back.values(), *(node for draw in call.draws for node in (draw.size, draw.stop))]
    return [quantity for node in nodes for quantity in terms.leaves(node)]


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


def splits(limits: Sequence[int], cards: int) -> Iterator[tuple[int, ...]]:
    """Return the ways to write a number of cards as one count for each limit."""
    partial: list[tuple[tuple[int, ...], int]] = [((), cards)]
    room = [*itertools.accumulate(reversed(limits), initial=0)][::-1]
    while partial:
        taken, left = partial.pop()
        if not left:
            yield taken + (0,) * (len(limits) - len(taken))
        elif len(taken) < len(limits):
            fewest, most = max(0, left - room[len(taken) + 1]), min(left, limits[len(taken)])
            partial += [((*taken, count), left - count) for count in range(fewest, most + 1)]
