"""Piles as counts of each kind of card, packed into one int so that moving cards is an addition."""

from collections.abc import Iterable, Mapping, Sequence
from math import comb, factorial, perm
from operator import mul

from exactcards.engine.counting.packing import Packing
from exactcards.games.dominion.cards import Card, treasure_value


def plain_sources(drawn: int, first: int, second: int) -> tuple[tuple[int, int], int]:
    """Return how many of the plain cards drawn came from each of two piles, and the ordered ways to pick them.

    The draw pile, which has `first` of them, is used up before the discards are shuffled.
    """
    split = min(drawn, first), max(0, drawn - first)
    return split, perm(first, split[0]) * perm(second, split[1])


class Layout(Packing):
    """Gives each kind a field. Field 0 holds *plain* cards: those that no action or question looks at.

    Next come the `watched` cards, each alone. Last, plain cards can be told apart by their coins.
    """

    def __init__(self, watched: Sequence[Card], cards: Iterable[Card], most: int) -> None:
        self.watched = list(watched)
        values = sorted({treasure_value(card) for card in cards if card not in watched})
        self._values = [0, *map(treasure_value, watched), *values]
        super().__init__(len(self._values), (most + 1).bit_length())
        self._plain_shift = self.width * (len(watched) + 1)
        self._units = {card: 1 << self.width * place for place, card in enumerate(watched, 1)}
        self._by_value = {value: 1 << self._plain_shift + self.width * i for i, value in enumerate(values)}
        self._draws: dict[tuple[int, int], list[tuple[int, int, int]]] = {}

    def unit(self, card: Card) -> int:
        """Return the pile of one card."""
        return self._units.get(card) or self._by_value[treasure_value(card)]

    def pile(self, counts: Mapping[Card, int]) -> int:
        return sum(self.unit(card) * count for card, count in counts.items())

    def count(self, pile: int, card: Card) -> int:
        """Return the copies of a watched card."""
        return pile // self._units[card] & self.field_mask if card in self._units else 0

    def coins(self, pile: int) -> int:
        """Return the value of the treasures outside field 0."""
        return sum(map(mul, self._values, self.unpack(pile)))

    def plain(self, pile: int) -> int:
        """Return the plain cards of a pile that tells them apart by their coins."""
        return pile >> self._plain_shift << self._plain_shift

    def lumped(self, pile: int) -> int:
        """Return a pile with its plain cards all moved to field 0."""
        return pile - self.plain(pile) + self.size(pile >> self._plain_shift)

    def draws(self, pile: int, cards: int) -> list[tuple[int, int, int]]:
        """Return what can be drawn, as (cards, the number of ordered ways to draw them, their coins)."""
        found = self._draws.get((pile, cards))
        if found is None:
            if not cards or not pile:
                found = [] if cards else [(0, 1, 0)]
            else:  # take so many of the last kind, and the rest from the others
                place = (pile.bit_length() - 1) // self.width
                shift, value = place * self.width, self._values[place]
                count = pile >> shift
                others = pile - (count << shift)
                found = []
                for taken in range(max(0, cards - self.size(others)), min(count, cards) + 1):
                    own, orders = taken << shift, comb(count, taken) * comb(cards, taken) * factorial(taken)
                    found += [(h + own, w * orders, c + value * taken) for h, w, c in self.draws(others, cards - taken)]
            self._draws[pile, cards] = found
        return found
