"""What the functions of calculus share: their arguments, and calling sympy within the budget."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import sympy

from exactcards.exact.assumptions import NotNegative
from exactcards.exact.cancelling import as_a_ratio
from exactcards.exact.conditions import Condition, at_least, branch, conjuncts, stated
from exactcards.exact.exact import exact, is_ratio
from exactcards.exact.formulas import as_text
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import meter

# What sympy gives in place of an answer, or in an answer that no user could work with.
_NO_ANSWER = (
    *(sympy.nan, sympy.zoo, sympy.I, sympy.AccumBounds, sympy.Limit, sympy.Order, sympy.Derivative, sympy.Integral),
    *(sympy.Subs, sympy.sign, sympy.re, sympy.im, sympy.arg, sympy.hyper, sympy.meijerg, sympy.exp_polar),
    *(sympy.lowergamma, sympy.uppergamma, sympy.lerchphi, sympy.polylog, sympy.polygamma),
)
_SYMPY_ERRORS = (sympy.PoleError, sympy.polys.polyerrors.BasePolynomialError)


class NotFound(ExactCardsError):
    """sympy could not work something out."""


def formula_in(f: object, x: object, taker: str) -> tuple[sympy.Expr, Condition]:
    """Return a user's formula in a symbol, and where it holds."""
    if isinstance(f, bool | sympy.logic.boolalg.Boolean) and not isinstance(f, sympy.Expr):
        raise ExactCardsError(f"{taker} takes a formula, not an equation; for a == b pass a - b")
    if isinstance(f, str) or (callable(f) and not isinstance(f, sympy.Expr)):
        raise ExactCardsError(f"{taker} takes a formula, not {shown(f)}; write it with symbols, and without quotes")
    if hasattr(f, "formula"):
        raise ExactCardsError(f"{taker} takes a formula, and this is only a guess at one; pass its .formula")
    if not isinstance(x, sympy.Symbol):
        raise ExactCardsError(f"{taker} takes a symbol after the formula, not {shown(x)}; make it with symbols(...)")
    return branch(exact(f, f"the formula given to {taker}"))


def place(value: object, x: sympy.Symbol, what: str) -> sympy.Expr:
    """Return a user's number or formula that must not depend on a symbol."""
    found = sympy.S(exact(value, what))
    if found.has(x):
        raise ExactCardsError(f"{what} cannot depend on {x} itself; use another symbol")
    return branch(found)[0]


def cancelled_if_possible(formula: sympy.Expr) -> sympy.Expr:
    """Return a formula as a ratio of polynomials if it is one in disguise, as C(56, k)/C(60, k) is."""
    ratio = as_a_ratio(formula)
    return formula if ratio is None else ratio


@contextmanager
def using_sympy(what: str) -> Iterator[None]:
    """Keep sympy within the budget while it looks for something, and raise NotFound if it gives up."""
    try:
        with meter().task(f"looking for {what}", "give some of the symbols fixed values"), meter().watching():
            yield
    except ExactCardsError:
        raise
    except (ArithmeticError, AttributeError, NotImplementedError, TypeError, ValueError, *_SYMPY_ERRORS):
        raise not_found(what) from None


def not_found(what: str) -> NotFound:
    return NotFound(f"{what} could not be found, or does not exist; give any other symbols values, or try guess")


def is_an_answer(result: sympy.Expr) -> bool:
    """Return whether sympy's result is a real number, oo, -oo or a plain formula."""
    has_infinity = result.has(sympy.oo, -sympy.oo) and result not in (sympy.oo, -sympy.oo)
    return not (has_infinity or result.has(*_NO_ANSWER))


def assuming(
    work: Callable[..., sympy.Expr], *formulas: sympy.Expr, symbols: Iterable[sympy.Symbol], **facts: bool
) -> sympy.Expr:
    """Return ``work(*formulas)``, done as if some facts held of some symbols. One with a sign of its own keeps it."""
    stand_ins = {s: sympy.Dummy(s.name, **facts) for s in symbols if s.is_positive is None}
    result = work(*(formula.xreplace(stand_ins) for formula in formulas))
    return result.xreplace({stand_in: symbol for symbol, stand_in in stand_ins.items()})


def conditions_near(holds: Condition, x: sympy.Symbol, to: sympy.Expr, side: int) -> list[Condition] | None:
    """Return what a formula's conditions demand of the other symbols as x nears a value from one side.

    `side` is 1 for from above, and -1 for from below. The result is None if the formula does not hold there.
    """
    small = sympy.Dummy(positive=True)
    near = sympy.sign(to) / small if to.is_infinite else to + side * small
    found = []
    for condition in conjuncts(holds):
        if not condition.has(x):
            found.append(condition)
        elif isinstance(condition, NotNegative) or hasattr(condition, "gts"):
            is_stated = not isinstance(condition, NotNegative)
            excess = condition.gts - condition.lts if is_stated else condition.args[0]
            leading = excess.xreplace({x: near}).as_leading_term(small).as_independent(small, as_Add=False)[0]
            found.append(at_least(leading, 0) if is_stated else NotNegative(leading))
    return None if sympy.false in found else found


def outside(holds: Condition, where: str) -> ExactCardsError:
    demand = "it is real, and no count or chance is negative" if stated(holds) is sympy.true else as_text(stated(holds))
    return ExactCardsError(f"the formula holds only if {demand}, and so not {where}")


def _where_real(formula: sympy.Expr) -> Condition:
    """Return the condition that no root or logarithm in a formula is taken of a negative number."""
    roots = [power.base for power in formula.atoms(sympy.Pow) if power.exp.is_Rational and not power.exp.is_Integer]
    under = [*roots, *(log.args[0] for log in formula.atoms(sympy.log))]
    return sympy.And(*(NotNegative(part) for part in under if is_ratio(part)))


def sides_in_range(
    formula: sympy.Expr, holds: Condition, x: sympy.Symbol, to: sympy.Expr
) -> dict[int, list[Condition]]:
    """Return each side from which x can near a value within a formula's range, with the conditions that are left."""
    sides = [1] if to.is_infinite else [1, -1]
    found = {side: conditions_near(holds & _where_real(formula), x, to, side) for side in sides}
    allowed = {side: conditions for side, conditions in found.items() if conditions is not None}
    if not allowed:
        raise outside(holds, f"as {x} tends to {to}")
    return allowed
