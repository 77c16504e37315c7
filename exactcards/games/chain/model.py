"""Questions about a chain, each turned into flows through its graph or through an unfolding of it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import sympy

from exactcards.numbers.exact import Number, exact, is_rational
from exactcards.numbers.field import Scalar, scalar
from exactcards.questions import terms
from exactcards.questions.model import Law, Model, Moments, gather, refuse_unbounded, settled_from
from exactcards.questions.substitution import merge_sums, rewrite, substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import meter
from exactcards.solvers.linear import Flow, Rows, Solver


class Never:
    """The end of a chain that does not stop."""

    def __repr__(self) -> str:
        return "never"

    def __reduce__(self) -> str:
        return "never"


never = Never()


class Rewards:
    """The key of a running total: what each visit to each state adds."""

    def __init__(self, values: Sequence[Number]) -> None:
        self.values = values


class _Walk(NamedTuple):
    """A graph whose states stand for the chain's `origins`, with the question's value where it stops."""

    solver: Solver
    origins: Sequence[int]
    results: dict[int, Node]


class ChainModel(Model):
    """The leaves are "end", a time t for the state then, and Rewards for a running total."""

    def __init__(self, states: list[Hashable], rows: Rows) -> None:
        super().__init__()
        self.states, self.rows = states, rows
        self._moments: dict[tuple[Node, Node, int], dict[Any, Moments]] = {}

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.rows)

    def running_total(self, rewards: Sequence[Number]) -> Node:
        """Return the sum of rewards over all visits."""
        distinct = set(rewards)
        if all(map(is_rational, distinct)):
            if min(distinct) >= 0:
                return terms.leaf(self, Rewards(rewards), 0)
            if max(distinct) <= 0:
                return terms.linear(0, [(self.running_total([-r for r in rewards]), -1)])
        return terms.leaf(self, Rewards(rewards))

    def is_total(self, quantity: Term) -> bool:
        return quantity.op == "leaf" and type(quantity.key) is Rewards

    def _combined(self, items: Sequence[tuple[Term, Number]]) -> Sequence[Number]:
        if len(items) == 1 and items[0][1] == 1:
            return items[0][0].key.values
        columns = [[factor * r for r in total.key.values] for total, factor in items]
        return [exact(sum(column)) for column in zip(*columns, strict=True)]

    def _beyond(self, rewards: Sequence[Number], state: int) -> Number:
        """Return what a total gains from a state where the chain stops, or from which it never will."""
        if state not in self.solver.closed:
            return rewards[state]
        paid = {rewards[i] for i in self.solver.closed[state]} - {0}
        signs = {sympy.sign(r) if is_rational(r) else 0 for r in paid}
        if len(signs) > 1 or 0 in signs:
            raise ExactCardsError(
                f"the chain can circle for ever through {shown(self.states[state])}, with rewards of mixed or "
                "unknown sign, so the total has no value; make the rewards there 0"
            )
        return signs.pop() * sympy.oo if signs else 0

    def _prepared(self, question: Node) -> Node:
        """Return a question with its totals merged, or raise if it could stay open for ever."""

        def against_infinity(term: Term) -> Node:
            if term.op not in ("==", "<", "<=") or not any(
                part is sympy.oo or part is sympy.S.NegativeInfinity for part in term.args
            ):
                return term
            closed = self.solver.closed  # only what is earned there can make a total infinite
            return substitute(
                term,
                {
                    total: self.running_total([r if i in closed else 0 for i, r in enumerate(total.key.values)])
                    for total in filter(self.is_total, term.leaves)
                },
            )

        question = merge_sums(
            question,
            lambda part, _: self.is_total(part),
            lambda items: self.running_total(self._combined(items)),
        )
        question = rewrite(question, against_infinity)
        for quantity in terms.leaves(question):
            if type(quantity.key) is int and (self.solver.cyclic or self.solver.closed):
                meter().states(quantity.key)
            unbounded = self.is_total(quantity) and any(quantity.key.values[i] for i in self.solver.cyclic)
            if unbounded and (quantity.low is None or settled_from(question, quantity) is None):
                raise refuse_unbounded()
        return question

    def _finish(self, remainder: Node, state: int) -> Node:
        end = never if state in self.solver.closed else self.states[state]
        values = {
            quantity: self._beyond(quantity.key.values, state) if self.is_total(quantity) else end
            for quantity in terms.leaves(remainder)
        }
        return substitute(remainder, values)

    def _advance(self, remainder: Node, state: int, known: dict[Any, Node]) -> Node:
        """Return what is left of a question after one step from a state."""
        if type(remainder) is not Term:
            return remainder
        moving = [quantity for quantity in terms.leaves(remainder) if quantity.key != "end"]
        seen = [
            (0 if state in self.solver.closed else q.key.values[state]) if self.is_total(q) else q.key or state
            for q in moving
        ]
        key = (remainder, *seen)
        if key not in known:
            values = {}
            for quantity, value in zip(moving, seen, strict=True):
                if self.is_total(quantity):
                    values[quantity] = terms.linear(value, [(quantity, 1)])
                else:
                    values[quantity] = terms.leaf(self, quantity.key - 1) if quantity.key else self.states[state]
            known[key] = substitute(remainder, values)
        return known[key]

    def _walk(self, question: Node, *, to_the_end: bool) -> _Walk:
        """Unfold the chain into pairs of a state and the remainder of the question there."""
        question, closed = self._prepared(question), self.solver.closed
        if all(quantity.key == "end" for quantity in terms.leaves(question)):
            ends = [i for i, row in enumerate(self.rows) if not row or i in closed]
            return _Walk(self.solver, range(len(self.rows)), {i: self._finish(question, i) for i in ends})
        gauge = meter()
        pairs, numbers = [(0, question)], {(0, question): 0}
        rows: Rows = []
        results: dict[int, Node] = {}
        known: dict[Any, Node] = {}
        for state, remainder in pairs:
            gauge.states(len(pairs))
            row: dict[int, Scalar] = {}
            if type(remainder) is not Term and not to_the_end:
                results[len(rows)] = remainder
            elif not self.rows[state] or (
                state in closed and not any(type(q.key) is int for q in terms.leaves(remainder))
            ):
                results[len(rows)] = self._finish(remainder, state)
            else:
                rest = self._advance(remainder, state, known)
                for target, p in self.rows[state].items():
                    number = numbers.setdefault((target, rest), len(pairs))
                    if number == len(pairs):
                        pairs.append((target, rest))
                    row[number] = p
            rows.append(row)
        return _Walk(Solver(rows), [state for state, _ in pairs], results)

    def solve(self, question: Term) -> Law:
        walk = self._walk(question, to_the_end=False)
        values, scale = walk.solver.visits
        return Law(gather((result, values[i]) for i, result in walk.results.items()), scale)

    def moments(self, x: Node, by: Node, order: int) -> dict[Any, Moments]:
        constant, items = terms.summands(x)
        totals = [item for item in items if self.is_total(item[0])]
        rest = terms.linear(constant, [item for item in items if not self.is_total(item[0])])
        if not totals or any(map(self.is_total, terms.leaves(rest))):
            return super().moments(x, by, order)
        if (x, by, order) not in self._moments:
            walk = self._walk(terms.together(rest, by), to_the_end=True)
            found = defaultdict(list)
            for (shift, group), moments in self._total_moments(walk, self._combined(totals), order).items():
                found[group].append(moments.plus(Moments.of(shift), order))
            self._moments[x, by, order] = {group: Moments.merged(parts) for group, parts in found.items()}
        return self._moments[x, by, order]

    def _total_moments(self, walk: _Walk, rewards: Sequence[Number], order: int) -> dict[Any, Moments]:
        """Return a total's moments for each result of a walk.

        Let each path carry a power of its total so far. What the paths carry through the states is again a
        flow, fed at each state by what the reward there adds to that power.
        """
        closed, solver = self.solver.closed, walk.solver
        exactly = {reward: reward if type(reward) is int else scalar(reward) for reward in set(rewards)}
        gains = [(i, exactly[rewards[s]]) for i, s in enumerate(walk.origins) if rewards[s] and s not in closed]
        ends = defaultdict(list)
        for i, result in walk.results.items():
            if solver.visits.values[i]:
                ends[result].append(i)

        def carried(source: dict[int, Scalar], scale: Scalar) -> Flow:
            flow = solver.flow(source)
            return Flow(flow.values, flow.scale * scale)

        flows = [solver.visits]
        # With one result, every path counts, and the last moment needs no flow of its own.
        needed = order if len(ends) > 1 else order - 1
        if needed >= 1:
            flows.append(carried({i: r * flows[0].values[i] for i, r in gains}, flows[0].scale))
        if needed >= 2:
            (zeroth, small), (first, large) = flows
            ratio = large // small
            flows.append(carried({i: r * (2 * first[i] - r * ratio * zeroth[i]) for i, r in gains}, large))
        found = {}
        for result, states in ends.items():
            sums = [flow.weighted((i, 1) for i in states) for flow in flows]
            if needed < order:
                squares = flows[0].weighted((i, r * r) for i, r in gains) if order == 2 else 0
                sums.append(order * flows[-1].weighted(gains) - squares)
            endless = {self._beyond(rewards, walk.origins[i]) for i in states if walk.origins[i] in closed}
            signs = frozenset(1 if limit > 0 else -1 for limit in endless if limit)
            found[result] = Moments(sums[0], sums[1], sums[2] if order == 2 else 0, signs)
        return found
