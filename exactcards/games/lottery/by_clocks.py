"""Questions about a lottery: one entrant's place by exponential clocks, and the rest over subsets."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate
from math import lcm
from typing import Any

from exactcards.counting.clocks import Clocks, Polynomial, merge, subsets
from exactcards.numbers.exact import Number, is_rational
from exactcards.numbers.field import Scalar, divide, scalar
from exactcards.questions import terms
from exactcards.questions.model import Law, Model, Moments, gather
from exactcards.questions.substitution import Substituter, rewrite, substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter

_TASK = "drawing the lottery", "ask about the first few places only, or round the weights"
_SHARED_TERMS = 5000  # up to this size, one question about an entrant pays for the whole row


def _kinds(weights: Sequence[Number]) -> Counter[Number]:
    return Counter(weight for weight in weights if weight != 0)


class LotteryModel(Model):
    """Entrants are numbered in listed order. `picks` is how many are drawn."""

    def __init__(self, weights: dict[Hashable, Number], picks: int) -> None:
        super().__init__()
        self.names, self.weights, self.picks = list(weights), list(weights.values()), picks

    def position(self, entrant: int) -> Term:
        return terms.leaf(self, ("position", entrant), 1, len(self.names))

    def pick(self, place: int) -> Term:
        return terms.leaf(self, ("pick", place))

    def _as_position(self, term: Term) -> Node:
        if term.op == "==":
            first, name = term.args
            if type(first) is Term and first.op == "leaf" and first.key[0] == "pick" and name in self.names:
                return terms.compare("==", self.position(self.names.index(name)), first.key[1])
        return term

    def solve(self, question: Term) -> Law:
        question = rewrite(question, self._as_position)
        asked = terms.leaves(question)
        with meter().task(*_TASK):
            if len(asked) != 1 or asked[0].key[0] != "position":
                return self._over_subsets(question) if asked else Law({question: 1})
            small = all(map(is_rational, self.weights)) and subsets(_kinds(self.weights), self.picks) <= _SHARED_TERMS
            if small and question is not asked[0]:
                return self.through_leaf(question)
            return self._by_clocks(question, asked[0])

    def _by_clocks(self, question: Term, position: Term) -> Law:
        clocks, densities, otherwise = self._densities(question, position)
        chances = {value: clocks.integral(density) for value, density in densities.items()}
        return Law(chances | {otherwise: 1 - sum(chances.values())})

    def moments(self, x: Node, by: Node, order: int) -> dict[Any, Moments]:
        asked = terms.leaves(x)
        if order == 1 and type(by) is not Term and len(asked) == 1 and asked[0].key[0] == "position":
            prizes = [substitute(x, {asked[0]: place + 1}) for place in range(len(self.names))]
            if all(map(is_rational, prizes)):  # the mean prize is then a single integral
                scale = lcm(*(prize.denominator for prize in prizes))
                with meter().task(*_TASK):
                    clocks, densities, last = self._densities(x, asked[0])
                    paid = sum((part * int((prize - last) * scale) for prize, part in densities.items()), clocks.zero)
                    return {by: Moments(1, scalar(last) + divide(clocks.integral(paid), scale))}
        return super().moments(x, by, order)

    def _densities(self, question: Term, position: Term) -> tuple[Clocks, dict[Any, Polynomial], Any]:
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
        waiting = clocks.waiting(weight) if weight != 0 else clocks.one
        densities: dict[Any, Polynomial] = {}
        others = clocks.exactly(_kinds(self.weights[:entrant] + self.weights[entrant + 1 :]), depth)
        for value, chance in zip(values, others, strict=False):
            if value != values[-1] and weight != 0:
                merge(densities, value, clocks.ringing(weight, chance))
        if told_apart > self.picks:
            for ahead, density in enumerate(self._passed_over(clocks, entrant)):
                place = self.picks + entrant - ahead
                if ahead <= entrant and place < count and values[place] != values[-1]:
                    merge(densities, values[place], waiting * density)
        return clocks, densities, values[-1]

    def _passed_over(self, clocks: Clocks, entrant: int) -> list[Polynomial]:
        """Return the density of the last pick among the others, by how many picks were listed before the entrant."""
        picks, sides = self.picks, (self.weights[:entrant], self.weights[entrant + 1 :])
        before, after = (clocks.exactly(_kinds(side), picks + 1) for side in sides)
        rings = [
            [clocks.ending(short) for short in accumulate(table, initial=clocks.zero)] for table in (before, after)
        ]
        return [before[j] * rings[1][picks - j] + rings[0][j] * after[picks - j] for j in range(picks + 1)]

    def _lumps(self, question: Term) -> list[list[int]]:
        """Return the entrants that matter, in kinds that the question does not tell apart."""
        keys = [quantity.key for quantity in terms.leaves(question)]
        if any(what == "pick" for what, _ in keys):
            return [[entrant] for entrant in range(len(self.names))]
        named = [entrant for _, entrant in keys]
        all_drawn = self.picks == len(self.names)

        def ranking(term: Term) -> Node:
            between = term.op in ("<", "<=", "==") and all(type(x) is Term and x.op == "leaf" for x in term.args)
            return terms.leaf(None, term, 0, 1) if between else term

        if all_drawn and all(leaf.model is None for leaf in terms.leaves(rewrite(question, ranking))):
            return [[entrant] for entrant in named]  # other clocks do not change the order of these
        kinds = defaultdict(list)
        for entrant, weight in enumerate(self.weights):
            side = None if all_drawn else sum(other < entrant for other in named)
            kinds[entrant if entrant in named else (weight, side)].append(entrant)
        return list(kinds.values())

    def _over_subsets(self, question: Term) -> Law:
        """Draw one entrant at a time. In a remainder, a position counts from the next pick."""
        asked, kinds, gauge = terms.leaves(question), self._lumps(question), meter()
        weights = [scalar(self.weights[kind[0]]) for kind in kinds]
        states: dict[tuple[Node, tuple[int, ...]], Scalar] = {(question, tuple(map(len, kinds))): 1}
        found, fold = [], Substituter(asked)
        for place in range(1, self.picks + 1):
            drawn = [self._drawing(asked, kind[0], place) for kind in kinds]
            following: dict[tuple[Node, tuple[int, ...]], Scalar] = defaultdict(int)
            for (remainder, left), chance in states.items():
                gauge.states(len(following))
                chance = divide(chance, sum(w * count for w, count in zip(weights, left, strict=True)))
                for i, count in enumerate(left):
                    if count and weights[i]:
                        rest = fold(remainder, drawn[i])
                        after = (*left[:i], count - 1, *left[i + 1 :]) if type(rest) is Term else ()
                        following[rest, after] += chance * weights[i] * count
            found += [(rest, chance) for (rest, _), chance in following.items() if type(rest) is not Term]
            states = {state: chance for state, chance in following.items() if type(state[0]) is Term}
        for (remainder, left), chance in states.items():
            gauge.tick()
            order = sorted(entrant for kind, count in zip(kinds, left, strict=True) for entrant in kind[:count])
            values = {
                q: order.index(q.key[1]) + 1 if q.key[0] == "position" else self.names[order[q.key[1] - self.picks - 1]]
                for q in terms.leaves(remainder)
            }
            found.append((substitute(remainder, values), chance))
        return Law(gather(found))

    def _drawing(self, asked: list[Term], entrant: int, place: int) -> tuple[Node, ...]:
        """Return what each leaf becomes when an entrant takes a place."""
        values: list[Node] = []
        for quantity in asked:
            what, which = quantity.key
            if what == "position":
                values.append(1 if which == entrant else terms.linear(1, [(quantity, 1)]))
            else:
                values.append(self.names[entrant] if which == place else quantity)
        return tuple(values)
