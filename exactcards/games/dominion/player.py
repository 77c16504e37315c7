"""The player as a card's text sees them: piles that it may change, and the verbs of the rule book."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations, product
from math import prod
from typing import Any

from exactcards.cards.bag import Bag, SortedBag
from exactcards.cards.pile import Pile
from exactcards.cards.shuffled import ShuffledPile
from exactcards.exact.exact import whole
from exactcards.exact.field import Scalar
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.position import NO_CARDS, Position, Task, ways_to_take
from exactcards.language.records import Fork, Record
from exactcards.questions.game_object import in_queries
from exactcards.runtime.errors import ExactCardsError, shown, suggestion
from exactcards.runtime.limits import meter

_PUBLIC = (
    *("hand", "deck", "discard", "in_play", "aside", "actions", "coins", "buys"),
    *("plus", "take", "keep", "gain", "gain_up_to", "play", "cost", "is_a"),
)


class Player(Record):
    """Lives for one run of one card's text. `hand`, `discard`, `in_play` and `aside` are bags, and `deck` a pile.

    `drawn` has the cards that the text has drawn so far. A verb that can go several ways returns a Fork. The text gets
    the value of each way in turn, so it sees only the value, and the verb's type is Any.
    """

    def __init__(self, now: Position, kingdom: Kingdom, open_choices: bool = False) -> None:
        self.kingdom, self._open_choices = kingdom, open_choices
        self.hand, self.discard, self.in_play = SortedBag(now.hand), SortedBag(now.discard), SortedBag(now.in_play)
        self.aside, self.deck = Bag(now.aside), ShuffledPile(NO_CARDS)
        self.deck.layers = now.deck
        self.actions, self.buys, self.coins, self.merchants = now.actions, now.buys, now.coins, now.merchants
        self.supply, self.drawn = now.supply, NO_CARDS
        self._tasks: tuple[Task, ...] = ()

    def __repr__(self) -> str:
        return "<a Dominion player>"

    def position(self, start: Position) -> Position:
        """Return the position when the text has ended. Unless it is to run again, what it set aside is discarded."""
        discard, aside = self.discard.held, self.aside.held
        if aside and start.tasks[0] not in self._tasks:
            discard, aside = discard.joined(aside), NO_CARDS
        piles = self.hand.held, self.deck.layers, discard, self._tasks + start.tasks[1:], self.in_play.held, aside
        return Position(*piles, self.actions, self.buys, self.coins, self.merchants, self.supply)

    def plus(self, *, cards: int = 0, actions: int = 0, coins: int = 0, buys: int = 0) -> Any:
        """Give +Cards, +Actions, +Coins and +Buys."""
        if actions or coins or buys:
            self.actions += whole(actions, "actions")
            self.coins += whole(coins, "coins")
            self.buys += whole(buys, "buys")
        return self._draw(cards) if cards else None

    def _draw(self, count: int) -> Fork | None:
        def ways(hand: Pile[str], drawn: Pile[str]) -> Iterator[tuple[Scalar, None]]:
            for weight, cards in self._ways_to_take(count):
                self.hand.held, self.drawn = hand.joined(cards.held), drawn.joined(cards.held)
                yield weight, None

        return Fork(ways(self.hand.held, self.drawn))

    def take(self, count: int) -> Any:
        """Take a bag of cards off the deck, and shuffle the discards if it runs out. There may be fewer."""
        return Fork(self._ways_to_take(count))

    def _ways_to_take(self, count: int) -> Iterator[tuple[Scalar, Bag]]:
        for weight, taken in ways_to_take(whole(count, "the number of cards"), self.deck.layers, self.discard.held):
            cards, self.deck.layers, self.discard.held = taken
            yield weight, Bag(cards)

    def keep(self, card: str) -> None:
        """Put a card that was taken into the hand, so that it counts as drawn."""
        self._require_taken(card, "keep")
        self.hand.add(card)
        self.drawn = self.drawn.plus(card)

    def _require_taken(self, card: str, verb: str) -> None:
        """Raise if a text would make a copy of a card, by not taking it from its pile first."""

    def on_offer(self, most: int, type: str | None = None) -> list[str]:
        """Return the cards that can be gained, up to some cost."""
        cards = [card for card in self.kingdom.piles if self.cost(card) <= most and self.supply.left(card)]
        return [card for card in cards if type is None or self.is_a(card, type)]

    def _destination(self, to: object) -> Bag | ShuffledPile:
        if not isinstance(to := self.discard if to is None else to, Bag | ShuffledPile):
            raise ExactCardsError(f"to= takes one of the player's piles, such as .hand or .deck, not {shown(to)}")
        return to

    def gain(self, card: str, to: Bag | ShuffledPile | None = None) -> None:
        """Gain a card, unless its pile is empty. It goes to the discards, or `to` a pile."""
        to = self._destination(to)
        if self.supply.left(self.require_card(card)):
            _put(card, to)
            self.supply = self.supply.without({card: 1})

    def gain_up_to(self, cost: int, type: str | None = None, to: Bag | ShuffledPile | None = None) -> Any:
        """Gain a card of at most some cost, and perhaps of some type."""
        options = self.on_offer(whole(cost, "the cost", None), type)
        return Fork(self._ways_to_gain(options, self._destination(to)), is_choice=True) if options else None

    def _ways_to_gain(self, options: list[str], to: Bag | ShuffledPile) -> Iterator[tuple[str, None]]:
        part = "held" if isinstance(to, Bag) else "layers"
        fields, cards = dict(vars(self)), getattr(to, part)
        for card in self._tried(options, Player.usual_gain):
            self.gain(card, to)
            yield card, None
            vars(self).update(fields)  # which undoes the gain
            setattr(to, part, cards)

    def usual_gain(self, options: Sequence[str]) -> str:
        """Return the first of some cards that the strategy wants, or else the best treasure."""
        wanted = self.kingdom.strategy.first_wanted(lambda c: c.name in options, lambda c: self.owned(c.name))
        return wanted.name if wanted else next((c for c in ("Gold", "Silver", "Copper") if c in options), options[0])

    def _tried(self, options: Sequence[Any], habit: Callable[..., Any]) -> Sequence[Any]:
        """Return the option that a habit picks, and with open choices the others. Being first, it wins a tie."""
        if len(options) == 1:
            return options
        return list(dict.fromkeys([habit(self, options), *(options if self._open_choices else ())]))

    def play(self, card: str, times: int = 1) -> None:
        """Put an action in play. It takes effect so many times, once this text has ended."""
        if not self.is_a(card, "Action"):
            raise ExactCardsError(f"{card} is no action, so .play cannot play it; test it with .is_a(card, 'Action')")
        self._require_taken(card, "play")
        self.in_play.add(card)
        meter().states(times := whole(times, "times", 1), "plays")
        self._tasks += (Task("play", card),) * times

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

    def owned(self, card: str) -> int:
        return sum([p.contents.copies(card) for p in (self.hand, self.deck, self.discard, self.in_play, self.aside)])


@in_queries(*_PUBLIC)
class CheckedPlayer(Player):
    """The player in a user's own effect, which may not make cards out of nothing."""

    def __init__(self, now: Position, kingdom: Kingdom, open_choices: bool = False) -> None:
        super().__init__(now, kingdom, open_choices)
        self._accounted_for = now.owned  # and later those that are gained

    def position(self, start: Position) -> Position:
        """Any new cards that the effect has added straight to a pile come from the supply."""
        end = super().position(start)
        added = Counter(dict(end.owned)) - Counter(dict(self._accounted_for))
        for card, count in added.items():
            if count > self.supply.left(self.require_card(card)):
                raise ExactCardsError(f"it adds a {card} when the supply has none left; write .gain({card!r})")
        return end._replace(supply=self.supply.without(added))

    def _require_taken(self, card: str, verb: str) -> None:
        if self.owned(self.require_card(card)) >= self._accounted_for.copies(card):
            raise ExactCardsError(f".{verb} needs a {card} that is on no pile; first .remove it from one, or .take it")

    def gain(self, card: str, to: Bag | ShuffledPile | None = None) -> None:
        if self.supply.left(self.require_card(card)):
            self._accounted_for = self._accounted_for.plus(card)
        super().gain(card, to)


@in_queries(
    *_PUBLIC, "decide", "may", "move", "again", "reward_first_silver", "empty_piles", "kinds", "selections", "orderings"
)
class TrustedPlayer(Player):
    """The player in a built-in text, who has a few more verbs."""

    def _draw(self, count: int) -> None:
        """Our own texts draw last of all. So their draw can wait until equal positions have merged."""
        self._tasks += (Task("draw", count),)

    def decide(self, options: Sequence[Any], habit: Callable[..., Any]) -> Any:
        """Give the best of some options, or the one that a habit picks."""
        return Fork([(option, option) for option in self._tried(options, habit)], is_choice=True)

    def may(self, usually: bool = True) -> Any:
        """Give whether the player does something that is optional."""
        return self.decide((True, False), lambda *_: usually)

    def move(self, cards: Sequence[str], source: Bag, to: Bag | ShuffledPile | None = None) -> None:
        """Take some cards from a bag, and trash them or put them on a pile. The first of them ends on top."""
        for card in reversed(cards):
            source.remove(card)
            if to is not None:
                _put(card, to)

    def again(self, card: str) -> None:
        """Run a card's text once more when this one has ended."""
        self._tasks += (Task("text", card),)

    def reward_first_silver(self) -> None:
        self.merchants += 1

    @property
    def empty_piles(self) -> int:
        return len(self.supply.empty_piles)

    def kinds(self, pile: Bag, type: str | None = None) -> list[str]:
        """Return one of each card in a bag, or of each that has some type."""
        return [card for card, _ in pile.held if type is None or card in self.kingdom.types[type]]

    def selections(self, pile: Bag, most: int | None = None) -> list[tuple[str, ...]]:
        """Return each way to pick some cards of a bag, or none."""
        return _selections(pile.held, most)

    def orderings(self, pile: Bag) -> list[tuple[str, ...]]:
        """Return each way to pick some cards of a bag in an order."""
        return list(dict.fromkeys(order for cards in self.selections(pile) for order in permutations(cards)))


def _put(card: str, to: Bag | ShuffledPile) -> None:
    (to.add if isinstance(to, Bag) else to.put_on_top)(card)


@lru_cache(10_000)
def _selections(cards: Pile[str], most: int | None) -> list[tuple[str, ...]]:
    meter().states(prod(count + 1 for _, count in cards), "choices")
    by_kind = product(*([(card,) * some for some in range(count + 1)] for card, count in cards))
    return [picked for parts in by_kind if len(picked := sum(parts, ())) <= (most or len(picked))]
