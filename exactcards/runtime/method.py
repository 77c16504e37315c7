"""The choice between the default method and the reference one, which gives a second opinion."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from exactcards.runtime.context import setting
from exactcards.runtime.errors import ExactCardsError, shown, suggestion

METHODS = ("default", "graph")
by_graph: ContextVar[bool] = ContextVar("by graph", default=False)


@contextmanager
def method(name: str) -> Iterator[None]:
    """Choose how each question asked inside is answered: "graph" takes no shortcut, and solves with sympy.

    >>> from exactcards import P, race
    >>> with method("graph"):
    ...     P(race([[1, 2], [3]]).winner == 0)
    3/20
    """
    if name not in METHODS:
        raise ExactCardsError(f"{shown(name)} is not a method; {suggestion(name, METHODS)}")
    with setting(by_graph, name == "graph"):
        yield
