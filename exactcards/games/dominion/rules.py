"""The rules of one turn of Dominion, up to the moment of buying, and what then happens between turns.

cards.py has each card's numbers, texts.py what else it does, and habits.py and strategy.py what the player decides.
"""

from collections import Counter
from typing import NamedTuple, TypeAlias

from exactcards.cards.bag import listing_order
from exactcards.cards.pile import Pile
from exactcards.engine.replay import Paused, Replay, Script
from exactcards.engine.steps import Chance, Choice, Process, Stop, surely
from exactcards.games.dominion import habits
from exactcards.games.dominion.drawn_order import Order, require_order_unused
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.player import Player
from exactcards.games.dominion.position import NO_CARDS, Position, Task, shuffled_deck, ways_to_take
from exactcards.runtime.context import setting

BUYING = (Task("buy"),)


class Midway(NamedTuple):
    """A position whose first task is a card's text, and how that text's chances and choices have come out so far."""

    now: Position
    script: Script


State: TypeAlias = Position | Midway


class TurnRules(Process[State]):
    """A turn from some position. The event of a move is the pile of cards that it draws, and the result a Position.

    The player follows the habits, unless the choices are left open.
    """

    repeats = False

    def __init__(self, start: Position, kingdom: Kingdom, *, open_choices: bool = False) -> None:
        self.start, self.kingdom, self._open_choices = start, kingdom, open_choices
        self._order_checked: set[Position] = set()

    def step(self, state: State) -> Chance[State] | Choice[State] | Stop:
        if isinstance(state, Midway):
            return self._follow_text(*state)
        if not state.tasks:
            return self._pick_action(state)
        what, which = state.tasks[0]
        if what == "draw":
            return self._draw(state, which)
        return self._follow_text(state, ()) if what == "text" else Stop(state)

    def _draw(self, now: Position, count: int) -> Chance[State]:
        # The fields after the hand, the deck and the discards are the same whatever is drawn.
        later = self.with_numbers_given(now._replace(tasks=now.tasks[1:]))[3:]
        return Chance(
            [
                (ways, Position(now.hand.joined(cards), deck, discard, *later), cards)
                for ways, (cards, deck, discard) in ways_to_take(count, now.deck, now.discard)
            ]
        )

    def _pick_action(self, now: Position) -> Choice[State]:
        """Play an action, or else go on to the treasures. The option that the habits take is first."""
        held = [card for card, _ in now.hand if now.actions and card in self.kingdom.types["Action"]]
        usual = habits.next_action(Player(now, self.kingdom, Replay((), open_choices=False)), held) if held else None
        options = dict.fromkeys([usual, *held, None]) if self._open_choices else [usual]
        return Choice(
            [(card, self._playing(now, card) if card else self.with_treasures(now), None) for card in options]
        )

    def _playing(self, now: Position, card: str) -> Position:
        hand, in_play, tasks = now.hand.plus(card, -1), now.in_play.plus(card), (Task("play", card),)
        return self.with_numbers_given(now._replace(hand=hand, in_play=in_play, tasks=tasks, actions=now.actions - 1))

    def with_numbers_given(self, now: Position) -> Position:
        """If a card is to be played next, give its Actions, Buys and Coins. Its Cards and its text become tasks."""
        while now.tasks and now.tasks[0].what == "play":
            card = self.kingdom.cards[now.tasks[0].which]
            tasks = (Task("draw", card.cards),) * bool(card.cards) + (Task("text", card.name),) * bool(card.effect)
            now = now._replace(
                tasks=tasks + now.tasks[1:],
                actions=now.actions + card.actions,
                buys=now.buys + card.buys,
                coins=now.coins + card.coins,
            )
        return now

    def _follow_text(self, now: Position, script: Script) -> Chance[State] | Choice[State]:
        listed: list[Pile[str]] = []

        def noting(held: Pile[str]) -> list[str]:
            listed.append(held)
            return held.cards()

        step = self._text_step(Midway(now, script), noting)
        if listed and now not in self._order_checked and (card := now.tasks[0].which) not in self.kingdom.texts:
            self._order_checked.add(now)
            require_order_unused(card, Midway(now, ()), self._step_within_text)
        return step

    def _step_within_text(self, state: State, order: Order) -> Chance[State] | Choice[State] | None:
        return self._text_step(state, order) if isinstance(state, Midway) else None

    def _text_step(self, state: Midway, order: Order) -> Chance[State] | Choice[State]:
        """Return the next step of a card's text. It lists the cards that it takes off the deck in some `order`."""
        (now, script), replay = state, Replay(state.script, open_choices=self._open_choices)
        me = Player(now, self.kingdom, replay)
        own_piles = me.hand, me.discard, me.in_play

        def listing(held: Pile[str]) -> list[str]:
            return held.cards() if any(held is pile.held for pile in own_piles) else order(held)

        try:
            with setting(listing_order, listing):
                self.kingdom.follow_text(now.tasks[0].which, me, replay)
        except Paused as paused:
            return paused.step(lambda answer: Midway(now, (*script, answer)))
        return surely(self.with_numbers_given(me.position()), me.drawn or None)

    def with_treasures(self, now: Position) -> Position:
        """Return the position after all the treasures in hand are played."""
        worth = self.kingdom.coins
        treasures = Pile([pair for pair in now.hand if worth[pair[0]]])
        coins = sum([worth[card] * count for card, count in treasures])
        return now._replace(
            hand=Pile([pair for pair in now.hand if not worth[pair[0]]]),
            in_play=now.in_play.joined(treasures),
            coins=now.coins + coins + (now.merchants if treasures.copies("Silver") else 0),
            tasks=BUYING,
        )


def next_turn(end: Position, kingdom: Kingdom) -> Position:
    """Return the position after a turn's buying and cleaning up, when the next hand is yet to be drawn.

    If the game is then over, the position has no hand to draw and no Buy, so all later turns pass with nothing done.
    """
    owned, discard = dict(end.owned), end.discard.joined(end.hand).joined(end.in_play)
    bought = kingdom.strategy.purchases(end.coins, end.buys, lambda card: owned.get(card.name, 0), end.supply)
    gained = Counter(card.name for card in bought)
    following = Position(NO_CARDS, end.deck, discard.joined(Pile.of(gained)), supply=end.supply.without(gained))
    if following.supply.ends_game:
        return following._replace(deck=shuffled_deck(NO_CARDS), discard=following.owned, tasks=BUYING, buys=0)
    return following
