"""Fair hands of fixed sizes, counted one kind of card at a time.

Each kind is shared out among the hands in every way. A leaf is put into the question as soon as its last kind
is through, and counts with the same remainder merge. So an event over thirteen ranks never lists the hands.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import comb, gcd, prod
from typing import Any

from flint import fmpz_poly

from exactcards.core import terms
from exactcards.core.field import Scalar, choose, scalar
from exactcards.core.folding import Folder
from exactcards.core.model import Law, gather
from exactcards.core.terms import Node, Term
from exactcards.limits import meter
from exactcards.models.deal.deck import Deck
from exactcards.models.deal.draws import Shape, lump, splits


def deals(size: Any, hands: Sequence[int]) -> Scalar:
    """Return the ways to deal hands of some sizes from so many cards, which may be symbolic."""
    size = size if type(size) is int else scalar(size)
    meter().bits(sum(hands) * (size.bit_length() if type(size) is int else 1))
    return prod(choose(size - sum(hands[:i]), hand) for i, hand in enumerate(hands))


def _hands(quantities: Sequence[Term]) -> tuple[list[int], list[list[Any]]]:
    """Return the sizes of the hands that leaves tell apart, and for each leaf what it sees in each hand."""
    draws = dict.fromkeys(draw for quantity in quantities for draw in quantity.key.draws)
    views = [
        dict.fromkeys(q.key.draws, True) if type(q.key) is Shape else dict(zip(q.key.draws, q.key.values, strict=True))
        for q in quantities
    ]
    sizes = gather((tuple(view.get(draw) for view in views), draw.size) for draw in draws)
    return list(sizes.values()), [list(column) for column in zip(*sizes, strict=True)]


def single_total(deck: Deck, quantity: Term) -> Law | None:
    """Return the law of one total over one hand, as a coefficient of the product of (1 + t x^value)^copies."""
    sizes, (views,) = _hands([quantity])
    if len(sizes) > 1 or deck.symbolic:
        return None
    size, kinds = sizes[0], gather(zip(views[0], deck.counts, strict=True))
    least = min(kinds)
    step = gcd(*(value - least for value in kinds)) or 1
    stride = size * ((max(kinds) - least) // step) + 1  # t is x to this power
    if (size + 1) * stride > min(meter().limits.states, 20 * comb(len(kinds) + size, size)):
        return None
    product = fmpz_poly([1])
    for value, count in kinds.items():
        meter().tick()
        factor = fmpz_poly([comb(count, taken) for taken in range(min(count, size) + 1)])
        product = product.mul_low(factor.inflate(stride + (value - least) // step), (size + 1) * stride)
    ways = product.right_shift(size * stride).coeffs()
    return Law({least * size + step * i: w for i, w in enumerate(ways) if w}, deals(deck.size, sizes))


@cache
def _shape_with(shape: tuple[int, ...], copies: int) -> tuple[int, ...]:
    return tuple(sorted((*shape, copies), reverse=True)) if copies else shape


class _Room:
    """The room left in each hand, packed in an int. A guard bit over each field is lost if it goes below 0."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self._width = max(sizes).bit_length() + 1
        self.sizes = sizes
        self.full = self.pack([1 << self._width - 1] * len(sizes))
        self.empty = self.full + self.pack(sizes)

    def pack(self, counts: Sequence[int]) -> int:
        return sum(count << self._width * hand for hand, count in enumerate(counts))

    def unpack(self, room: int) -> tuple[int, ...]:
        return tuple(
            (room - self.full) >> self._width * hand & (1 << self._width) - 1 for hand in range(len(self.sizes))
        )

    def shares(self, count: Any) -> Iterator[tuple[int, ...]]:
        """Return the ways to give the hands some of so many cards."""
        most = min(count, sum(self.sizes)) if type(count) is int else sum(self.sizes)
        for place, share in enumerate(splits([*self.sizes, most], most)):
            meter().states(place)
            yield share[:-1]


def fold_kinds(deck: Deck, question: Term) -> Law:
    """Return the law of any question about fair hands of fixed sizes from one deck."""
    quantities = terms.leaves(question)
    sizes, views = _hands(quantities)
    shapes = [type(quantity.key) is Shape for quantity in quantities]

    def touches(card: int) -> list[int]:
        return [i for i, view in enumerate(views) if shapes[i] or any(values and values[card] for values in view)]

    kinds = [(touches(kind[0]), kind) for kind in lump(quantities, [0] * len(deck.names))]
    kinds.sort(key=lambda item: [i for i in item[0] if not shapes[i]] or [len(quantities)])
    last_kind = {i: place for place, (touched, _) in enumerate(kinds) for i in touched}
    blank = tuple(() if shape else 0 for shape in shapes)
    room, gauge = _Room(sizes), meter()
    full = room.full
    # (remainder, the leaves' values so far) -> room left in the hands -> ways
    states: dict[tuple[Node, tuple[Any, ...]], dict[int, Scalar]] = {(question, blank): {room.empty: 1}}
    for place, (touched, kind) in enumerate(kinds):
        count, is_last = sum(deck.counts[card] for card in kind), place == len(kinds) - 1
        closing = [i for i in range(len(quantities)) if last_kind.get(i, 0) == place]
        fold = Folder([quantities[i] for i in closing])

        @cache
        def option(share: tuple[int, ...], count: Any = count, touched: Any = touched, card: int = kind[0]) -> Any:
            gains = [
                (
                    i,
                    sum(n * (shapes[i] or seen[card]) for n, seen in zip(share, views[i], strict=True) if seen),
                )
                for i in touched
            ]
            return (
                room.pack(share),
                0 if type(count) is int and sum(share) > count else deals(count, share),
                gains,
            )

        options = [] if is_last else [option(share) for share in room.shares(count)]
        following: dict[tuple[Node, tuple[Any, ...]], dict[int, Scalar]] = {}
        for (remainder, values), rooms in states.items():
            gauge.states(len(following))
            for taken, ways, gains in [option(room.unpack(left)) for left in rooms] if is_last else options:
                gauge.tick()
                if is_last:  # the last kind must fill the hands
                    fitting = [(full, rooms[full + taken])] if ways else []
                else:
                    fitting = [(left - taken, w) for left, w in rooms.items() if (left - taken) & full == full]
                if not fitting:
                    continue
                rest, grown = remainder, blank
                if type(rest) is Term:
                    changed = list(values)
                    for i, gain in gains:
                        if quantities[i] in rest.leaves:
                            changed[i] = _shape_with(changed[i], gain) if shapes[i] else changed[i] + gain
                    if closing:
                        rest = fold(rest, tuple([changed[i] for i in closing]))
                        for i in closing:
                            changed[i] = blank[i]
                    grown = tuple(changed) if type(rest) is Term else blank
                target = following.setdefault((rest, grown), {})
                for left, weight in fitting:
                    target[left] = target.get(left, 0) + weight * ways
        states = following
    return Law({value: rooms[full] for (value, _), rooms in states.items()}, deals(deck.size, sizes))
