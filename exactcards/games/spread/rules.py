"""The rules of a spread, and the quantities that can be asked about it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TypeAlias

from exactcards.cards.pile import Pile
from exactcards.engine.steps import Chance, Process, Stop

State: TypeAlias = tuple[int, Pile[int], int | None]  # the next place, the cards left, and the card before


@dataclass(frozen=True)
class Adjacent:
    """A leaf: the neighbouring pairs whose cards have equal labels. There is a label for each card of the deck."""

    labels: tuple[Hashable, ...]

    def look(self, card: int) -> Hashable:
        """Return all that this quantity sees of a card."""
        return self.labels[card]


@dataclass(frozen=True)
class Matches:
    """A leaf: the places whose card is among those that are called there."""

    calls: tuple[frozenset[int], ...]

    def look(self, card: int) -> Hashable:
        """Return all that this quantity sees of a card."""
        return tuple(card in call for call in self.calls)


class SpreadRules(Process[State]):
    """The cards are laid out one by one. The event of a move is the place, the card before, and the card.

    The card before is remembered only `with_neighbours`, and is otherwise None.
    """

    repeats = False

    def __init__(self, cards: Pile[int], *, with_neighbours: bool) -> None:
        self.start, self._with_neighbours = (0, cards, None), with_neighbours

    def step(self, state: State) -> Chance[State] | Stop:
        place, pile, before = state
        if not pile:
            return Stop(None)
        return Chance(
            [
                (copies, (place + 1, rest, card if self._with_neighbours else None), (place, before, card))
                for copies, card, rest in pile.draws()
            ]
        )
