"""A shuffled pile, as a game's function holds it. No order is picked: a card is decided only when it is drawn."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple, NoReturn

from exactcards.cards.bag import Bag, Cards, as_card, new_card, pile_of
from exactcards.cards.deck import Deck
from exactcards.cards.order import in_order
from exactcards.cards.pile import Pile
from exactcards.cards.vocabulary import current_vocabulary
from exactcards.exact.exact import whole
from exactcards.exact.field import Scalar
from exactcards.runtime.errors import ExactCardsError, shown

# Without this, the cards that were put on the bottom are kept sorted, so that more histories merge.
bottom_order_is_kept: ContextVar[bool] = ContextVar("bottom order is kept", default=True)


class BottomReached(Exception):
    """A game has drawn down to cards whose order was not kept. It must be explored again."""


class Layers(NamedTuple):
    """Shuffled cards between those that were put on the top and the bottom, which are listed as they will be drawn."""

    top: tuple[Hashable, ...]
    shuffled: Pile[Any]
    bottom: tuple[Hashable, ...]

    @property
    def cards(self) -> Pile[Any]:
        """All the cards, in no order."""
        placed = self.top + self.bottom
        return self.shuffled.joined(Pile(Counter(placed).items())) if placed else self.shuffled

    def draws(self, wanted: int) -> Iterator[tuple[Scalar, Pile[Any], "Layers"]]:
        """Yield each way to draw so many cards: its weight, the cards, and the layers that are left."""
        top, cards, bottom = self
        from_top = top[:wanted]
        from_shuffled = min(wanted - len(from_top), cards.size)
        from_bottom = bottom[: wanted - len(from_top) - from_shuffled]
        if from_bottom and len(set(bottom)) > 1 and not bottom_order_is_kept.get():
            raise BottomReached
        known = Pile.of(Counter(from_top + from_bottom))
        for weight, hand, rest in cards.hands(from_shuffled):
            yield weight, hand.joined(known), Layers(top[wanted:], rest, bottom[len(from_bottom) :])


def not_followed(what: str) -> ExactCardsError:
    """Return the error for a draw, a roll or a choice that is run as ordinary code."""
    return ExactCardsError(
        f"{what} cannot be followed here. In a game, it may not stand in a generator that is kept for later (write "
        "square brackets round that), or in a function that is handed to sorted, min, max or map. "
        "Outside one, write play(function, ...) in place of function(...)"
    )


class ShuffledPile(Cards):
    """A face-down pile. Make one with `shuffled`."""

    __slots__ = ("layers",)

    def __init__(self, cards: Pile[Any]) -> None:
        self.layers = Layers((), cards, ())

    @property
    def contents(self) -> Pile[Any]:
        return self.layers.cards

    def __len__(self) -> int:
        top, cards, bottom = self.layers
        return int(len(top) + cards.size + len(bottom))

    def __repr__(self) -> str:
        top, cards, bottom = self.layers
        placed = [f", with {shown(list(some))} on {side}" for some, side in [(top, "top"), (bottom, "bottom")] if some]
        return f"shuffled({shown(dict(cards))}){''.join(placed)}"

    def __iter__(self) -> NoReturn:
        raise ExactCardsError("the order of a pile is not known; take cards with .draw(), or go through bag(pile)")

    def __eq__(self, other: object) -> NoReturn:
        raise ExactCardsError("the order of a pile is not known, so it cannot be compared; compare bag(pile)")

    def draw(self, n: int | None = None) -> Any:
        """In a game, take the top card, or a bag of the top n cards."""
        raise not_followed(".draw")

    def draws(self, n: object = None) -> Iterator[tuple[Scalar, Any, Layers]]:
        """Yield each way that `draw` can go: its weight, what it gives, and the layers that are left."""
        top, cards, bottom = self.layers
        if n is None and cards and not top:
            for weight, card, rest in cards.draws():
                yield weight, card, Layers(top, rest, bottom)
            return
        wanted = 1 if n is None else whole(n, "the number of cards to draw")
        if wanted > len(self):
            raise ExactCardsError(
                f"{wanted} card{'s' * (wanted != 1)} cannot be drawn from a pile of {len(self)}; test len(pile) first"
            )
        for weight, drawn, left in self.layers.draws(wanted):
            yield weight, drawn.cards()[0] if n is None else Bag(drawn), left

    def put_on_top(self, card: object) -> None:
        """Put a card where it will be drawn next."""
        self.layers = self.layers._replace(top=(new_card(card, ".put_on_top"), *self.layers.top))

    def put_on_bottom(self, card: object) -> None:
        """Put a card where it will be drawn last."""
        bottom = [*self.layers.bottom, new_card(card, ".put_on_bottom")]
        self.layers = self.layers._replace(bottom=tuple(bottom if bottom_order_is_kept.get() else in_order(bottom)))

    def shuffle(self, cards: object = ()) -> None:
        """Shuffle the whole pile, together with copies of some more cards."""
        self.layers = Layers((), self.contents.joined(pile_of(cards, ".shuffle")), ())

    def search(self, card: object) -> Any:
        """Take one copy of a card out, shuffle the rest, and return the card."""
        card = as_card(card, ".search")
        if not self.contents.copies(card):
            fix = "name one card, not a tag" if card in self else "test for it first, with `in`"
            raise ExactCardsError(f"{shown(card)} is not a card in {self!r}; {fix}")
        self.layers = Layers((), self.contents.plus(card, -1), ())
        return card


def shuffled(deck: object, tags: Mapping[Any, object] | None = None) -> ShuffledPile:
    """Return a shuffled pile, from a mapping to counts, a list of cards or a deck list. It is for use in a game.

    `tags` gives names to lists of cards, which `.count` and `in` then know on every pile and bag of the game.
    """
    words = current_vocabulary.get()
    if words is None:
        raise ExactCardsError("shuffled works only inside a game; call it in a function, and hand that to play")
    checked = Deck(deck if isinstance(deck, str | Mapping) else dict(pile_of(deck, "shuffled")), tags, None)
    if checked.symbolic:
        raise ExactCardsError("the counts of a pile must be numbers; in a game only roll takes symbols, as weights")
    words.learn_deck(checked)
    counts: Counter[Hashable] = Counter()
    for card, count in zip(checked.names, checked.counts, strict=True):
        counts[as_card(card, "shuffled")] += count
    return ShuffledPile(Pile.of(counts))
