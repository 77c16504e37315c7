"""What a game states its rules in."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from exactcards.exact.field import Scalar

State = TypeVar("State", bound=Hashable)


@dataclass(slots=True)
class Chance(Generic[State]):
    """One of some moves happens, in proportion to its weight.

    A move is its weight, the next state, and an event: whatever a question may want to know of it, or None.
    """

    moves: Sequence[tuple[Scalar, State, Hashable]]


@dataclass(slots=True)
class Choice(Generic[State]):
    """The player who is its `owner` takes one of some moves. Each is an option, the next state and an event.

    A player who cannot see the whole state has a `view`: states with equal views look alike.
    """

    moves: Sequence[tuple[Any, State, Hashable]]
    view: Hashable = None
    owner: int = 0


@dataclass(slots=True)
class Stop:
    """The game is over, with some result."""

    result: Any


def surely(state: State, event: Hashable = None) -> Chance[State]:
    """Return the step that has only one move."""
    return Chance([(1, state, event)])


class Process(ABC, Generic[State]):
    """The rules of a game. Histories merge where their states are equal, so a state should hold no more than it must.

    A game whose states cannot come round again may set `repeats` to False, which saves memory and time.
    """

    start: State
    repeats = True

    @abstractmethod
    def step(self, state: State) -> Chance[State] | Choice[State] | Stop:
        """Return what happens next in a state."""

    def choose(self, state: State, options: Sequence[Any]) -> Any:
        """Return the option that the player takes, where a fixed rule decides it."""
        return options[0]

    def follow(self, state: State) -> Chance[State] | Stop:
        """Return what happens next, once the player has made any choices."""
        while isinstance(step := self.step(state), Choice):
            options = [option for option, _, _ in step.moves]
            _, state, event = step.moves[options.index(self.choose(state, options))]
            if event is not None:
                return surely(state, event)
        return step
