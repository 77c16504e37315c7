"""Questions about a deal, each sent to the cheapest method that can answer it."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import lcm, prod
from typing import Any

import sympy
from flint import fmpq

from exactcards.cards.deck import Deck
from exactcards.games.deal import by_kinds
from exactcards.games.deal.draws import Call, Draw, Total, calls_of
from exactcards.games.deal.rules import Stages
from exactcards.numbers.conditions import large_enough_deck
from exactcards.numbers.exact import Number, from_fraction, is_rational
from exactcards.numbers.field import Scalar, divide, scalar
from exactcards.questions import terms
from exactcards.questions.model import Law, Model, Moments, defined
from exactcards.questions.substitution import merge_sums, substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter


class DealModel(Model):
    def __init__(self, deck: Deck) -> None:
        super().__init__()
        self.deck = deck

    def total(self, values: Mapping[Draw, Sequence[Number]]) -> Node:
        """Return the sum over some draws of a rational value for each card."""
        scale = lcm(*{value.denominator for row in values.values() for value in row})
        rows = {
            draw: tuple(values[draw] if scale == 1 else (value * scale for value in values[draw]))
            for draw in sorted(values, key=lambda draw: draw.serial)
            if any(values[draw])
        }
        if not rows:
            return 0
        low: Any = 0
        high: Any = 0
        for draw, row in rows.items():
            most = terms.bounds(draw.size)[1]
            if most is None and draw.call.parent is None and type(self.deck.size) is int:
                most = self.deck.size
            low = None if low is None or (min(row) < 0 and most is None) else low + min(0, *row) * (most or 0)
            high = None if high is None or (max(row) > 0 and most is None) else high + max(0, *row) * (most or 0)
        leaf = terms.leaf(self, Total(tuple(rows), tuple(tuple(map(int, row)) for row in rows.values())), low, high)
        return leaf if scale == 1 else terms.linear(0, [(leaf, from_fraction(fmpq(1, scale)))])

    def _merged(self, items: list[tuple[Term, Number]]) -> Node:
        values: dict[Draw, list[Number]] = {}
        for quantity, factor in items:
            for draw, row in zip(quantity.key.draws, quantity.key.values, strict=True):
                before = values.get(draw, [0] * len(row))
                values[draw] = [a + factor * b for a, b in zip(before, row, strict=True)]
        return self.total(values)

    def _is_plain(self, calls: list[Call]) -> bool:
        """Return whether some calls deal fair hands of fixed sizes, one after another."""
        in_line = all(later.parent is earlier for earlier, later in pairwise(calls))
        return in_line and not self.deck.biased and all(call.plain for call in calls)

    def solve(self, question: Term) -> Law:
        merged = merge_sums(question, lambda leaf, f: type(leaf.key) is Total and is_rational(f), self._merged)
        if type(merged) is not Term:
            return Law({merged: 1})
        asked = terms.leaves(merged)
        with meter().task("counting hands", "ask about fewer cards or tags at once"):
            plain = self._is_plain(calls_of(asked))
            if len(asked) == 1 and merged is not asked[0] and (plain or type(asked[0].key) is Total):
                return self.through_leaf(merged)
            if not plain:
                return self._waiting_time(merged) or Stages(self.deck, merged).law()
            single = merged.op == "leaf" and type(merged.key) is Total
            return (single and by_kinds.single_total(self.deck, merged)) or by_kinds.fold_kinds(self.deck, merged)

    def _waiting_time(self, question: Term) -> Law | None:
        """Return the law of the size of a fair deal that stops at an event which more cards cannot undo.

        It is over by card n just if the event holds for a plain hand of n cards.
        """
        if question.op != "leaf" or type(question.key) is not Total or self.deck.biased or self.deck.symbolic:
            return None
        draw, *others = question.key.draws
        if others or draw.size is not None or set(question.key.values[0]) != {1} or _direction(draw.stop) != 1:
            return None
        over: list[Scalar] = [0]
        while over[-1] != 1 and len(over) <= self.deck.size:
            hand = Draw(Call(None), len(over) - 1)
            plain = {q: self.total({hand: q.key.values[0]}) for q in terms.leaves(draw.stop)}
            event = substitute(draw.stop, plain)
            weights, total = by_kinds.fold_kinds(self.deck, event) if type(event) is Term else Law({event: 1})
            over.append(divide(sum(w for value, w in weights.items() if defined(value)), total))
        return Law({size: b - a for size, (a, b) in enumerate(pairwise([*over, 1]))})

    def moments(self, x: Node, by: Node, order: int) -> dict[Any, Moments]:
        is_total = type(x) is Term and x.op == "leaf" and type(x.key) is Total
        if order > 1 or type(by) is Term or not is_total or not self._is_plain(calls_of([x])):
            return super().moments(x, by, order)
        # Each card of a fair hand is equally likely to be any card of the deck.
        whole = sum(
            draw.size * scalar(sum(value * count for value, count in zip(row, self.deck.counts, strict=True)))
            for draw, row in zip(x.key.draws, x.key.values, strict=True)
        )
        return {by: Moments(1, divide(whole, scalar(self.deck.size)) if whole else 0)}

    def outcomes(self, quantities: Sequence[Term]) -> Scalar:
        calls = calls_of(quantities)
        if self.deck.biased or not all(call.plain for call in calls):
            return super().outcomes(quantities)
        return prod(by_kinds.deals(self.left(call.parent), [draw.size for draw in call.draws]) for call in calls)

    def left(self, call: Call | None) -> Number:
        """Return the cards left after a call, or None where that varies."""
        calls = list(call.lineage()) if call else []
        returned = [count for call in calls for count in call.back.values()]
        dealt = [draw.size for call in calls for draw in call.draws]
        if all(type(count) is int for count in (*returned, *dealt)):
            return self.deck.size + sum(returned) - sum(dealt)
        return None

    def condition(self, quantities: Sequence[Term]) -> Any:
        if not self.deck.symbolic:
            return sympy.true
        lefts = [left for call in calls_of(quantities) if (left := self.left(call)) is not None]
        return large_enough_deck(self.deck.counts, max((self.deck.size - left for left in lefts), default=0))


def _direction(node: Node) -> int | None:
    """Return 1 if more cards can only raise a node, -1 if only lower it, 0 if it is fixed, or else None."""
    if type(node) is not Term:
        return 0
    if node.op == "leaf":
        return 1 if type(node.key) is Total and min(node.key.values[0]) >= 0 else None
    if node.op == "sum" and all(is_rational(factor) for _, factor in node.args[1]):
        parts = [(part, 1 if factor > 0 else -1) for part, factor in node.args[1]]
    elif node.op in ("<", "<="):
        parts = [(node.args[0], -1), (node.args[1], 1)]
    elif node.op == "==" and is_rational(node.args[1]) and node.args[1] in terms.bounds(node.args[0]):
        parts = [(node.args[0], 1 if node.args[1] == node.args[0].high else -1)]
    elif node.op in ("and", "or", "min", "max", "not"):
        parts = [(part, -1 if node.op == "not" else 1) for part in node.args]
    else:
        return None
    directions = {None if (inner := _direction(part)) is None else inner * sign for part, sign in parts} - {0}
    return directions.pop() if len(directions) == 1 else None if directions else 0
