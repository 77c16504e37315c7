"""The hands that a machine may pay for, and a user's payouts for them."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from exactcards.cards import poker
from exactcards.cards.deck import mapping
from exactcards.cards.pack import RANKS
from exactcards.exact.exact import Number, exact, is_rational
from exactcards.runtime.errors import ExactCardsError, shown, suggestion

# A place in poker.NAMES, and the highest rank that is held more than once, or 0. A line of a pay table is written as
# the worst hand that meets it.
Final: TypeAlias = tuple[int, int]

# The lesser hands that each hand holds. Every hand also holds a high card.
_ALSO_HOLDS = {
    poker.TWO_PAIR: [poker.PAIR],
    poker.TRIPS: [poker.PAIR],
    poker.FULL_HOUSE: [poker.TRIPS, poker.TWO_PAIR, poker.PAIR],
    poker.QUADS: [poker.TRIPS, poker.PAIR],
    poker.STRAIGHT_FLUSH: [poker.FLUSH, poker.STRAIGHT],
    poker.ROYAL_FLUSH: [poker.STRAIGHT_FLUSH, poker.FLUSH, poker.STRAIGHT],
    poker.FIVES: [poker.QUADS, poker.TRIPS, poker.PAIR],
}

_PLURALS = "twos threes fours fives sixes sevens eights nines tens jacks queens kings aces"
_LOWEST_PAIRS = {f"{word} or better": rank for rank, word in enumerate(_PLURALS.split())} | {"deuces or better": 0}
_WORST_HAND_PAID = {name: (made, 0) for made, name in enumerate(poker.NAMES)} | {
    name: (poker.PAIR, rank) for name, rank in _LOWEST_PAIRS.items()
}


def final_of(cards: Sequence[str], finals: Iterable[Final], lowest: str) -> Final:
    """Return the first of a machine's final hands that five cards reach. `lowest` is the rank above a low ace."""
    ranks = [RANKS.index(card[0]) for card in cards]
    own = poker.strength(cards, lowest)[0], max((rank for rank in ranks if ranks.count(rank) > 1), default=0)
    return next(final for final in finals if final <= own)


def _best_pay(lines: dict[Final, Number], made: int, rank: int) -> Number:
    held = [made, *_ALSO_HOLDS.get(made, []), poker.HIGH_CARD]
    return max((pay for (needed, least), pay in lines.items() if needed in held and least <= rank), default=0)


def read_pays(pays: object) -> dict[Final, Number]:
    """Return the payout for every final hand, from the best hand to the worst. It is the most that any line pays it.

    Pairs are told apart by rank. Other hands are only where that changes their pay, since each sort slows the count.
    """
    lines: dict[Final, Number] = {}
    for name, given in mapping(pays, "pays", "{'flush': 6, 'jacks or better': 1}").items():
        worst = _WORST_HAND_PAID.get(" ".join(name.casefold().split()) if isinstance(name, str) else name)
        if worst is None:
            known = [*poker.NAMES, "jacks or better", "tens or better"]
            raise ExactCardsError(f"{shown(name)} is not a hand that can be paid; {suggestion(name, known)}")
        if worst in lines:
            raise ExactCardsError(f"{shown(name)} is the same hand as an earlier line of pays; keep one")
        lines[worst] = exact(given, f"the payout for {shown(name)}")
        if not is_rational(lines[worst]):
            raise ExactCardsError(f"the payout for {shown(name)} is {given}; the best hold needs a plain number")
    return {
        (made, rank): _best_pay(lines, made, rank)
        for made in reversed(range(len(poker.NAMES)))
        for rank in reversed(range(len(RANKS)))
        if made == poker.PAIR or rank == 0 or _best_pay(lines, made, rank) != _best_pay(lines, made, rank - 1)
    }
