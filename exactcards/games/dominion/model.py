"""The quantities of a Dominion turn or game, and their answers by the rules."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from exactcards.cards.pile import Pile
from exactcards.games.dominion.cards import Card
from exactcards.games.dominion.rules import Position, Solitaire, TurnPlayed
from exactcards.games.dominion.strategy import Strategy
from exactcards.numbers.digits import decimal
from exactcards.numbers.exact import Number, is_symbolic
from exactcards.numbers.field import Scalar, add_up, divide, expression
from exactcards.process.pairing import plus
from exactcards.questions.model import Law
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import ExactCardsError
from exactcards.solvers.process_model import ProcessModel


@dataclass(frozen=True)
class TurnSetup:
    """The piles when a turn begins. `size` cards are drawn into the hand."""

    hand: dict[Card, Number]
    draw: dict[Card, Number]
    discard: dict[Card, Number]
    size: int
    order: list[Card]

    @property
    def symbolic(self) -> bool:
        return any(map(is_symbolic, self.draw.values()))

    def rules(self) -> Solitaire:
        start = Position(Pile.of(self.hand), Pile.of(self.draw), Pile.of(self.discard), to_draw=self.size)
        return Solitaire(start, self.order)


@dataclass(frozen=True)
class GameSetup:
    """A game from a shuffled deck. `first_turn` is the number by which its user knows the first of its `turns`."""

    deck: dict[Card, int]
    strategy: Strategy
    order: list[Card]
    turns: int
    first_turn: int

    def rules(self) -> Solitaire:
        start = Position(Pile(), Pile.of(self.deck), Pile())
        return Solitaire(start, self.order, self.turns, self.strategy)

    def unfinished(self, share: Scalar) -> ExactCardsError:
        percent, last = decimal(expression(share * 100), 3), self.turns + self.first_turn - 1
        return ExactCardsError(
            f"this depends on turns after the last one, {last}, when {percent}% of games are unfinished; "
            f"play more turns, or ask about min(x, {last}), x <= {last} or distribution(x, upto={last})"
        )


class Key(NamedTuple):
    """What a quantity measures. `number` is the turn, counted from 1, or for "turns_to" the copies to reach."""

    what: str
    number: int = 1
    card: Any = None


class DominionModel(ProcessModel):
    """`setup` is a TurnSetup or a GameSetup. The key of each quantity is a Key."""

    task = "playing the game", ""

    def __init__(self, setup: Any) -> None:
        super().__init__()
        self.setup = setup

    def process(self, question: Term) -> Solitaire:
        return self.setup.rules()

    def after(self, quantity: Term, event: TurnPlayed | Pile[Card]) -> Node:
        what, number, card = quantity.key
        if isinstance(event, Pile):
            count = event.copies(card) if card else event.size
            return count if what == "dealt" else plus(count, quantity) if what == "drawn" else quantity
        if what == "turns_to":
            return 1 if event.owned.copies(card) >= number else plus(1, quantity)
        played, owned = event.in_play.copies(card), event.owned.copies(card)
        values = {"coins": event.coins, "buys": event.buys, "played": played, "owned": owned, "drawn": 0}
        return values.get(what, quantity) if number == event.turn else quantity

    def at_end(self, quantity: Term, result: None) -> Node:
        return quantity  # a goal that was not reached

    def solve(self, question: Term) -> Law:
        weights, denominator = law = super().solve(question)
        if share := add_up(weight for value, weight in weights.items() if isinstance(value, Term)):
            raise self.setup.unfinished(divide(share, denominator))
        return law
