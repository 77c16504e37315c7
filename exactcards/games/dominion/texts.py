"""What each card does after its +Cards, +Actions, +Coins and +Buys, which are in cards.py.

These functions are not called: they are followed as a game's function is, so they keep to the query language.
A card that is taken from a pile and put on no other is trashed. ``me.decide(options, habit)`` is a choice: best play
tries every option, and otherwise the habit makes it.
What a card does to other players is left out: solitaire has none, and a match refuses such a card.
"""

from collections.abc import Callable

from exactcards.games.dominion import habits
from exactcards.games.dominion.cards import Card, is_own
from exactcards.games.dominion.player import TrustedPlayer


def artisan(me: TrustedPlayer) -> None:
    """Gain a card to your hand costing up to 5. Put a card from your hand onto your deck."""
    me.gain_up_to(5, to=me.hand)
    if me.hand:
        me.move([me.decide(me.kinds(me.hand), habits.put_back)], me.hand, to=me.deck)


def bandit(me: TrustedPlayer) -> None:
    """Gain a Gold."""
    me.gain("Gold")


def baron(me: TrustedPlayer) -> None:
    """You may discard an Estate for +4 coins. If you don't, gain an Estate."""
    if "Estate" in me.hand and me.may():
        me.move(["Estate"], me.hand, to=me.discard)
        me.plus(coins=4)
    else:
        me.gain("Estate")


def bureaucrat(me: TrustedPlayer) -> None:
    """Gain a Silver onto your deck."""
    me.gain("Silver", to=me.deck)


def cellar(me: TrustedPlayer) -> None:
    """Discard any number of cards, then draw that many."""
    discarded = me.decide(me.selections(me.hand), habits.all_that_are_useless)
    me.move(discarded, me.hand, to=me.discard)
    me.plus(cards=len(discarded))


def chapel(me: TrustedPlayer) -> None:
    """Trash up to 4 cards from your hand."""
    me.move(me.decide(me.selections(me.hand, most=4), habits.most_to_trash), me.hand)


def harbinger(me: TrustedPlayer) -> None:
    """Look through your discard pile. You may put a card from it onto your deck."""
    if card := me.decide([None, *me.kinds(me.discard)], habits.fetch):
        me.move([card], me.discard, to=me.deck)


def library(me: TrustedPlayer) -> None:
    """Draw until you have 7 cards in hand, skipping any Actions you choose to. Set those aside, and discard them."""
    if len(me.hand) < 7:
        for card in me.take(1):
            if me.is_a(card, "Action") and me.may(habits.cannot_be_played(me, card)):
                me.aside.add(card)
            else:
                me.keep(card)
            me.again("Library")


def merchant(me: TrustedPlayer) -> None:
    """The first time you play a Silver this turn, +1 coin."""
    me.reward_first_silver()


def mine(me: TrustedPlayer) -> None:
    """You may trash a Treasure from your hand. Gain a Treasure to your hand costing up to 3 more than it."""
    if card := me.decide([None, *me.kinds(me.hand, "Treasure")], habits.improve):
        me.hand.remove(card)
        me.gain_up_to(me.cost(card) + 3, "Treasure", to=me.hand)


def moneylender(me: TrustedPlayer) -> None:
    """You may trash a Copper from your hand for +3 coins."""
    if "Copper" in me.hand and me.may():
        me.hand.remove("Copper")
        me.plus(coins=3)


def poacher(me: TrustedPlayer) -> None:
    """Discard a card per empty Supply pile."""
    for _ in range(min(me.empty_piles, len(me.hand))):
        me.move([me.decide(me.kinds(me.hand), habits.least_needed)], me.hand, to=me.discard)


def remodel(me: TrustedPlayer) -> None:
    """Trash a card from your hand. Gain a card costing up to 2 more than it."""
    if me.hand:
        card = me.decide(me.kinds(me.hand), habits.one_to_trash)
        me.hand.remove(card)
        me.gain_up_to(me.cost(card) + 2)


def sentry(me: TrustedPlayer) -> None:
    """Look at the top 2 cards of your deck. Trash and/or discard any number of them. Put the rest back in any order."""
    aside = me.aside
    aside += me.take(2)
    me.move(me.decide(me.selections(aside), habits.most_to_trash), aside)
    me.move(me.decide(me.orderings(aside), habits.useful_and_dearest_first), aside, to=me.deck)


def throne_room(me: TrustedPlayer) -> None:
    """You may play an Action card from your hand twice."""
    if card := me.decide([None, *me.kinds(me.hand, "Action")], habits.double):
        me.hand.remove(card)
        me.play(card, times=2)


def treasure_map(me: TrustedPlayer) -> None:
    """Trash this and a Treasure Map from your hand. If you trashed two Treasure Maps, gain 4 Golds onto your deck."""
    holders = [pile for pile in (me.in_play, me.hand) if "Treasure Map" in pile]
    for pile in holders:
        pile.remove("Treasure Map")
    if len(holders) == 2:
        for _ in range(4):
            me.gain("Gold", to=me.deck)


def vassal(me: TrustedPlayer) -> None:
    """Discard the top card of your deck. If it's an Action card, you may play it."""
    for card in me.take(1):
        if me.is_a(card, "Action") and me.may(habits.is_worth_playing(me, card)):
            me.play(card)
        else:
            me.discard.add(card)


def workshop(me: TrustedPlayer) -> None:
    """Gain a card costing up to 4."""
    me.gain_up_to(4)


def text_of(card: Card) -> Callable[..., object] | None:
    """Return a user's own effect, or the function above that has a built-in card's name, if there is one."""
    return card.effect if is_own(card) else globals().get(card.name.lower().replace(" ", "_"))
