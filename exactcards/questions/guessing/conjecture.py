"""The result of `guess`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import sympy
from flint import fmpq, fmpq_poly

from exactcards.exact import formulas
from exactcards.exact.assumptions import Whole
from exactcards.exact.conditions import conditional, keeping_assumptions
from exactcards.exact.exact import answer, from_fraction, whole
from exactcards.exact.substituting import substituted
from exactcards.questions.game_object import in_queries
from exactcards.runtime.errors import ExactCardsError, unless_refused
from exactcards.runtime.limits import metered

Point: TypeAlias = tuple[int, ...]

CONFIRMING = 12  # values
FEWEST_CONFIRMING = 4  # where f has no more to give


class _Undetermined(ExactCardsError):
    """A recurrence says nothing past a zero of its leading coefficient."""


@in_queries("formula", "kind", "start", "fitted", "confirmed")
@dataclass(frozen=True)
class Conjecture:
    """A guessed formula: `kind` is "rational function", "hypergeometric term", "harmonic sum" or "linear recurrence".

    It was fitted to the first `fitted` values from `start`, and the next `confirmed` agree with it. So do some
    values much farther on. With several symbols, `start` has a value for each.
    """

    kind: str
    formula: sympy.Basic
    start: Any
    fitted: int
    confirmed: int
    _symbols: tuple[sympy.Symbol, ...] = field(repr=False)
    _values: tuple[fmpq, ...] = field(default=(), repr=False)  # the first ones, from which a recurrence goes on
    _recurrence: tuple[fmpq_poly, ...] = field(default=(), repr=False)
    _missing: Point | None = field(default=None, repr=False)  # the first at which f was found to have no value

    @property
    def _starts(self) -> dict[sympy.Symbol, int]:
        return dict(zip(self._symbols, self.start if len(self._symbols) > 1 else [self.start], strict=True))

    def subs(self, values: Mapping[sympy.Symbol, object]) -> sympy.Expr:
        """Return the conjectured value for a whole number in place of each symbol."""
        if set(values) != set(self._symbols):
            names, example = ", ".join(map(str, self._symbols)), dict.fromkeys(self._symbols, 20)
            raise ExactCardsError(f"give a value for {names} alone, as in .subs({example})")
        point = {symbol: whole(values[symbol], str(symbol), least) for symbol, least in self._starts.items()}
        with metered() as gauge:
            if not self._recurrence:
                return answer(substituted(self.formula, point))
            (at,) = point.values()
            *earlier, leading = self._recurrence
            known = list(self._values)
            while len(known) <= at - self.start:
                gauge.tick()
                n = self.start + len(known) - len(earlier)
                if not leading(n):
                    raise _Undetermined(f"the recurrence does not determine the value at {n + len(earlier)}")
                known.append(-sum(p(n) * v for p, v in zip(earlier, known[-len(earlier) :], strict=True)) / leading(n))
            return answer(from_fraction(known[at - self.start]))

    def _as_formula(self) -> sympy.Expr | None:
        """Return the formula with the range for which it was guessed, or None for a recurrence."""
        conditions = [part for symbol, least in self._starts.items() for part in (symbol >= least, Whole(symbol))]
        with keeping_assumptions(True):
            return None if self._recurrence else conditional(self.formula, conditions)

    def _written(self, write: Callable[[Any], str]) -> str:
        if not self._recurrence:
            return write(self.formula)
        f, order = sympy.Function("f"), len(self._recurrence) - 1
        firsts = [(f(self.start + i), from_fraction(value)) for i, value in enumerate(self._values[:order])]
        return ", ".join(f"{write(left)} = {write(right)}" for left, right in [self.formula.args, *firsts])

    @property
    def _caveat(self) -> str:
        end = "" if self._missing is None else f"; the function has no value at {', '.join(map(str, self._missing))}"
        where = " and ".join(f"{symbol} >= {least}" for symbol, least in self._starts.items())
        return f"a {self.kind} for {where}, confirmed by {self.confirmed} further values{end}"

    def __repr__(self) -> str:
        return f"conjecture: {self._written(formulas.as_text)} ({self._caveat})"

    def _repr_latex_(self) -> str:
        return f"Conjecture: ${self._written(formulas.as_latex)}$ (confirmed by {self.confirmed} further values)"


def gives(conjecture: Conjecture, values: Mapping[Point, fmpq]) -> bool:
    """Return whether a conjecture, as a user would evaluate it, has these values as far as it determines them."""
    with unless_refused():
        try:
            points = ((dict(zip(conjecture._symbols, point, strict=True)), values[point]) for point in sorted(values))
            return all(conjecture.subs(point) == from_fraction(value) for point, value in points)
        except _Undetermined:
            return True
    return False
