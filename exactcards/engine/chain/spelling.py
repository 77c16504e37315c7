"""Catching a misspelt state of a lazy chain, whose states are not all known."""

from collections.abc import Hashable, Iterator
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from exactcards.engine.steps import Chance, Process
from exactcards.questions.domains import Domain
from exactcards.runtime.errors import ExactCardsError, shown, unless_refused
from exactcards.runtime.limits import metered

_SAMPLE = 1000  # states


def _texts(state: object) -> Iterator[str]:
    if isinstance(state, str):
        yield state
    elif isinstance(state, tuple):
        for part in state:
            yield from _texts(part)


class LazyStates(Domain):
    """Any value, but for text that nearly matches a word of the chain, such as "ruind" for "ruined"."""

    def __init__(self, rules: Process[Hashable]) -> None:
        self._rules = rules

    @cached_property
    def _words(self) -> set[str]:
        """The texts in the first states. There are none if new ones keep coming, as they do in a row of tosses."""
        states, seen = [self._rules.start], {self._rules.start}
        with metered() as gauge, unless_refused():
            for state in states:
                gauge.tick()
                if isinstance(step := self._rules.follow(state), Chance):
                    states += [target for _, target, _ in step.moves if target not in seen]
                    seen.update(target for _, target, _ in step.moves)
                if len(states) > _SAMPLE:
                    early = set(_texts(tuple(states[: len(states) // 2])))
                    return early if early.issuperset(_texts(tuple(states))) else set()
            return set(_texts(tuple(states)))
        return set()

    def check(self, value: object) -> Any:
        state = super().check(value)
        for text in _texts(state):
            words = {word.casefold(): word for word in self._words}
            if text not in self._words and (near := get_close_matches(text.casefold(), words, n=1, cutoff=0.8)):
                raise ExactCardsError(
                    f"{shown(text)} is in none of this chain's first states; did you mean {shown(words[near[0]])}? "
                    f"If not, ask about it with .map(lambda state: state == {shown(state)})"
                )
        return state
