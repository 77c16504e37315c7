"""Following a short function through its chances and choices, by running it again from its start for each.

A *script* lists how the chances and choices so far came out. The function is run with those answers, and is stopped at
the first one that the script lacks. So the function's own start and a script make a state. Nothing merges until the
function ends, which suits the few lines of one card. A whole game needs `machine`, which merges as it goes.
"""

from collections.abc import Callable, Hashable, Sequence
from contextvars import ContextVar
from typing import Any, TypeAlias

from exactcards.engine.steps import Chance, Choice
from exactcards.exact.field import Scalar

Script: TypeAlias = tuple[Hashable, ...]

_UNSCRIPTED = object()


class Paused(BaseException):
    """The function has met a chance or a choice that its script lacks. It is no Exception, so nothing catches it."""

    def __init__(self, kind: type[Chance[Any] | Choice[Any]], forks: Sequence[tuple[Any, Hashable]]) -> None:
        self._kind, self._forks = kind, forks

    def step(self, state_after: Callable[[Hashable], Any]) -> Chance[Any] | Choice[Any]:
        """Return that chance or choice, given the state that has one more answer in its script."""
        return self._kind([(label, state_after(answer), None) for label, answer in self._forks])


class Replay:
    """One run of a function. Unless its choices are `open`, each is made as usual and none pauses it."""

    def __init__(self, script: Script, *, open_choices: bool) -> None:
        self._answers, self._open_choices = iter(script), open_choices

    def chance(self, outcomes: Sequence[tuple[Scalar, Any]]) -> Any:
        """Return one of some outcomes, each of which comes after its weight."""
        answer = outcomes[0][1] if len(outcomes) == 1 else next(self._answers, _UNSCRIPTED)
        if answer is _UNSCRIPTED:
            raise Paused(Chance, outcomes)
        return answer

    def choice(self, options: Sequence[Any], usual: Callable[[], Any]) -> Any:
        """Return one of some options. The `usual` one is listed first, so that it wins a tie."""
        if len(options) == 1 or not self._open_choices:
            return options[0] if len(options) == 1 else usual()
        if (answer := next(self._answers, _UNSCRIPTED)) is _UNSCRIPTED:
            raise Paused(Choice, [(option, option) for option in dict.fromkeys([usual(), *options])])
        return answer


# While a user's function is replayed, its calls of `roll`, `choose` and `.draw` go here.
current_replay: ContextVar[Replay | None] = ContextVar("replay", default=None)
