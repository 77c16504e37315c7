"""Work on a formula that the budget can bound: substituting, factoring, simplifying and comparing."""

import itertools
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import sympy

from exactcards.numbers import arithmetic
from exactcards.numbers.conditions import Assumption, Condition, branch, conditional, conjuncts, is_conditional, stated
from exactcards.numbers.exact import Number, exact, is_ratio, is_rational
from exactcards.numbers.field import expression, scalar
from exactcards.numbers.formulas import as_text
from exactcards.runtime.errors import BudgetError, ExactCardsError
from exactcards.runtime.limits import meter

_GUARDED: dict[type, Callable[..., Number]] = {
    sympy.Pow: arithmetic.power,
    sympy.factorial: arithmetic.factorial,
    sympy.binomial: arithmetic.binomial,
}


def _outside(broken: Condition, holds: Condition) -> ExactCardsError:
    demand = broken.demand.format(as_text(broken.args[0])) if isinstance(broken, Assumption) else as_text(stated(holds))
    return ExactCardsError(f"the formula holds only if {demand}; pass other values")


def substituted(formula: Number, values: Mapping[sympy.Symbol, Number]) -> Number:
    """Return a formula with all values put in at once. Where it is undefined for them, raise."""
    gauge, done = meter(), dict(values)

    def visit(part: Any) -> Any:
        if part not in done:
            gauge.tick()
            done[part] = rebuilt(part) if part.args else exact(part) if part.is_Rational else part
        return done[part]

    def rebuilt(part: Any) -> Any:
        if is_conditional(part):
            inner, holds = part.args[0]
            # A stated condition is tried first, since it makes the more helpful message.
            for condition in sorted(conjuncts(holds), key=lambda condition: isinstance(condition, Assumption)):
                if visit(condition) is sympy.false:
                    raise _outside(condition, holds)
            return conditional(visit(inner), [now for now in map(visit, conjuncts(holds)) if now is not sympy.true])
        args = [visit(arg) for arg in part.args]
        if part.func in _GUARDED:
            return _GUARDED[part.func](*args)
        if (part.is_Add or part.is_Mul) and all(map(is_rational, args)):
            return reduce(arithmetic.add if part.is_Add else arithmetic.multiply, args)
        return part.func(*args)

    return formula if is_rational(formula) else exact(visit(formula), "the formula")


def _tidied(formula: Number, otherwise: Callable[[sympy.Expr], sympy.Expr]) -> Number:
    if is_rational(formula) or sympy.S(formula).is_infinite:
        return formula
    inner, holds = branch(formula)
    try:
        if is_ratio(inner):
            inner = expression(scalar(inner))
        else:
            with meter().task("simplifying", "give some of the symbols fixed values"), meter().watching():
                inner = otherwise(inner)
    except ZeroDivisionError:
        raise ExactCardsError("the formula divides by an expression that is 0") from None
    return exact(conditional(inner, conjuncts(holds))) if inner != 0 else 0  # two formulas that agree leave plain 0


def factored(formula: Number) -> Number:
    """Return a formula cancelled and factored."""
    return _tidied(formula, sympy.factor)


def simplified(formula: Number) -> Number:
    """Return a formula simplified. A ratio of polynomials is cancelled and factored."""
    return _tidied(formula, lambda inner: sympy.simplify(inner).replace(sympy.gamma, lambda n: sympy.factorial(n - 1)))


def _split_powers(formula: sympy.Expr) -> sympy.Expr:
    """Return a formula with a new symbol for each basic power, such as 2**n and 3**n in 18**(n + 1)."""

    def split(power: sympy.Pow) -> sympy.Expr:
        small = power.base.is_Rational and power.base > 0 and arithmetic.size_in_bits(power.base) < 64
        bases = sympy.factorrat(power.base) if small else {power.base: 1}
        parts = [part.as_coeff_Mul() for part in sympy.Add.make_args(power.exp.expand())]
        if power.base == 0 and any(size < 0 for size, _ in parts):
            return power
        return sympy.Mul(
            *(
                (base if part == 1 else sympy.Symbol(f"({base})^({part})")) ** sympy.S(times * size)
                for base, times in bases.items()
                for size, part in parts
            )
        )

    return formula.replace(lambda part: part.is_Pow and bool(part.exp.free_symbols), split)


def same_formula(a: Number, b: Number) -> bool | None:
    """Return whether two formulas are equal wherever both hold, or None if that is neither proved nor refuted."""
    if a == b or (is_rational(a) and is_rational(b)):
        return bool(a == b)
    (a, first), (b, second) = branch(a), branch(b)
    if a.is_infinite or b.is_infinite:
        return False
    difference = a - b
    try:
        if is_ratio(difference):
            return not scalar(difference)
        if _differs_somewhere(difference, first & second):
            return False
        with meter().watching():
            if not scalar(_split_powers(difference.rewrite(sympy.factorial))):
                return True
            return True if sympy.simplify(difference) == 0 else None
    except ZeroDivisionError:
        raise ExactCardsError("the formula divides by an expression that is 0") from None


def _differs_somewhere(difference: sympy.Expr, holds: Condition) -> bool:
    difference = conditional(difference, conjuncts(holds))
    symbols = sorted(difference.free_symbols, key=str)
    for point in itertools.islice(itertools.product((3, 2, 7, 1, 12, 0), repeat=len(symbols)), 1300):
        try:
            value = substituted(difference, dict(zip(symbols, point, strict=True)))
        except BudgetError:
            raise
        except ExactCardsError:
            continue
        if value != 0 and (is_rational(value) or sympy.S(value).is_zero is False):
            return True
    return False
