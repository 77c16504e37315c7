"""The game that users hold."""

from collections.abc import Callable, Hashable
from functools import partial
from itertools import chain
from typing import Any

from exactcards.engine.chain.chain import Chain
from exactcards.language.functions import Function
from exactcards.playing.checks.face_down import require_seeing_where_needed
from exactcards.playing.checks.order_check import require_order_unused, require_pack_order
from exactcards.playing.exploring.bag_orders import BagOrder
from exactcards.playing.exploring.rules import Setup
from exactcards.playing.reading.outside import Outside
from exactcards.playing.solving.as_chain import ReadableChain
from exactcards.playing.solving.first_choice import Options, first_options
from exactcards.playing.solving.goal import Goal
from exactcards.playing.solving.model import PlayModel
from exactcards.playing.solving.strategy import Strategy
from exactcards.playing.solving.tree import GameTree
from exactcards.questions.game_object import GameObject, in_queries, must_be_called
from exactcards.questions.variables import Variable
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import metered


@in_queries("result", "strategy", "options", "chain")
class Game(GameObject):
    """A function's game under its best play. Make one with `play`."""

    _hint = ".result"

    def __init__(self, tree: GameTree) -> None:
        self._tree, self._model = tree, PlayModel(tree)

    def __repr__(self) -> str:
        return f"<the game {self._tree.name}, of {len(self._tree.graph.states):,} states>"

    def _best_options(self, choice: int) -> list[Hashable]:
        """Return the best options in a state of the graph; or none, if the player decides on beliefs instead."""
        if not self._tree.has_choices or self._tree.hides:
            return [] if self._tree.hides else list(self._tree.graph.options[choice])
        best = self._model.best
        return best.best_options(choice) if choice in best.picks else list(self._tree.graph.options[choice])

    @property
    def result(self) -> Variable:
        """What the function returns. True and False make it an event, and a tuple can be indexed."""
        return self._model.result

    @property
    def strategy(self) -> Strategy:
        """The best option for each value of `seeing`."""
        with metered():
            return self._model.best.remembered(Strategy)

    @property
    def options(self) -> Options:
        """The mean goal after each option of the first choice, given that it is reached."""
        with metered():
            return self._model.best.remembered(first_options)

    @must_be_called
    def chain(self) -> Chain:
        """Return the game under best play as a chain, whose end is the result."""
        with metered():
            return Chain(ReadableChain(self._model.best), self._model)


def play(function: Callable[..., object], /, *args: object, goal: Callable[[Any], object] | None = None) -> Game:
    """Return the game that ``function(*args)`` plays, with the choices that make the mean of ``goal(result)`` greatest.

    >>> from exactcards import E, choose, roll
    >>> def one_reroll():
    ...     die = roll(range(1, 7))
    ...     return die if choose(["keep", "again"], seeing=die) == "keep" else roll(range(1, 7))
    >>> game = play(one_reroll)
    >>> E(game.result), game.strategy[3], game.strategy[4]
    (17/4, 'again', 'keep')
    """
    if not callable(function):
        raise ExactCardsError(f"play takes a function, not {shown(function)}; write play(game, 3), not play(game(3))")
    if goal is not None and not callable(goal):
        raise ExactCardsError(f"goal= takes a function of the result, not {shown(goal)}; use a lambda")
    with metered():
        outside = Outside()
        followed = outside.constant(function, getattr(function, "__name__", "the function"))
        if not isinstance(followed, Function):
            raise ExactCardsError("play takes a function of your own; write the game with def")
        arguments = outside.argument(args, "an argument")
        explore = partial(GameTree, followed, arguments, outside, Goal(goal and outside.followed_if_possible(goal)))
        tree = explore(BagOrder(), Setup())
        game = Game(tree)
        require_seeing_where_needed(tree.rules.first_place, tree.graph, game._best_options)
        require_order_unused(tree, explore)
        require_pack_order(tree, explore, chain(arguments, followed.values_used(set())))
        return game
