"""A player's rules for buying and trashing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from exactcards.exact.exact import listed, whole
from exactcards.games.dominion.cards import Card
from exactcards.games.dominion.catalogue import Catalogue
from exactcards.games.dominion.supply import Supply
from exactcards.questions import terms
from exactcards.questions.domains import WHOLE
from exactcards.questions.model import defined
from exactcards.questions.substitution import substitute
from exactcards.questions.terms import Node, Term
from exactcards.questions.variables import Variable, as_event, quantity
from exactcards.runtime.errors import ExactCardsError, shown

_OWNED = object()  # stands for the model in the leaves of a buying condition


@dataclass(frozen=True)
class Strategy:
    """`buy` pairs each card with its condition, and `trash` each with the fewest to keep."""

    buy: list[tuple[Card, Node]]
    trash: list[tuple[Card, int]]

    @property
    def counted(self) -> list[Card]:
        """The cards whose number the player looks at."""
        in_conditions = [leaf.key for _, condition in self.buy for leaf in terms.leaves(condition)]
        return list(dict.fromkeys([*in_conditions, *(card for card, keep in self.trash if keep)]))

    def first_wanted(self, is_allowed: Callable[[Card], bool], owned: Callable[[Card], int]) -> Card | None:
        """Return the first card of `buy` that is allowed, and whose condition holds."""

        def holds(condition: Node) -> bool:
            if not isinstance(condition, Term):
                return bool(defined(condition))
            return bool(defined(substitute(condition, {leaf: owned(leaf.key) for leaf in terms.leaves(condition)})))

        return next((card for card, condition in self.buy if is_allowed(card) and holds(condition)), None)

    def purchases(self, coins: int, buys: int, owned: Callable[[Card], int], supply: Supply) -> list[Card]:
        """Return what is bought. Each Buy sees what those before it gained."""
        bought: list[Card] = []

        def can_be_bought(card: Card) -> bool:
            is_affordable = card.cost + sum(other.cost for other in bought) <= coins
            return is_affordable and bought.count(card) < supply.left(card.name)

        while len(bought) < buys and (card := self.first_wanted(can_be_bought, lambda c: owned(c) + bought.count(c))):
            bought.append(card)
        return bought


def _entries(rules: object, name: str, catalogue: Catalogue) -> list[tuple[Card, Any]]:
    entries = []
    for entry in listed(rules, name):
        card, *extra = entry if isinstance(entry, tuple | list) and entry else [entry]
        if len(extra) > 1:
            raise ExactCardsError(f"{shown(entry)} in {name} has too many parts; write a card, or (card, number)")
        entries.append((catalogue.find(card), extra[0] if extra else None))
    return entries


def _condition(card: Card, rule: object, owned: Callable[[Any], Variable]) -> Node:
    if rule is None:
        return 1
    if not callable(rule):
        return (owned(card) < whole(rule, f"the most of {card} to own"))._node
    event = as_event(rule(owned), f"the condition for buying {card}")
    if any(leaf.model is not _OWNED for leaf in terms.leaves(event._node)):
        raise ExactCardsError(f"the condition for buying {card} may depend only on owned(card)")
    return event._node


def read_strategy(buy: object, trash: object, catalogue: Catalogue) -> Strategy:
    """Return the strategy in a user's `buy` and `trash` lists."""

    def owned(card: object) -> Variable:
        return quantity(_OWNED, catalogue.find(card), WHOLE, 0)

    return Strategy(
        [(card, _condition(card, rule, owned)) for card, rule in _entries(buy, "buy", catalogue)],
        [
            (card, 0 if keep is None else whole(keep, f"the fewest of {card} to keep"))
            for card, keep in _entries(trash, "trash", catalogue)
        ],
    )
