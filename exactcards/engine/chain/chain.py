"""The chain that users hold: their own, or that of a game."""

from collections.abc import Callable, Hashable
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

from exactcards.engine.chain.lazy import LazyChainModel, Tally
from exactcards.engine.chain.model import END, ChainModel, never
from exactcards.engine.chain.rules import GivenRules
from exactcards.engine.chain.spelling import LazyStates
from exactcards.engine.graph import Graph, explored
from exactcards.engine.steps import Process
from exactcards.exact.conditions import without_assumptions
from exactcards.exact.exact import Number, exact, whole
from exactcards.exact.field import expression
from exactcards.output.render import plain_text
from exactcards.questions.domains import NUMBER, WHOLE, Choices, Domain
from exactcards.questions.game_object import GameObject, in_queries
from exactcards.questions.model import Model, Origin
from exactcards.questions.user_functions import on_outcomes
from exactcards.questions.variables import Variable, quantity, variable
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import metered

if TYPE_CHECKING:
    import networkx as nx

_ADVICE = (
    "if the chain is infinite, pass lazy=True, or use branching; "
    "if it should have fewer states, check that step gives {} somewhere and that they are bounded"
)
_APART = (
    "a .chain() is worked out apart from its game and from the game's other chains, so one question cannot join them; "
    "ask it all of one chain, as in c.state(1) and c.end, or all of the game"
)
_ATTRIBUTES = "end", "steps", "state", "visits", "total", "graph", "to_prism"


def _visitable(state: Hashable) -> Hashable:
    if state is never:
        raise ExactCardsError("never is not a state that can be visited; ask P(c.end == never)")
    return state


def _exact_reward(reward: Callable[[Any], object]) -> Callable[[Any], Number]:
    """Return a user's function of the state, made to give exact numbers."""
    if not callable(reward):
        raise ExactCardsError(f".total takes a function of the state, not {shown(reward)}; use a lambda")
    guarded = on_outcomes(reward)
    return lambda state: exact(guarded(state), f"the reward of state {shown(state)}")


@in_queries(*_ATTRIBUTES)
class Chain(GameObject):
    """A chain that has been explored. Make one with `chain`."""

    _hint = ".end, .steps, .state(t), .visits(state) or .total(reward)"

    def __init__(self, rules: Process[Any], made_from: Model | None = None) -> None:
        with metered() as gauge, gauge.task("exploring the chain", _ADVICE):
            self._graph = explored(rules)
        self._model = ChainModel(self._graph)
        self._model.origin = Origin((made_from,), _APART) if made_from else None
        self._unreached = rules.unreached if isinstance(rules, GivenRules) else []
        self._visits: dict[Hashable, Variable] = {}

    def __repr__(self) -> str:
        return f"<a chain of {len(self._graph.states):,} states>"

    @cached_property
    def _domain(self) -> Choices:
        return Choices([*self._graph.states, *self._unreached, never], "a state of this chain")

    def _total(self, rewards: list[Number], domain: Domain) -> Variable:
        return variable(self._model.running_total(rewards), domain)

    @property
    def end(self) -> Variable:
        """The state where the chain stops, or `never`."""
        return quantity(self._model, END, self._domain)

    @cached_property
    def steps(self) -> Variable:
        """The number of steps until it stops, or ``oo``."""
        return variable(self._model.steps(), WHOLE)

    def state(self, t: int) -> Variable:
        """Return the state after t steps. A chain that has stopped stays where it is."""
        return quantity(self._model, whole(t, "the time in .state(t)"), self._domain)

    def visits(self, state: Hashable) -> Variable:
        """Return the number of visits to a state. The start counts, and so does the end."""
        state = _visitable(self._domain.check(state))
        if state not in self._visits:
            self._visits[state] = self._total([int(other is state) for other in self._graph.states], WHOLE)
        return self._visits[state]

    def total(self, reward: Callable[[Any], object]) -> Variable:
        """Return ``reward(state)`` summed over the steps taken, by the state that each step leaves."""
        gain, graph = _exact_reward(reward), self._graph
        return self._total(
            [gain(state) if row else 0 for state, row in zip(graph.states, graph.rows, strict=True)], NUMBER
        )

    @cached_property
    def graph(self) -> "nx.DiGraph[Any]":
        """The states as a networkx graph, with each step's probability as the edge attribute ``p``."""
        import networkx as nx

        graph: nx.DiGraph[Any] = nx.DiGraph()
        if None in self._graph.states:
            raise ExactCardsError("networkx cannot hold the state None; name that state otherwise")
        graph.add_nodes_from(self._graph.states)
        for state, row in zip(self._graph.states, self._graph.rows, strict=True):
            graph.add_edges_from(
                (state, self._graph.states[j], {"p": without_assumptions(expression(p))}) for j, p in row.items()
            )
        return graph

    def to_prism(self) -> str:
        """Return the chain as a DTMC in the language of the PRISM and Storm model checkers."""
        from exactcards.engine.chain.prism import to_prism

        return to_prism(self._graph.states, self._graph.rows)

    def plot(self, file: str | PathLike[str] | None = None, *, title: str = "") -> Any:
        """Return a drawing of a small chain as a matplotlib figure, and write it to `file` if one is given."""
        from exactcards.output import drawing

        edges = {(i, j): plain_text(expression(p), 8) for i, row in enumerate(self._graph.rows) for j, p in row.items()}
        return drawing.finish(drawing.graph([plain_text(s) for s in self._graph.states], edges, title=title), file)


@in_queries(*_ATTRIBUTES)
class LazyChain(Chain):
    """A chain that is explored only as far as each question needs, and so may be infinite."""

    _model: LazyChainModel  # type: ignore[assignment]
    _domain: Domain  # type: ignore[assignment]

    def __init__(self, rules: GivenRules) -> None:
        self._model, self._domain = LazyChainModel(rules), LazyStates(rules)

    def __repr__(self) -> str:
        return "<a lazy chain>"

    @property
    def _graph(self) -> Graph[Any]:  # type: ignore[override]
        return self._model.whole_graph()

    @property
    def steps(self) -> Variable:
        return variable(self._model.steps, WHOLE)

    def visits(self, state: Hashable) -> Variable:
        return variable(self._model.visits(_visitable(self._domain.check(state))), WHOLE)

    def total(self, reward: Callable[[Any], object]) -> Variable:
        return quantity(self._model, Tally(_exact_reward(reward)), NUMBER)


def chain(start: Hashable, step: "Callable[[Any], Any] | nx.DiGraph[Any]", *, lazy: bool = False) -> Chain:
    """Return the chain that begins at `start`. ``step(state)`` maps each next state to its probability.

    It is explored at once, unless it is `lazy`. Then it may be infinite.

    >>> from exactcards import E, P
    >>> walk = chain(1, lambda s: {s + 1: "1/3", s - 1: "2/3"} if 0 < s < 3 else {})
    >>> P(walk.end == 3), E(walk.steps)
    (1/7, 12/7)
    """
    if lazy and callable(step):  # it is called later, when the names that it uses may have other values
        return LazyChain(GivenRules(start, on_outcomes(step)))
    return Chain(GivenRules(start, step))
