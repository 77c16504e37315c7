"""What each option of a game's first choice is worth."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import sympy

from exactcards.engine.beliefs import next_choices
from exactcards.engine.best_play import solved
from exactcards.engine.graph import Graph, explored
from exactcards.engine.steps import Chance, Process, Stop
from exactcards.exact.field import Scalar, expression
from exactcards.output.render import Shown, Table, decimal_cell
from exactcards.playing.reading.results import as_label
from exactcards.playing.solving.best import BestPlay
from exactcards.playing.solving.explored import ExploredGame
from exactcards.runtime.errors import ExactCardsError, NotAKey, shown, suggestion


class SeveralSituations(ExactCardsError):
    """The options of the first choice have no single set of values."""


class Options(Shown, Mapping[Any, sympy.Expr]):
    """The mean goal after each option of the first choice, given that this choice is reached."""

    def __init__(self, values: dict[Hashable, sympy.Expr]) -> None:
        self._values = values

    def __getitem__(self, option: object) -> sympy.Expr:
        if as_label(option) not in self._values:
            raise NotAKey(
                f"{shown(option)} is no option of the first choice that surely ends; {suggestion(option, self)}"
            )
        return self._values[as_label(option)]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def _table(self) -> Table:
        return Table(["option", "mean goal", "decimal"], [[*item, decimal_cell(item[1])] for item in self.items()])


class _UntilAChoice(Process[int]):
    """A game as far as its first choice. The chance of each move is multiplied by the `factors` of where it leads."""

    def __init__(self, graph: Graph[Any], factors: Mapping[int, Scalar]) -> None:
        self.start, self._graph, self._factors = 0, graph, factors

    def step(self, state: int) -> Chance[int] | Stop:
        graph = self._graph
        if state in graph.choices or state in graph.results:
            return Stop(state in graph.choices)
        moves = graph.moves(state)
        return Chance([(w * factor, j, paid) for w, j, paid in moves if (factor := self._factors.get(j, 1))])


def _gained_before(game: ExploredGame) -> tuple[Scalar, bool]:
    """Return the mean gain before the first choice, given that it is reached; and whether it is always just that."""
    graph = explored(_UntilAChoice(game.graph, {}))
    chances = solved(graph, lambda _: 0, int).values
    given = explored(_UntilAChoice(game.graph, {state: chances[i] for i, state in enumerate(graph.states)}))
    means: Any = solved(given, game.gain, lambda _: 0).values
    moves = [(i, j, paid) for i in range(len(given)) for _, j, paid in given.moves(i)]
    return means[0], all(means[i] == means[j] + game.gain(paid) for i, j, paid in moves)


def first_options(best: BestPlay) -> Options:
    game = best.game
    if not game.has_choices:
        raise ExactCardsError(f"{game.name} has no choice to make, so it has no options; ask about .result")
    (first, *others), _ = next_choices(best.situations, 0), best.solution
    gained, is_certain = _gained_before(game)
    if others or not (is_certain or first in best.situations.views):
        raise SeveralSituations(
            f"{game.where_first_choice()}: the first choice can be met in several situations that the player tells "
            "apart; start the game from the one that you mean, or look in .strategy"
        )
    values: dict[Hashable, Any] = {}
    for option, value in best.option_values(first):
        values[option] = max(value, values.get(option, value))
    return Options({option: expression(gained + value) for option, value in values.items()})
