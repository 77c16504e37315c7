"""A game under its best play."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

from exactcards.engine import best_play
from exactcards.engine.beliefs import BeliefGame, Following
from exactcards.engine.ending import Gain, Picks, Values, best_moves, first_best_picks, move_values
from exactcards.exact.field import Scalar
from exactcards.playing.solving.paying_graph import PayingGraph, explored
from exactcards.playing.solving.tree import GameTree
from exactcards.runtime.method import by_graph

Answer = TypeVar("Answer")


def _itself(gain: Scalar) -> Scalar:
    return gain


class BestPlay:
    """`situations` is the game as its player knows it: the graph of beliefs if anything is hidden, else its own."""

    def __init__(self, tree: GameTree) -> None:
        self.tree, self._by_graph = tree, by_graph.get()
        self.situations: PayingGraph[Any] = tree.graph
        self._gain: Gain = tree.gain
        self._remembered: dict[object, Any] = {}
        if tree.hides:
            with tree.working("working out what the player can know in"):
                order = [state for (state,) in tree.graph.components]
                self.situations, self._gain = explored(BeliefGame(tree.graph, order, tree.gain)), _itself

    def remembered(self, work_out: Callable[["BestPlay"], Answer]) -> Answer:
        """Return something that follows from best play, working it out only once."""
        if work_out not in self._remembered:
            self._remembered[work_out] = work_out(self)
        return self._remembered[work_out]

    @cached_property
    def values(self) -> Values:
        """The mean goal that is still to come in each situation."""
        tree, graph = self.tree, self.situations
        with tree.working("finding the best play of"):
            if self._by_graph:
                from exactcards.engine import reference

                values = reference.best_values(graph, self._gain, tree.worth)
            else:
                values = best_play.best_values(graph, graph.components, self._gain, tree.worth)
        if values[0] is None:
            raise tree.endless(next(members[0] for members in reversed(graph.cycles) if values[members[0]] is None))
        return values

    @cached_property
    def picks(self) -> Picks:
        if not self.tree.has_choices:
            return dict.fromkeys(self.situations.options, 0)
        with self.tree.working("finding the best play of"):
            return first_best_picks(self.situations, self.situations.components, self.values, self._gain)

    def option_values(self, situation: int) -> list[tuple[Hashable, Any]]:
        values = move_values(self.situations, situation, self.values, self._gain)
        return [(self.situations.options[situation][move], value) for move, value in values.items()]

    def best_options(self, situation: int) -> list[Hashable]:
        """Return the option that is taken, and then any others that are as good."""
        options, pick = self.situations.options[situation], self.picks[situation]
        tied = best_moves(self.situations, situation, self.values, self._gain) if self.tree.has_choices else []
        return [options[move] for move in [pick, *tied]]

    @cached_property
    def played(self) -> PayingGraph[Any]:
        """The game with every choice made."""
        if not self.tree.graph.options:
            return self.tree.graph
        with self.tree.working("following the best play of"):
            return explored(Following(self.tree.graph, self.picks, self.situations if self.tree.hides else None))

    def origin(self, number: int) -> Any:
        """Return the function's state for a state of `played`."""
        graph = self.tree.graph
        return graph.states[number if self.played is graph else self.played.states[number][0]]
