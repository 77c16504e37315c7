"""Refusing a `choose` that does not say what it sees, while a card that may lie face down is still in play."""

import ast
from collections.abc import Hashable, Iterator
from typing import Any

from exactcards.cards.bag import Bag
from exactcards.cards.shuffled import ShuffledPile
from exactcards.machine.freezing import thaw
from exactcards.machine.hoisting import target_and_call
from exactcards.machine.marks import CARD, NONE, SECRET_PILE, Marked, Marks, Tracker, inside, is_of_pile, spread
from exactcards.machine.places import Place, State
from exactcards.machine.results import as_label
from exactcards.process.decisions import DecisionGraph
from exactcards.query.functions import UNSET, Cell, Function
from exactcards.query.instructions import Kind
from exactcards.query.iterators import Loop
from exactcards.query.scopes import Local
from exactcards.query.values import Lazy
from exactcards.runtime.errors import ExactCardsError

_FIX = "say what the player sees, as in seeing=hand, or write seeing=all if nothing is hidden"


def _after(place: Place, marked: Marked) -> Iterator[tuple[Place, Marked]]:
    """Yield each place that the game goes on to, with the marks there."""
    frame, instruction = place.frame, place.instruction
    for later in place.successors():
        tracker = Tracker(frame.routine.callees, marked, [local for _, local in place.shared])
        if instruction.kind is Kind.RETURN and frame.resumes:
            (caller, call), marks = frame.resumes, tracker.run(instruction.node)
            tracker = Tracker(caller.routine.callees, tracker.marked)
            tracker.assign(target_and_call(call)[0], marks)
        elif instruction.kind is not Kind.CALL:
            tracker.run(instruction.node)
        elif later.frame is frame and later.instruction is instruction.following[0]:
            tracker.assign(target_and_call(instruction)[0], _given_by_call(place, tracker))
        else:
            helper = later.frame.routine.definition
            arguments = tracker.arguments(target_and_call(instruction)[1], helper)
            given = {local: tracker.run(argument) for local, argument in arguments.items()}
            tracker.marked |= dict.fromkeys(helper.parameters.values(), NONE) | given
        yield later, tracker.marked


def _given_by_call(place: Place, tracker: Tracker) -> Marks:
    """Return the marks of what a call gives. An option that the player has chosen is no secret, and has none."""
    target, call = target_and_call(place.instruction)
    if "draw" not in place.calls:
        return CARD if "roll" in place.calls else tracker.run(call)
    routine, (following,) = place.frame.routine, place.instruction.following
    is_burnt = isinstance(target, ast.Name) and routine.scopes.local[target] not in routine.needed[following]
    if is_burnt and isinstance(call.func, ast.Attribute):
        tracker.store(call.func.value, SECRET_PILE)
    return inside(CARD) if call.args or call.keywords else CARD


def _variables(state: State) -> list[tuple[Local, Any]]:
    """Return each variable of a state with its value, and those that its inner functions have captured."""
    labelled: dict[Hashable, Any] = {}
    found = [(local, thaw(frozen, labelled)) for (_, local), frozen in zip(state[0].slots, state[1:], strict=True)]
    for _, held in found:
        if isinstance(function := held.value if isinstance(held, Cell) else held, Function):
            known, captured = dict(found), zip(function.definition.free, function.cells, strict=True)
            found += [(local, cell) for local, cell in captured if local not in known]
    return [(local, held.value if isinstance(held, Cell) else held) for local, held in found]


def _secret(state: State, options: tuple[Hashable, ...], marked: Marked) -> str:
    """Return what a choice would see that may be hidden, in words; or no text if there is nothing."""
    read = {local for _, (_, local) in state[0].touched}
    for local, value in _variables(state):
        marks = marked.get(local, NONE)
        is_collection = isinstance(value, Bag | list | tuple | set | dict)
        if any(map(is_of_pile, marks)) and (is_collection or isinstance(value, ShuffledPile)):
            return f"which cards are in {local.name}, though some were drawn face down"
        if is_collection:
            is_the_options = local in read and list(dict.fromkeys(map(as_label, value))) == list(dict.fromkeys(options))
            holds_card = marks and value and not is_the_options
        else:
            holds_card = marks if isinstance(value, Loop | Lazy) else marks >= CARD and value is not UNSET
        if holds_card:
            return f"{local.name}, which holds a drawn card or a roll"
    return ""


def require_seeing_where_needed(first: Place, graph: DecisionGraph[State]) -> None:
    """Raise if a `choose` with no `seeing`, in a game that has been explored, could see a card that is face down."""
    unsaid = [i for i in graph.options if "choose with no seeing" in graph.states[i][0].calls]
    marked = spread(first, {}, _after) if unsaid else {}
    suspects: dict[Place, list[int]] = {}  # the slots that have marks, or that may hold a function which has
    tried = set()
    for i in unsaid:
        place = (state := graph.states[i])[0]
        if place not in suspects:
            captures = any(local.captured and marks for local, marks in marked[place].items())
            suspects[place] = [k for k, (_, local) in enumerate(place.slots, 1) if captures or marked[place].get(local)]
        if suspects[place] and (key := (place, graph.options[i], *(state[k] for k in suspects[place]))) not in tried:
            tried.add(key)
            if secret := _secret(state, graph.options[i], marked[place]):
                fault = ExactCardsError(f"this choice would see {secret}; {_FIX}")
                raise place.frame.routine.blame(fault, place.instruction)
