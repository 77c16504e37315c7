"""Refusing a user's effect that rests on the order of the cards which it takes off the deck. They come as a bag."""

from collections import Counter
from collections.abc import Callable, Hashable
from itertools import islice, permutations
from typing import Any

from exactcards.cards.pile import Pile
from exactcards.engine.steps import Chance, Choice
from exactcards.exact.field import divide
from exactcards.runtime.errors import ExactCardsError

Order = Callable[[Pile[str]], list[str]]
Step = Callable[[Any, Order], Chance[Any] | Choice[Any] | None]  # gives None once the effect has ended

_ORDERS = 6  # which are all those of three cards


def _outcomes(state: Hashable, step: Step, order: Order) -> frozenset[Any]:
    """Return each way that an effect can end, with its chance. A choice counts as the set of what it can lead to."""
    if (following := step(state, order)) is None:
        return frozenset([(state, 1)])
    later = [_outcomes(target, step, order) for _, target, _ in following.moves]
    if isinstance(following, Choice):
        return frozenset([(frozenset(later), 1)])
    chances: Counter[Hashable] = Counter()
    total = sum(weight for weight, _, _ in following.moves)
    for (weight, _, _), ends in zip(following.moves, later, strict=True):
        for end, chance in ends:
            chances[end] += chance * divide(weight, total)
    return frozenset(chances.items())


def _order(number: int) -> Order:
    """Return one way to list any bag. The first ways differ in which card comes first."""

    def listed(held: Pile[str]) -> list[str]:
        cards = held.cards()
        return list(list(islice(permutations(cards), number + 1))[-1])[::-1]

    return listed


def require_order_unused(card: str, start: Hashable, step: Step) -> None:
    """Raise if an effect ends otherwise when the cards that it takes are listed in another order."""
    expected = _outcomes(start, step, Pile.cards)
    if any(_outcomes(start, step, _order(number)) != expected for number in range(_ORDERS)):
        raise ExactCardsError(
            f"the effect of {card} rests on the order of the cards that it takes, and a bag has none; "
            "write sorted(...) round them, or take them one by one"
        )
