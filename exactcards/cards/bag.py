"""Cards in no order, such as a hand, as a game's function holds them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any

from exactcards.cards.lists import read_deck
from exactcards.cards.pile import Pile
from exactcards.cards.vocabulary import current_vocabulary
from exactcards.exact.exact import outcome, whole
from exactcards.questions.ranked_text import unranked
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import meter

# A game sets this to what lists the cards of a bag, so that it can try several orders. Elsewhere they come sorted.
listing_order: ContextVar[Callable[[Pile[Any]], list[Any]] | None] = ContextVar("listing order", default=None)


class Cards:
    """What a bag and a shuffled pile share: their cards can be counted. `contents` has them all, in no order."""

    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]

    @property
    def contents(self) -> Pile[Any]:
        raise NotImplementedError

    def __contains__(self, card_or_tag: object) -> bool:
        return self.count(card_or_tag) > 0

    def count(self, *cards_or_tags: object) -> int:
        """Return how many of the cards are any of those named, or have any of those tags."""
        if not cards_or_tags:
            raise ExactCardsError(".count needs a card or a tag; for the number of all the cards use len(...)")
        counts, names = dict(self.contents), [as_card(name, ".count") for name in cards_or_tags]
        words = current_vocabulary.get()
        return sum([counts[card] for card in (words.matching(counts, names) if words else counts.keys() & names)])


class Bag(Cards):
    """Cards in no order. Make one with `bag`, or by drawing several cards from a pile."""

    __slots__ = ("held",)

    def __init__(self, held: Pile[Any]) -> None:
        self.held = held

    @property
    def contents(self) -> Pile[Any]:
        return self.held

    def __len__(self) -> int:
        return int(self.held.size)

    def __repr__(self) -> str:
        return f"bag({shown(dict(self.held))})"

    def __iter__(self) -> Iterator[Any]:
        order = listing_order.get()
        return iter(order(self.held) if order and len(self.held) > 1 else self.held.cards())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Bag):
            raise ExactCardsError(f"{self!r} is a bag, so it never equals {shown(other)}; compare it with bag([...])")
        return self.held == other.held

    def __add__(self, cards: object) -> "Bag":
        return Bag(self.held.joined(pile_of(cards, "+")))

    def __iadd__(self, cards: object) -> "Bag":
        self.held = (self + cards).held
        return self

    def add(self, card: object) -> None:
        """Put one card in."""
        self.held = self.held.plus(new_card(card, ".add"))

    def remove(self, card: object) -> None:
        """Take one copy of a card out."""
        card = as_card(card, ".remove")
        if not self.held.copies(card):
            raise ExactCardsError(f"{shown(card)} cannot be removed from {self!r}; test for it first, with `in`")
        self.held = self.held.plus(card, -1)


class SortedBag(Bag):
    """A bag whose cards are always listed in sorted order, on which a game may rely."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.held.cards())


def as_card(card: object, taker: str) -> Hashable:
    """Return one card, as a pile holds it. `taker` names what needs it."""
    if type(card) in (str, int):
        return card
    if isinstance(card, Cards | list):
        fix = "put * before it" if taker == ".count" else "go through them with `for`, or write one card as a tuple"
        raise ExactCardsError(f"{taker} takes a card, and {shown(card)} is a collection of cards; {fix}")
    return unranked(outcome(card))


def new_card(card: object, taker: str) -> Hashable:
    """Return a card that enters a pile or a bag, and make it known to the game."""
    plain = as_card(card, taker)
    if words := current_vocabulary.get():
        words.learn_cards([outcome(card)])
    return plain


def pile_of(cards: object, taker: str) -> Pile[Any]:
    """Return the cards of a bag, a pile, a list, a mapping to counts, a deck list, or a word of one-letter cards."""
    if isinstance(cards, Cards):
        return cards.contents
    if isinstance(cards, str) and len(cards) > 1:
        if (words := current_vocabulary.get()) and cards in words.names:
            raise ExactCardsError(f"{taker} takes several cards, and {shown(cards)} is one; put it in square brackets")
        cards = read_deck(cards) if " " in cards else cards
    if isinstance(cards, Mapping):
        return Pile.of({new_card(card, taker): whole(n, f"the count of {shown(card)}") for card, n in cards.items()})
    if not isinstance(cards, Iterable):
        raise ExactCardsError(f"{taker} takes several cards, not {shown(cards)}; put it in square brackets")
    counts: Counter[Hashable] = Counter()
    gauge = meter()
    for number, card in enumerate(cards):
        gauge.states(number, "cards")
        counts[new_card(card, taker)] += 1
    return Pile.of(counts)


def bag(cards: object = ()) -> Bag:
    """Return cards in no order, such as a hand. No answer may rest on the order in which a loop meets them.

    >>> hand = bag(["K", "A"])
    >>> hand.add("K")
    >>> sorted(hand), hand.count("K"), "Q" in hand
    (['A', 'K', 'K'], 2, False)
    """
    return (SortedBag if isinstance(cards, SortedBag) else Bag)(pile_of(cards, "bag"))
