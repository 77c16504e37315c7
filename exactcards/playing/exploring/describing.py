"""States in words, for messages and for the chain of a game."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence

from exactcards.language.functions import UNSET, Cell, Function
from exactcards.playing.exploring.freezing import thaw
from exactcards.playing.exploring.places import Place, State
from exactcards.runtime.errors import shown

_SAMPLE = 2000  # states
_COUNTERS = " (a count with no bound may only be added to, and returned)"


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


def values_taken(states: Sequence[State]) -> dict[str, int]:
    """Return the number of values of each variable that differs among some states, the largest first."""
    values = defaultdict(set)
    for state in states:
        if isinstance(state[0], Place):
            for (_, local), frozen in zip(state[0].slots, state[1:], strict=True):
                values[local.name[:60]].add(frozen)
    return {name: len(values[name]) for name in sorted(values, key=lambda n: -len(values[n])) if len(values[name]) > 1}


def advice_on_size(states: Sequence[State]) -> str:
    """Return words for a refusal, which name the variables that take the most values in a sample of the states."""
    counts = values_taken(states if len(states) <= _SAMPLE else random.Random(0).sample(states, _SAMPLE))
    largest = ", ".join(f"{name} (at least {count:,})" for name, count in list(counts.items())[:3])
    return largest and f"the variables that take the most values are {largest}: let them take fewer{_COUNTERS}"
