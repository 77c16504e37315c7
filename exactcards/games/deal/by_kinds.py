"""The shortcut for fair hands of fixed sizes, dealt one after another: count one kind of card at a time.

Each kind is shared out among the hands in every way. A leaf is put into the question as soon as its last kind
is through, and counts with the same remainder merge. So an event over thirteen ranks never lists the hands.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from math import prod
from operator import mul
from typing import Any, TypeAlias

from exactcards.cards.deck import Deck
from exactcards.cards.pile import splits
from exactcards.engine.counting.packing import Packing
from exactcards.exact.exact import Number, exact
from exactcards.exact.field import Scalar, add_up, choose, divide, int_or_scalar
from exactcards.games.deal.draws import Call, Draw, Shape, lump
from exactcards.questions import terms
from exactcards.questions.model import Law, gather, settled_from
from exactcards.questions.substitution import Substituter
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter

_State: TypeAlias = tuple[Any, tuple[Any, ...]]  # the remainder, and each open leaf's value so far


def deals(size: object, hands: Sequence[int]) -> Scalar:
    """Return the ways to deal hands of some sizes from so many cards, which may be symbolic."""
    size = int_or_scalar(size)
    meter().bits(sum(hands) * (size.bit_length() if type(size) is int else 1))
    return prod(choose(size - sum(hands[:i]), hand) for i, hand in enumerate(hands))


def hands_told_apart(quantities: Sequence[Term], apart: Sequence[Draw] = ()) -> tuple[list[int], list[list[Any]]]:
    """Return the sizes of the hands that leaves tell apart, and for each leaf what it sees in each hand.

    Draws that all leaves see alike make one hand, unless they are to be kept `apart`.
    """
    draws = dict.fromkeys(apart or (draw for quantity in quantities for draw in quantity.key.draws))
    views = [
        dict.fromkeys(q.key.draws, True) if type(q.key) is Shape else dict(zip(q.key.draws, q.key.values, strict=True))
        for q in quantities
    ]
    hands: dict[object, list[Draw]] = defaultdict(list)
    for draw in draws:
        hands[draw if apart else tuple(view.get(draw) for view in views)].append(draw)
    sizes = [sum(draw.fixed_size for draw in hand) for hand in hands.values()]
    return sizes, [[view.get(hand[0]) for hand in hands.values()] for view in views]


@cache
def _shape_with(shape: tuple[int, ...], copies: int) -> tuple[int, ...]:
    return tuple(sorted((*shape, copies), reverse=True)) if copies else shape


class _FreePlaces(Packing):
    """The places still free in each hand, packed. Each field has a top bit set, which is lost if it goes below 0."""

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__(len(sizes), max(sizes).bit_length() + 1)
        self.sizes = sizes
        self.none = self.pack([1 << self.width - 1] * len(sizes))
        self.all = self.none + self.pack(sizes)

    def shares(self, count: object) -> Iterator[tuple[int, ...]]:
        """Return the ways to give the hands some of so many cards."""
        most = min(count, sum(self.sizes)) if type(count) is int else sum(self.sizes)
        for place, share in enumerate(splits([*self.sizes, most], most)):
            meter().states(place)
            yield share[:-1]


class _Fold:
    """One question's pass through the kinds. Leaves that belong to no model stay open."""

    def __init__(self, deck: Deck, question: Node, apart: Sequence[Draw] = ()) -> None:
        self._deck, self._question = deck, question
        self._leaves = [quantity for quantity in terms.leaves(question) if quantity.model is not None]
        sizes, self._views = hands_told_apart(self._leaves, apart)
        self._shapes = [type(quantity.key) is Shape for quantity in self._leaves]
        self._blank = tuple(() if shape else 0 for shape in self._shapes)
        self._caps: dict[int, int] = {}  # of some leaves: the value from which on the question tells none apart
        self.places = _FreePlaces(sizes)
        self.ways, self._share = cache(self._ways_to_deal), cache(self.places.unpack)
        self._shares = cache(lambda count: list(map(self.places.pack, self.places.shares(count))))

    def _ways_to_deal(self, count: object, cards: int) -> Scalar:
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

    def _kinds(self) -> list[tuple[dict[int, list[int]], list[int]]]:
        """Return each kind with the leaves that it counts toward, in an order that keeps few leaves open at once.

        With ranks and suits, going rank by rank keeps five open, and suit by suit fourteen.
        """
        kinds = [(self._touched(kind[0]), kind) for kind in lump(self._deck, self._leaves, [0] * len(self._deck.names))]
        spans = Counter(i for touched, _ in kinds for i in touched if not self._shapes[i])
        for i, span in spans.items():
            quantity = self._leaves[i]
            can_cap = span > 1 and len(self._leaves) > 1 and quantity.low == 0
            if can_cap and (cap := settled_from(self._question, quantity)) is not None:
                self._caps[i] = cap
        return sorted(
            kinds, key=lambda kind: sorted((spans[i], i) for i in kind[0] if i in spans) or [(len(kinds) + 1, 0)]
        )

    def _gains(self, touched: dict[int, list[int]], cards: int) -> tuple[tuple[int, int], ...]:
        return tuple([(i, sum(map(mul, self._share(cards), worth))) for i, worth in touched.items()])

    def _after(self, state: _State, gains: Iterable[tuple[int, int]], closing: list[int], fold: Substituter) -> _State:
        rest, values = state[0], list(state[1])
        for i, gain in gains:
            if self._leaves[i] in rest.leaves:
                values[i] = _shape_with(values[i], gain) if self._shapes[i] else values[i] + gain
                if i in self._caps:
                    values[i] = min(values[i], self._caps[i])
        if closing:
            rest = fold(rest, tuple([values[i] for i in closing]))
            for i in closing:
                values[i] = self._blank[i]
        return rest, tuple(values)

    def endings(self, *, filled: bool) -> Iterator[tuple[Node, dict[int, Scalar], Number]]:
        """Yield each settled remainder, the ways to reach it by the places left free, and the cards still unseen.

        If the hands are to be `filled`, the last kind takes all that is free.
        """
        deck, none, gauge, kinds = self._deck, self.places.none, meter(), self._kinds()
        last_kind = {i: place for place, (touched, _) in enumerate(kinds) for i in touched}
        states: dict[_State, dict[int, Scalar]] = {(self._question, self._blank): {self.places.all: 1}}
        unseen, own = deck.size, frozenset(self._leaves)
        for place, (touched, kind) in enumerate(kinds):
            count, fills = sum(deck.counts[card] for card in kind), filled and place == len(kinds) - 1
            closing = [i for i in range(len(self._leaves)) if last_kind.get(i, 0) == place]
            fold, gains = Substituter([self._leaves[i] for i in closing]), cache(partial(self._gains, touched))
            following: dict[_State, dict[int, Scalar]] = defaultdict(dict)
            for state, by_free in states.items():
                gauge.states(len(following))
                for taken in [free - none for free in by_free] if fills else self._shares(count):
                    ways, target = self.ways(count, taken), None
                    for free in (none + taken,) if fills else by_free:
                        if ways and (after := free - taken) & none == none:
                            if target is None:
                                gauge.tick()
                                target = following[self._after(state, gains(taken), closing, fold)]
                            target[after] = target.get(after, 0) + by_free[free] * ways
            unseen, states = exact(unseen - count), {}
            for state, by_free in following.items():
                if isinstance(state[0], Term) and not own.isdisjoint(state[0].leaves):
                    states[state] = by_free
                else:
                    yield state[0], by_free, unseen


def fold_kinds(deck: Deck, question: Term) -> Law:
    """Return the law of any question about fair hands of fixed sizes from one deck."""
    fold = _Fold(deck, question)
    all_deals = deals(deck.size, fold.places.sizes)  # first, since it refuses numbers that are too large
    settled = [
        (value, add_up(ways * fold.ways(unseen, free - fold.places.none) for free, ways in by_free.items()))
        for value, by_free, unseen in fold.endings(filled=True)
    ]
    return Law(gather(settled), all_deals)


def by_size_of_first(deck: Deck, question: Node, call: Call, ignored: object) -> Iterator[tuple[Node, int, Scalar]]:
    """Yield each value of a question about two hands, with its chance for each size of the first up to its own.

    The value `ignored` is left out, which saves counting it.
    """
    fold, ways_by = _Fold(deck, question, call.draws), defaultdict[tuple[Node, int], Scalar](int)
    most, second = fold.places.sizes
    for value, by_free, unseen in fold.endings(filled=False):
        for free, ways in by_free.items() if value is not ignored else ():
            meter().tick()
            first_free, second_free = fold.places.unpack(free - fold.places.none)
            for more in range(min(first_free, unseen - second_free) + 1):
                filling = fold.ways(unseen, fold.places.pack([more, second_free]))
                ways_by[value, most - first_free + more] += ways * filling
    return ((value, size, divide(ways, deals(deck.size, [size, second]))) for (value, size), ways in ways_by.items())
