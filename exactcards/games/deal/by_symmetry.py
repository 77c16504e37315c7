"""A shortcut for dealing card by card, where the question treats several kinds of card alike.

"Deal until ten ranks have shown" does not care which rank is which. So when one of several alike kinds with the same
number of cards left is drawn, we may pretend that it was the first of them. Thirteen ranks of four cards then make
2,380 states, and not 5^13.
"""

from collections.abc import Iterable

from exactcards.cards.deck import Deck
from exactcards.cards.pile import Pile
from exactcards.exact.field import Scalar
from exactcards.games.deal.draws import Call, Total, marks_for
from exactcards.games.deal.rules import DealRules
from exactcards.questions import terms
from exactcards.questions.substitution import substitute
from exactcards.questions.terms import Term


def applies(deck: Deck, calls: list[Call]) -> bool:
    """Return whether there is just one draw, and it is made card by card."""
    return len(calls) == len(calls[0].draws) == 1 and (deck.biased or calls[0].draws[0].size is None)


class SymmetricDealRules(DealRules):
    def __init__(self, deck: Deck, question: Term) -> None:
        super().__init__(deck, question)
        self._everything = terms.together(question, self._draws[0].stop)
        marks = marks_for(deck, self._everything)
        looks = [(marks[cards[0]], self._whole_deck.copies(kind)) for kind, cards in enumerate(self._kinds)]
        totals = [quantity for quantity in self._quantities if type(quantity.key) is Total]
        self._totals = {tuple(q.key.values[0][cards[0]] for cards in self._kinds): q for q in totals}
        self._first_alike: list[int] = []  # for each kind, the first that it can change places with
        for kind, look in enumerate(looks):
            firsts = (other for other in dict.fromkeys(self._first_alike) if looks[other] == look)
            self._first_alike.append(next((other for other in firsts if self._can_swap(kind, other)), kind))

    def _can_swap(self, a: int, b: int) -> bool:
        """Return whether the question and the stopping event stay the same when two kinds change places."""
        renamed = {}
        for values, quantity in self._totals.items():
            swapped = list(values)
            swapped[a], swapped[b] = values[b], values[a]
            if tuple(swapped) not in self._totals:
                return False
            renamed[quantity] = self._totals[tuple(swapped)]
        return substitute(self._everything, renamed) is self._everything

    def _next_cards(self, pile: Pile[int]) -> Iterable[tuple[Scalar, int, Pile[int]]]:
        merged: dict[tuple[int, int], tuple[Scalar, int, Pile[int]]] = {}
        for draw, (kind, count) in zip(super()._next_cards(pile), pile, strict=True):
            first = merged.get(key := (self._first_alike[kind], count))
            merged[key] = (first[0] + draw[0], first[1], first[2]) if first else draw
        return merged.values()
