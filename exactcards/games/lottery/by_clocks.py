"""The shortcut for lotteries: exponential clocks."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from exactcards.engine.counting.clocks import Clocks, Polynomial, merge, subsets
from exactcards.exact.exact import Number, is_rational
from exactcards.games.lottery.model import LotteryModel
from exactcards.games.lottery.rules import LotteryRules
from exactcards.questions import terms
from exactcards.questions.model import Law
from exactcards.questions.substitution import rewrite, substitute
from exactcards.questions.terms import Node, Term

_SHARED_TERMS = 5000  # up to this size, one question about an entrant pays for the whole row


def _kinds(weights: Sequence[Number]) -> Counter[Number]:
    return Counter(weight for weight in weights if weight != 0)


def _only_ranks(question: Term) -> bool:
    """Return whether a question does nothing with positions but compare them with each other."""

    def taken_out(term: Term) -> Node:
        between = term.op in ("<", "<=", "==") and all(isinstance(x, Term) and x.op == "leaf" for x in term.args)
        return terms.leaf(None, term, 0, 1) if between else term

    return all(leaf.model is None for leaf in terms.leaves(rewrite(question, taken_out)))


class LotteryByClocks(LotteryModel):
    def _as_position(self, term: Term) -> Node:
        if term.op == "==":
            first, name = term.args
            if type(first) is Term and first.op == "leaf" and first.key[0] == "pick" and name in self.names:
                return terms.compare("==", self.position(self.names.index(name)), first.key[1])
        return term

    def shortcut(self, question: Term) -> Law | None:
        """Clocks apply to one entrant's place. They also show that others don't change the order of a few."""
        if (restated := rewrite(question, self._as_position)) is not question:
            return self.law(restated)
        asked = terms.leaves(question)
        if any(quantity.key[0] == "pick" for quantity in asked):
            return None
        if len(asked) > 1:
            named = [[quantity.key[1]] for quantity in asked]
            is_enough = self.picks == len(self.names) and _only_ranks(question)
            return self.played(LotteryRules(self.weights, len(named), named), question) if is_enough else None
        is_small = all(map(is_rational, self.weights)) and subsets(_kinds(self.weights), self.picks) <= _SHARED_TERMS
        if is_small and question is not asked[0]:
            return self.through_part(question)
        clocks, densities, otherwise = self._densities(question, asked[0])
        chances = {value: clocks.integral(density) for value, density in densities.items()}
        return Law(chances | {otherwise: 1 - sum(chances.values())})

    def _densities(self, question: Term, position: Term) -> tuple[Clocks, dict[Node, Polynomial], Node]:
        """Return a density for each value of a question about one entrant, but for one value that takes the rest.

        An entrant is in place j + 1 if its clock rings when j others have rung.
        """
        entrant, count = position.key[1], len(self.names)
        weight, kinds = self.weights[entrant], _kinds(self.weights)
        values = [substitute(question, {position: place}) for place in range(1, count + 1)]
        told_apart = max((i + 1 for i in range(count) if values[i] != values[-1]), default=0)
        depth = min(told_apart, self.picks)
        clocks = Clocks(kinds, subsets(kinds, depth))
        if not depth:
            return clocks, {}, values[entrant]
        undrawn = clocks.undrawn(weight)
        densities: dict[Node, Polynomial] = {}
        others = clocks.exactly(_kinds(self.weights[:entrant] + self.weights[entrant + 1 :]), depth)
        for value, chance in zip(values, others, strict=False):
            if value != values[-1] and weight != 0:
                merge(densities, value, clocks.ending(undrawn) * chance)
        if told_apart > self.picks:
            for ahead, density in enumerate(self._passed_over(clocks, entrant)):
                place = self.picks + entrant - ahead
                if ahead <= entrant and place < count and values[place] != values[-1]:
                    merge(densities, values[place], undrawn * density)
        return clocks, densities, values[-1]

    def _passed_over(self, clocks: Clocks, entrant: int) -> list[Polynomial]:
        """Return the density of the last pick among the others, by how many picks were listed before the entrant."""
        picks, sides = self.picks, (self.weights[:entrant], self.weights[entrant + 1 :])
        before, after = (clocks.exactly(_kinds(side), picks + 1) for side in sides)
        rings = [
            [clocks.ending(short) for short in accumulate(table, initial=clocks.zero)] for table in (before, after)
        ]
        return [before[j] * rings[1][picks - j] + rings[0][j] * after[picks - j] for j in range(picks + 1)]
