"""Questions about the total of a branching process: by its formulas, or step by step for the second opinion."""

from collections.abc import Mapping, Sequence

import sympy

from exactcards.engine.pairing import plus
from exactcards.engine.process_model import ProcessModel
from exactcards.exact.conditions import Condition, all_of, are_counts
from exactcards.exact.exact import Number, is_symbolic
from exactcards.exact.field import Scalar, add_up, conditions_of, provided, scalar
from exactcards.games.branching.formulas import Added
from exactcards.games.branching.rules import BranchingRules
from exactcards.questions import terms
from exactcards.questions.model import Law, Moments, power_of, refuse_unbounded, settled_from
from exactcards.questions.stretches import NoClosedForm, compared_with_symbols, halves, split
from exactcards.questions.substitution import rewrite, substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter
from exactcards.runtime.method import by_graph


def _if_finite(term: Term) -> Node:
    """Return a comparison of the total with ``oo`` as it comes out for any finite total."""
    is_with_infinity = term.op in ("==", "<", "<=") and any(side in (sympy.oo, -sympy.oo) for side in term.args)
    return substitute(term, dict.fromkeys(term.leaves, 1)) if is_with_infinity else term


class BranchingModel(ProcessModel):
    """The one quantity is the total."""

    task = "working out the branching process", "ask about smaller totals"

    def __init__(self, first: Number, children: Mapping[Number, Scalar]) -> None:
        super().__init__()
        self._first, self._children, self._added = first, children, Added(first, children)
        self.total = terms.leaf(self, "total", 0)

    def process(self, question: Term) -> BranchingRules:
        if any(map(is_symbolic, [self._first, *self._children])) or settled_from(question, self.total) is None:
            raise ExactCardsError(
                "this needs the whole of an infinite graph; with --method graph, only compare the total with a number"
            )
        return BranchingRules(self._first, self._children)

    def after(self, quantity: Term, event: int) -> Node:
        return plus(1, quantity)

    def at_end(self, quantity: Term, result: None) -> Node:
        return 0

    def is_running_total(self, quantity: Term) -> bool:
        return not by_graph.get()

    def has_symbolic_size(self, quantities: Sequence[Term]) -> bool:
        return True

    def prefers_masking(self, masked: Node) -> bool:
        return not by_graph.get()

    def condition(self, quantities: Sequence[Term]) -> Condition:
        assumed = [c for p in self._children.values() for c in conditions_of(p)]
        never_ends = [] if 0 in self._children else self._added.has_items()
        return all_of([*are_counts([self._first, *self._children]), *assumed, *never_ends])

    def shortcut(self, question: Term) -> Law:
        return Law({value: moments.chance for value, moments in self.moments(0, question, 0).items()})

    def moments(self, x: Node, by: Node, order: int) -> dict[Node, Moments]:
        question, added = terms.together(x, by), self._added
        if by_graph.get() or not terms.leaves(question):
            return super().moments(x, by, order)
        finite = substitute(rewrite(question, _if_finite), {self.total: plus(self._first, added.leaf)})
        endless = substitute(question, {self.total: sympy.oo})
        try:
            usual = split(finite, added.leaf).usual
        except NoClosedForm:
            if compared_with_symbols(finite):
                raise
            raise refuse_unbounded() from None
        with meter().task(*self.task):
            if usual == endless:  # the question does not tell a large total from an endless one
                return added.moments(*halves(finite), order, all_values=Moments.of(halves(usual)[0]))
            found = added.moments(*halves(finite), order)
            if never := 1 - add_up(moments.chance for moments in found.values()):
                number, value = halves(endless)
                part = Moments.of(number, never)
                if part.above or part.below:  # with no first item the total is 0
                    part = part.weighted(provided(1, added.has_items()))
                found[value] = Moments.merged([found.get(value, Moments()), part])
            return found

    def generating(self, x: Node, by: Node, z: sympy.Symbol) -> dict[Node, Scalar]:
        constant, items = terms.summands(x)
        if by_graph.get() or [part for part, _ in items] != [self.total] or isinstance(by, Term):
            return super().generating(x, by, z)
        if type(factor := items[0][1]) is not int or factor < 0:
            raise refuse_unbounded()
        return {by: power_of(z, constant) * scalar(self._added.generating_function(z**factor))}
