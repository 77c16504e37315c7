"""States in words, for messages and for the chain of a game."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from exactcards.machine.freezing import thaw
from exactcards.machine.places import Place, State
from exactcards.query.functions import UNSET, Cell, Function
from exactcards.runtime.errors import shown

_SAMPLE = 100_000  # states


def where(state: State) -> str:
    """Return the line that a state stands at, such as "pig.py:7, in pig"."""
    definition = state[0].frame.routine.definition
    return definition.source.place(state[0].instruction.line, definition.name)


def described(state: State) -> str:
    """Return the line of a state and the values of the function's own variables, such as "line 7: held=12"."""
    place: Place = state[0]
    labelled: dict[Hashable, object] = {}
    found = []
    for ((_, local), rate), frozen in zip(place.slots.items(), state[1:], strict=True):
        value = thaw(frozen, labelled)
        value = value.value if isinstance(value, Cell) else value
        is_counted = rate is not None and type(value) is int
        if local.owner and value is not UNSET and not is_counted and not isinstance(value, Function):
            found.append(f"{local.name}={shown(value)}")
    return f"line {place.instruction.line}" + ": " * bool(found) + ", ".join(found)


def largest_variables(states: Sequence[State]) -> str:
    """Return words that name the variables which take the most values in some states, or "" if there are none."""
    values = defaultdict(set)
    for state in states[-_SAMPLE:]:
        if isinstance(state[0], Place):
            for (_, local), frozen in zip(state[0].slots, state[1:], strict=True):
                values[local].add(frozen)
    largest = sorted((local for local in values if len(values[local]) > 1), key=lambda local: -len(values[local]))
    at_least = "at least " * (len(states) > _SAMPLE)
    return ", ".join(f"{local.name[:60]} ({at_least}{len(values[local]):,})" for local in largest[:3])
