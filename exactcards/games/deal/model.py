"""Questions about a deal: by its rules, or by the first shortcut that applies."""

from collections.abc import Sequence
from math import prod
from typing import cast

import sympy

from exactcards.cards.deck import Deck
from exactcards.engine.process_model import ProcessModel
from exactcards.exact.conditions import Condition, all_of, are_counts, large_enough_deck
from exactcards.exact.exact import Number, exact, is_rational
from exactcards.exact.field import Scalar, divide, scalar, whole_binomial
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

    def process(self, question: Term) -> DealRules:
        calls = calls_of(question.leaves)
        if not (in_turn := as_plain_deals.is_fair_line(self.deck, calls)):
            branches.require_one_branch(question, self.law)
        if in_symbols.has_symbolic_rules(calls) or (self.deck.symbolic and not self._is_plain(calls)):
            if in_symbols.method_for(self.deck, question):
                raise ExactCardsError("this deal has no graph, since its length depends on a symbol; give it a value")
            raise ExactCardsError(
                "symbols need a plain deal: no weights, no back, and no size that depends on the cards; "
                "or a deal_until that waits for so many of some cards. Give them values, or try guess"
            )
        return DealRules(self.deck, question, in_turn=in_turn)

    def after(self, quantity: Term, event: tuple[tuple[Term, Node], ...]) -> Node:
        return dict(event).get(quantity, quantity)

    def moments(self, x: Node, by: Node, order: int) -> dict[Node, Moments]:
        method = None if by_graph.get() else in_symbols.method_for(self.deck, terms.together(x, by))
        is_a_plain_mean = order == 1 and not isinstance(by, Term)
        is_a_sum = not isinstance(x, Term) or x.op == "sum"
        if method is None or (is_a_plain_mean and is_a_sum):  # the base class asks for the mean of each part
            return super().moments(x, by, order)
        with meter().task("deriving a formula", "give the symbols values, or look for a formula with guess"):
            return method(with_counts_added(self.deck, x), with_counts_added(self.deck, by), order)

    def prefers_masking(self, masked: Node) -> bool:
        return in_symbols.method_for(self.deck, masked) is not None

    def has_symbolic_size(self, quantities: Sequence[Term]) -> bool:
        return in_symbols.method_for(self.deck, terms.together(*quantities)) is not None

    def is_running_total(self, quantity: Term) -> bool:
        return in_symbols.method_for(self.deck, quantity) is not None

    def shortcut(self, question: Term) -> Law | None:
        if in_symbols.method_for(self.deck, question):
            return Law({value: moments.chance for value, moments in self.moments(0, question, 0).items()})
        if in_symbols.has_symbolic_rules(calls_of(question.leaves)):
            return None  # `process` says why there is no formula
        merged = with_totals_merged(self.deck, question, is_rational)
        if (merged := tuples.with_early_tests(merged, self.deck)) is not question:
            return self.law(merged)
        calls = calls_of(question.leaves)
        return self._plain_shortcut(question) if self._is_plain(calls) else self._other_shortcut(question, calls)

    def _through_score(self, question: Term) -> Law | None:
        """Return a law from that of a smaller part, so that ``score == k`` is counted once for all k."""
        score = by_ranks.score_behind(question)
        return None if score is question else self.through_part(question, score)

    def _plain_shortcut(self, question: Term) -> Law:
        if by_ranks.applies(self.deck, question):
            return self._through_score(question) or by_ranks.fold_ranks(self.deck, question)
        shared = self._through_score(question) if len(question.leaves) == 1 else None
        return shared or by_kinds.fold_kinds(self.deck, question)

    def _other_shortcut(self, question: Term, calls: list[Call]) -> Law | None:
        if [type(leaf.key) for leaf in question.leaves] == [Total] and (shared := self._through_score(question)):
            return shared
        if self.deck.symbolic:
            return None
        if found := as_plain_deals.by_last_card(self.deck, question, calls):
            return found
        if by_symmetry.applies(self.deck, calls):
            return self.played(by_symmetry.SymmetricDealRules(self.deck, question), question)
        return as_plain_deals.by_sizes(self.deck, question, calls, self.law)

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
        sizes = [draw.fixed_size for call in calls for draw in call.draws]
        if in_symbols.has_symbolic_rules(calls):
            return prod(whole_binomial(self.deck.size - sum(sizes[:i]), size) for i, size in enumerate(sizes))
        return by_kinds.deals(self.deck.size, sizes)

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
