"""Formulas as text, LaTeX and Python source."""

from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from exactcards.numbers.arithmetic import size_in_bits
from exactcards.numbers.conditions import branch, stated
from exactcards.numbers.exact import allow_printing
from exactcards.text.latex_text import with_commands


class _Text(StrPrinter):
    def _print_UnevaluatedExpr(self, expr: sympy.Expr) -> str:
        return f"({self._print(expr.args[0])})"

    def _print_And(self, expr: sympy.Expr) -> str:
        # Lower bounds come first, as in "n >= 2 and n <= 52".
        order = {">=": 0, "<=": 1}
        parts = sorted(expr.args, key=lambda c: (str(c.args[0]), order.get(getattr(c, "rel_op", ""), 2), str(c)))
        return " and ".join(map(self._print, parts))

    def _print_Relational(self, expr: sympy.Expr) -> str:
        return f"{self._print(expr.lhs)} {expr.rel_op} {self._print(expr.rhs)}"


class _Python(_Text):
    def _print_factorial(self, expr: sympy.Expr) -> str:
        return f"math.factorial({self._print(expr.args[0])})"

    def _print_binomial(self, expr: sympy.Expr) -> str:
        return f"math.comb({self.stringify(expr.args, ', ')})"

    def _print_Rational(self, expr: sympy.Expr) -> str:
        return str(expr.p) if expr.q == 1 else f"Fraction({expr.p}, {expr.q})"

    def _print_Infinity(self, expr: sympy.Expr) -> str:
        return "math.inf"


def _parts(formula: sympy.Expr) -> tuple[sympy.Expr, Any]:
    inner, holds = branch(formula)
    allow_printing(size_in_bits(inner))
    return inner, stated(holds)


def as_text(formula: sympy.Expr) -> str:
    """Return a formula as the query language writes it, then any condition.

    >>> n = sympy.Symbol("n")
    >>> as_text(sympy.Piecewise((5 / n, n >= 5)))
    '5/n, if n >= 5'
    """
    inner, holds = _parts(formula)
    text = _Text({"sympy_integers": False}).doprint(inner)
    return text if holds is sympy.true else f"{text}, if {_Text().doprint(holds)}"


def as_latex(formula: sympy.Expr) -> str:
    """Return a formula as LaTeX mathematics, without the dollar signs."""
    inner, holds = _parts(formula)
    condition = "" if holds is sympy.true else rf" \quad \text{{if }} {sympy.latex(holds)}"
    return with_commands(sympy.latex(inner) + condition)


def as_python(formula: sympy.Expr) -> str:
    """Return a formula as a Python expression, which may use `math` and `Fraction`.

    A ratio of polynomials is exact for Fraction arguments. Any other formula takes ints, and so is written
    as one Fraction.

    >>> n = sympy.Symbol("n")
    >>> as_python(n / (n + 1)), as_python(sympy.factorial(n) / 2**n)
    ('n/(n + 1)', 'Fraction(math.factorial(n), 2**n)')
    """
    inner, holds = _parts(formula)
    write = _Python().doprint
    top, bottom = sympy.fraction(inner)
    if inner.is_number or inner.is_rational_function() or bottom == 1:
        text = write(inner)
    else:
        text = f"Fraction({write(top)}, {write(bottom)})"
    return text if holds is sympy.true else f"{text} if {write(holds)} else None"
