"""The model of any game that is stated as a process."""

from abc import abstractmethod
from typing import Any

from exactcards.engine import forward
from exactcards.engine.pairing import Paired
from exactcards.engine.steps import Process
from exactcards.questions import terms
from exactcards.questions.model import Law, Model, gather, push_forward
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.method import by_graph


class MayNeverEnd(ExactCardsError):
    """A game that can go on for ever with a question still open."""


class ProcessModel(Model):
    """A subclass gives `process`. By default the key of each quantity is a function of the game's result."""

    @abstractmethod
    def process(self, question: Term) -> Process[Any]:
        """Return the game's rules. They need not tell apart any cards that the question treats alike."""

    def after(self, quantity: Term, event: Any) -> Node:
        """Return what a quantity becomes by the event of a move. What is known early keeps the states few."""
        return quantity

    def at_end(self, quantity: Term, result: Any) -> Node:
        """Return the value of a quantity that is still open when the game stops."""
        return quantity.key(result)

    def through_results(self, question: Term, results: Law) -> Law:
        """Return the law of a question from that of the game's result, which a shortcut has counted."""
        asked = terms.leaves(question)
        values = ((tuple(self.at_end(q, result) for q in asked), w) for result, w in results.weights.items())
        return push_forward(question, asked, Law(gather(values), results.denominator))

    def solve(self, question: Term) -> Law:
        return self.played(self.process(question), question)

    def played(self, game: Process[Any], question: Term) -> Law:
        """Return the law of a question under some rules."""
        paired = Paired(game, question, self.after, self.at_end)
        if not (paired.repeats or by_graph.get()):
            return forward.law_of_result(paired)
        from exactcards.engine.graph import explored  # late, since a plain deal needs no numpy
        from exactcards.engine.linear import solver_for

        graph = explored(paired)
        solver = solver_for(graph.rows)
        if solver.closed:
            raise MayNeverEnd("this game may never end, so this has no answer; give its rules a way to stop")
        visits, scale = solver.visits
        return Law(gather((result, visits[state]) for state, result in graph.results.items()), scale)
