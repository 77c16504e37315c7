"""The lottery that users hold."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from exactcards.exact.exact import amount, listed, outcome, whole
from exactcards.games.lottery.by_clocks import LotteryByClocks
from exactcards.questions.domains import WHOLE, Choices
from exactcards.questions.game_object import GameObject, in_queries
from exactcards.questions.variables import Variable, variable
from exactcards.runtime.errors import ExactCardsError, shown


@in_queries("position", "pick")
class Lottery(GameObject):
    """An order of entrants, drawn by weight. Make one with `lottery`."""

    _hint = ".position(name) or .pick(k)"

    def __init__(self, model: LotteryByClocks) -> None:
        self._model = model
        self._names = Choices(model.names, "an entrant of this lottery")

    def __repr__(self) -> str:
        return f"<a lottery of {len(self._model.names)} entrants>"

    def position(self, name: Hashable) -> Variable:
        """Return an entrant's place in the order, from 1."""
        return variable(self._model.position(self._model.names.index(self._names.check(name))), WHOLE)

    def pick(self, k: int) -> Variable:
        """Return the entrant in place k, from 1."""
        if whole(k, "the pick", 1) > len(self._model.names):
            raise ExactCardsError(
                f"there is no pick {k} among {len(self._model.names)} entrants; ask for an earlier one"
            )
        return variable(self._model.pick(int(k)), self._names)


def lottery(weights: Mapping[Any, object] | Iterable[object], *, picks: int | None = None) -> Lottery:
    """Return a lottery. After `picks` draws, or once only weights of 0 are left, the rest follow as listed.

    >>> from exactcards import P
    >>> P(lottery({"A": 50, "B": 30, "C": 20}).position("C") == 2)
    2/7
    """
    named = weights.items() if isinstance(weights, Mapping) else enumerate(listed(weights, "weights"))
    chances = {outcome(name): amount(weight, f"the weight of {shown(name)}") for name, weight in named}
    drawable = sum(weight != 0 for weight in chances.values())
    if not drawable:
        raise ExactCardsError("a lottery needs an entrant with a weight above 0, as in lottery([3, 2, 1])")
    if picks is not None and whole(picks, "picks") > len(chances):
        raise ExactCardsError(f"picks={picks} is more than the {len(chances)} entrants; lower it")
    return Lottery(LotteryByClocks(chances, drawable if picks is None else min(whole(picks, "picks"), drawable)))
