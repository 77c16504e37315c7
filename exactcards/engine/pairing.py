"""Pairing the state of a game with what is still open of a question about it.

Take "at least two aces in three cards". After a king, an ace and after an ace, a king the piles are the same, and so
is the remainder, "at least one more ace". So those two histories merge. After two aces the remainder is plain true,
and the game need not be played on.
"""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import Any, TypeAlias

from exactcards.engine.steps import Chance, Process, Stop
from exactcards.questions import terms
from exactcards.questions.substitution import Substituter, substitute
from exactcards.questions.terms import Node, Term

Pair: TypeAlias = tuple[Any, Node]
Reader: TypeAlias = Callable[[Term, Any], Node]


def plus(amount: object, quantity: Term) -> Node:
    """Return what a running count becomes when it gains an amount. The quantity then stands for what is to come."""
    return terms.linear(amount, [(quantity, 1)])


class Paired(Process[Pair]):
    """The process that plays a game only until a question is settled, and stops with the answer.

    ``after(quantity, event)`` is what a quantity becomes by an event: a value, `plus` something, or itself.
    ``at_end(quantity, result)`` is its value where the game stops. With `to_the_end`, every game is played out.
    """

    def __init__(
        self, game: Process[Any], question: Node, after: Reader, at_end: Reader, *, to_the_end: bool = False
    ) -> None:
        self.start, self.repeats = (game.start, question), game.repeats
        self._quantities = terms.leaves(question)
        self._after, self._at_end, self._to_the_end = after, at_end, to_the_end
        self._follow = lru_cache(2000)(game.follow)  # one state of the game may come with many remainders
        self._news, self._substituter = cache(self._news_of), cache(Substituter)

    def _news_of(self, event: Hashable) -> tuple[Substituter, tuple[Node, ...]]:
        """Return what puts values in for the quantities that an event changes, and those values."""
        changed = {q: value for q in self._quantities if (value := self._after(q, event)) is not q}
        return self._substituter(tuple(changed)), tuple(changed.values())

    def step(self, state: Pair) -> Chance[Pair] | Stop:
        position, remainder = state
        if not (isinstance(remainder, Term) or self._to_the_end):
            return Stop(remainder)
        step = self._follow(position)
        if isinstance(step, Stop):
            return Stop(substitute(remainder, {q: self._at_end(q, step.result) for q in terms.leaves(remainder)}))
        moves = []
        remainders: dict[Hashable, Node] = {None: remainder}  # by event
        for weight, target, event in step.moves:
            if event not in remainders:
                put_in, values = self._news(event)
                remainders[event] = put_in(remainder, values)
            rest = remainders[event]
            moves.append((weight, (target if isinstance(rest, Term) or self._to_the_end else None, rest), None))
        return Chance(moves)
