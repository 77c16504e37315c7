"""Putting values into a formula, within its conditions and within the budget."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import sympy

from exactcards.exact import arithmetic, certain, elementary
from exactcards.exact.algebraic import reduced
from exactcards.exact.assumptions import Assumption, NotZero, OutsideRange
from exactcards.exact.conditions import (
    Condition,
    branch,
    conditional,
    conjuncts,
    derived_from,
    is_conditional,
    stated,
)
from exactcards.exact.digits import is_real
from exactcards.exact.exact import Number, exact, is_rational, is_symbolic, whole
from exactcards.exact.formulas import as_text
from exactcards.exact.guarded import Guarded, plain
from exactcards.exact.sums import FiniteSum, unused_symbol
from exactcards.runtime.errors import unless_refused
from exactcards.runtime.limits import meter

_WITHIN_BUDGET: dict[type, Callable[..., Number]] = {
    sympy.Pow: arithmetic.power,
    sympy.factorial: arithmetic.factorial,
    sympy.binomial: arithmetic.binomial,
    sympy.exp: elementary.exp,
    sympy.log: elementary.log,
    sympy.floor: elementary.floor,
    sympy.ceiling: elementary.ceil,
    sympy.harmonic: elementary.harmonic,
    sympy.Mod: arithmetic.modulo,
}


def _outside(broken: Condition, holds: Condition) -> OutsideRange:
    demand = broken.demand.format(as_text(broken.args[0])) if isinstance(broken, Assumption) else as_text(stated(holds))
    return OutsideRange.of(demand)


class _Substitution:
    """Rebuilds formulas with some values put in, working out each shared part once."""

    def __init__(self, values: Mapping[sympy.Symbol, Number]) -> None:
        self._values, self._done = values, dict[Any, Any](values)

    def __call__(self, part: Any) -> Any:
        if part not in self._done:
            meter().tick()
            is_whole = not part.args or isinstance(part, sympy.CRootOf)
            self._done[part] = exact(part) if part.is_Rational else part if is_whole else self._rebuilt(part)
        return self._done[part]

    def _rebuilt(self, part: Any) -> Any:
        if is_conditional(part):
            return self._within_conditions(*part.args[0])
        if isinstance(part, sympy.Piecewise):  # a piece that does not apply may well have no value
            pieces = [(formula, holds) for formula, case in part.args if (holds := self(case)) is not sympy.false]
            if pieces and pieces[0][1] is sympy.true:
                return self(pieces[0][0])
        if isinstance(part, FiniteSum):
            return self._summed(part)
        args = [self(arg) for arg in part.args]
        if part.func in _WITHIN_BUDGET:
            return _WITHIN_BUDGET[part.func](*args)
        if (part.is_Add or part.is_Mul) and all(map(is_rational, args)):
            return reduce(arithmetic.add if part.is_Add else arithmetic.multiply, args)
        if part.is_Relational and all(map(is_real, args)):
            return part.func(certain.order(*args), 0)
        return part.func(*args)

    def _within_conditions(self, formula: sympy.Expr, holds: Condition) -> Any:
        # A stated condition makes the most helpful message, and one about a divisor the least.
        for condition in sorted(conjuncts(holds), key=lambda c: (isinstance(c, Assumption), type(c) is NotZero)):
            if self(condition) is sympy.false:
                raise _outside(condition, holds)
        return conditional(self(formula), [now for now in map(self, conjuncts(holds)) if now is not sympy.true])

    def _summed(self, total: FiniteSum) -> Number:
        *inner, (index, low, high) = total.limits
        term = FiniteSum(total.function, *inner) if inner else total.function
        low, high = self(low), self(high)
        if not (is_symbolic(low) or is_symbolic(high)):
            first, last = (whole(end, "each end of a sum", None) for end in (low, high))
            return added_up(term, index, first, last, self._values)
        others = [value for symbol, value in self._values.items() if symbol != index]
        is_taken = any(sympy.S(value).has(index) for value in others)
        renamed = unused_symbol("ijmt", total, *others) if is_taken else index
        return FiniteSum(_Substitution({**self._values, index: renamed})(term), (renamed, low, high))


def added_up(
    term: Number, index: sympy.Symbol, low: int, high: int, values: Mapping[sympy.Symbol, Number] | None = None
) -> Number:
    """Return the sum of a formula for each whole value of a symbol from `low` to `high`, with other values put in."""
    meter().states(high - low, "terms")
    parts = [substituted(term, {**(values or {}), index: value}) for value in range(low, high + 1)]
    return reduce(arithmetic.add, parts, 0) if all(map(is_rational, parts)) else reduced(exact(sympy.Add(*parts)))


def substituted(formula: Number, values: Mapping[sympy.Symbol, Number]) -> Number:
    """Return a formula with all values put in at once. Where it is undefined for them, raise."""
    if isinstance(formula, Guarded):
        formula = sympy.Piecewise(branch(formula), evaluate=False)
    if is_rational(formula):
        return formula
    result = exact(_Substitution(values)(formula), "the formula")
    return derived_from(result, reduced(exact(plain(result)))) if isinstance(result, Guarded) else reduced(result)


def value_at(formula: Number, values: Mapping[sympy.Symbol, Number]) -> Number | None:
    """Return a formula with values put in, or None where it is undefined, not real or out of its range."""
    with unless_refused():
        return substituted(formula, values)
    return None
