"""The branching process that users hold."""

from collections.abc import Mapping
from typing import Any

from exactcards.cards.deck import mapping
from exactcards.exact.exact import Number, amount, copies
from exactcards.exact.field import Scalar, add_up, expression, scalar
from exactcards.exact.formulas import as_text
from exactcards.games.branching.model import BranchingModel
from exactcards.questions.domains import WHOLE
from exactcards.questions.game_object import GameObject, in_queries
from exactcards.questions.model import gather
from exactcards.questions.variables import Variable, variable
from exactcards.runtime.errors import ExactCardsError, shown


@in_queries("total")
class Branching(GameObject):
    """Items that each add more. Make one with `branching`."""

    _hint = ".total"

    def __init__(self, model: BranchingModel) -> None:
        self._model = model

    def __repr__(self) -> str:
        return "<a branching process>"

    @property
    def total(self) -> Variable:
        """The number of all items, the first ones included. It is ``oo`` if they never run out."""
        return variable(self._model.total, WHOLE)


def branching(first: Number, children: Mapping[Any, object]) -> Branching:
    """Return a process that starts with `first` items, each of which adds k more with chance ``children[k]``.

    >>> from exactcards import E
    >>> E(branching(10, {10: "1/50", 0: "49/50"}).total)
    25/2
    """
    first = copies(first, "the number of first items")
    chances: dict[Number, Scalar] = gather(
        (copies(more, "a number of children"), scalar(amount(chance, f"the chance of {shown(more)} children")))
        for more, chance in mapping(children, "children", "{10: '1/50', 0: '49/50'}").items()
    )
    if (mass := add_up(chances.values())) - 1:
        hint = "" if 0 in chances else ", and give that of no children under 0"
        raise ExactCardsError(
            f"the chances of the children sum to {as_text(expression(mass))}, not 1; correct them{hint}"
        )
    return Branching(BranchingModel(first, {more: chance for more, chance in chances.items() if chance}))
