"""The quantities of a lottery, and their answers by its rules."""

from collections import defaultdict
from collections.abc import Hashable

from exactcards.engine.pairing import plus
from exactcards.engine.process_model import ProcessModel
from exactcards.exact.exact import Number
from exactcards.games.lottery.rules import LotteryRules
from exactcards.questions import terms
from exactcards.questions.terms import Node, Term


class LotteryModel(ProcessModel):
    """Entrants are numbered in listed order. `picks` is how many are drawn."""

    task = "drawing the lottery", "ask about the first few places only, or round the weights"

    def __init__(self, weights: dict[Hashable, Number], picks: int) -> None:
        super().__init__()
        self.names, self.weights, self.picks = list(weights), list(weights.values()), picks

    def position(self, entrant: int) -> Term:
        return terms.leaf(self, ("position", entrant), 1, len(self.names))

    def pick(self, place: int) -> Term:
        return terms.leaf(self, ("pick", place))

    def process(self, question: Term) -> LotteryRules:
        """Entrants that a question does not name are alike if they weigh the same, and follow the same named ones."""
        keys = [quantity.key for quantity in question.leaves]
        named = range(len(self.names)) if any(what == "pick" for what, _ in keys) else [which for _, which in keys]
        kinds = defaultdict(list)
        for entrant, weight in enumerate(self.weights):
            follows = None if self.picks == len(self.names) else sum(other < entrant for other in named)
            kinds[entrant if entrant in named else (weight, follows)].append(entrant)
        return LotteryRules(self.weights, self.picks, list(kinds.values()))

    def after(self, quantity: Term, event: tuple[int, int]) -> Node:
        (what, which), (place, entrant) = quantity.key, event
        if what == "position":
            return 1 if which == entrant else plus(1, quantity)
        return self.names[entrant] if which == place else quantity

    def at_end(self, quantity: Term, result: list[int]) -> Node:
        what, which = quantity.key
        return result.index(which) + 1 if what == "position" else self.names[result[which - self.picks - 1]]
