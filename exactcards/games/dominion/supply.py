"""The supply of a game for two players, whose piles can run out."""

from collections.abc import Iterable, Mapping

from exactcards.cards.pile import Pile
from exactcards.exact.exact import Number, is_symbolic
from exactcards.games.dominion.cards import BLANK, STARTING_DECK, Card

_KINGDOM_PILE = 10
# The box has 60 Coppers, of which the two starting decks take 14. Their Estates are not part of the pile.
_SIZES = {"Copper": 46, "Silver": 40, "Gold": 30, "Platinum": 12}
_SIZES |= dict.fromkeys(["Estate", "Duchy", "Province", "Colony", "Gardens"], 8)


class Supply(Pile[str]):
    """The piles that cards have been taken from, as sorted pairs of a name and the number left. The rest are full.

    >>> supply = Supply().without({"Smithy": 10, "Gold": 1})
    >>> supply.left("Gold"), supply.left("Village"), supply.empty_piles
    (29, 10, ['Smithy'])
    """

    __slots__ = ()

    def left(self, card: str) -> int:
        return dict(self).get(card, _SIZES.get(card, _KINGDOM_PILE))

    def leaving(self, piles: Mapping[str, int]) -> "Supply":
        """Return the supply with so many cards left in some piles."""
        return Supply(sorted({**dict(self), **piles}.items()))

    def without(self, cards: Mapping[str, int]) -> "Supply":
        """Return the supply after some cards are taken, as far as they are there. A Blank belongs to no pile."""
        taken = {card: count for card, count in cards.items() if count > 0 and card != BLANK.name}
        return self.leaving({card: max(0, self.left(card) - count) for card, count in taken.items()})

    @property
    def empty_piles(self) -> list[str]:
        return [card for card, left in self if not left]

    @property
    def ends_game(self) -> bool:
        empty = self.empty_piles
        return len(empty) >= 3 or "Province" in empty or "Colony" in empty


def supply_beside(decks: Iterable[Mapping[Card, Number]]) -> Supply:
    """Return the supply beside some players' decks. All that they own beyond the starting deck has come from it."""
    supply = Supply()
    for deck in decks:
        numbers = {card: int(count) for card, count in deck.items() if not is_symbolic(count)}
        supply = supply.without({card.name: count - STARTING_DECK.get(card, 0) for card, count in numbers.items()})
    return supply
