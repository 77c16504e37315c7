"""What the essays share: printing Markdown, and checks that stop an essay whose claim is false."""

import sys
from collections.abc import Iterable, Sequence
from inspect import cleandoc
from typing import Any

import sympy
from tabulate import tabulate

from exactcards import evaluate

sys.stdout.reconfigure(encoding="utf-8")


def say(text: str | None) -> None:
    print(cleandoc(text or ""), end="\n\n")


def formula(value: Any) -> None:
    print(f"$$\n{sympy.latex(value)}\n$$\n")


def written(value: Any) -> str:
    """Return a formula in a code span, as ``exactcards eval`` prints it."""
    return f"`{evaluate('str(value)', {'value': value})}`"


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    cells = [[str(cell) for cell in row] for row in rows]
    print(tabulate(cells, headings, tablefmt="pipe", disable_numparse=True), end="\n\n")


def rounded(value: Any, places: int) -> str:
    """Return a value that is not negative, rounded half up in exact arithmetic."""
    whole, part = divmod((2 * value.numerator * 10**places + value.denominator) // (2 * value.denominator), 10**places)
    return f"{whole}.{part:0{places}}" if places else str(whole)


def percent(value: Any, places: int = 1) -> str:
    return rounded(100 * value, places) + "%"


def confirm(holds: object, claim: str) -> None:
    """Print a claim as checked, or stop if it is false."""
    if not holds:
        raise AssertionError(claim)
    print(f"Checked: {claim}\n")
