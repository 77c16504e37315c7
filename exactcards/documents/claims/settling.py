"""Working out a claim's query under the budget, and filling in its verdict."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy

from exactcards.documents.claims.report import Claim
from exactcards.documents.claims.setting import Setting
from exactcards.documents.claims.slips import likely_slip
from exactcards.documents.printed import Edit, Judgement, apply_edits
from exactcards.exact.digits import decimal, is_real
from exactcards.output.render import LONGEST_ON_SCREEN, plain_text
from exactcards.questions.guessing import Conjecture
from exactcards.runtime.errors import BudgetError, ExactCardsError
from exactcards.runtime.limits import metered
from exactcards.runtime.workers.steps import step

Compute = Callable[[], object]  # gives a claim's exact value
Decide = Callable[[object], Judgement]  # gives the verdict for such a value


def _settled(claim: Claim, compute: Compute, decide: Decide) -> tuple[Claim, list[Edit] | None, sympy.Expr | None]:
    try:
        with metered():
            value = compute()
            if isinstance(value, Conjecture) and (formula := value._as_formula()) is not None:
                value = formula
            if isinstance(value, sympy.Expr):
                brief = plain_text(value, LONGEST_ON_SCREEN)
                if is_real(value) and not value.is_Integer:
                    brief += f" = {decimal(value, 10)}"
                claim = replace(claim, exact=plain_text(value), _brief=brief)
            found = decide(value)
    except ExactCardsError as error:
        return replace(claim, verdict="unchecked", note=str(error)), None, None
    correction = apply_edits(claim.printed, found.edits) if found.edits else found.instead
    claim = replace(claim, verdict=found.verdict, note=found.note, correction=correction)
    return claim, found.edits, value if is_real(value) else None


def settle(
    claim: Claim,
    compute: Compute,
    decide: Decide,
    setting: Setting,
    program: list[str] | None,
) -> tuple[Claim, list[Edit] | None]:
    """Return a claim with its verdict, and the edits that correct it. A query that fails leaves it unchecked.

    For ``--why``, `program` has the text of the definitions that came before the claim, and last that of its query.
    """
    try:
        claim, edits, number = step(partial(_settled, claim, compute, decide), keep_result=True)
    except BudgetError as error:
        return replace(claim, verdict="unchecked", note=str(error)), None
    if program and claim.verdict == "wrong" and number is not None:
        with suppress(BudgetError):  # the search has a budget of its own, so that it cannot cost the verdict
            search = partial(likely_slip, claim, number, program, setting)
            claim = replace(claim, why=step(search, keep_result=True))
    return claim, edits
