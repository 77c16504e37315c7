"""Formulas for a deal whose sizes are symbols, or whose counts are compared with symbols.

`pinning` takes a question about hands apart into cases with known counts, and `filling` gives the chance of each case.
`waiting` has the formulas for `deal_until`.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from exactcards.cards.deck import Deck
from exactcards.exact.exact import is_symbolic
from exactcards.games.deal.as_plain_deals import is_fair_line
from exactcards.games.deal.draws import Call, calls_of
from exactcards.games.deal.in_symbols import pinning, waiting
from exactcards.questions import terms
from exactcards.questions.model import Moments
from exactcards.questions.stretches import has_thresholds
from exactcards.questions.terms import Node

Method: TypeAlias = Callable[[Node, Node, int], dict[Node, Moments]]  # as `Model.moments`


def has_symbolic_rules(calls: list[Call]) -> bool:
    """Return whether a symbol decides how many cards some calls draw or put back."""
    return any(is_symbolic(node) or has_thresholds(node) for call in calls for node in call.nodes())


def method_for(deck: Deck, question: Node) -> Method | None:
    """Return the method that answers a question, if it needs one of these and the deal is of a kind that has one."""
    calls = calls_of(terms.leaves(question))
    if not calls or not is_fair_line(deck, calls):
        return None
    has_symbols = has_symbolic_rules(calls) or has_thresholds(question)
    if has_symbols and all(call.is_set for call in calls):
        return partial(pinning.moments, deck)
    if len(calls) == 1 and calls[0].draws[0].size is None and (has_symbols or deck.symbolic):
        return partial(waiting.moments, deck, calls[0].draws[0])
    return None
