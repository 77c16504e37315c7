"""The shortcut for races: exponential clocks.

A group wins at time t if its last needed card rings then, while every other group is still short. The groups'
clocks are independent, so that density is a product with one factor a group. It has no more terms than the
race has states, and usually far fewer, so it applies to every race.
"""

from collections import defaultdict
from math import perm, prod
from operator import length_hint
from typing import cast

from exactcards.engine.counting.clocks import Clocks, Polynomial, merge, pooled, subsets
from exactcards.exact.exact import is_rational
from exactcards.exact.field import Scalar, add_up, divide
from exactcards.games.race.model import RaceModel
from exactcards.games.race.repeat_clocks import RepeatClocks
from exactcards.games.race.setup import Group, RaceSetup
from exactcards.questions import terms
from exactcards.questions.model import Law, Moments, gather, refuse_unbounded, settled_from
from exactcards.questions.stretches import compared_with_symbols
from exactcards.questions.substitution import Substituter, substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter
from exactcards.runtime.method import by_graph

AnyClocks = Clocks | RepeatClocks

_SHARED_TERMS = 20_000  # up to this size, one question about a quantity pays for its whole law


class RaceByClocks(RaceModel):
    task = "working out the race", "use fewer distinct weights, or smaller ones"

    def __init__(self, setup: RaceSetup) -> None:
        super().__init__(setup)
        self._terms = prod(subsets(group.kinds, group.need) for group in setup.groups)
        self._kinds = pooled([group.kinds for group in setup.groups])

    def _clocks(self, counting: bool) -> AnyClocks:
        """Return the clocks for a question, which involve the blanks only if it counts draws."""
        if self.setup.repeats:
            return RepeatClocks(self.setup)
        if not counting:
            return Clocks(self._kinds, self._terms)
        kinds, blanks = pooled([self._kinds, self.setup.blanks]), self.setup.blanks
        if self.setup.replace:
            return Clocks(kinds, self._terms)
        return Clocks(kinds, self._terms * subsets(blanks, sum(blanks.values())), self.draws.high or 0)

    def _factors(
        self, clocks: AnyClocks, group: Group, by_count: bool, marking: bool
    ) -> tuple[list[tuple[int, Polynomial]], Polynomial]:
        """Return a group's chances of being short, `by_count` or all under the count 0, and the density of its win."""
        table = clocks.exactly(group.kinds, group.need)
        if isinstance(clocks, RepeatClocks):
            wins = clocks.last_hit(group.kinds, group.need)
        else:
            wins = clocks.ending(sum(table))
            if marking:
                table, wins = clocks.marked(table), wins * clocks.marker**group.need
        return list(enumerate(table)) if by_count else [(0, sum(table))], wins

    def _densities(self, question: Node, *, timed: bool = False) -> tuple[AnyClocks, dict[Node, Polynomial]]:
        """Return the density of the race's end for each remainder. With replacement, `draws` stays open."""
        asked = terms.leaves(question)
        clocks = self._clocks(timed or self.draws in asked)
        marking = self.draws in asked and not self.setup.replace
        going: dict[Node, Polynomial] = {question: clocks.one}
        won: dict[Node, Polynomial] = {}
        gauge, last = meter(), self.setup.groups[-1]
        for group in self.setup.groups:
            drawn = self.drawn[group.name]
            losing, wins = self._factors(clocks, group, drawn in asked, marking)
            fold = Substituter([drawn])
            still: dict[Node, Polynomial] = {}
            after: dict[Node, Polynomial] = {}
            for before, into in ((won, after), ({} if group is last else going, still)):
                for remainder, density in before.items():
                    gauge.states(len(into) * length_hint(density) // 10, "terms")
                    options: dict[Node, Polynomial] = {}
                    for count, chance in losing:
                        merge(options, fold(remainder, (count,)) if drawn in asked else remainder, chance)
                    for rest, chance in options.items():
                        merge(into, rest, density * chance)
            for remainder, chance in going.items():
                merge(after, substitute(remainder, {self.winner: group.name, drawn: group.need}), chance * wins)
            going, won = still, after
        return clocks, self._count_draws(clocks, won) if marking and isinstance(clocks, Clocks) else won

    def _count_draws(self, clocks: Clocks, densities: dict[Node, Polynomial]) -> dict[Node, Polynomial]:
        blanks = sum(clocks.marked(clocks.exactly(self.setup.blanks, sum(self.setup.blanks.values()) + 1)))
        counted: dict[Node, Polynomial] = {}
        for remainder, density in densities.items():
            for draws, part in enumerate(clocks.by_mark(density * blanks)):
                merge(counted, substitute(remainder, {self.draws: draws}), part)
        return counted

    def _is_small(self) -> bool:
        if not all(map(is_rational, self._kinds)):
            return False
        return self._terms <= _SHARED_TERMS or all(type(w) is int and w <= 100 for w in self._kinds)

    def shortcut(self, question: Term) -> Law | None:
        if self.setup.replace and self.draws in compared_with_symbols(question):
            return None
        asked = terms.leaves(question)
        if len(asked) == 1 and question is not asked[0] and not self.is_running_total(asked[0]) and self._is_small():
            return self.through_part(question)
        clocks, densities = self._densities(question)
        if isinstance(clocks, Clocks) and not self.setup.replace:
            return Law(clocks.chances(densities))
        return Law(gather(pair for item in densities.items() for pair in self._by_draws(clocks, *item)))

    def _early_ends(self, clocks: AnyClocks, remainder: Node, density: Polynomial) -> list[Scalar]:
        """Return the chance of ending at draw 1, 2, ... with replacement, for as long as a remainder tells them apart.

        Draws come at the total rate W. So the term t^m exp(-k t) ends at draw n + 1 with chance
        n!/(n - m)! (W - k)^(n - m) / W^(n + 1).
        """
        settled = settled_from(remainder, self.draws)
        if self.draws.high is not None:
            settled = self.draws.high if settled is None else min(settled, self.draws.high)
        if settled is None:
            raise refuse_unbounded()
        gauge, rate, found = meter(), clocks.total_rate, []
        gauge.states(settled * settled // 1000)
        decays = list(clocks.decays(density)) if settled > 1 else []
        for n in range(settled - 1):
            gauge.tick()
            weight = add_up(c * perm(n, m) * (rate - k) ** (n - m) for c, k, m in decays if m <= n)
            found.append(divide(weight, rate ** (n + 1)))
        return found

    def _by_draws(self, clocks: AnyClocks, remainder: Node, density: Polynomial) -> list[tuple[Node, Scalar]]:
        """Return the values of a remainder that may depend on the draws with replacement, and their chances."""
        early = self._early_ends(clocks, remainder, density)
        chances = [*early, clocks.integral(density) - add_up(early)]
        return [(substitute(remainder, {self.draws: n}), chance) for n, chance in enumerate(chances, 1)]

    def moments(self, x: Node, by: Node, order: int) -> dict[Node, Moments]:
        constant, items = terms.summands(x)
        factor = dict(items).get(self.draws)
        if not self.setup.replace or factor is None:
            return super().moments(x, by, order)
        if by_graph.get():
            return self.moments_by_rules(x, by, order)
        rest = terms.linear(constant, [item for item in items if item[0] is not self.draws])
        clocks, densities = self._densities(terms.together(rest, by), timed=True)
        rate, found = clocks.total_rate, defaultdict(list)
        for remainder, density in densities.items():
            # The time of draw n is a sum of n waits of rate W, with mean n/W and mean square n(n + 1)/W².
            first = rate * clocks.integral(density, 1)
            second = rate * rate * clocks.integral(density, 2) - first if order == 2 else 0
            early = list(enumerate(self._early_ends(clocks, remainder, density), 1))
            later = [Moments(clocks.integral(density), first, second), *(Moments.of(n, -p) for n, p in early)]
            for n, moments in enumerate([*(Moments.of(n, p) for n, p in early), Moments.merged(later)], 1):
                if moments.chance:
                    shift, group = cast(tuple[Node, Node], substitute(remainder, {self.draws: n}))
                    found[group].append(moments.times(factor).plus(Moments.of(shift), order))
        return {group: Moments.merged(parts) for group, parts in found.items()}
