"""The player as a card's text sees them: piles that it may change, and the verbs of the rule book."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import permutations, product
from math import prod
from typing import Any, TypeVar

from exactcards.cards.bag import Bag
from exactcards.cards.pile import Pile
from exactcards.cards.shuffled import ShuffledPile
from exactcards.engine.replay import Replay
from exactcards.exact.exact import whole
from exactcards.games.dominion import habits
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.position import NO_CARDS, Position, Task, ways_to_take
from exactcards.games.dominion.supply import Supply
from exactcards.questions.game_object import in_queries
from exactcards.runtime.errors import ExactCardsError, shown, suggestion
from exactcards.runtime.limits import meter

Option = TypeVar("Option")


@in_queries(
    *("hand", "deck", "discard", "in_play", "aside", "actions", "coins", "buys"),
    *("plus", "take", "keep", "gain", "gain_up_to", "play", "cost", "is_a"),
)
class Player:
    """Lives for one run of one card's text. `hand`, `discard`, `in_play` and `aside` are bags, and `deck` a pile.

    `drawn` has the cards that the text has drawn so far.
    """

    def __init__(self, now: Position, kingdom: Kingdom, replay: Replay) -> None:
        self._start, self.kingdom, self._replay = now, kingdom, replay
        self.hand, self.discard = Bag(now.hand), Bag(now.discard)
        self.in_play, self.aside = Bag(now.in_play), Bag(now.aside)
        self.deck = ShuffledPile(NO_CARDS)
        self.deck.layers = now.deck
        self.actions, self.buys, self.coins, self.merchants = now.actions, now.buys, now.coins, now.merchants
        self.supply = now.supply
        self.drawn = self._gained = NO_CARDS
        self._is_built_in = bool(now.tasks) and now.tasks[0].which in kingdom.texts
        self._tasks: list[Task] = []

    def __repr__(self) -> str:
        return "<a Dominion player>"

    def position(self) -> Position:
        """Return the position when the text has ended. Unless it is to run again, what it set aside is discarded."""
        done, *later = self._start.tasks
        discard, aside = self.discard.held, self.aside.held
        if aside and done not in self._tasks:
            discard, aside = discard.joined(aside), NO_CARDS
        piles = self.hand.held, self.deck.layers, discard, (*self._tasks, *later), self.in_play.held, aside
        return Position(*piles, self.actions, self.buys, self.coins, self.merchants, self._supply_left())

    def _supply_left(self) -> Supply:
        """Return the supply, less any new cards that a user's effect has added straight to a pile."""
        if self._is_built_in:
            return self.supply
        added = Counter[str]()
        for pile in self._piles:
            added.update(dict(pile.contents))
        added -= Counter(dict(self._start.owned.joined(self._gained)))
        for card, count in added.items():
            if count > self.supply.left(self.require_card(card)):
                raise ExactCardsError(f"it adds a {card} when the supply has none left; write .gain({card!r})")
        return self.supply.without(added)

    def _require_taken(self, card: str, verb: str) -> None:
        """Raise if a user's effect would make a copy of a card, by not taking it from its pile first."""
        self.require_card(card)
        if not self._is_built_in and self.owned(card) >= self._start.owned.joined(self._gained).copies(card):
            raise ExactCardsError(f".{verb} needs a {card} that is on no pile; first .remove it from one, or .take it")

    def plus(self, *, cards: int = 0, actions: int = 0, coins: int = 0, buys: int = 0) -> None:
        """Give +Cards, +Actions, +Coins and +Buys."""
        if actions or coins or buys:
            self.actions += whole(actions, "actions")
            self.coins += whole(coins, "coins")
            self.buys += whole(buys, "buys")
        if not cards:
            return
        if self._is_built_in:
            # Our own texts draw last of all. So their draw can wait until equal positions have merged.
            self._tasks.append(Task("draw", cards))
        else:
            for card in self.take(cards):
                self.keep(card)

    def take(self, count: int) -> Bag:
        """Take a bag of cards off the deck, and shuffle the discards if it runs out. There may be fewer."""
        ways = ways_to_take(whole(count, "the number of cards"), self.deck.layers, self.discard.held)
        cards, self.deck.layers, self.discard.held = self._replay.chance(ways)
        return Bag(cards)

    def keep(self, card: str) -> None:
        """Put a card that was taken into the hand, so that it counts as drawn."""
        self._require_taken(card, "keep")
        self.hand.add(card)
        self.drawn = self.drawn.plus(card)

    def on_offer(self, most: int, type: str | None = None) -> list[str]:
        """Return the cards that can be gained, up to some cost."""
        cards = [card for card in self.kingdom.piles if self.cost(card) <= most and self.supply.left(card)]
        return [card for card in cards if type is None or self.is_a(card, type)]

    def gain(self, card: str, to: Bag | ShuffledPile | None = None) -> None:
        """Gain a card, unless its pile is empty. It goes to the discards, or `to` a pile."""
        if not isinstance(to := self.discard if to is None else to, Bag | ShuffledPile):
            raise ExactCardsError(f"to= takes one of the player's piles, such as .hand or .deck, not {shown(to)}")
        if self.supply.left(self.require_card(card)):
            (to.add if isinstance(to, Bag) else to.put_on_top)(card)
            self.supply, self._gained = self.supply.without({card: 1}), self._gained.plus(card)

    def gain_up_to(self, cost: int, type: str | None = None, to: Bag | ShuffledPile | None = None) -> None:
        """Gain a card of at most some cost, and perhaps of some type."""
        if options := self.on_offer(whole(cost, "the cost", None), type):
            self.gain(self.decide(options, habits.gain), to)

    def play(self, card: str, times: int = 1) -> None:
        """Put an action in play. It takes effect so many times, once this text has ended."""
        if not self.is_a(card, "Action"):
            raise ExactCardsError(f"{card} is no action, so .play cannot play it; test it with .is_a(card, 'Action')")
        self._require_taken(card, "play")
        self.in_play.add(card)
        meter().states(times := whole(times, "times", 1), "plays")
        self._tasks += [Task("play", card)] * times

    def again(self) -> None:
        """Run this text once more when it has ended. That is a loop in which equal positions merge."""
        self._tasks.append(self._start.tasks[0])

    def require_card(self, card: Any) -> str:
        if type(card) is not str or card not in self.kingdom.cards:
            raise ExactCardsError(f"{shown(card)} is no card of this game; {suggestion(card, self.kingdom.cards)}")
        return card

    def cost(self, card: str) -> int:
        return self.kingdom.cards[self.require_card(card)].cost

    def is_a(self, card: str, type: str) -> bool:
        """Return whether a card is an "Action", a "Treasure" or a "Victory" card."""
        if not isinstance(type, str) or type not in self.kingdom.types:
            hint = (
                "for a pile write to=" if isinstance(type, Bag | ShuffledPile) else suggestion(type, self.kingdom.types)
            )
            raise ExactCardsError(f"{shown(type)} is no type of card; {hint}")
        return self.require_card(card) in self.kingdom.types[type]

    @property
    def _piles(self) -> tuple[Bag | ShuffledPile, ...]:
        return self.hand, self.deck, self.discard, self.in_play, self.aside

    def owned(self, card: str) -> int:
        return sum([pile.contents.copies(card) for pile in self._piles])

    def decide(self, options: Sequence[Option], habit: Callable[..., Any]) -> Option:
        """Return the best of some options, or the one that a habit picks."""
        return self._replay.choice(options, lambda: habit(self, options))

    def may(self, usually: bool = True) -> bool:
        """Return whether the player does something that is optional."""
        return self._replay.choice((True, False), lambda: usually)

    def kinds(self, pile: Bag, type: str | None = None) -> list[str]:
        """Return one of each card in a bag, or of each that has some type."""
        return [card for card, _ in pile.held if type is None or card in self.kingdom.types[type]]

    def selections(self, pile: Bag, most: int | None = None) -> list[tuple[str, ...]]:
        """Return each way to pick some cards of a bag, or none."""
        return _selections(pile.held, most)

    def orderings(self, pile: Bag) -> list[tuple[str, ...]]:
        """Return each way to pick some cards of a bag in an order."""
        return list(dict.fromkeys(order for cards in self.selections(pile) for order in permutations(cards)))


@lru_cache(10_000)
def _selections(cards: Pile[str], most: int | None) -> list[tuple[str, ...]]:
    meter().states(prod(count + 1 for _, count in cards), "choices")
    by_kind = product(*([(card,) * some for some in range(count + 1)] for card, count in cards))
    return [picked for parts in by_kind if len(picked := sum(parts, ())) <= (most or len(picked))]
