"""Where a game stands: at which instruction, within which calls. That decides which variables its state holds.

A state is a tuple of its Place and the frozen value of each of that place's `slots`. An instruction writes only some
of those, and the rest are carried over. So `held += die` takes (place, banked, held, die) to the next state by adding
(next place, new held) at the end, and picking (next place, banked, new held) out of that. The pick is a `Rearrange`.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from exactcards.language.instructions import Instruction, Kind
from exactcards.language.scopes import Local
from exactcards.playing.reading.counters import Counters, Rate
from exactcards.playing.reading.needs import assigns, reads
from exactcards.playing.reading.routines import Routine
from exactcards.runtime.errors import ExactCardsError

Slot: TypeAlias = tuple[int, Local]  # a variable of the call at some depth
State: TypeAlias = tuple[Any, ...]
Rearrange: TypeAlias = Callable[[State], State]

_DEEPEST = 1000  # calls


class Frame:
    """One call of a routine, together with the calls that wait for it.

    `resumes` is the frame and the call that get its value. `waiting` has their slots, each with its rate if any.
    """

    def __init__(self, routine: Routine, counters: Counters) -> None:
        self.routine, self.counters = routine, counters
        self.depth = 0
        self.resumes: tuple[Frame, Instruction] | None = None
        self.waiting: dict[Slot, Rate | None] = {}
        self.calls: tuple[Instruction, ...] = ()  # those that led here, which a player knows
        self._routines = frozenset([routine])
        self._entered: dict[tuple[Instruction, Routine], Frame] = {}
        self._replacements: dict[Routine, Frame] = {}
        self._places: dict[tuple[Instruction, frozenset[Slot]], Place] = {}

    def slots_at(self, instruction: Instruction) -> dict[Slot, Rate | None]:
        """Return the slots that are needed at an instruction, in order, each with its rate if it has one."""
        needed = sorted(self.routine.needed[instruction], key=lambda local: local.serial)
        rates = self.counters.rates.get(instruction, dict.fromkeys(needed))
        return self.waiting | {(self.depth, local): rates.get(local, ()) for local in needed}

    def place(self, instruction: Instruction, shared: frozenset[Slot]) -> "Place":
        if (instruction, shared) not in self._places:
            self._places[instruction, shared] = Place(self, instruction, shared)
        return self._places[instruction, shared]

    def is_within(self, routine: Routine) -> bool:
        return routine in self._routines

    def entered(self, call: Instruction, routine: Routine) -> "Frame":
        """Return the frame of a helper that is called from this one."""
        if (call, routine) not in self._entered:
            if self.depth >= _DEEPEST:
                raise ExactCardsError(
                    f"{routine.definition.name} calls itself more than {_DEEPEST:,} deep; write it as a loop"
                )
            use, assigned = self.counters.use_of_value(call), assigns(call.node, self.routine.scopes)
            frame = self._entered[call, routine] = Frame(routine, routine.counters(use))
            frame.depth, frame.resumes, frame.calls = self.depth + 1, (self, call), (*self.calls, call)
            frame.waiting = {
                (depth, local): rate
                for (depth, local), rate in self.slots_at(call.following[0]).items()
                if depth < self.depth or local not in assigned
            }
            frame._routines = self._routines | {routine}
        return self._entered[call, routine]

    def replaced(self, routine: Routine) -> "Frame":
        """Return the frame that takes this one's place, where a recursive call is the last thing that it does."""
        if routine not in self._replacements:
            frame = self._replacements[routine] = Frame(routine, routine.counters(self.counters.returned))
            frame.depth, frame.resumes, frame.waiting, frame.calls = self.depth, self.resumes, self.waiting, self.calls
            frame._routines, frame._replacements = self._routines, self._replacements
        return self._replacements[routine]


class Route(NamedTuple):
    """The way from a place to an instruction. `written` are the slots there whose values are not just carried over.

    `rates` has the rate of each, or is empty if none has one.
    """

    frame: Frame
    instruction: Instruction
    written: list[Slot]
    rates: list[Rate | None]
    arrivals: dict[frozenset[Slot], tuple["Place", Rearrange]]


class Place:
    """An instruction in a frame. `shared` are the slots that hold a list or a pile which has another name too.

    `touched` are the slots that the instruction depends on, each with its index in a state. `key` picks their values
    out of a state, and `effects` remembers what the instruction does for each such key.
    """

    def __init__(self, frame: Frame, instruction: Instruction, shared: frozenset[Slot]) -> None:
        self.frame, self.instruction, self.shared = frame, instruction, shared
        self.slots = frame.slots_at(instruction)
        touched = self._touched()
        self.touched = [(index, slot) for index, slot in enumerate(self.slots, 1) if slot in touched]
        self.key: Callable[[State], Hashable] = itemgetter(*[index for index, _ in self.touched] or [0])
        self.stops = instruction in frame.routine.stops
        self.effects: dict[Hashable, Any] = {}
        self.calls: set[str] = set()  # which of roll, draw and choose the instruction has turned out to call
        self._routes: dict[tuple[Frame, Instruction], Route] = {}

    def _touched(self) -> set[Slot]:
        frame, instruction = self.frame, self.instruction
        touched = {(frame.depth, local) for local in reads(instruction.node, frame.routine.scopes)}
        dropped: set[Slot] = set()
        for following in instruction.following:
            later = frame.slots_at(following)
            dropped |= self.slots.keys() - later.keys()
            # A variable that has a rate only from here on must be paid out.
            touched |= {slot for slot, rate in later.items() if rate is not None and self.slots.get(slot) is None}
            if instruction.kind is Kind.CALL and following.kind is Kind.RETURN:  # the frame may be replaced
                touched |= later.keys() - frame.waiting.keys()
        return touched if self.shared.isdisjoint(touched | dropped) else touched | self.shared

    @cached_property
    def _carried(self) -> Mapping[Slot, int]:
        touched = dict(self.touched)
        return {slot: index for index, slot in enumerate(self.slots, 1) if index not in touched}

    def successors(self) -> list["Place"]:
        """Return the places that the game has gone on to from here."""
        return [place for route in self._routes.values() for place, _ in route.arrivals.values()]

    def route(self, frame: Frame, instruction: Instruction) -> Route:
        if route := self._routes.get((frame, instruction)):
            return route
        slots = {slot: rate for slot, rate in frame.slots_at(instruction).items() if slot not in self._carried}
        rates = list(slots.values()) if set(slots.values()) - {None} else []
        return self._routes.setdefault((frame, instruction), Route(frame, instruction, list(slots), rates, {}))

    def arrival(self, route: Route, shared: frozenset[Slot]) -> tuple["Place", Rearrange]:
        """Return the place at the end of a route, and what picks its state out of ``state + (place, *written)``."""
        if shared not in route.arrivals:
            place = route.frame.place(route.instruction, shared | self.shared.intersection(self._carried))
            first = 1 + len(self.slots)
            indexes = {**self._carried, **{slot: index for index, slot in enumerate(route.written, first + 1)}}
            picks = [first, *(indexes[slot] for slot in place.slots)]
            route.arrivals[shared] = place, itemgetter(*picks) if place.slots else itemgetter(slice(first, None))
        return route.arrivals[shared]
