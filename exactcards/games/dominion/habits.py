"""The simple rules by which choices are made, unless a turn is played at its best.

A habit takes the player and the options, and returns one. RULES has each in words, for the reports.
"""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import TypeAlias

from exactcards.games.dominion.cards import is_own
from exactcards.games.dominion.player import TrustedPlayer

Cards: TypeAlias = tuple[str, ...]

GAINING = "A gain is the first card of `buy` that is allowed, or else the best of Gold, Silver and Copper."
RULES = {
    "Artisan": "puts back an action that cannot be played, or else a useless card, or else its cheapest",
    "Cellar": "discards the useless cards: all but treasures and the actions that get played",
    "Harbinger": "fetches the dearest treasure or action, if that costs 3 or more",
    "Library": "sets aside the actions that cannot be played",
    "Mine": "trashes the dearest treasure for which it gains a dearer one",
    "Poacher": "discards, for each empty pile, a useless card, or else its cheapest",
    "Remodel": "is played only with a card of `trash` in hand, and trashes the first",
    "Sentry": "trashes what `trash` says, discards useless cards, and puts the dearer card on top",
    "Treasure Map": "is played only with a second in hand",
    "Vassal": "plays the action that it finds, if that would be played from the hand",
}
GAINERS = ("Artisan", "Mine", "Remodel", "Workshop")


def is_useful(me: TrustedPlayer, card: str) -> bool:
    return me.is_a(card, "Treasure") or card in me.kingdom.order


def cannot_be_played(me: TrustedPlayer, card: str) -> bool:
    return not me.actions or card not in me.kingdom.order


def is_worth_playing(me: TrustedPlayer, card: str, in_hand: int = 0) -> bool:
    """Return whether to play an action. `in_hand` is 1 if that copy has yet to leave the hand."""
    if card not in me.kingdom.order:
        return False
    if is_own(me.kingdom.cards[card]):  # a user's own card may have one of the names below
        return True
    if card == "Throne Room":
        return double(me, me.kinds(me.hand)) is not None
    if card == "Remodel":
        return bool(_to_trash(me, Counter(me.hand) - Counter({card: in_hand}), 1))
    return card != "Treasure Map" or me.hand.count(card) > in_hand


def next_action(me: TrustedPlayer, options: Container[str | None]) -> str | None:
    return next((card for card in me.kingdom.order if card in options and is_worth_playing(me, card, 1)), None)


def double(me: TrustedPlayer, options: Iterable[str | None]) -> str | None:
    """Double the action that would be played next, but never another Throne Room."""
    return next_action(me, [card for card in options if card != "Throne Room"])


def _to_trash(me: TrustedPlayer, cards: Counter[str], most: int) -> list[str]:
    found: list[str] = []
    for card, keep in me.kingdom.strategy.trash:
        spare = min(cards[card.name], me.owned(card.name) - keep) - found.count(card.name)
        found += [card.name] * min(spare, most - len(found))
    return found


def most_to_trash(me: TrustedPlayer, options: Sequence[Cards]) -> Cards:
    """Trash in the order of `trash`, as many cards as the options allow."""
    offered = Counter[str]()
    for cards in options:
        offered |= Counter(cards)
    return tuple(sorted(_to_trash(me, offered, max(map(len, options)))))


def one_to_trash(me: TrustedPlayer, options: Cards) -> str:
    """A Remodel that is doubled must trash again, even if `trash` has no more for it. It then takes the cheapest."""
    return [*_to_trash(me, Counter(options), 1), min(options, key=me.cost)][0]


def improve(me: TrustedPlayer, options: Sequence[str | None]) -> str | None:
    for card in sorted(filter(None, options), key=me.cost, reverse=True):
        if (offered := me.on_offer(me.cost(card) + 3, "Treasure")) and me.cost(me.usual_gain(offered)) > me.cost(card):
            return card
    return None


def put_back(me: TrustedPlayer, options: Cards) -> str:
    stuck = [card for card in options if me.is_a(card, "Action") and cannot_be_played(me, card)]
    return max(stuck, key=me.cost) if stuck else least_needed(me, options)


def least_needed(me: TrustedPlayer, options: Cards) -> str:
    return min(options, key=lambda card: (is_useful(me, card), me.cost(card)))


def all_that_are_useless(me: TrustedPlayer, options: object) -> Cards:
    return tuple(card for card in me.hand if not is_useful(me, card))


def fetch(me: TrustedPlayer, options: Sequence[str | None]) -> str | None:
    return max(
        (card for card in options if card and is_useful(me, card) and me.cost(card) >= 3), key=me.cost, default=None
    )


def useful_and_dearest_first(me: TrustedPlayer, options: object) -> Cards:
    return tuple(sorted((card for card in me.aside if is_useful(me, card)), key=me.cost, reverse=True))
