"""Two kinds of sum that stay whole in a formula, and that work themselves out once their symbols have values."""

from collections.abc import Sequence
from math import prod
from typing import Any, TypeAlias

import sympy

from exactcards.exact.conditions import branch
from exactcards.exact.exact import Number
from exactcards.exact.field import Scalar, add_up, conditions_of, expression, provided, scalar
from exactcards.exact.writing import written
from exactcards.runtime.limits import meter

Limits: TypeAlias = tuple[tuple[sympy.Symbol, Number, Number], ...]  # the index and ends of sums, the innermost first


class FiniteSum(sympy.Sum):
    """sympy's Sum, but it needs no ``.doit()``. It is 0 if it ends before it begins.

    >>> i, k = sympy.symbols("i k")
    >>> FiniteSum(1 / i, (i, 1, k)).subs(k, 4)
    25/12
    """

    def __new__(cls, term: Number, *limits: Any, **options: Any) -> Any:
        *inner, (index, low, high) = limits
        if not (sympy.S(low).is_Integer and sympy.S(high).is_Integer):
            return super().__new__(cls, term, *limits, **options)
        term = cls(term, *inner) if inner else sympy.S(term)
        meter().states(int(high - low), "terms")
        return sympy.Add(*(term.subs(index, value) for value in range(low, high + 1)))


def unused_symbol(letters: str, *formulas: object) -> sympy.Symbol:
    """Return a symbol to sum over, named by the first of some letters that no formula has."""
    taken = {symbol.name for formula in formulas for symbol in sympy.S(formula).atoms(sympy.Symbol)}
    names = [*letters, *(f"{letters[0]}{number}" for number in range(1, len(taken) + 2))]
    return sympy.Symbol(next(name for name in names if name not in taken))


def summed_over(term: Scalar, limits: Limits) -> Scalar:
    """Return the sum of a formula over some ranges, the innermost first. Factors with no index stay outside."""
    if not limits:
        return term
    formula, _ = branch(written(term, ()))
    parts = []
    for part in sympy.Add.make_args(formula):
        names: dict[sympy.Expr, sympy.Symbol] = {}
        for index, _, _ in reversed(limits):
            names[index] = unused_symbol("ijmt", part, *limits, *names.values())
        outside, inside = part.as_independent(*names, as_Add=False)
        parts.append(scalar(outside) * scalar(FiniteSum(inside, *limits).xreplace(names)))
    return provided(add_up(parts), conditions_of(term))


def _product_modulo(a: Sequence[Scalar], b: Sequence[Scalar], modulus: Sequence[Scalar]) -> list[Scalar]:
    """Return the product of two polynomials, modulo one whose highest coefficient is 1. All list the lowest first."""
    gauge, degree = meter(), len(modulus) - 1
    product = [
        add_up(a[i] * b[power - i] for i in range(len(a)) if 0 <= power - i < len(b))
        for power in range(max(len(a) + len(b) - 1, degree))
    ]
    while len(product) > degree:
        gauge.tick()
        top = product.pop()
        for i in range(degree):
            product[i - degree] -= top * modulus[i]
    return product


class SumOverRoots(sympy.Function):
    """The sum of a(r) r^n / m'(r) over all roots r of a polynomial m, the complex ones too.

    The arguments are n and the coefficients of a and of m, lowest first; the highest of m is 1. By a theorem of
    Euler's the sum is the coefficient of the highest power in a(x) x^n modulo m, so no root is ever worked out.

    >>> SumOverRoots(30, (1,), (-1, -1, 1))  # the 30th Fibonacci number
    832040
    """

    @classmethod
    def eval(cls, n: sympy.Expr, top: sympy.Tuple, polynomial: sympy.Tuple) -> sympy.Expr | None:
        if not (n.is_Integer and n >= 0):
            return None
        modulus = list(map(scalar, polynomial))
        longest = max(abs(c.p).bit_length() + c.q.bit_length() for c in polynomial.atoms(sympy.Rational))
        meter().bits(int(n) * longest)
        power: list[Scalar] = [1]
        for digit in bin(n)[2:]:
            power = _product_modulo(power, [0, *power] if digit == "1" else power, modulus)
        return expression(_product_modulo(list(map(scalar, top)), power, modulus)[-1])

    def _sympystr(self, printer: Any) -> str:
        term, root, polynomial = map(printer._print, self._written_out())
        return f"sum({term} for {root} in roots({polynomial}))"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        term, _, polynomial = map(printer._print, self._written_out())
        return rf"\left(\sum_{{{polynomial} = 0}} {term}\right)" + ("" if exp is None else f"^{{{exp}}}")

    def _written_out(self) -> tuple[sympy.Expr, sympy.Symbol, sympy.Expr]:
        """Return the term of the sum, the symbol that stands for a root in it, and the polynomial."""
        n, top, polynomial = self.args
        root = unused_symbol("rstuv", self)
        a, m = (sympy.Add(*(c * root**power for power, c in enumerate(part))) for part in (top, polynomial))
        return sympy.factor_terms(a / m.diff(root)) * root**n, root, sympy.together(m).as_numer_denom()[0]


def first_defined(formula: sympy.Expr, n: sympy.Symbol) -> int:
    """Return the least n of 0 or more for which the sums over roots in a formula have a value."""
    shifts = (n - part.args[0] for part in formula.atoms(SumOverRoots))
    return max([0, *(int(shift) for shift in shifts if shift.is_Integer)])


def recurrence_order(formula: sympy.Expr, n: sympy.Symbol) -> int | None:
    """Return a bound on the order of a recurrence in n with constant coefficients that a formula satisfies."""
    if not formula.has(n):
        return 1
    if formula == n:
        return 2
    if formula.is_Add or formula.is_Mul:
        orders = [recurrence_order(part, n) for part in formula.args]
        known = [order for order in orders if order is not None]
        return None if None in orders else sum(known) if formula.is_Add else prod(known)
    if formula.is_Pow and formula.exp.is_Integer and 0 < formula.exp < 20:
        order = recurrence_order(formula.base, n)
        return order and order ** int(formula.exp)
    if formula.is_Pow and not formula.base.has(n) and formula.exp.diff(n).is_Integer:
        return 1
    if isinstance(formula, SumOverRoots):
        power, top, polynomial = formula.args
        return len(polynomial) - 1 if (power - n).is_Integer and not (top + polynomial).has(n) else None
    return None
