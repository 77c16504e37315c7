"""Running one instruction on the values that it reads, to learn what it does to any state that holds them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from exactcards.cards.vocabulary import Vocabulary
from exactcards.exact import arithmetic
from exactcards.exact.exact import Number
from exactcards.exact.field import Scalar
from exactcards.language.changes import require_changeable
from exactcards.language.compiler import TOP, Scope, called
from exactcards.language.functions import UNSET, Function
from exactcards.language.instructions import Instruction, Kind
from exactcards.language.methods import Method
from exactcards.playing.exploring.freezing import Freezer, thaw
from exactcards.playing.exploring.places import Frame, Place, Rearrange, State
from exactcards.playing.reading.counters import Part, Rate
from exactcards.playing.reading.hoisting import target_and_call
from exactcards.playing.reading.moves import UNSAID, choose, is_everything, labelled_options, roll, weighted_outcomes
from exactcards.playing.reading.results import as_result
from exactcards.playing.reading.routines import Routine, Routines, is_countable
from exactcards.questions.user_functions import truth
from exactcards.runtime.errors import ExactCardsError

Payout: TypeAlias = tuple[tuple[Part, Number], ...]  # what is added to some parts of the result
# The next state is ``rearrange(state + written)``.
Effect: TypeAlias = tuple[Rearrange, State, Payout]
Scopes: TypeAlias = dict[int, Scope]  # by depth


class _StartOrEnd:
    """The place of a game that has not begun, or that is over. The state of the latter holds only the result."""

    stops = True


START, END = _StartOrEnd(), _StartOrEnd()
_ONLY_WRITTEN = itemgetter(-2, -1)


class View(NamedTuple):
    """All that a choice with `seeing` shows the player."""

    where: tuple[Instruction, ...]
    options: tuple[Hashable, ...]
    seeing: Hashable


class Fork(NamedTuple):
    """The effects of a call, each with its weight; or with its option, if it `is_choice`."""

    branches: list[tuple[Any, Rearrange, State, Payout]]
    is_choice: bool = False
    view: View | None = None


def _payout(rate: Rate, value: Number) -> Payout:
    return tuple([(part, value if amount == 1 else arithmetic.multiply(amount, value)) for part, amount in rate])


def _pay_out(values: list[Any], rates: Iterable[Rate | None]) -> Payout:
    """Return what some values add to the result, and set them to 0. One that is no number stays as it is."""
    paid: Payout = ()
    for index, rate in enumerate(rates):
        if rate is not None and is_countable(values[index]) and values[index] != 0:
            paid += _payout(rate, values[index])
            values[index] = 0
    return paid


class Learner:
    """Runs instructions for one game. The outcomes of a call share one thawed scope, since freezing only reads it."""

    def __init__(self, freezer: Freezer, words: Vocabulary, routines: Routines) -> None:
        self._freezer, self._words, self.routines = freezer, words, routines

    def first(self, frame: Frame, scope: Scope) -> tuple[State, Payout]:
        """Return the state at the start of the game's own function, and what its arguments pay out."""
        slots = frame.slots_at(frame.routine.entry)
        values = [scope.get(local, UNSET) for _, local in slots]
        paid = _pay_out(values, slots.values())
        frozen, shared = self._freezer.freeze(list(slots), values)
        return (frame.place(frame.routine.entry, shared), *frozen), paid

    def learn(self, state: State) -> Effect | Fork:
        """Return what the instruction of a state does."""
        place: Place = state[0]
        frame, instruction = place.frame, place.instruction
        scopes: Scopes = defaultdict(dict)
        labelled: dict[Hashable, Any] = {}
        for index, (depth, local) in place.touched:
            frozen = state[index]
            scopes[depth][local] = frozen if type(frozen) is int else thaw(frozen, labelled)
        scopes[frame.depth][TOP] = frame.routine.names
        value = instruction.code(scopes[frame.depth])
        if instruction.kind is Kind.CALL:
            return self._call(place, scopes, *value)
        if instruction.kind is Kind.RETURN:
            return self._return(place, scopes, value)
        following = instruction.following[instruction.kind is Kind.TEST and not truth(value)]
        return self._going_to(place, frame, following, scopes)

    def _going_to(self, place: Place, frame: Frame, instruction: Instruction, scopes: Scopes) -> Effect:
        """Return the effect of going on at an instruction with some values."""
        route = place.route(frame, instruction)
        values = [scopes[depth].get(local, UNSET) for depth, local in route.written]
        paid = _pay_out(values, route.rates) if route.rates else ()
        frozen, shared = self._freezer.freeze(route.written, values)
        arrived, rearrange = place.arrival(route, shared)
        return rearrange, (arrived, *frozen), paid

    def _giving(self, place: Place, frame: Frame, call: Instruction, scopes: Scopes, value: object) -> Effect:
        """Return the effect of a call that gives a value."""
        frame.routine.assigner[call](scopes[frame.depth], value)
        return self._going_to(place, frame, call.following[0], scopes)

    def _return(self, place: Place, scopes: Scopes, value: object) -> Effect:
        if place.frame.resumes:
            frame, call = place.frame.resumes
            try:
                return self._giving(place, frame, call, scopes, value)
            except ValueError as error:
                raise frame.routine.blame(error, call) from None
        if value is None and not hasattr(place.instruction.node, "lineno"):  # the linker supplied this None
            raise ExactCardsError("the game can end here without a result; `return` one on every path")
        (result,), _ = self._freezer.freeze([None], [as_result(value)])
        return _ONLY_WRITTEN, (END, result), ()

    def _call(self, place: Place, scopes: Scopes, function: Any, args: list[Any], named: dict[str, Any]) -> Any:
        frame, call = place.frame, place.instruction
        _, node = target_and_call(call)
        giving = partial(self._giving, place, frame, call, scopes)
        if function is roll:
            place.calls.add("roll")
            outcomes = called(node, weighted_outcomes, args, named)
            self._words.learn_cards(value for _, value in outcomes if isinstance(value, str))
            return _chance((weight, giving(value)) for weight, value in outcomes)
        if function is choose:
            options, seeing = called(node, labelled_options, args, named)
            self._words.learn_cards(option for _, option in options if isinstance(option, str))
            view = View((*frame.calls, call), tuple(label for label, _ in options), seeing)
            branches = [(label, *giving(option)) for label, option in _distinct(options)]
            place.calls.add("choose with no seeing" if seeing is UNSAID else "choose")
            return Fork(branches, True, None if seeing is UNSAID or is_everything(seeing) else view)
        if isinstance(function, Method) and function.name == "draw":
            require_changeable(pile := function.owner)
            place.calls.add("draw")
            effects = []
            for weight, drawn, left in called(node, pile.draws, args, named):
                pile.layers = left
                effects.append((weight, giving(drawn)))
            return _chance(effects)
        if isinstance(function, Function):
            effect = self._entering(place, scopes, self.routines(function), function.scope_for(args, named))
        else:
            effect = giving(called(node, function, args, named))
        return _chance([(1, effect)]) if place.stops else effect

    def _entering(self, place: Place, scopes: Scopes, routine: Routine, scope: Scope) -> Effect:
        """Return the effect of calling a helper. Recursion that leaves nothing to be done afterwards is a loop."""
        caller, call = place.frame, place.instruction
        paid = _paid_before_returning(caller, call, scopes[caller.depth]) if caller.is_within(routine) else None
        frame = caller.entered(call, routine) if paid is None else caller.replaced(routine)
        scopes[frame.depth] = scope
        rearrange, written, also_paid = self._going_to(place, frame, routine.entry, scopes)
        return rearrange, written, (paid or ()) + also_paid


def _paid_before_returning(frame: Frame, call: Instruction, scope: Scope) -> Payout | None:
    """Return the payout of the 1 in ``return 1 + again()``; or None if more than that is left to do after the call."""
    if frame.counters.passes_on(call):
        return ()
    (after,), rate = call.following, frame.counters.returned.rate
    if after.kind is not Kind.RETURN or rate is None or frame.counters.use_of_value(call).rate != rate:
        return None
    frame.routine.assigner[call](without_call := dict(scope), 0)
    if not all(is_countable(without_call.get(local)) for local in frame.routine.needed[after]):
        return None
    rest = after.code(without_call)
    return _payout(rate, rest) if is_countable(rest) else None


def _chance(effects: Iterable[tuple[Scalar, Effect]]) -> Fork:
    weights: dict[Effect, Scalar] = {}
    for weight, effect in effects:
        weights[effect] = weights.get(effect, 0) + weight
    return Fork([(weight, *effect) for effect, weight in weights.items()])


def _distinct(options: list[tuple[Hashable, Any]]) -> Iterable[tuple[Hashable, Any]]:
    """Return options without repeats. Two piles that are alike are still two options."""

    def identity(place: int, option: object) -> Hashable:
        try:
            return hash(option), type(option), option
        except TypeError:
            return place

    return {identity(place, option): (label, option) for place, (label, option) in enumerate(options)}.values()
