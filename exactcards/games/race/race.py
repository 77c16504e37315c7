"""The race that users hold."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from exactcards.engine.chain.chain import Chain
from exactcards.games.race.by_clocks import RaceByClocks
from exactcards.games.race.rules import RaceRules
from exactcards.games.race.setup import RaceSetup, read_setup
from exactcards.questions.domains import WHOLE, Choices
from exactcards.questions.game_object import GameObject, in_queries, must_be_called
from exactcards.questions.variables import Variable, variable


@in_queries("winner", "draws", "drawn", "chain")
class Race(GameObject):
    """Weighted draws until some group has enough of its cards. Make one with `race`."""

    _hint = ".winner, .draws or .drawn(group)"

    def __init__(self, setup: RaceSetup) -> None:
        self._model = RaceByClocks(setup)
        self._names = Choices([group.name for group in setup.groups], "a group of this race")

    def __repr__(self) -> str:
        return f"<a race of {len(self._names.values)} groups>"

    @property
    def winner(self) -> Variable:
        """The name of the group that is complete first."""
        return variable(self._model.winner, self._names)

    @property
    def draws(self) -> Variable:
        """The number of draws, the winning one included."""
        return variable(self._model.draws, WHOLE)

    @must_be_called
    def drawn(self, group: Hashable) -> Variable:
        """Return a group's count toward its need when the race ends."""
        return variable(self._model.drawn[self._names.check(group)], WHOLE)

    def chain(self) -> Chain:
        """Return the race as a chain of one step a draw. Each state has ``.drawn`` and ``.winner``."""
        return Chain(RaceRules(self._model.setup), self._model)


def race(
    groups: Mapping[Any, Iterable[object]] | Iterable[Iterable[object]],
    *,
    need: int | Sequence[int] | Mapping[Any, int] | None = None,
    replace: bool = False,
    repeats: bool = False,
    blanks: Iterable[object] = (),
) -> Race:
    """Return a race: cards are drawn in proportion to their weights until a group has `need` of its own.

    `blanks` are the weights of cards in no group. With `replace`, cards go back; one that is seen again
    counts toward `need` only with `repeats`.

    >>> from exactcards import P
    >>> P(race({"a": [1, 2], "b": [3, 4, 5]}).winner == "a")
    503/2145
    """
    return Race(read_setup(groups, need, replace, repeats, blanks))
