"""Deals that branch, as ``a = hand.then(3); b = hand.then(2)`` does. No card may be in both a and b.

In a fair deal, b can be dealt from what a left, since that does not change the chances of either by itself. With
weights or cards put back it would, and there may be too few cards for both. A question may then look at only one
branch in each outcome, as ``where(hand.count("x") >= 1, a.count("y"), b.count("y"))`` does.
"""

from collections.abc import Callable
from itertools import pairwise

from exactcards.cards.deck import Deck
from exactcards.exact.exact import is_symbolic
from exactcards.games.deal.draws import Call, calls_of
from exactcards.questions import terms
from exactcards.questions.model import Law
from exactcards.questions.substitution import split
from exactcards.questions.terms import Node
from exactcards.runtime.errors import ExactCardsError

HOW_TO_CHAIN = "to draw one after the other, chain them: b = a.then(3); c = b.then(2)"


def is_line(calls: list[Call]) -> bool:
    """Return whether each of some calls goes on from the one before it."""
    return all(later.parent is earlier for earlier, later in pairwise(calls))


def has_cards_for_all(deck: Deck, calls: list[Call]) -> bool:
    """Return whether the deck surely has the cards for all of some calls. For a formula, that is its condition."""
    sizes = [draw.size for call in calls for draw in call.draws]
    if deck.symbolic or any(map(is_symbolic, sizes)):
        return True
    most = [terms.bounds(size)[1] for size in sizes]
    return None not in most and bool(sum(filter(None, most)) <= deck.size)


def cannot_join() -> ExactCardsError:
    return ExactCardsError(
        "two calls of .then draw from the same leftover cards, and this question needs both hands at once; "
        f"ask about each by itself or, {HOW_TO_CHAIN}"
    )


def require_one_branch(question: Node, law: Callable[[Node], Law]) -> None:
    """Raise unless the cards that come before the branches always leave a question about just one of them."""
    calls = calls_of(terms.leaves(question))
    if is_line(calls):
        return
    trunk = [call for call in calls if all(call in other.lineage() or other in call.lineage() for other in calls)]
    known = [quantity for quantity in terms.leaves(question) if all(draw.call in trunk for draw in quantity.key.draws)]
    if not known:
        raise cannot_join()
    parts, fill = split(question, known)
    for remainder in {fill(values) for values in law(terms.together(*parts)).weights}:
        require_one_branch(remainder, law)
