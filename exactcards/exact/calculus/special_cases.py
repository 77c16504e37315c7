"""A limit or a series is worked out for ordinary values of its other symbols. At some values it is different.

As x grows, (a x + 1)/(a x + 2) tends to 1, but for a = 0 it is 1/2. Such values cannot all be foreseen, so the work is
done again once the symbols have values.
"""

from contextlib import suppress

import sympy

from exactcards.exact.assumptions import Assumption
from exactcards.exact.calculus.common import cancelled_if_possible
from exactcards.exact.conditions import Condition
from exactcards.exact.identity import same_formula
from exactcards.runtime.errors import unless_refused
from exactcards.runtime.limits import TooMuchWork, metered

_WORK = 2_000_000  # calls


class NoSpecialCase(Assumption):
    """The arguments are the other symbols, the formula and its result as functions, and the options of `work`."""

    demand = "the values of {} are no special case of the limit or series"

    @staticmethod
    def work(formula: sympy.Expr, x: sympy.Symbol, *options: sympy.Expr) -> sympy.Expr:
        raise NotImplementedError

    @classmethod
    def of(cls, formula: sympy.Expr, x: sympy.Symbol, result: sympy.Expr, *options: object) -> list[Condition]:
        """Return the conditions under which `work` gives a result."""
        others, own = sorted(sympy.Tuple(formula, *options).free_symbols - {x}, key=str), sympy.Dummy("x")
        if not others or formula.has(sympy.Piecewise):  # sympy allows no cases inside a condition
            return []
        functions = (sympy.Lambda(own, part.xreplace({x: own})) for part in (formula, result))
        return [cls(sympy.Tuple(*others), *functions, *options)]

    @classmethod
    def eval(cls, values: sympy.Tuple, f: sympy.Lambda, result: sympy.Lambda, *options: sympy.Expr) -> Condition | None:
        if values.free_symbols:
            return None
        x = sympy.Symbol("x")
        with metered() as gauge, suppress(TooMuchWork), unless_refused(), gauge.trying_for(_WORK):
            again = cls.work(cancelled_if_possible(f(x)), x, *options)
            return sympy.S(same_formula(again, result(x)) is not False)
        return sympy.S(all(value.is_positive for value in values))  # as they were taken to be
