"""Taking a question about hands of any size apart into cases in which some counts are known.

"At least two aces" is "anything", less "no ace", less "exactly one ace". In such a case the aces are *pinned*: so many
are in the hand, and the others are barred from it. Each case is a product of binomials, however large the hand is.
The counts that a question tests are pinned one after another, and cases that leave the same to do are merged.

What then remains only adds and multiplies counts. The mean of a count is a sum over the cards that it counts, each
taken to be in the hand; so that too comes down to filling hands.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from math import prod
from typing import Any, NamedTuple, cast

import sympy

from exactcards.cards.deck import Deck
from exactcards.exact.conditions import Condition
from exactcards.exact.exact import Number, expanded
from exactcards.exact.field import Scalar, add_up, int_or_scalar, whole_binomial
from exactcards.exact.sums import Limits
from exactcards.games.deal.by_kinds import hands_told_apart
from exactcards.games.deal.draws import Total
from exactcards.games.deal.in_symbols.filling import chance_of_filling, least_number
from exactcards.games.deal.in_symbols.tables import with_tables_as_binomials
from exactcards.questions import terms
from exactcards.questions.counts import collected, polynomial_moments
from exactcards.questions.model import Moments, gather
from exactcards.questions.stretches import (
    NoClosedForm,
    Split,
    Stretch,
    compared_with_symbols,
    halves,
    no_closed_form,
    split,
    tested,
)
from exactcards.questions.substitution import substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter


class _Kind(NamedTuple):
    """Cards that are alike from here on. `worths` has what one of them adds to each leaf if it is in each hand."""

    barred: frozenset[int]
    worths: frozenset[tuple[Term, int, int]]  # a leaf, a hand, and a worth that is not 0
    count: Number  # type: ignore[assignment]


class _Cell(NamedTuple):
    """The cards of one kind in one hand, which add `worth` each to some leaf."""

    kind: int
    hand: int
    worth: int


class _Case(NamedTuple):
    """A deal in which some cards are placed. Each leaf of its question stands for what the other cards will add."""

    question: Node
    kinds: tuple[_Kind, ...]
    free: tuple[Number, ...]  # the places left in each hand
    limits: Limits = ()  # of the sums that the case stands inside

    def merged(self) -> "_Case":
        """Return the case with the kinds that its question no longer tells apart as one, in a fixed order."""
        leaves, counts = set(terms.leaves(self.question)), defaultdict[tuple[Any, Any], Number](int)
        for barred, worths, count in self.kinds:
            counts[barred, frozenset(worth for worth in worths if worth[0] in leaves)] += count
        kinds = [_Kind(*look, expanded(count)) for look, count in counts.items()]
        kinds.sort(key=lambda kind: (sorted(kind.barred), sorted((leaf.serial, *rest) for leaf, *rest in kind.worths)))
        return self._replace(kinds=tuple(kinds))

    def cells(self, leaf: Term) -> list[_Cell]:
        return sorted(
            _Cell(place, hand, worth)
            for place, kind in enumerate(self.kinds)
            for counted, hand, worth in kind.worths
            if counted is leaf and kind.count != 0
        )

    def most_in(self, cell: _Cell) -> int | None:
        return least_number(self.kinds[cell.kind].count, self.free[cell.hand])

    def gains(self, cell: _Cell) -> dict[Term, int]:
        """Return what one card in a cell adds to each leaf."""
        return {leaf: worth for leaf, hand, worth in self.kinds[cell.kind].worths if hand == cell.hand}

    def placing(self, cell: _Cell, cards: Number) -> "_Case":
        """Return the case with so many cards of a cell taken out of the deck and put into their hand."""
        kinds, free = list(self.kinds), list(self.free)
        kinds[cell.kind] = kinds[cell.kind]._replace(count=expanded(kinds[cell.kind].count - cards))
        free[cell.hand] = expanded(free[cell.hand] - cards)
        return self._replace(kinds=tuple(kinds), free=tuple(free))

    def pinning(self, cell: _Cell, cards: Number) -> "_Case":
        """Return the case in which a cell has exactly so many cards."""
        case = self.placing(cell, cards)
        barred, worths, count = case.kinds[cell.kind]
        kind = _Kind(barred | {cell.hand}, frozenset(worth for worth in worths if worth[1] != cell.hand), count)
        shifts = {leaf: terms.linear(worth * cards, [(leaf, 1)]) for leaf, worth in self.gains(cell).items()}
        return case._replace(
            question=substitute(self.question, shifts) if cards != 0 else self.question,
            kinds=(*case.kinds[: cell.kind], kind, *case.kinds[cell.kind + 1 :]),
        )


def _with_total(case: _Case, cells: Sequence[_Cell], total: Number) -> Iterator[tuple[_Case, Scalar]]:
    """Yield the ways to pin some cells so that their worths add up to a total. The last takes what is left of it."""
    if not cells:
        yield from [(case, ways)] if (ways := whole_binomial(0, total)) else []
        return
    cell, *later = cells
    if later:
        only_grows = type(total) is int and all(other.worth > 0 for other in cells)
        most = least_number(case.most_in(cell), total // cell.worth if only_grows else None)
        amounts: Iterable[Number] = [_index(len(case.limits))] if most is None else range(most + 1)
        if most is None:
            case = case._replace(limits=((_index(len(case.limits)), 0, total), *case.limits))
    elif type(total) is int:
        amounts = [] if total % cell.worth else [total // cell.worth]
    elif cell.worth == 1:
        amounts = [total]
    else:
        raise no_closed_form("a total of values other than 1 is compared with a symbol")
    for cards in amounts:
        meter().tick()
        if ways := whole_binomial(case.kinds[cell.kind].count, cards):
            rests = _with_total(case.pinning(cell, cards), later, expanded(total - cell.worth * cards))
            yield from ((pinned, ways * more) for pinned, more in rests)


def _split_on(case: _Case, leaf: Term) -> Split:
    cells = case.cells(leaf)
    mosts = [case.most_in(cell) for cell in cells]
    if None in mosts and any(cell.worth < 0 for cell in cells):
        raise no_closed_form("a total with negative values is not settled by small counts")
    ends = [0 if most is None else cell.worth * most for cell, most in zip(cells, mosts, strict=True)]
    least, most = sum(end for end in ends if end < 0), None if None in mosts else sum(end for end in ends if end > 0)
    # A sum of a count from j upwards ends at the size of the hands, or at the number of its cards if that is plainer.
    places = sum(case.free[hand] for hand in {cell.hand for cell in cells})
    cards = sum(case.kinds[kind].count for kind in {cell.kind for cell in cells})
    worth = max([1, *(cell.worth for cell in cells)])
    options = [split(case.question, leaf, most, expanded(worth * top), least) for top in dict.fromkeys([places, cards])]
    return min(options, key=lambda option: sum(stretch.length is None for stretch in option.exceptions))


def _next_split(case: _Case) -> tuple[Term, Split]:
    """Return a leaf that can be pinned now. Once that is done, one that could not be may well be."""
    symbolic, failures = compared_with_symbols(case.question), []
    for leaf in sorted(tested(case.question), key=lambda leaf: (leaf in symbolic, leaf.serial)):
        try:
            return leaf, _split_on(case, leaf)
        except NoClosedForm as failure:
            failures.append(failure)
    raise failures[0]


@cache
def _index(depth: int) -> sympy.Symbol:
    return sympy.Dummy(f"i{depth}")


def _values(case: _Case, stretch: Stretch) -> Iterator[tuple[Number, Limits]]:
    """Yield each value in a stretch, or else one symbol for them all. With each come the limits of the case's sums."""
    if stretch.length is not None:
        yield from ((expanded(cast(Number, stretch.low) + step), case.limits) for step in range(stretch.length))
    else:
        index = _index(len(case.limits))
        yield index, ((index, stretch.low, expanded(cast(Number, stretch.high) - 1)), *case.limits)


def _following(case: _Case, conditions: list[Condition]) -> Iterator[tuple[_Case, Scalar]]:
    """Yield the cases, with their signed weights, that add up to this one and test one leaf fewer."""
    leaf, cases = _next_split(case)
    usual, exceptions, needed = cases
    if any(condition.has(index) for condition in needed for index, _, _ in case.limits if condition.is_Relational):
        raise no_closed_form("counts that share cards are each compared with a symbol")
    conditions += [condition for condition in needed if not any(condition.has(index) for index, _, _ in case.limits)]
    if usual is not None:
        yield case._replace(question=usual).merged(), 1
    cells = sorted(case.cells(leaf), key=lambda cell: (case.most_in(cell) is None, cell.worth == 1))
    for stretch in exceptions:
        for value, limits in _values(case, stretch):
            for question, sign in cases.corrections(stretch):
                known = case._replace(question=substitute(question, {leaf: value}), limits=limits)
                yield from ((pinned.merged(), sign * ways) for pinned, ways in _with_total(known, cells, value))


def _mean(case: _Case, sizes: Sequence[Number], cards: Number, factors: Sequence[Term]) -> Scalar:
    """Return the mean of a product of leaves over the deals that fit a case, with all other deals counted as 0."""
    meter().tick()
    if any(type(places) is int and places < 0 for places in case.free):
        return 0
    if not factors:
        pools = defaultdict[frozenset[int], Number](int)
        for kind in case.kinds:
            pools[kind.barred] = expanded(pools[kind.barred] + kind.count)
        return chance_of_filling(pools, dict(enumerate(case.free)), sizes, cards)
    parts, places = [], range(1, len(factors))
    for cell in case.cells(factors[0]):
        # One card of this cell is in its hand. Each other factor either counts that card, or one of the rest.
        gains, placed = case.gains(cell), case.placing(cell, 1)
        for same in (chosen for count in range(len(factors)) for chosen in combinations(places, count)):
            if worth := cell.worth * prod(gains.get(factors[i], 0) for i in same):
                rest = _mean(placed, sizes, cards, [factors[i] for i in places if i not in same])
                parts.append(worth * int_or_scalar(case.kinds[cell.kind].count) * rest)
    return add_up(parts)


def _whole_deal(deck: Deck, question: Node) -> tuple[_Case, list[Number]]:
    """Return the case in which no card is placed, and the sizes of the hands that a question tells apart."""
    leaves = terms.leaves(question)
    if any(type(leaf.key) is not Total for leaf in leaves):
        raise no_closed_form("a hand's shape is not settled by small counts")
    sizes, views = hands_told_apart(leaves)
    kinds = []
    for card, count in enumerate(deck.counts):
        seen = ((leaf, hand, row) for leaf, view in zip(leaves, views, strict=True) for hand, row in enumerate(view))
        kinds.append(
            _Kind(frozenset(), frozenset((q, hand, row[card]) for q, hand, row in seen if row and row[card]), count)
        )
    sizes = list(map(expanded, sizes))
    return _Case(question, tuple(kinds), tuple(sizes)).merged(), sizes


def moments(deck: Deck, x: Node, by: Node, order: int) -> dict[Node, Moments]:
    """Return what `Model.moments` does, for fair hands whose sizes are set beforehand."""
    start, sizes = _whole_deal(deck, terms.together(x, by))
    cases: dict[_Case, Scalar] = {start: 1}
    conditions: list[Condition] = []
    parts = []
    while cases:
        following: list[tuple[_Case, Scalar]] = []
        for case, weight in cases.items():
            meter().states(10 * len(following))
            if tested(case.question):
                following += [(later, weight * ways) for later, ways in _following(case, conditions)]
            else:
                number, value = halves(case.question)
                found = polynomial_moments(number, order, partial(_mean, case, sizes, deck.size))
                parts += [(value, case.limits, found.weighted(weight))] * bool(found.chance)
        cases = {case: weight for case, weight in gather(following).items() if weight}
    return {value: found.changed(with_tables_as_binomials) for value, found in collected(parts, conditions).items()}
