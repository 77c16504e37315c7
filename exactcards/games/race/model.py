"""The quantities of a race, and their answers by its rules."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

import sympy

from exactcards.engine.chain.model import END, ChainModel
from exactcards.engine.graph import explored
from exactcards.exact.conditions import Condition, all_of
from exactcards.exact.exact import is_rational
from exactcards.exact.field import Scalar, add_up, not_zero, scalar
from exactcards.games.race.rules import RaceRules
from exactcards.games.race.setup import RaceSetup
from exactcards.questions import terms
from exactcards.questions.model import Law, Model, Moments
from exactcards.questions.substitution import substitute
from exactcards.questions.terms import Node, Term


class RaceModel(Model):
    """A question about a race is one about the chain of its draws: where that ends, and after how many steps."""

    def __init__(self, setup: RaceSetup) -> None:
        super().__init__()
        self.setup = setup
        most = None
        if not setup.replace or (setup.repeats and not setup.blanks):
            most = sum(group.need - 1 for group in setup.groups) + 1 + sum(setup.blanks.values())
        self.winner = terms.leaf(self, "winner")
        self.draws = terms.leaf(self, "draws", 1, most)
        self.drawn = {group.name: terms.leaf(self, ("drawn", group.name), 0, group.need) for group in setup.groups}

    def is_running_total(self, quantity: Term) -> bool:
        return quantity is self.draws and self.setup.replace

    def condition(self, quantities: Sequence[Term]) -> Condition:
        """Some group must have as many cards with a weight above 0 as it needs."""
        chances: list[Scalar] = []
        for group in self.setup.groups:
            need = 1 if self.setup.repeats else group.need
            need -= sum(count for weight, count in group.kinds.items() if is_rational(weight))
            if need <= 0:
                return sympy.true
            products: list[Scalar] = [1, *[0] * need]  # the sums of all products of 0, 1, ... symbolic weights
            for weight in (w for w, count in group.kinds.items() if not is_rational(w) for _ in range(count)):
                products = [1, *(fewer * scalar(weight) + same for fewer, same in pairwise(products))]
            chances.append(products[-1])
        return all_of(not_zero(add_up(chances)))

    @cached_property
    def _as_chain(self) -> tuple[ChainModel, dict[Term, Node]]:
        """The chain, and each of our quantities in its terms."""
        chain = ChainModel(explored(RaceRules(self.setup)))
        end = terms.leaf(chain, END)
        quantities = {self.winner: terms.apply(attrgetter("winner"), end), self.draws: chain.steps()}
        for place, drawn in enumerate(self.drawn.values()):
            quantities[drawn] = terms.apply(lambda state, place=place: sum(state.drawn[place]), end)
        return chain, quantities

    def solve(self, question: Term) -> Law:
        chain, quantities = self._as_chain
        return chain.law(substitute(question, quantities))

    def generating(self, x: Node, by: Node, z: sympy.Symbol) -> dict[Node, Scalar]:
        if not (self.setup.replace and self.draws in terms.leaves(x)):
            return super().generating(x, by, z)
        chain, quantities = self._as_chain
        return chain.generating(substitute(x, quantities), substitute(by, quantities), z)

    def moments_by_rules(self, x: Node, by: Node, order: int) -> dict[Node, Moments]:
        chain, quantities = self._as_chain
        return chain.moments(substitute(x, quantities), substitute(by, quantities), order)
