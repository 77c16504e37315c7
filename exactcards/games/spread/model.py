"""Questions about a spread: by its rules, or by rook polynomials where they are about one count."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import factorial

from exactcards.cards.pile import Pile
from exactcards.engine.pairing import plus
from exactcards.engine.process_model import ProcessModel
from exactcards.exact.field import Scalar
from exactcards.games.spread import by_rooks
from exactcards.games.spread.rules import Adjacent, SpreadRules
from exactcards.questions import terms
from exactcards.questions.model import Law
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter


class SpreadModel(ProcessModel):
    task = "laying out the row", "ask about one count at a time"

    def __init__(self, copies: Sequence[int]) -> None:
        super().__init__()
        self._copies = copies

    def process(self, question: Term) -> SpreadRules:
        """Cards that the question sees alike are all taken for the first of them."""
        asked = [quantity.key for quantity in terms.leaves(question)]
        firsts: dict[Hashable, int] = {}
        cards: Counter[int] = Counter()
        for card, count in enumerate(self._copies):
            cards[firsts.setdefault(tuple(leaf.look(card) for leaf in asked), card)] += count
        return SpreadRules(Pile.of(cards), with_neighbours=any(type(leaf) is Adjacent for leaf in asked))

    def after(self, quantity: Term, event: tuple[int, int | None, int]) -> Node:
        leaf, (place, before, card) = quantity.key, event
        if type(leaf) is Adjacent:
            return plus(1, quantity) if before is not None and leaf.look(before) == leaf.look(card) else quantity
        is_match = int(place < len(leaf.calls) and card in leaf.calls[place])
        return plus(is_match, quantity) if place + 1 < len(leaf.calls) else is_match

    def at_end(self, quantity: Term, result: None) -> Node:
        return 0

    def shortcut(self, question: Term) -> Law | None:
        if len(question.leaves) > 1:
            return None
        if question.op != "leaf":
            return self.through_part(question)
        leaf = question.key
        return by_rooks.adjacent(leaf, self._copies) if type(leaf) is Adjacent else by_rooks.matches(leaf, self._copies)

    def outcomes(self, quantities: Sequence[Term]) -> Scalar:
        cards = sum(self._copies)
        meter().bits(cards * cards.bit_length())
        return factorial(cards)
