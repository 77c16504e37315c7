"""Fair hands of fixed sizes, counted one kind of card at a time.

Each kind is shared out among the hands in every way. A leaf is put into the question as soon as its last kind
is through, and counts with the same remainder merge. So an event over thirteen ranks never lists the hands.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import comb, gcd, prod
from operator import mul
from typing import Any, TypeAlias

from flint import fmpz_poly

from exactcards.cards.deck import Deck
from exactcards.games.deal.draws import Shape, lump, splits
from exactcards.numbers.exact import exact
from exactcards.numbers.field import Scalar, choose, scalar, total
from exactcards.questions import terms
from exactcards.questions.model import Law, gather
from exactcards.questions.substitution import Substituter
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter

_State: TypeAlias = tuple[Node, tuple[Any, ...]]  # the remainder, and each open leaf's value so far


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
    all_deals = deals(deck.size, sizes)  # first, since it refuses numbers that are too large
    product = fmpz_poly([1])
    for value, count in kinds.items():
        meter().tick()
        factor = fmpz_poly([comb(count, taken) for taken in range(min(count, size) + 1)])
        product = product.mul_low(factor.inflate(stride + (value - least) // step), (size + 1) * stride)
    ways = product.right_shift(size * stride).coeffs()
    return Law({least * size + step * i: w for i, w in enumerate(ways) if w}, all_deals)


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

    def unpack(self, cards: int) -> tuple[int, ...]:
        return tuple(cards >> self._width * hand & (1 << self._width) - 1 for hand in range(len(self.sizes)))

    def shares(self, count: Any) -> Iterator[tuple[int, ...]]:
        """Return the ways to give the hands some of so many cards."""
        most = min(count, sum(self.sizes)) if type(count) is int else sum(self.sizes)
        for place, share in enumerate(splits([*self.sizes, most], most)):
            meter().states(place)
            yield share[:-1]


class _Fold:
    """One question's pass through the kinds. Where it is settled, the cards still to come are a binomial."""

    def __init__(self, deck: Deck, question: Term) -> None:
        self._deck, self._question, self._leaves = deck, question, terms.leaves(question)
        sizes, self._views = _hands(self._leaves)
        self._shapes = [type(quantity.key) is Shape for quantity in self._leaves]
        self._blank = tuple(() if shape else 0 for shape in self._shapes)
        self._room = _Room(sizes)
        self._ways, self._share = cache(self._filling), cache(self._room.unpack)
        self._shares = cache(lambda count: list(map(self._room.pack, self._room.shares(count))))

    def _filling(self, count: Any, cards: int) -> Scalar:
        """Return the ways to give the hands some packed numbers of cards, out of so many."""
        share = self._share(cards)
        return 0 if type(count) is int and sum(share) > count else deals(count, share)

    def _touched(self, card: int) -> dict[int, list[int]]:
        """Return the leaves that a card counts toward, with what it adds to each in each hand."""
        worths = [
            [(shape or seen[card]) if seen else 0 for seen in view]
            for shape, view in zip(self._shapes, self._views, strict=True)
        ]
        return {i: worth for i, worth in enumerate(worths) if any(worth)}

    def _gains(self, touched: dict[int, list[int]], cards: int) -> list[tuple[int, int]]:
        return [(i, sum(map(mul, self._share(cards), worth))) for i, worth in touched.items()]

    def _after(self, state: _State, gains: list[tuple[int, int]], closing: list[int], fold: Substituter) -> _State:
        rest, values = state[0], list(state[1])
        for i, gain in gains:
            if self._leaves[i] in rest.leaves:
                values[i] = _shape_with(values[i], gain) if self._shapes[i] else values[i] + gain
        if closing:
            rest = fold(rest, tuple([values[i] for i in closing]))
            for i in closing:
                values[i] = self._blank[i]
        return rest, tuple(values)

    def law(self) -> Law:
        deck, full, gauge = self._deck, self._room.full, meter()
        all_deals = deals(deck.size, self._room.sizes)  # first, since it refuses numbers that are too large
        kinds = [(self._touched(kind[0]), kind) for kind in lump(deck, self._leaves, [0] * len(deck.names))]
        kinds.sort(key=lambda item: [i for i in item[0] if not self._shapes[i]] or [len(self._leaves)])
        last_kind = {i: place for place, (touched, _) in enumerate(kinds) for i in touched}
        states: dict[_State, dict[int, Scalar]] = {(self._question, self._blank): {self._room.empty: 1}}
        settled, unseen = [], deck.size
        for place, (touched, kind) in enumerate(kinds):
            count, is_last = sum(deck.counts[card] for card in kind), place == len(kinds) - 1
            closing = [i for i in range(len(self._leaves)) if last_kind.get(i, 0) == place]
            fold, gains = Substituter([self._leaves[i] for i in closing]), cache(partial(self._gains, touched))
            following: dict[_State, dict[int, Scalar]] = defaultdict(dict)
            for state, rooms in states.items():
                gauge.states(len(following))
                # The last kind must fill the hands.
                for taken in [left - full for left in rooms] if is_last else self._shares(count):
                    ways, target = self._ways(count, taken), None
                    for left in (full + taken,) if is_last else rooms:
                        if ways and (after := left - taken) & full == full:
                            if target is None:
                                gauge.tick()
                                target = following[self._after(state, gains(taken), closing, fold)]
                            target[after] = target.get(after, 0) + rooms[left] * ways
            unseen, states = exact(unseen - count), {}
            for state, rooms in following.items():
                if type(state[0]) is Term:
                    states[state] = rooms
                else:
                    settled.append((state[0], total(w * self._ways(unseen, left - full) for left, w in rooms.items())))
        return Law(gather(settled), all_deals)


def fold_kinds(deck: Deck, question: Term) -> Law:
    """Return the law of any question about fair hands of fixed sizes from one deck."""
    return _Fold(deck, question).law()
