"""From a printed text and a query's value to a verdict."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sympy

from exactcards import formulas
from exactcards.claims.report import Claim
from exactcards.conditions import branch
from exactcards.core.algebra import same_formula
from exactcards.digits import as_fraction, decimal, is_real
from exactcards.errors import BudgetError, ExactCardsError, shown
from exactcards.exact import exact, is_symbolic
from exactcards.limits import metered
from exactcards.printed import Edit, Judgement, apply_edits, judge
from exactcards.query import Program
from exactcards.render import LONGEST_ON_SCREEN, plain_text, require_plain
from exactcards.workers.steps import step

NOT_THE_SAME = "the difference does not cancel to 0"
_INFINITY = re.compile(r"\s*([-−]?)\+?(∞|oo|\\infty|infinity|infinite)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Options:
    """What holds for a whole run."""

    names: Mapping[str, Any]
    decimal: str | None
    fix: bool


def _formula(printed: str, value: Any, scope: Mapping[str, Any]) -> Judgement:
    """Judge a printed formula, in which the value's own symbols go by their names."""
    own = {symbol.name: symbol for symbol in value.free_symbols}
    text = printed.replace("^", "**").replace("−", "-").replace("·", "*").replace("×", "*")
    stated = Program(text).value({**scope, **own})
    if not isinstance(stated, sympy.Expr):
        raise ExactCardsError(f"{shown(printed)} is not a formula")
    same = same_formula(exact(stated), exact(value))
    if same is None:
        return Judgement(
            "unchecked", "the formulas agree wherever they were tried, but their difference did not cancel"
        )
    correction = [Edit(0, len(printed), formulas.as_text(branch(value)[0]))]
    return Judgement("right") if same else Judgement("wrong", NOT_THE_SAME, correction)


def judgement(
    printed: str, value: Any, scope: Mapping[str, Any], mark: str | None, trials: int | None = None, spread: Any = None
) -> Judgement:
    """Return the verdict on a printed number or formula."""
    require_plain(value)
    if not isinstance(value, sympy.Expr):
        raise ExactCardsError(f"the query gives {shown(plain_text(value))}, which is not a number; ask for one")
    infinity = _INFINITY.fullmatch(printed)
    if infinity or value.is_infinite:
        right = infinity is not None and value == (-sympy.oo if infinity[1] else sympy.oo)
        return Judgement("right") if right else Judgement("wrong", "only one of the two is infinite")
    if is_symbolic(value):
        return _formula(printed, value, scope)
    variance = None if spread is None else as_fraction(spread)
    found = judge(printed, as_fraction(value), decimal=mark, trials=trials, variance=variance)
    if found.verdict == "unchecked" and re.search(r"\*|\^|\w\(.*,|factorial\(|[)a-z] ?[-+/]|/ ?\(", printed):
        try:
            return _formula(printed, value, scope)
        except ExactCardsError:
            return found
    return found


def settle(
    claim: Claim, compute: Callable[[], Any], decide: Callable[[Any], Judgement]
) -> tuple[Claim, list[Edit] | None]:
    """Return a claim with its verdict, and the edits that correct it. A query that fails leaves it unchecked."""
    try:
        return step(partial(_settled, claim, compute, decide), keep_result=True)
    except BudgetError as error:
        return replace(claim, verdict="unchecked", note=str(error)), None


def _settled(
    claim: Claim, compute: Callable[[], Any], decide: Callable[[Any], Judgement]
) -> tuple[Claim, list[Edit] | None]:
    try:
        with metered():
            value = compute()
            if isinstance(value, sympy.Expr):
                brief = plain_text(value, LONGEST_ON_SCREEN)
                if is_real(value) and not value.is_Integer:
                    brief += f" = {decimal(value, 10)}"
                claim = replace(claim, exact=plain_text(value), _brief=brief)
            found = decide(value)
    except ExactCardsError as error:
        return replace(claim, verdict="unchecked", note=str(error)), None
    correction = apply_edits(claim.printed, found.edits) if found.edits else None
    return replace(claim, verdict=found.verdict, note=found.note, correction=correction), found.edits
