"""Factoring and simplifying a formula, within the budget."""

from collections import defaultdict
from collections.abc import Callable
from math import prod

import sympy

from exactcards.exact import arithmetic
from exactcards.exact.algebraic import reduced
from exactcards.exact.conditions import branch, conditional, conjuncts
from exactcards.exact.exact import Number, exact, is_ratio, is_rational
from exactcards.exact.field import RationalFunction, Scalar, expression, scalar
from exactcards.exact.sums import FiniteSum, SumOverRoots
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter

_LONGEST_SHIFT = 1000


def _split_powers(formula: sympy.Expr) -> sympy.Expr:
    """Return a formula with a new symbol for each basic power, such as 2**n and 3**n in 18**(n + 1)."""

    def split(power: sympy.Pow) -> sympy.Expr:
        small = power.base.is_Rational and power.base > 0 and arithmetic.size_in_bits(power.base) < 64
        bases = sympy.factorrat(power.base) if small else {power.base: 1}
        parts = [part.as_coeff_Mul() for part in sympy.Add.make_args(power.exp.expand())]
        if (power.base == 0 and any(size < 0 for size, _ in parts)) or any(abs(c) > _LONGEST_SHIFT for c, _ in parts):
            return power
        return sympy.Mul(
            *(
                (base if part == 1 else sympy.Symbol(f"({base})^({part})")) ** sympy.S(times * size)
                for base, times in bases.items()
                for size, part in parts
            )
        )

    return formula.replace(lambda part: part.is_Pow and bool(part.exp.free_symbols), split)


def _as_factorials(n: sympy.Expr, k: sympy.Expr) -> sympy.Expr:
    if any(part.is_Integer and not 0 <= part <= 10 * _LONGEST_SHIFT for part in (n, k, (n - k).expand())):
        return sympy.binomial(n, k)
    return sympy.factorial(n) / (sympy.factorial(k) * sympy.factorial((n - k).expand()))


def _without_shifts(formula: sympy.Expr) -> sympy.Expr:
    """Return a formula in which (n + 2)! is n! (n + 1) (n + 2) if it also has n!, and likewise harmonic numbers."""
    families = defaultdict(list)
    for part in formula.atoms(sympy.factorial, sympy.harmonic):
        shift, rest = part.args[0].expand().as_coeff_Add()
        families[part.func, rest + shift % 1, part.args[1:]].append((shift // 1, part))
    changes = {}
    for (function, rest, others), members in families.items():
        least = min(shift for shift, _ in members)
        for shift, part in members:
            if shift - least <= _LONGEST_SHIFT:
                first, steps = function(rest + least, *others), [rest + i + 1 for i in range(least, shift)]
                is_product = function is sympy.factorial
                changes[part] = first * prod(steps) if is_product else first + sum(x ** -prod(others) for x in steps)
    return formula.xreplace(changes)


def _cancelled_sum(term: sympy.Expr, *limits: sympy.Tuple) -> sympy.Expr:
    """Return a sum in one spelling: with a fixed name for its index, and all else taken out of it."""
    names = {index: sympy.Symbol(f"index {place}") for place, (index, *_) in enumerate(limits)}
    term = expression(cancelled(term.xreplace(names), split_powers=False))
    outside, inside = term.as_independent(*names.values(), as_Add=False)
    return outside * sympy.Symbol(f"sum of {inside} over {sympy.Tuple(*limits).xreplace(names)}")


def cancelled(formula: sympy.Expr, *, split_powers: bool = True) -> Scalar:
    """Return a formula as a ratio of polynomials in as few parts as can be, so that an identity cancels to 0.

    >>> n, k = sympy.symbols("n k")
    >>> bool(cancelled(sympy.binomial(n, k) + sympy.binomial(n, k + 1) - sympy.binomial(n + 1, k + 1)))
    False
    """
    try:
        if not is_ratio(formula):
            with meter().watching():
                formula = formula.replace(FiniteSum, _cancelled_sum).replace(sympy.binomial, _as_factorials)
                formula = _without_shifts(formula.replace(sympy.gamma, lambda n: sympy.factorial(n - 1)))
                formula = _split_powers(formula) if split_powers else formula
        return scalar(formula)
    except ZeroDivisionError:
        raise ExactCardsError("the formula divides by an expression that is 0") from None


def as_a_ratio(formula: sympy.Expr) -> sympy.Expr | None:
    """Return a formula as a ratio of polynomials, if it is one once its binomials and powers have cancelled."""
    value = cancelled(formula)
    parts = value.generators() if isinstance(value, RationalFunction) else set()
    return expression(value) if parts <= formula.free_symbols else None


def _by_sympy(function: Callable[[sympy.Expr], sympy.Expr], formula: sympy.Expr) -> sympy.Expr:
    """Return what a function of sympy's makes of a formula, with our sums and roots left as they are."""
    hidden = {part: sympy.Dummy() for part in formula.atoms(FiniteSum, SumOverRoots, sympy.CRootOf)}
    with meter().task("simplifying", "give some of the symbols fixed values"), meter().watching():
        return function(formula.xreplace(hidden)).xreplace({dummy: part for part, dummy in hidden.items()})


def simplified_by_sympy(formula: sympy.Expr) -> sympy.Expr:
    return _by_sympy(sympy.simplify, formula).replace(sympy.gamma, lambda n: sympy.factorial(n - 1))


def _tidied(formula: Number, otherwise: Callable[[sympy.Expr], Number]) -> Number:
    if is_rational(formula) or sympy.S(formula).is_infinite:
        return formula
    inner, holds = branch(formula)
    inner = expression(cancelled(inner)) if is_ratio(inner) else otherwise(inner)
    return exact(conditional(inner, conjuncts(holds))) if inner != 0 else 0  # two formulas that agree leave plain 0


def factored(formula: Number) -> Number:
    """Return a formula cancelled and factored."""
    return _tidied(formula, lambda inner: _by_sympy(sympy.factor, inner))


def _simplified(formula: sympy.Expr) -> Number:
    number = sympy.S(reduced(formula))
    return simplified_by_sympy(number) if (ratio := as_a_ratio(number)) is None else ratio


def simplified(formula: Number) -> Number:
    """Return a formula simplified. A ratio of polynomials is cancelled and factored."""
    return _tidied(formula, _simplified)
