"""Questions about video poker. Each quantity is a function of the final hand."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from exactcards.cards.pack import Pack
from exactcards.engine.process_model import ProcessModel
from exactcards.exact.exact import Number
from exactcards.games.video_poker.pay_table import Final
from exactcards.games.video_poker.rules import Cards, VideoPokerRules
from exactcards.questions.model import Law
from exactcards.questions.terms import Term
from exactcards.runtime.method import by_graph

if TYPE_CHECKING:
    from exactcards.games.video_poker.by_subsets import Subsets


class VideoPokerModel(ProcessModel):
    """The pack must hold each of its ranks once in each suit, and at least ten cards."""

    task = "finding the best holds", ""

    def __init__(self, pack: Pack, pays: Mapping[Final, Number]) -> None:
        super().__init__()
        self.pack, self.pays = pack, pays

    def process(self, question: Term) -> VideoPokerRules:
        return VideoPokerRules(self.pack, self.pays)

    def _subsets(self) -> "Subsets":
        from exactcards.games.video_poker.by_subsets import subsets_of  # late, since it loads numpy

        return subsets_of(self.pack, tuple(self.pays))

    @cached_property
    def _law_of_final(self) -> Law:
        return self._subsets().law_of_final(self.pays)

    def shortcut(self, question: Term) -> Law:
        return self.through_results(question, self._law_of_final)

    def draws(self, dealt: Cards, held: Cards) -> Mapping[Final, int]:
        """Return the number of draws that lead from a hold to each final hand."""
        return (VideoPokerRules(self.pack, self.pays) if by_graph.get() else self._subsets()).draws(dealt, held)
