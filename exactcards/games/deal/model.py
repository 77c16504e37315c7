"""Questions about a deal: by its rules, or by the first shortcut that applies."""

from collections.abc import Sequence
from typing import Any, cast

import sympy

from exactcards.cards.deck import Deck
from exactcards.engine.process_model import ProcessModel
from exactcards.exact.conditions import Condition, all_of, are_counts, large_enough_deck
from exactcards.exact.exact import Number, exact, is_rational
from exactcards.exact.field import Scalar, divide, scalar
from exactcards.games.deal import as_plain_deals, branches, by_kinds, by_ranks, by_symmetry, in_symbols, tuples
from exactcards.games.deal.draws import Call, Total, calls_of, is_set, with_counts_added, with_totals_merged
from exactcards.games.deal.rules import DealRules
from exactcards.questions import terms
from exactcards.questions.model import Law, Moments
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter
from exactcards.runtime.method import by_graph


class DealModel(ProcessModel):
    task = "counting hands", "ask about fewer cards or tags at once"

    def __init__(self, deck: Deck) -> None:
        super().__init__()
        self.deck = deck

    def _is_plain(self, calls: list[Call]) -> bool:
        """Return whether some calls deal fair hands of fixed sizes, one after another."""
        return as_plain_deals.is_fair_line(self.deck, calls) and all(call.plain for call in calls)

    def _in_symbols(self, question: Node) -> in_symbols.Method | None:
        """Return the method that derives a formula for a question, if its symbols call for one."""
        return in_symbols.method_for(self.deck, question)

    def process(self, question: Term) -> DealRules:
        calls = calls_of(question.leaves)
        if not (in_turn := as_plain_deals.is_fair_line(self.deck, calls)):
            branches.require_one_branch(question, self.law)
        if in_symbols.has_symbolic_rules(calls) or (self.deck.symbolic and not self._is_plain(calls)):
            if self._in_symbols(question):
                raise ExactCardsError("this deal has no graph, since its length depends on a symbol; give it a value")
            raise ExactCardsError(
                "symbols need a plain deal: no weights, no back, and no size that depends on the cards; "
                "or a deal_until that waits for so many of some cards. Give them values, or try guess"
            )
        return DealRules(self.deck, question, in_turn=in_turn)

    def after(self, quantity: Term, event: Any) -> Node:
        return dict(event).get(quantity, quantity)

    def moments(self, x: Node, by: Node, order: int) -> dict[Any, Moments]:
        method = None if by_graph.get() else self._in_symbols(terms.together(x, by))
        is_a_plain_mean = order == 1 and not isinstance(by, Term)
        is_a_sum = not isinstance(x, Term) or x.op == "sum"
        if method is None or (is_a_plain_mean and is_a_sum):  # the base class asks for the mean of each part
            return super().moments(x, by, order)
        with meter().task("deriving a formula", "give the symbols values, or look for a formula with guess"):
            return method(with_counts_added(self.deck, x), with_counts_added(self.deck, by), order)

    def prefers_masking(self, masked: Node) -> bool:
        return self._in_symbols(masked) is not None

    def has_symbolic_size(self, quantities: Sequence[Term]) -> bool:
        return self._in_symbols(terms.together(*quantities)) is not None

    def is_running_total(self, quantity: Term) -> bool:
        return self._in_symbols(quantity) is not None

    def shortcut(self, question: Term) -> Law | None:
        if self._in_symbols(question):
            return Law({value: moments.chance for value, moments in self.moments(0, question, 0).items()})
        if in_symbols.has_symbolic_rules(calls_of(question.leaves)):
            return None  # `process` says why there is no formula
        merged = with_totals_merged(self.deck, question, is_rational)
        if (merged := tuples.with_early_tests(merged, self.deck)) is not question:
            return self.law(merged)
        deck, asked, calls = self.deck, terms.leaves(question), calls_of(question.leaves)
        is_plain = self._is_plain(calls)
        is_by_ranks = is_plain and by_ranks.applies(deck, question)
        is_of_one_leaf = len(asked) == 1 and (is_plain or type(asked[0].key) is Total)
        if (is_by_ranks or is_of_one_leaf) and (score := by_ranks.score_behind(question)) is not question:
            return self.through_part(question, score)  # so that ``score == k`` is counted once for all k
        if is_by_ranks:
            return by_ranks.fold_ranks(deck, question)
        if is_plain:
            return by_kinds.fold_kinds(deck, question)
        if deck.symbolic:
            return None
        found = as_plain_deals.by_last_card(deck, question, calls)
        if not found and by_symmetry.applies(deck, calls):
            return self.played(by_symmetry.SymmetricDealRules(deck, question), question)
        return found or as_plain_deals.by_sizes(deck, question, calls, self.law)

    def mean_shortcut(self, x: Term) -> Scalar | None:
        """Return the mean of a total over fair hands, each card of which is equally likely to be any of the deck."""
        if x.op != "leaf" or type(x.key) is not Total or not self._is_plain(calls_of([x])):
            return None
        worth = sum(
            draw.fixed_size * scalar(sum(value * count for value, count in zip(row, self.deck.counts, strict=True)))
            for draw, row in zip(x.key.draws, x.key.values, strict=True)
        )
        return divide(worth, scalar(self.deck.size)) if worth else 0

    def outcomes(self, quantities: Sequence[Term]) -> Scalar:
        calls = calls_of(quantities)
        if self.deck.biased or not all(call.is_set for call in calls):
            return super().outcomes(quantities)
        if not as_plain_deals.is_fair_line(self.deck, calls):
            raise branches.cannot_join()
        deals = in_symbols.deals if in_symbols.has_symbolic_rules(calls) else by_kinds.deals
        return deals(self.deck.size, [draw.fixed_size for call in calls for draw in call.draws])

    def left(self, call: Call | None) -> Number | None:
        """Return the cards left after a call, or None where that varies."""
        calls = list(call.lineage()) if call else []
        returned = [count for call in calls for count in call.back.values()]
        dealt = [draw.size for call in calls for draw in call.draws]
        changes = [*(cast(Number, n) for n in returned if is_set(n)), *(-cast(Number, n) for n in dealt if is_set(n))]
        return exact(self.deck.size + sum(changes)) if len(changes) == len(returned) + len(dealt) else None

    def condition(self, quantities: Sequence[Term]) -> Condition:
        calls = calls_of(quantities)
        if not (self.deck.symbolic or in_symbols.has_symbolic_rules(calls)):
            return sympy.true
        sizes = [cast(Number, draw.size) for call in calls for draw in call.draws if is_set(draw.size)]
        dealt = sum(sizes) if all(call.is_set for call in calls) else 0
        return all_of([large_enough_deck(self.deck.counts, dealt), *are_counts(sizes)])
