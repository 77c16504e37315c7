"""Guessing a formula from exact values, by linear algebra. A guess is confirmed on further values, not proved."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import sympy
from flint import fmpq, fmpq_mat, fmpq_poly

from exactcards.numbers import formulas
from exactcards.numbers.algebra import factored, substituted
from exactcards.numbers.exact import answer, exact, from_fraction, is_rational, to_fraction, whole
from exactcards.questions.far_values import far_values
from exactcards.questions.game_object import in_queries
from exactcards.runtime.errors import BudgetError, ExactCardsError, shown
from exactcards.runtime.limits import meter, metered

_MOST_FITTED = 36  # values
_CONFIRMING = 12
_FEWEST_CONFIRMING = 4  # where f has no more to give


class _Undetermined(ExactCardsError):
    """A recurrence says nothing past a zero of its leading coefficient."""


@in_queries("formula", "kind", "start", "fitted", "confirmed")
@dataclass(frozen=True)
class Conjecture:
    """A guessed formula: `kind` is "rational function", "hypergeometric term" or "linear recurrence".

    It was fitted to the first `fitted` values from `start`, and the next `confirmed` agree with it. So do some
    values much farther on.
    """

    kind: str
    formula: sympy.Basic
    start: int
    fitted: int
    confirmed: int
    _symbol: sympy.Symbol = field(repr=False)
    _values: tuple[fmpq, ...] = field(repr=False)
    _recurrence: tuple[fmpq_poly, ...] = field(repr=False)
    _missing: int | None = field(default=None, repr=False)  # the least argument at which f was found to have no value

    def subs(self, values: Mapping[sympy.Symbol, object]) -> sympy.Expr:
        """Return the conjectured value for ``{n: a whole number}``."""
        if list(values) != [self._symbol]:
            raise ExactCardsError(f"give a value for {self._symbol} alone, as in .subs({{{self._symbol}: 20}})")
        at = whole(values[self._symbol], str(self._symbol), self.start)
        with metered() as gauge:
            if not self._recurrence:
                return answer(substituted(self.formula, {self._symbol: at}))
            *earlier, leading = self._recurrence
            known = list(self._values)
            while len(known) <= at - self.start:
                gauge.tick()
                n = self.start + len(known) - len(earlier)
                if not leading(n):
                    raise _Undetermined(f"the recurrence does not determine the value at {n + len(earlier)}")
                known.append(-sum(p(n) * v for p, v in zip(earlier, known[-len(earlier) :], strict=True)) / leading(n))
            return answer(from_fraction(known[at - self.start]))

    def _written(self, write: Callable[[Any], str]) -> str:
        if not self._recurrence:
            return write(self.formula)
        f, order = sympy.Function("f"), len(self._recurrence) - 1
        firsts = [(f(self.start + i), from_fraction(value)) for i, value in enumerate(self._values[:order])]
        return ", ".join(f"{write(left)} = {write(right)}" for left, right in [self.formula.args, *firsts])

    @property
    def _caveat(self) -> str:
        end = "" if self._missing is None else f"; the function has no value at {self._missing}"
        return f"a {self.kind} for {self._symbol} >= {self.start}, confirmed by {self.confirmed} further values{end}"

    def __repr__(self) -> str:
        return f"conjecture: {self._written(formulas.as_text)} ({self._caveat})"

    def _repr_latex_(self) -> str:
        return f"Conjecture: ${self._written(formulas.as_latex)}$ (confirmed by {self.confirmed} further values)"


def _relation(columns: Sequence[Sequence[fmpq]], degrees: Sequence[int], start: int) -> list[fmpq_poly] | None:
    """Return polynomials of the given degrees whose products with the columns add up to 0 in every row."""
    rows = [
        [value * fmpq(n) ** power for value, degree in zip(row, degrees, strict=True) for power in range(degree + 1)]
        for n, row in enumerate(zip(*columns, strict=False), start)
    ]
    kernel, size = fmpq_mat(rows).numer_denom()[0].nullspace()
    if not size:
        return None
    coefficients = iter([kernel[i, 0] for i in range(kernel.nrows())])
    found = [fmpq_poly([next(coefficients) for _ in range(degree + 1)]) for degree in degrees]
    # The last column is the one being solved for, so its polynomial must not vanish.
    return found if all(found[-1](n) for n in range(start, start + len(rows))) else None


def _shapes(fitted: int) -> Iterator[tuple[int, list[int]]]:
    """Return each (order, degrees) that so many values determine. Order 0 is a rational function."""
    for top in range(fitted):
        yield 0, [top, fitted - 1 - top]
    for order in range(1, fitted // 2 + 1):
        degree, spare = divmod(fitted + 1 - order, order + 1)
        if degree and not spare:
            yield order, [degree - 1] * (order + 1)


def _formula(polynomial: fmpq_poly, n: sympy.Symbol) -> sympy.Expr:
    return sympy.Add(*(from_fraction(c) * n**power for power, c in enumerate(polynomial.coeffs())))


def _has_root(polynomial: fmpq_poly, start: int) -> bool:
    """Return whether a polynomial is 0 at some whole number from `start` on."""
    return any(root.q == 1 and root >= start for root, _ in polynomial.roots())


def _term(top: fmpq_poly, bottom: fmpq_poly, n: sympy.Symbol, start: int, first: fmpq) -> sympy.Expr | None:
    """Return the closed form of the sequence whose ratio f(n + 1)/f(n) is top/bottom, if factorials give one."""
    if not top or not first:
        return None
    base, term = from_fraction(top.leading_coefficient() / bottom.leading_coefficient()), sympy.S.One
    above, below = ([p / p.leading_coefficient() for p, k in q.factor()[1] for _ in range(k)] for q in (top, bottom))
    rational = sympy.S.One
    for p in list(above):  # a factor that is a shift of one below telescopes
        for q in below:
            shift = (p[p.degree() - 1] - q[p.degree() - 1]) / p.degree()
            is_shift = shift.q == 1 and abs(shift) < 1000 and q(fmpq_poly([shift, 1])) == p
            if is_shift and _has_root(p, start) == _has_root(q, start):  # else the product would pass through 0
                for j in range(min(0, int(shift.p)), max(0, int(shift.p))):
                    rational *= _formula(q(fmpq_poly([j, 1])), n) ** (1 if shift > 0 else -1)
                above.remove(p)
                below.remove(q)
                break
    for p, sign in [*((p, 1) for p in above), *((q, -1) for q in below)]:
        offset = int(p[0].floor())
        if _has_root(p, start):  # the factor counts down to 0, as 52 - n does in a binomial coefficient
            last = -offset
            origin = min(start, 0)
            falling = sympy.binomial(last - origin, n - origin) * sympy.factorial(n - origin)
            term *= falling if sign > 0 else sympy.factorial(last - n)
            base = -base
            continue
        if p.degree() > 1 or p[0].q > 2 or start + p[0] <= 0:
            return None
        m = n + offset
        term *= (sympy.factorial(m - 1) if p[0].q == 1 else sympy.factorial(2 * m) / sympy.factorial(m) / 4**n) ** sign
    term = sympy.powsimp(sympy.S(base) ** n * term) * factored(rational)
    return from_fraction(first) * term / substituted(term, {n: start})


def _conjectures(values: list[fmpq], fitted: int, n: sympy.Symbol, start: int) -> Iterator[Conjecture]:
    """Return the formulas that so many values determine, and that all the values seem to satisfy."""
    for order, degrees in _shapes(fitted):
        meter().tick()
        columns = [values[i:] for i in range(order + 1)] if order else [[fmpq(1)] * len(values), values]
        found = _relation(columns, degrees, start)
        if not found:
            continue
        made = partial(Conjecture, start=start, fitted=fitted, confirmed=len(values) - fitted, _symbol=n)
        made = partial(made, _values=tuple(values), _recurrence=())
        if not order:
            yield made("rational function", sympy.S(factored(exact(-_formula(found[0], n) / _formula(found[1], n)))))
            continue
        if order == 1 and (term := _term(-found[0], found[1], n, start, values[0])) is not None:
            yield made("rational function" if term.is_rational_function() else "hypergeometric term", term)
        f, (*earlier, leading) = sympy.Function("f"), (_formula(p, n) for p in found)
        step = sympy.Add(*(factored(exact(-p / leading)) * f(n + i) for i, p in enumerate(earlier)))
        yield made("linear recurrence", sympy.Eq(f(n + order), step), _recurrence=tuple(found))


def _gives(conjecture: Conjecture, values: Mapping[int, fmpq]) -> bool:
    """Return whether a conjecture, as a user would evaluate it, has these values at these places from its start."""
    try:
        return all(
            conjecture.subs({conjecture._symbol: conjecture.start + place}) == from_fraction(value)
            for place, value in sorted(values.items())
        )
    except _Undetermined:
        return True
    except BudgetError:
        raise
    except ExactCardsError:
        return False


def guess(f: Callable[[int], object], n: sympy.Symbol, start: int = 1) -> Conjecture:
    """Return a conjecture for f(n), from the exact values f(start), f(start + 1), ..., or raise if none fits.

    >>> from exactcards import E, race
    >>> guess(lambda k: E(race([[1] * k] * 2).draws), sympy.Symbol("k"))
    conjecture: 2*k**2/(k + 1) (a rational function for k >= 1, confirmed by 12 further values)
    """
    if not callable(f) or not isinstance(n, sympy.Symbol):
        raise ExactCardsError("guess takes a function and a symbol, as in guess(lambda k: ..., symbols('n'))")
    start = whole(start, "start", None)
    values: list[fmpq] = []
    far: dict[int, fmpq] | None = None
    failures: dict[int, str] = {}

    def value_at(place: int) -> fmpq | None:
        at = start + place
        try:
            value = exact(f(at), f"f({at})")
        except BudgetError:
            raise
        except (ExactCardsError, IndexError) as error:
            failures[at] = f"f({at}) has no value: {error}"
            return None
        if not is_rational(value):
            raise ExactCardsError(f"f({at}) is {shown(value)}; guess needs values that are fractions")
        return to_fraction(value)

    def far_value_at(place: int) -> fmpq | None:
        """A function may fail in any way out here, where its author never meant it to be called."""
        try:
            return value_at(place)
        except BudgetError:
            raise
        except (ArithmeticError, AssertionError, LookupError, RecursionError, ValueError):
            return None

    ended, hint = False, "if the first few are exceptions, raise start"
    with metered():
        for fitted in range(1, _MOST_FITTED + 1):
            while not ended and len(values) < fitted + _CONFIRMING:
                if (value := value_at(len(values))) is None:
                    ended, hint = True, failures[start + len(values)]
                else:
                    values.append(value)
            if len(values) < fitted + _FEWEST_CONFIRMING:
                break
            for conjecture in _conjectures(values, fitted, n, start):
                if far is None:
                    far = {} if ended else far_values(far_value_at, len(values))
                if _gives(conjecture, dict(enumerate(values)) | far) and (any(values) or far or ended):
                    return replace(conjecture, _missing=min(failures, default=None))
    if values and not any(values[:2]):
        hint = "they begin with zeros, so raise start to the first value that is not 0"
    raise ExactCardsError(
        f"no formula was found: no rational function, hypergeometric term or linear recurrence fits the "
        f"{len(values)} values from f({start}){' and those farther on' * bool(far)}; {hint}"
    )
