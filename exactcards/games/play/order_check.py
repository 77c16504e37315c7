"""Refusing a game whose answers rest on the order in which a bag happens to list its cards.

A loop that adds up a hand is fine, and so is discarding "the first spell" where all spells are alike. Only playing the
game tells those from ``mine, yours = deck.draw(2)``. So it is played again with its bags in other orders, and compared.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache, partial
from itertools import count
from typing import Any

from exactcards.games.play.best import BestPlay
from exactcards.games.play.paying_graph import PayingGraph
from exactcards.games.play.results import amount_in, part_of, totals_after, with_totals
from exactcards.games.play.tree import GameTree
from exactcards.machine.bag_orders import BagOrder
from exactcards.machine.counters import Part
from exactcards.machine.describing import where
from exactcards.machine.places import State
from exactcards.machine.rules import Setup
from exactcards.numbers.field import Scalar, int_or_scalar
from exactcards.questions.model import gather
from exactcards.runtime.errors import ExactCardsError, unless_refused
from exactcards.runtime.limits import meter
from exactcards.solvers.best_play import best_values
from exactcards.solvers.totals import law_of_totals

_FIX = "write sorted(...) round it to go from low to high, or draw the cards one by one"
_FEWEST_ORDERS = 3  # that are tried for any game, however large
_FEWEST_IF_SMALL = 12  # since two bags can be compared with each other, even after each has been seen in every order
_WORK = 5000  # states and listings, after which no more orders are tried


def _mean_paid(graph: PayingGraph[Any], part: Part) -> Scalar:
    return best_values(graph, graph.components, lambda paid: int_or_scalar(amount_in(paid, part)), lambda _: 0)[0]


class _Answers:
    """What a user could learn of a game: the law of its result, and what options are worth for each value of `seeing`.

    For a count that has no bound, the mean stands in for the law.
    """

    def __init__(self, tree: GameTree) -> None:
        best = BestPlay(tree)
        played = best.played
        bounded = [part for part in played.paid if part not in played.paid_in_loops]
        at_stops = law_of_totals(played, played.components, (0,) * len(bounded), cache(partial(totals_after, bounded)))
        self.law = gather(
            (with_totals(played.results[i], dict(zip(bounded, totals, strict=True))), chance)
            for i, chances in at_stops.items()
            for totals, chance in chances.items()
        )
        self.means = {part: _mean_paid(played, part) for part in played.paid_in_loops}
        self.worths: dict[Hashable, set[frozenset[Any]]] = defaultdict(set)
        for situation, view in best.situations.views.items() if tree.has_choices else ():
            self.worths[view].add(frozenset(best.option_values(situation)))

    def agree_with(self, other: "_Answers") -> bool:
        shared = self.worths.keys() & other.worths.keys()
        same_worths = all(self.worths[view] == other.worths[view] for view in shared)
        return same_worths and (self.law, self.means) == (other.law, other.means)

    def has_certain_event(self) -> bool:
        first = next(iter(self.law))
        parts = range(len(first)) if type(first) is tuple else [None]
        outcomes = [{part_of(result, part) for result in self.law} for part in parts]
        return any(len(values) == 1 and type(next(iter(values))) is bool for values in outcomes)


def _refusal(state: State, cause: str) -> ExactCardsError:
    return ExactCardsError(f"{where(state)}: {cause}; {_FIX}")


def require_order_unused(tree: GameTree, explore: Callable[[BagOrder, Setup], GameTree]) -> None:
    """Raise if another order of the bags changes an answer. `explore` gives the game under such an order."""
    order, work, culprit = tree.rules.order, 0, None
    answers = cache(partial(_Answers, tree))
    with meter().task(f"checking that the order of a bag plays no part in {tree.name}", _FIX):
        for number in count(1) if tree.rules.listings else ():
            is_small = work < _WORK
            if number > _FEWEST_ORDERS and (not is_small or (number > _FEWEST_IF_SMALL and order.has_seen_all())):
                break
            # A fresh order in each state would give away a state that a choice must not see.
            order = BagOrder(number, is_fresh=number > _FEWEST_ORDERS and not tree.graph.views, after=order)
            work += len(tree.rules.listings)
            if not (culprit := culprit or tree.rules.first_to_differ(order)):
                continue
            work += len(tree.graph.states) + 20
            expected = answers()
            with unless_refused():
                if expected.agree_with(_Answers(explore(order, tree.setup))):
                    continue
            raise _refusal(culprit, "the answer rests on the order in which a bag lists its cards, and a bag has none")
        # An event that needs a rare order would look impossible in all those that were tried.
        if not order.has_seen_all() and answers().has_certain_event():
            state, _ = tree.rules.listings[0]
            raise _refusal(culprit or state, "the result may rest on the order of a bag, which has too many to try")
