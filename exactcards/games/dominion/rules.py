"""The rules of solitaire Dominion. cards.py has each card's numbers, and strategy.py what the player decides."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from exactcards.cards.pile import Pile
from exactcards.games.dominion import cards
from exactcards.games.dominion.cards import COPPER, ESTATE, SILVER, THRONE_ROOM, Card, is_action, treasure_value
from exactcards.games.dominion.strategy import Strategy
from exactcards.process.steps import Chance, Choice, Process, Stop, surely

HAND_SIZE = 5


class Position(NamedTuple):
    """Where all the player's cards are, and what the turn has given so far."""

    hand: Pile[Card]
    draw: Pile[Card]
    discard: Pile[Card]
    in_play: Pile[Card] = Pile()
    to_draw: int | None = HAND_SIZE  # None once the cards that are due have been drawn
    actions: int = 1
    buys: int = 1
    coins: int = 0
    merchants: int = 0
    turn: int = 1
    is_buying: bool = False

    @property
    def owned(self) -> Pile[Card]:
        return self.hand.joined(self.draw).joined(self.discard).joined(self.in_play)


class TurnPlayed(NamedTuple):
    """The event that ends a turn. The only other event is the pile of cards that reach the hand."""

    turn: int
    coins: int
    buys: int
    in_play: Pile[Card]
    owned: Pile[Card]


def _baron(now: Position, _: Strategy) -> Position:
    """Discard an Estate for +4 coins, or else gain one."""
    now = now._replace(discard=now.discard.plus(ESTATE))
    return now._replace(hand=now.hand.plus(ESTATE, -1), coins=now.coins + 4) if now.hand.copies(ESTATE) else now


def _chapel(now: Position, strategy: Strategy) -> Position:
    """Trash up to 4 cards from your hand."""
    for _ in range(4):
        if card := strategy.to_trash(now.hand, now.owned):
            now = now._replace(hand=now.hand.plus(card, -1))
    return now


def _merchant(now: Position, _: Strategy) -> Position:
    """The first time you play a Silver this turn, +1 coin."""
    return now._replace(merchants=now.merchants + 1)


def _moneylender(now: Position, _: Strategy) -> Position:
    """Trash a Copper from your hand for +3 coins."""
    return now._replace(hand=now.hand.plus(COPPER, -1), coins=now.coins + 3) if now.hand.copies(COPPER) else now


_TEXTS: dict[Card, Callable[[Position, Strategy], Position]] = {
    cards.BARON: _baron,
    cards.CHAPEL: _chapel,
    cards.MERCHANT: _merchant,
    cards.MONEYLENDER: _moneylender,
}


def with_treasures_played(now: Position) -> Position:
    treasures = Pile.of({card: count for card, count in now.hand if treasure_value(card)})
    coins = sum(card.coins * count for card, count in treasures) + (now.merchants if treasures.copies(SILVER) else 0)
    hand = Pile.of({card: count for card, count in now.hand if not treasure_value(card)})
    return now._replace(hand=hand, in_play=now.in_play.joined(treasures), coins=now.coins + coins, is_buying=True)


class Solitaire(Process[Position]):
    """So many turns, from some position. `order` has the actions that get played, the most urgent first."""

    repeats = False

    def __init__(self, start: Position, order: list[Card], turns: int = 1, strategy: Strategy | None = None) -> None:
        self.start, self._order, self._turns, self._strategy = start, order, turns, strategy or Strategy([], [])

    def step(self, now: Position) -> Chance[Position] | Choice[Position] | Stop:
        if now.turn > self._turns:
            return Stop(None)
        if now.to_draw is not None:
            return self._draw(now, now.to_draw)
        if now.is_buying:
            return self._buy_and_clean_up(now)
        # An option is the cards to put in play: none, an action, or a Throne Room and the action that it doubles.
        held = [card for card, _ in now.hand if is_action(card) and card != THRONE_ROOM and now.actions]
        doubled = [(THRONE_ROOM, card) for card in held if now.hand.copies(THRONE_ROOM)]
        options = [(), *((card,) for card in held), *doubled]
        return Choice([(option, self._play(now, option), None) for option in options])

    def choose(self, now: Position, options: Sequence[tuple[Card, ...]]) -> tuple[Card, ...]:
        """Play the first action in the order. If that is a Throne Room, it doubles the next."""
        held = [card for card in self._order if now.hand.copies(card)]
        option = tuple(held[:2] if held[:1] == [THRONE_ROOM] else held[:1])
        return option if option in options else ()

    def _play(self, now: Position, option: tuple[Card, ...]) -> Position:
        if not option:
            return with_treasures_played(now)
        for card in option:
            now = now._replace(hand=now.hand.plus(card, -1), in_play=now.in_play.plus(card))
        action, times = option[-1], len(option)
        for _ in range(times if action in _TEXTS else 0):
            now = _TEXTS[action](now, self._strategy)
        return now._replace(
            to_draw=times * action.cards,
            actions=now.actions - 1 + times * action.actions,
            buys=now.buys + times * action.buys,
            coins=now.coins + times * action.coins,
        )

    def _draw(self, now: Position, count: int) -> Chance[Position]:
        """Draw cards. When the draw pile runs out, the discards are shuffled to make the next."""
        taken, pile, discard = Pile[Card](), now.draw, now.discard
        if type(pile.size) is int and count > pile.size:
            taken, pile, discard, count = pile, discard, Pile(), min(count - pile.size, discard.size)
        moves = []
        for ways, drawn, left in pile.hands(count):
            hand = now.hand.joined(taken).joined(drawn)
            reached = taken.joined(drawn) if now.in_play else hand  # a first hand may have been given
            moves.append((ways, now._replace(hand=hand, draw=left, discard=discard, to_draw=None), reached))
        return Chance(moves)

    def _buy_and_clean_up(self, now: Position) -> Chance[Position]:
        for card in self._strategy.purchases(now.coins, now.buys, dict(now.owned)):
            now = now._replace(discard=now.discard.plus(card))
        following = Position(Pile(), now.draw, now.discard.joined(now.hand).joined(now.in_play), turn=now.turn + 1)
        return surely(following, TurnPlayed(now.turn, now.coins, now.buys, now.in_play, now.owned))
