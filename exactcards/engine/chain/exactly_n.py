"""The chance that a total is n, or at most n, for a symbol n. It is a coefficient of the generating function."""

from typing import cast

import sympy

from exactcards.exact.calculus.coefficients import coefficient
from exactcards.exact.exact import Number
from exactcards.exact.field import Scalar, add_up, divide, provided, scalar
from exactcards.questions.model import Law, Model, gather
from exactcards.questions.stretches import Stretch, symbolic_stretches
from exactcards.questions.terms import Node, Term

_Z = sympy.Dummy("z")
_SHORT = 4  # values; the chances of a stretch that is no longer are added one by one


def _chance_in(stretch: Stretch, function: Scalar) -> Scalar:
    """Return the sum of a generating function's coefficients over a stretch that has an upper end."""
    low, high = stretch.low, cast(Number, stretch.high)
    if stretch.length is not None and stretch.length <= _SHORT:
        return add_up(coefficient(function, _Z, high - 1 - step) for step in range(stretch.length))
    running = divide(function, 1 - scalar(_Z))  # its coefficients are the sums of the function's first few
    return coefficient(running, _Z, high - 1) - (0 if low is None else coefficient(running, _Z, low - 1))


def law_by_generating_function(model: Model, question: Node, total: Term) -> Law:
    """Return the law of a question that compares a total with symbols.

    Begin with the law that it would have if the total were beyond them all, and correct that on each lower stretch.
    """
    (*lower, beyond), conditions = symbolic_stretches(question, total)
    weights, weight = model.law(beyond.rest)
    chances = [(value, divide(w, weight)) for value, w in weights.items()]
    for stretch in lower:
        for rest, sign in ((stretch.rest, 1), (beyond.rest, -1)) if stretch.rest != beyond.rest else ():
            functions = model.generating(total, rest, _Z)
            chances += [(value, sign * _chance_in(stretch, function)) for value, function in functions.items()]
    return Law({value: provided(chance, conditions) for value, chance in gather(chances).items()})
