"""The verdict on a printed expression, such as ``1 - C(48, 5) / C(52, 5)`` or a formula in symbols."""

import operator
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import sympy
from flint import fmpq

from exactcards.documents.claims.setting import Setting
from exactcards.documents.printed import Judgement
from exactcards.documents.printed.expressions import Evaluator, Unreadable
from exactcards.documents.printed.forms import HEDGE, NEAR, unit_at_end
from exactcards.exact import arithmetic, formulas
from exactcards.exact.conditions import branch
from exactcards.exact.digits import as_fraction, decimal, is_real
from exactcards.exact.exact import Number, exact, is_rational, is_symbolic
from exactcards.exact.identity import Values, compared
from exactcards.exact.substituting import substituted
from exactcards.language import Program
from exactcards.output.render import LONGEST_ON_SCREEN, plain_text
from exactcards.runtime.errors import BudgetError, ExactCardsError

_HOLDS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}
_ONE_IN = re.compile(r"(?:1|one) in ", re.IGNORECASE)
_LIKE_A_QUERY = re.compile(r"\*|\^|\w\(.*,|factorial\(|[)a-z] ?[-+/]|/ ?\(")
_MOST_DECIMALS = 20  # in one expression, for which the effect of rounding is worked out
_CLOSE, _FAR = fmpq(1, 100), fmpq(1, 10)  # as parts of the exact value


class Stated(NamedTuple):
    """The value of an expression. If its decimals were rounded, the true one lies `between` two ends."""

    value: Number
    between: tuple[fmpq, fmpq] | None = None


def _spread(text: str, names: Mapping[str, Number], mark: str | None, count: int) -> tuple[fmpq, fmpq]:
    """Return the least and the greatest value of an expression, as each of its decimals moves by half a place."""

    def nudged(nudges: list[int]) -> fmpq:
        return as_fraction(Evaluator(names, mark, nudges).value_of(text))

    middle = nudged([0] * count)
    upwards = [1 if nudged([int(i == place) for i in range(count)]) >= middle else -1 for place in range(count)]
    return nudged([-nudge for nudge in upwards]), nudged(upwards)


def _by_grammar(text: str, names: Mapping[str, Number], mark: str | None) -> Stated:
    evaluator = Evaluator(names, mark)
    value = evaluator.value_of(text)
    if is_real(value) and 0 < len(evaluator.decimals) <= _MOST_DECIMALS:
        return Stated(value, _spread(text, names, mark, len(evaluator.decimals)))
    return Stated(value)


def _as_a_query(text: str, scope: Mapping[str, object]) -> Stated | None:
    """Return the value of text in the query language, which has more functions than printed mathematics."""
    query = text.replace("^", "**").replace("−", "-").replace("·", "*").replace("×", "*")
    try:
        value = Program(query).value(scope)
    except BudgetError:
        raise
    except ExactCardsError:
        return None
    return Stated(exact(value)) if isinstance(value, sympy.Expr) else None


def stated_by(text: str, value: sympy.Expr, setting: Setting) -> Stated:
    """Return what an expression comes to, or raise Unreadable. The symbols of `value` go by their names in it."""
    if one_in := _ONE_IN.match(text):
        return Stated(arithmetic.divide(1, stated_by(text[one_in.end() :], value, setting).value))
    scope = {**setting.scope, **{symbol.name: symbol for symbol in value.free_symbols}}
    names = {name: exact(x) for name, x in scope.items() if is_rational(x) or isinstance(x, sympy.Expr)}
    try:
        return _by_grammar(text, names, setting.decimal)
    except Unreadable:
        if (is_symbolic(value) or _LIKE_A_QUERY.search(text)) and (stated := _as_a_query(text, scope)):
            return stated
        if (unit := unit_at_end(text)) and not is_symbolic(value):
            with suppress(Unreadable):
                return _by_grammar(text[: unit.start()], names, setting.decimal)
        raise


def _where_they_differ(stated: Number, value: sympy.Expr, values: Values) -> str:
    printed, true = (
        plain_text(substituted(branch(formula)[0], values), LONGEST_ON_SCREEN) for formula in (stated, value)
    )
    at = ", ".join(f"{symbol} = {number}" for symbol, number in values.items())
    return f"at {at} it gives {printed}, and not {true}" if values else f"it comes to {printed}"


def _formula_verdict(stated: Number, relation: str, value: sympy.Expr) -> Judgement:
    same, values = compared(stated, exact(value))
    if same and relation not in ("<", ">"):
        return Judgement("right")
    if relation != "=":
        return Judgement("unchecked", f"a formula can be checked for =, but not for {relation}")
    if values is None:
        return Judgement(
            "unchecked",
            "no values in range were found that tell the formulas apart, but their difference did not cancel",
        )
    return Judgement("wrong", _where_they_differ(stated, value, values), instead=formulas.as_text(branch(value)[0]))


def _number_verdict(stated: Stated, relation: str, value: sympy.Expr) -> Judgement:
    printed, true = as_fraction(stated.value), as_fraction(value)
    comes_to = f"it comes to {decimal(stated.value, 10)}"
    if relation in _HOLDS:
        return Judgement("right") if _HOLDS[relation](true, printed) else Judgement("wrong", comes_to)
    gap = abs(printed - true)
    by_rounding = stated.between is not None and stated.between[0] <= true <= stated.between[1]
    if (by_rounding or relation == "≈") and gap <= _CLOSE * abs(true):
        return Judgement("right")
    if by_rounding:
        return Judgement("unchecked", f"{comes_to}, which may be due to its rounded numbers; give them more digits")
    if relation == "≈" and gap <= _FAR * abs(true):
        return Judgement("unchecked", f"{comes_to}, more than 1% off; a rounded number would say how close it is")
    if printed == true:  # to 80 digits; only irrational numbers need more than that to be proved equal
        return _formula_verdict(stated.value, "=", value)
    return Judgement("wrong", comes_to, instead=formulas.as_text(value))


def expression_verdict(text: str, relation: str, value: sympy.Expr, setting: Setting) -> Judgement:
    """Return the verdict on the statement that `value` stands in a relation, such as "≈", to an expression."""
    stops_short = NEAR.match(text)
    if hedge := HEDGE.match(text):
        text, relation = text[hedge.end() :], "≈" if relation == "=" else relation
    try:
        stated = stated_by(text, value, setting)
    except Unreadable as error:
        return Judgement("unchecked", str(error))
    if is_real(stated.value) and is_real(value):
        if stops_short and abs(as_fraction(value)) >= abs(as_fraction(stated.value)):
            return Judgement("wrong", f"it comes to {decimal(stated.value, 10)}, which the value reaches")
        return _number_verdict(stated, relation, value)
    return _formula_verdict(stated.value, relation, value)
