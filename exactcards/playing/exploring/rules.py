"""The process that a user's function describes."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from exactcards.cards.bag import listing_order
from exactcards.cards.shuffled import BottomReached, bottom_order_is_kept
from exactcards.cards.vocabulary import Question, Vocabulary, current_vocabulary
from exactcards.engine.steps import Chance, Choice, Process, Stop
from exactcards.language.changes import made_outside
from exactcards.language.functions import Function
from exactcards.playing.exploring.bag_orders import BagOrder
from exactcards.playing.exploring.effects import END, START, Effect, Fork, Learner, Payout
from exactcards.playing.exploring.freezing import Freezer, thaw
from exactcards.playing.exploring.places import Frame, Place, State
from exactcards.playing.reading.counters import Part, use_of_result
from exactcards.playing.reading.outside import Outside
from exactcards.questions.alphabetical import Sorts, Texts, current_sorts
from exactcards.questions.ranked_text import alphabets_in_use
from exactcards.questions.user_functions import comparing_outcomes
from exactcards.runtime.context import setting
from exactcards.runtime.errors import unless_refused
from exactcards.runtime.limits import meter

_LONGEST_RUN = 1000  # instructions without a state between them, so that an endless loop is seen to repeat
_MOST_EFFECTS = 50_000  # remembered for one place


class PackMet(Exception):
    """A game has met a card of a pack. It must be explored again, with texts compared in that pack's order."""


class Setup(NamedTuple):
    """How a game is explored. Each default gives the fewest states, and is given up if the game turns out to need more.

    The parts of the result that are `in_state` are not paid out as counters.
    """

    in_state: frozenset[Part] = frozenset()
    keeps_bottom_order: bool = False
    alphabets: frozenset[str] = frozenset()
    alphabetical: frozenset[Texts] = frozenset()  # ranks that are sorted so, to see whether the game expects that


class FunctionRules(Process[State]):
    """The game that a function plays with some arguments. It must be stepped inside `running`.

    The event of a move is its Payout. A game's result is that of its Stop, plus all the payouts on the way.
    """

    def __init__(
        self, function: Function, args: Sequence[Any], outside: Outside, setup: Setup, order: BagOrder
    ) -> None:
        self._outside, self._setup, self.order, self.vocabulary = outside, setup, order, Vocabulary()
        self._learner = Learner(Freezer(outside.constants), self.vocabulary, outside.routines)
        self._asked_at: dict[Question, Place] = {}
        self.listings: list[tuple[State, Effect | Fork]] = []  # each time that an instruction listed a bag
        self.sorts = Sorts(setup.alphabetical)
        self._tick = meter().tick
        routine, scope = outside.routines(function), function.scope_for(args, {})
        self.start = (START,)
        counters = routine.counters_given(use_of_result(setup.in_state), scope)
        self._first = self._learner.first(Frame(routine, counters), scope)
        self.first_place: Place = self._first[0][0]

    @contextmanager
    def running(self, order: BagOrder | None = None) -> Iterator[None]:
        """Set the game up for stepping, perhaps with another order for its bags."""
        with (
            setting(made_outside, self._outside.constants),
            setting(current_vocabulary, self.vocabulary),
            setting(bottom_order_is_kept, self._setup.keeps_bottom_order),
            setting(alphabets_in_use, self._setup.alphabets),
            setting(current_sorts, self.sorts),
            setting(listing_order, order or self.order),
            setting(comparing_outcomes, True),
        ):
            yield

    def require_known_names(self) -> None:
        """Once the game has been explored, raise if it asked about a card that never exists."""
        for question, place in self._asked_at.items():
            if slip := self.vocabulary.slip_in(question):
                raise place.frame.routine.blame(slip, place.instruction)

    def first_to_differ(self, order: BagOrder) -> State | None:
        """Return a state whose instruction does something else if bags are listed in another order."""
        with self.running(order):
            for state, effect in self.listings:
                self._tick()
                order.begin(state[0])
                with unless_refused(), suppress(BottomReached):
                    if self._effect_of(state) == effect:
                        continue
                return state
        return None

    def functions(self) -> list[ast.AST]:
        """Return the syntax tree of each function of the game."""
        return list(self._outside.functions)

    def words(self) -> list[str]:
        """Return the texts that the game has as cards, or that its functions spell out."""
        nodes = [node for function in self.functions() for node in ast.walk(function)]
        written = [node.value for node in nodes if isinstance(node, ast.Constant)]
        return [word for word in [*written, *self.vocabulary.names] if isinstance(word, str)]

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
        self.order.begin(place)
        effect = self._effect_of(state)
        if self.order.was_used:
            self.listings.append((state, effect))
        if not (self.order.was_used and self.order.is_fresh):
            place.effects[place.key(state)] = effect
        if not self.vocabulary.alphabets <= self._setup.alphabets:
            raise PackMet
        while self.vocabulary.new:
            self._asked_at[self.vocabulary.new.pop()] = place
        return effect

    def _effect_of(self, state: State) -> Effect | Fork:
        try:
            return self._learner.learn(state)
        except BottomReached:
            raise
        except Exception as error:
            raise state[0].frame.routine.blame(error, state[0].instruction) from None
