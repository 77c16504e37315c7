"""The rules of a deal: hands drawn in turn, cards put back, biased draws, and dealing until an event."""

from collections.abc import Hashable, Iterable
from functools import cache
from typing import Any, NamedTuple

from exactcards.cards.deck import Deck
from exactcards.cards.pile import Pile
from exactcards.engine.steps import Chance, Process, Stop, surely
from exactcards.exact.exact import whole
from exactcards.exact.field import Scalar, int_or_scalar
from exactcards.games.deal.draws import Draw, Last, Shape, Total, calls_of, inputs, kinds_for
from exactcards.questions import terms
from exactcards.questions.model import defined
from exactcards.questions.substitution import substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import ExactCardsError


class DealState(NamedTuple):
    place: int  # of the draw that is being made
    leftovers: tuple[tuple[Draw | None, Pile[int]], ...]  # what each earlier draw left, if a later one takes from it
    tallies: tuple[Any, ...]  # what has been seen of each quantity, while that is still needed
    pile: Pile[int] | None = None  # None until the draw has begun
    wanted: int | None = None  # the cards still to draw, or None to draw until an event


class DealRules(Process[DealState]):
    """Makes the draws that a question depends on. The event that ends a draw has the quantities that it completes.

    With `in_turn`, each draw takes from what the one before it left, even where both go on from the same hand.
    """

    repeats = False

    def __init__(self, deck: Deck, question: Term, *, in_turn: bool = False) -> None:
        calls = calls_of(question.leaves)
        self._deck, self._draws = deck, [draw for call in calls for draw in call.draws]
        before = [None, *self._draws]
        self._sources = {draw: before[place] if in_turn else draw.source for place, draw in enumerate(self._draws)}
        self._asked = terms.leaves(question)
        self._quantities = list(dict.fromkeys([*self._asked, *(q for call in calls for q in inputs(call))]))
        self._kinds = kinds_for(deck, question, calls)
        self._biases = [int_or_scalar(deck.weights[kind[0]]) for kind in self._kinds]
        self._one = [Pile.of({kind: 1}) for kind in range(len(self._kinds))]
        self._gains, self._needed = cache(self._gains_of), cache(self._needed_after)
        self._whole_deck = Pile.of({k: sum(deck.counts[card] for card in kind) for k, kind in enumerate(self._kinds)})
        self.start = DealState(0, ((None, self._whole_deck),), (None,) * len(self._quantities))

    def step(self, state: DealState) -> Chance[DealState] | Stop:
        if state.place == len(self._draws):
            return Stop(None)
        if state.pile is None:
            return surely(self._begun(state))
        if state.wanted is not None and not self._deck.biased:
            hands = state.pile.hands(state.wanted)
            return Chance([(ways, *self._ended(self._holding(state, hand, left))) for ways, hand, left in hands])
        if self._is_over(state):
            return surely(*self._ended(state))
        draws = self._next_cards(state.pile)
        return Chance([(weight, self._holding(state, self._one[kind], left), None) for weight, kind, left in draws])

    def _next_cards(self, pile: Pile[int]) -> Iterable[tuple[Scalar, int, Pile[int]]]:
        return pile.draws(self._biases)

    def _begun(self, state: DealState) -> DealState:
        """Shuffle in the cards that go back, and settle how many to draw."""
        draw = self._draws[state.place]
        pile = dict(state.leftovers)[self._sources[draw]]
        for card, count in draw.back.items():
            kind = next(k for k, cards in enumerate(self._kinds) if card in cards)
            pile = pile.plus(
                kind, whole(self._value(count, state), f"the copies of {self._deck.names[card]!r} put back")
            )
        wanted = None if draw.size is None else whole(self._value(draw.size, state), "the number of cards to draw")
        if wanted and type(pile.size) is int and wanted > pile.size:
            raise ExactCardsError(f"{wanted} cards may have to be drawn when {pile.size} are left; draw fewer")
        return self._forgetting(state, ended=False)._replace(pile=pile, wanted=wanted)

    def _is_over(self, state: DealState) -> bool:
        stop = self._draws[state.place].stop
        if state.wanted is not None or not state.pile:
            return not state.wanted
        needs_a_card = state.pile == self._whole_deck and any(type(q.key) is Last for q in terms.leaves(stop))
        return not needs_a_card and bool(self._value(stop, state))

    def _gains_of(self, place: int, hand: Pile[int]) -> list[tuple[int, Term, Any]]:
        """Return each quantity that some cards of a draw count toward, with its number and what they give it."""
        draw, gains = self._draws[place], []
        for i, quantity in enumerate(self._quantities):
            if type(key := quantity.key) is Total and draw in key.draws:
                values = key.values[key.draws.index(draw)]
                gains.append((i, quantity, sum(values[self._kinds[kind][0]] * count for kind, count in hand)))
            elif draw in key.draws:
                gains.append(
                    (i, quantity, hand if type(key) is Shape else self._deck.names[self._kinds[hand[0][0]][0]])
                )
        return [gain for gain in gains if gain[2] != 0 or type(gain[1].key) is Last]

    def _holding(self, state: DealState, hand: Pile[int], left: Pile[int]) -> DealState:
        """Return the state after some cards are drawn."""
        tallies = list(state.tallies)
        for i, quantity, gain in self._gains(state.place, hand):
            if tallies[i] is None or type(quantity.key) is Last:
                tallies[i] = gain
            else:
                tallies[i] = tallies[i].joined(gain) if type(quantity.key) is Shape else tallies[i] + gain
        return DealState(state.place, state.leftovers, tuple(tallies), left, state.wanted and state.wanted - 1)

    def _ended(self, state: DealState) -> tuple[DealState, Hashable]:
        """Return the state before the next draw, and the values of the quantities that are now complete."""
        draw = self._draws[state.place]
        complete = tuple(
            [(q, _read(q, t)) for q, t in zip(self._asked, state.tallies, strict=False) if q.key.draws[-1] is draw]
        )
        left = DealState(state.place, (*state.leftovers, (draw, state.pile or Pile())), state.tallies)
        return self._forgetting(left, ended=True), complete

    def _forgetting(self, state: DealState, *, ended: bool) -> DealState:
        """Return a state with only the piles and tallies that are still needed, so that more histories merge."""
        sources, needed = self._needed(state.place, ended)
        leftovers = tuple([pair for pair in state.leftovers if pair[0] in sources])
        tallies = tuple([tally if keep else None for tally, keep in zip(state.tallies, needed, strict=True)])
        return DealState(state.place + ended, leftovers, tallies)

    def _needed_after(self, place: int, ended: bool) -> tuple[set[Draw | None], list[bool]]:
        later, coming = self._draws[place + 1 :], self._draws[place + ended :]
        rules = terms.together(*(node for draw in later for node in (draw.size, *draw.back.values())))
        needed = [q in terms.leaves(rules) or q.key.draws[-1] in coming for q in self._quantities]
        return {self._sources[draw] for draw in later}, needed

    def _value(self, node: Node, state: DealState) -> Any:
        """Return the value of a size or an event, from what has been drawn so far."""
        values = {q: _read(q, tally) for q, tally in zip(self._quantities, state.tallies, strict=True)}
        return defined(substitute(node, values))


def _read(quantity: Term, tally: Any) -> Any:
    if type(quantity.key) is Shape:
        return tuple(sorted((count for _, count in tally or ()), reverse=True))
    return tally if type(quantity.key) is Last else tally or 0
