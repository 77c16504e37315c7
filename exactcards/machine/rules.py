"""The process that a user's function describes."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from exactcards.cards.shuffled import BottomReached, bottom_order_is_kept
from exactcards.cards.vocabulary import Question, Vocabulary, current_vocabulary
from exactcards.machine.counters import Part, use_of_result
from exactcards.machine.effects import END, START, Learner, Payout
from exactcards.machine.freezing import Freezer, thaw
from exactcards.machine.outside import Outside
from exactcards.machine.places import Frame, Place, State
from exactcards.process.steps import Chance, Choice, Process, Stop
from exactcards.query.changes import made_outside
from exactcards.query.functions import Function
from exactcards.questions.user_functions import comparing_outcomes
from exactcards.runtime.context import setting
from exactcards.runtime.limits import meter

_LONGEST_RUN = 1000  # instructions without a state between them, so that an endless loop is seen to repeat
_MOST_EFFECTS = 50_000  # remembered for one place


class FunctionRules(Process[State]):
    """The game that a function plays with some arguments. It must be stepped inside `running`.

    The event of a move is its Payout. A game's result is that of its Stop, plus all the payouts on the way. For the
    parts of the result that are `in_state`, there are none.
    """

    def __init__(self, function: Function, args: Sequence[Any], outside: Outside, in_state: frozenset[Part]) -> None:
        self._outside, self._words = outside, Vocabulary()
        self._learner = Learner(Freezer(outside.constants), self._words)
        self._asked_at: dict[Question, Place] = {}
        self._tick = meter().tick
        routine, scope, use = self._learner.routines(function), function.scope_for(args, {}), use_of_result(in_state)
        self.start = (START,)
        self._first = self._learner.first(Frame(routine, routine.counters_given(use, scope)), scope)

    @contextmanager
    def running(self, keeps_bottom_order: bool) -> Iterator[None]:
        """Set the game up for stepping. Once it has been explored, raise if it asked about a card that never exists."""
        with (
            setting(made_outside, self._outside.constants),
            setting(current_vocabulary, self._words),
            setting(bottom_order_is_kept, keeps_bottom_order),
            setting(comparing_outcomes, True),
        ):
            yield
        for question, place in self._asked_at.items():
            if slip := self._words.slip_in(question):
                raise place.frame.routine.blame(slip, place.instruction)

    def words(self) -> list[str]:
        """Return the texts that the game has as cards, or that its functions spell out."""
        nodes = [
            node for routine in self._learner.routines.prepared.values() for node in ast.walk(routine.definition.node)
        ]
        written = [node.value for node in nodes if isinstance(node, ast.Constant)]
        return [word for word in [*written, *self._words.names] if isinstance(word, str)]

    def step(self, state: State) -> Chance[State] | Choice[State] | Stop:
        place = state[0]
        if place is END:
            return Stop(thaw(state[1], {}))
        if place is START:
            return Chance([self._move(1, *self._first)])
        if not place.stops:
            return Chance([self._move(1, state, ())])
        branches, is_choice, view = place.effects.get(place.key(state)) or self._learn(state)
        moves = []
        for label, rearrange, written, paid in branches:
            moves.append(self._move(label, rearrange(state + written), paid))
        return Choice(moves, view) if is_choice else Chance(moves)

    def _move(self, label: Any, state: State, paid: Payout) -> tuple[Any, State, Payout]:
        """Return a move to the next state at which the game may pause, with all that is paid until then."""
        steps = 0
        while not (place := state[0]).stops and steps < _LONGEST_RUN:
            rearrange, written, more = place.effects.get(place.key(state)) or self._learn(state)
            state = rearrange(state + written)
            paid += more
            steps += 1
        return label, state, paid

    def _learn(self, state: State) -> Any:
        place: Place = state[0]
        self._tick()
        if len(place.effects) > _MOST_EFFECTS:
            place.effects.clear()
        try:
            effect = place.effects[place.key(state)] = self._learner.learn(state)
        except BottomReached:
            raise
        except Exception as error:
            raise place.frame.routine.blame(error, place.instruction) from None
        while self._words.new:
            self._asked_at[self._words.new.pop()] = place
        return effect
