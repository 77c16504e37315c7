"""The pass through the ranks. Hands merge where the question has the same remainder and the same tallies."""

from collections import Counter, defaultdict
from functools import cache
from operator import mul
from typing import Any, TypeAlias

from exactcards.cards.deck import Deck
from exactcards.exact.field import Scalar, divide
from exactcards.games.deal.by_kinds import deals
from exactcards.games.deal.by_ranks import poker
from exactcards.games.deal.by_ranks.grid import Grid, is_poker
from exactcards.games.deal.by_ranks.suits import Counts, SuitTallies
from exactcards.games.deal.draws import Total
from exactcards.questions import terms
from exactcards.questions.model import Law, gather
from exactcards.questions.substitution import Substituter, split, substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter

_State: TypeAlias = tuple[Node, tuple[Any, ...]]  # the remainder, and the tally of each leaf that ranks decide

_MANY_RANKS = 7  # more than the honours, for which bridge players count points


def applies(deck: Deck, question: Term) -> bool:
    """Return whether a question about fair hands of fixed sizes is best counted rank by rank.

    That is so for poker hands, and where ranks matter in detail and suits only broadly. For the others, `by_kinds`
    has few kinds to go through, or can settle the question card by card.
    """
    if deck.pack is None or not all(type(quantity.key) is Total for quantity in question.leaves):
        return False
    grid = Grid(deck, question)
    if grid.asks_for_poker:
        return True
    in_detail = grid.ranks_singled_out(grid.by_ranks) >= min(_MANY_RANKS, len(grid.ranks) - 2)
    return in_detail and bool(grid.by_suits) and grid.ranks_singled_out(grid.by_suits) < _MANY_RANKS


def score_behind(question: Term) -> Term:
    """Return the smallest part of a question that decides it, such as a score that it compares with a number."""

    @cache
    def smallest(term: Term) -> Term:
        inner = {smallest(child) for child in terms.children(term) if isinstance(child, Term)}
        return inner.pop() if len(inner) == 1 and not is_poker(term) else term

    return smallest(question)


class _Rank:
    """What the cards of one rank do to the leaves that ranks decide. Each is put in after its last rank.

    A state has a tally for each such leaf: first a number for each total, and then a RankTally for each poker hand.
    """

    def __init__(self, grid: Grid, place: int) -> None:
        self._grid, self._role = grid, grid.roles[place]
        self._leaves = [*grid.by_ranks, *(hand.by_ranks for hand in grid.poker_hands)]
        worths = [next(iter(grid.worths(total, grid.ranks[place])), ()) for total in grid.by_ranks]
        self._worths = {i: worth for i, worth in enumerate(worths) if any(worth)}
        later = grid.ranks[place + 1 :]
        self._closing = [
            i for i in self._worths if not any(any(map(any, grid.worths(self._leaves[i], rank))) for rank in later)
        ]
        self._closing += [] if later else range(len(grid.by_ranks), len(self._leaves))
        self._put_in = Substituter([self._leaves[i] for i in self._closing])

    def after(self, state: _State, taken: Counts) -> _State:
        remainder, tallies = state[0], list(state[1])
        if not isinstance(remainder, Term):
            return remainder, ()
        for i, worth in self._worths.items():
            if self._leaves[i] in remainder.leaves:
                tallies[i] += sum(map(mul, taken, worth))
        for i, poker_hand in enumerate(self._grid.poker_hands, len(self._grid.by_ranks)):
            if poker_hand.by_ranks in remainder.leaves:
                tallies[i] = poker.after_rank(tallies[i], self._role, sum([taken[hand] for hand in poker_hand.hands]))
        if self._closing:
            values = [tallies[i] if i < len(self._grid.by_ranks) else tallies[i].best() for i in self._closing]
            remainder = self._put_in(remainder, tuple(values))
            for i in self._closing:
                tallies[i] = 0
        return remainder, tuple(tallies)


def _through_the_ranks(grid: Grid, suits: SuitTallies) -> dict[_State, dict[int, int]]:
    """Return the ways to fill the hands, by the state of the question and then by that of the suits."""
    gauge = meter()
    start = grid.question, (0,) * len(grid.by_ranks) + (poker.RankTally(),) * len(grid.poker_hands)
    states: dict[_State, dict[int, int]] = {start: {0: 1}}
    for place, alike in enumerate(suits.first_alike):
        is_last = place == len(grid.ranks) - 1
        rank, following = _Rank(grid, place), defaultdict[_State, dict[int, int]](lambda: defaultdict(int))
        for state, by_suits in states.items():
            gauge.states(len(following))
            targets: dict[Counts, dict[int, int]] = {}
            for suits_state, ways in by_suits.items():
                for taken, after, more in suits.moves(suits_state, alike):
                    if is_last and not suits.is_full(after):
                        continue
                    if taken not in targets:
                        targets[taken] = following[rank.after(state, taken)]
                    targets[taken][after] += ways * more
        states = following
    return states


def fold_ranks(deck: Deck, question: Term) -> Law:
    """Return the law of a question about fair hands of fixed sizes from a pack."""
    grid, gauge = Grid(deck, question), meter()
    all_deals = deals(deck.size, grid.sizes)  # first, since it refuses numbers that are too large
    tallies = SuitTallies(grid)

    @cache
    def law_given(state: int, parts: Node) -> dict[Node, Scalar]:
        arrangements = tallies.values(state)
        found = Counter(substitute(parts, dict(zip(tallies.leaves, values, strict=True))) for values in arrangements)
        return {values: divide(times, len(arrangements)) for values, times in found.items()}

    answers = []
    for (remainder, _), by_state in _through_the_ranks(grid, tallies).items():
        gauge.tick()
        parts, fill = split(remainder, tallies.leaves)
        weighted = (
            (values, ways * chance)
            for state, ways in by_state.items()
            for values, chance in law_given(state, terms.together(*parts)).items()
        )
        answers += [(fill(values), ways) for values, ways in gather(weighted).items()]
    return Law(gather(answers), all_deals)
