"""The rules of one turn of Dominion, up to the moment of buying, and what then happens between turns.

cards.py has each card's numbers, texts.py what else it does, and habits.py and strategy.py what the player decides.
"""

from collections import Counter
from functools import cache
from typing import TypeAlias

from exactcards.cards.pile import Pile
from exactcards.engine.steps import Chance, Choice, Process, Stop
from exactcards.games.dominion import habits
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.own_texts import OwnTextRunner
from exactcards.games.dominion.player import TrustedPlayer
from exactcards.games.dominion.position import NO_CARDS, Position, Task, shuffled_deck, ways_to_take
from exactcards.games.dominion.text_runner import InText, TextRunner
from exactcards.games.dominion.texts import text_of

BUYING = (Task("buy"),)

State: TypeAlias = Position | InText


class TurnRules(Process[State]):
    """A turn from some position. The event of a move is the pile of cards that it draws, and the result a Position.

    The player follows the habits, unless the choices are left open.
    """

    repeats = False

    def __init__(self, start: Position, kingdom: Kingdom, *, open_choices: bool = False) -> None:
        self.start, self.kingdom, self._open_choices = start, kingdom, open_choices
        self._runner = cache(self._new_runner)
        self._with_text = {name for name, card in kingdom.cards.items() if text_of(card)}

    def step(self, state: State) -> Chance[State] | Choice[State] | Stop:
        if isinstance(state, InText):
            return self._runner(state.start.tasks[0].which).step(state)
        if not state.tasks:
            return self._pick_action(state)
        what, which = state.tasks[0]
        if what == "draw":
            return self._draw(state, which)
        return self._runner(which).step(state) if what == "text" else Stop(state)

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
        held = [card for card, _ in now.hand if card in self.kingdom.types["Action"]] if now.actions else []
        usual = habits.next_action(TrustedPlayer(now, self.kingdom), held) if held else None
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
            tasks = (Task("draw", card.cards),) * bool(card.cards)
            tasks += (Task("text", card.name),) * (card.name in self._with_text)
            now = now._replace(
                tasks=tasks + now.tasks[1:],
                actions=now.actions + card.actions,
                buys=now.buys + card.buys,
                coins=now.coins + card.coins,
            )
        return now

    def _new_runner(self, name: str) -> TextRunner:
        card = self.kingdom.cards[name]
        runner = OwnTextRunner if card.effect else TextRunner
        return runner(card, self.kingdom, self._open_choices, self.with_numbers_given)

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
