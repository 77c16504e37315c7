"""Refusing a `choose` that does not say what it sees, while a card that may lie face down is still in play."""

import ast
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from typing import Any

from exactcards.cards.bag import Bag
from exactcards.engine.decisions import DecisionGraph
from exactcards.language.functions import UNSET, Cell, Function
from exactcards.language.instructions import Instruction, Kind
from exactcards.language.iterators import Loop
from exactcards.language.scopes import Local
from exactcards.language.values import Lazy
from exactcards.playing.checks.marks import (
    CARD,
    KEYS,
    NONE,
    SECRET_PILE,
    Marked,
    Marks,
    Tracker,
    inside,
    is_of_pile,
    spread,
)
from exactcards.playing.exploring.freezing import thaw
from exactcards.playing.exploring.places import Place, State
from exactcards.playing.reading.hoisting import target_and_call
from exactcards.playing.reading.needs import reads
from exactcards.playing.reading.results import as_label
from exactcards.runtime.errors import ExactCardsError

_FIX = "say what the player sees, as in seeing=hand, or write seeing=all if nothing is hidden"


class _Flow:
    """The `marked` variables at each place of a game, if some draws and rolls are the `sources` of marks.

    The pile of a draw that is `burnt` becomes a secret. The game `has_looked` if it ever uses a card from the sources.
    """

    def __init__(self, first: Place, sources: Container[Instruction], burnt: Container[Instruction] = ()) -> None:
        self._sources, self._burnt, self.has_looked = sources, burnt, False
        self.marked = spread(first, {}, self._after)

    def _after(self, place: Place, marked: Marked) -> Iterator[tuple[Place, Marked]]:
        """Yield each place that the game goes on to, with the marks there."""
        frame, instruction = place.frame, place.instruction
        if instruction.kind is Kind.RETURN and not frame.resumes:
            tracker = Tracker(frame.routine.callees, marked)
            self.has_looked |= tracker.look(instruction.node) or tracker.has_looked
        for later in place.successors():
            tracker = Tracker(frame.routine.callees, marked, [local for _, local in place.shared])
            if instruction.kind is Kind.RETURN and frame.resumes:
                (caller, call), marks = frame.resumes, tracker.run(instruction.node)
                resumed = Tracker(caller.routine.callees, tracker.marked)
                resumed.assign(target_and_call(call)[0], marks)
                tracker.marked = resumed.marked
            elif instruction.kind is not Kind.CALL:
                (tracker.look if instruction.kind is Kind.TEST else tracker.run)(instruction.node)
            elif later.frame is frame and later.instruction is instruction.following[0]:
                tracker.assign(target_and_call(instruction)[0], self._given_by_call(place, tracker))
            else:
                helper = later.frame.routine.definition
                arguments = tracker.arguments(target_and_call(instruction)[1], helper)
                given = {local: tracker.run(argument) for local, argument in arguments.items()}
                tracker.marked |= dict.fromkeys(helper.parameters.values(), NONE) | given
            self.has_looked |= tracker.has_looked
            yield later, tracker.marked

    def _given_by_call(self, place: Place, tracker: Tracker) -> Marks:
        """Return the marks of what a call gives. An option that the player has chosen is no secret, and has none."""
        _, call = target_and_call(place.instruction)
        marks = tracker.run(call)
        if place.instruction in self._burnt and isinstance(call.func, ast.Attribute):
            tracker.store(call.func.value, SECRET_PILE)
        if place.instruction not in self._sources:
            return marks
        return inside(CARD) if "draw" in place.calls and (call.args or call.keywords) else CARD


def _marks_in_game(first: Place) -> dict[Place, Marked]:
    places = _Flow(first, ()).marked
    draws = {place.instruction for place in places if "draw" in place.calls}
    rolls = {place.instruction for place in places if "roll" in place.calls}
    return _Flow(first, draws | rolls, {draw for draw in draws if not _Flow(first, [draw]).has_looked}).marked


def _variables(state: State) -> list[tuple[Local, Any]]:
    """Return each variable of a state with its value, and those that its inner functions have captured."""
    labelled: dict[Hashable, Any] = {}
    found = [(local, thaw(frozen, labelled)) for (_, local), frozen in zip(state[0].slots, state[1:], strict=True)]
    for _, held in found:
        if isinstance(function := held.value if isinstance(held, Cell) else held, Function):
            known, captured = dict(found), zip(function.definition.free, function.cells, strict=True)
            found += [(local, cell) for local, cell in captured if local not in known]
    return [(local, held.value if isinstance(held, Cell) else held) for local, held in found]


def _holder_of_card(state: State, options: tuple[Hashable, ...], marked: Marked) -> Local | None:
    """Return a variable that holds a drawn card or a roll, and is not just the options of the choice."""
    place: Place = state[0]
    read = reads(place.instruction.node, place.frame.routine.scopes) | {local for _, local in place.shared}
    for local, value in _variables(state):
        marks = frozenset(mark for mark in marked.get(local, NONE) if not is_of_pile(mark))
        if isinstance(value, Bag | list | tuple | set | dict):
            as_listed = set if isinstance(value, Bag | set) else list
            held, offered = (as_listed(dict.fromkeys(cards)) for cards in (map(as_label, value), options))
            is_the_options = local in read and held == offered
            if (marks if isinstance(value, dict) else marks - KEYS) and value and not is_the_options:
                return local
        elif marks if isinstance(value, Loop | Lazy) else marks >= CARD and value is not UNSET:
            return local
    return None


def _refusal(place: Place, secret: str) -> BaseException:
    return place.frame.routine.blame(ExactCardsError(f"this choice would see {secret}; {_FIX}"), place.instruction)


def require_seeing_where_needed(
    first: Place, graph: DecisionGraph[State], best_options: Callable[[int], Iterable[Hashable]]
) -> None:
    """Raise if a `choose` with no `seeing`, in a game that has been explored, could see a card that is face down.

    What is left in a secret pile may be seen if that is of no use, since one option is best whatever it holds.
    """
    unsaid = [i for i in graph.options if "choose with no seeing" in graph.states[i][0].calls]
    marked = _marks_in_game(first) if unsaid else {}
    suspects: dict[Place, list[int]] = {}  # the slots that have marks, or that may hold a function which has
    tried = set()
    for i in unsaid:
        place = (state := graph.states[i])[0]
        if place not in suspects:
            captures = any(local.captured and marks for local, marks in marked[place].items())
            suspects[place] = [k for k, (_, local) in enumerate(place.slots, 1) if captures or marked[place].get(local)]
        if suspects[place] and (key := (place, graph.options[i], *(state[k] for k in suspects[place]))) not in tried:
            tried.add(key)
            if holder := _holder_of_card(state, graph.options[i], marked[place]):
                raise _refusal(place, f"{holder.name}, which holds a drawn card or a roll")
    always_best: dict[State, set[Hashable]] = {}
    for i in unsaid:
        place = (state := graph.states[i])[0]
        variables = [None, *(local for _, local in place.slots)]
        if piles := [local for local in variables if local and any(map(is_of_pile, marked[place].get(local, NONE)))]:
            rest = tuple(value for local, value in zip(variables, state, strict=True) if local not in piles)
            always_best.setdefault(rest, set(graph.options[i])).intersection_update(best_options(i))
            if not always_best[rest]:
                raise _refusal(place, f"which cards are in {piles[0].name}, though some were drawn face down")
