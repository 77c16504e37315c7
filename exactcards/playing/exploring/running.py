"""One game's function, set up to be run an instruction at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

from exactcards.cards.bag import listing_order
from exactcards.cards.pile import Pile
from exactcards.cards.shuffled import BottomReached, bottom_order_is_kept
from exactcards.cards.vocabulary import Question, Vocabulary, current_vocabulary
from exactcards.language.changes import made_outside
from exactcards.language.functions import Function
from exactcards.language.values import SlotsNeeded
from exactcards.playing.exploring.bag_orders import BagOrder
from exactcards.playing.exploring.freezing import Freezer
from exactcards.playing.exploring.points import Frame, Point
from exactcards.playing.exploring.stepping import Effect, Stepper
from exactcards.playing.reading.counters import USE_OF_RESULT
from exactcards.playing.reading.inputs import Inputs
from exactcards.playing.reading.payouts import Part
from exactcards.questions.alphabetical import Sorts, Texts, current_sorts
from exactcards.questions.ranked_text import alphabets_in_use
from exactcards.questions.user_functions import comparing_outcomes
from exactcards.runtime.errors import BudgetError, unless_refused
from exactcards.runtime.limits import meter


class PackMet(Exception):
    """A game has met a card of a pack. It must be explored again, with texts compared in that pack's order."""


class Setup(NamedTuple):
    """How a game is explored. Each default gives the fewest states, and is given up if the game turns out to need more.

    What is paid to the parts of the result that are `in_state` is added up in the state.
    """

    in_state: frozenset[Part] = frozenset()
    keeps_bottom_order: bool = False
    alphabets: frozenset[str] = frozenset()
    alphabetical: frozenset[Texts] = frozenset()  # ranks that are sorted so, to see whether the game expects that


class Runner:
    """Gives the effect of each instruction, inside `running`, and notes what the checks will want to know."""

    def __init__(self, function: Function, args: Sequence[Any], inputs: Inputs, setup: Setup, order: BagOrder) -> None:
        self.inputs, self.setup, self.order = inputs, setup, order
        self.freezer, self.vocabulary, self.sorts = Freezer(inputs.constants), Vocabulary(), Sorts(setup.alphabetical)
        self.listings: list[tuple[Point, Mapping[int, int], Effect]] = []  # each run that went through a bag
        self._asked_at: dict[Question, Point] = {}
        self._stepper, self._tick = Stepper(self.freezer, self.vocabulary, inputs.routines), meter().tick
        routine, scope = inputs.routines(function), function.scope_for(args, {})
        self.first = self._stepper.first(Frame(routine, routine.counters_given(USE_OF_RESULT, scope)), scope)

    @contextmanager
    def running(self, order: Callable[[Pile[Any]], list[Any]] | None = None) -> Iterator[None]:
        """Set the game up, perhaps with another order for its bags."""
        settings: dict[ContextVar[Any], object] = {
            made_outside: self.inputs.constants,
            current_vocabulary: self.vocabulary,
            bottom_order_is_kept: self.setup.keeps_bottom_order,
            alphabets_in_use: self.setup.alphabets,
            current_sorts: self.sorts,
            listing_order: order or self.order,
            comparing_outcomes: True,
        }
        tokens = [variable.set(value) for variable, value in settings.items()]
        try:
            yield
        finally:
            for token in tokens:
                token.var.reset(token)

    def effect(self, point: Point, known: Mapping[int, int]) -> Effect:
        """Return what the instruction of a point does, given some slots. It raises SlotsNeeded if it reads another."""
        self._tick()
        self.order.begin(point)
        effect = self._effect(point, known)
        if self.order.was_used:
            if self.order.is_fresh and len(known) < point.width:  # so that each state gets an order of its own
                raise SlotsNeeded(range(point.width))
            self.listings.append((point, known, effect))
        if not self.vocabulary.alphabets <= self.setup.alphabets:
            raise PackMet
        while self.vocabulary.new:
            self._asked_at[self.vocabulary.new.pop()] = point
        return effect

    def _effect(self, point: Point, known: Mapping[int, int]) -> Effect:
        try:
            return self._stepper.effect(point, known)
        except BottomReached:
            raise
        except Exception as error:
            if len(known) < point.width and not isinstance(error, BudgetError):  # an Unread field may be the cause
                raise SlotsNeeded(range(point.width)) from None
            raise point.blame(error) from None

    def require_known_names(self) -> None:
        """Once the game has been explored, raise if it asked about a card that never exists."""
        for question, point in self._asked_at.items():
            if slip := self.vocabulary.slip_in(question):
                raise point.blame(slip)
        self._asked_at.clear()

    def first_to_differ(self, order: BagOrder) -> Point | None:
        """Return a point whose instruction does something else if bags are listed in another order."""
        with self.running(order):
            for point, known, effect in self.listings:
                self._tick()
                order.begin(point)
                with unless_refused(), suppress(BottomReached, SlotsNeeded):
                    if self._effect(point, known) == effect:
                        continue
                return point
        return None
