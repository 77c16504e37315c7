"""Guessing a formula in one variable."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import sympy
from flint import fmpq, fmpq_poly

from exactcards.exact.algebraic import kernel
from exactcards.exact.cancelling import factored
from exactcards.exact.exact import exact, from_fraction
from exactcards.exact.substituting import substituted
from exactcards.questions.guessing.conjecture import CONFIRMING, FEWEST_CONFIRMING, Conjecture, Point, gives
from exactcards.questions.guessing.far_values import far_values
from exactcards.questions.guessing.fitting import fitted_ratio
from exactcards.questions.guessing.samples import Samples
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter

_MOST_FITTED = 36  # values


def _relation(columns: Sequence[Sequence[fmpq]], degrees: Sequence[int], start: int) -> list[fmpq_poly] | None:
    """Return polynomials of the given degrees whose products with the columns add up to 0 in every row."""
    rows = [
        [value * fmpq(n) ** power for value, degree in zip(row, degrees, strict=True) for power in range(degree + 1)]
        for n, row in enumerate(zip(*columns, strict=False), start)
    ]
    if not (solutions := kernel(rows)):
        return None
    coefficients = iter(solutions[0])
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


def _harmonic_bases(n: sympy.Symbol) -> list[list[sympy.Expr]]:
    """Return the sets of harmonic numbers that are tried together: those that means and variances of waits have."""
    plain, squares, twice = sympy.harmonic(n), sympy.harmonic(n, 2), sympy.harmonic(2 * n)
    return [[plain], [squares], [plain, squares], [plain, twice], [plain, squares, plain**2]]


def _conjectures(values: list[fmpq], fitted: int, n: sympy.Symbol, start: int) -> Iterator[Conjecture]:
    """Return the formulas that so many values determine, and that all the values seem to satisfy."""
    made = partial(Conjecture, start=start, fitted=fitted, confirmed=len(values) - fitted, _symbols=(n,))
    for order, degrees in _shapes(fitted):
        meter().tick()
        columns = [values[i:] for i in range(order + 1)] if order else [[fmpq(1)] * len(values), values]
        found = _relation(columns, degrees, start)
        if not found:
            continue
        if not order:
            yield made("rational function", sympy.S(factored(exact(-_formula(found[0], n) / _formula(found[1], n)))))
            continue
        if order == 1 and (term := _term(-found[0], found[1], n, start, values[0])) is not None:
            yield made("rational function" if term.is_rational_function() else "hypergeometric term", term)
        f, (*earlier, leading) = sympy.Function("f"), (_formula(p, n) for p in found)
        step = sympy.Add(*(factored(exact(-p / leading)) * f(n + i) for i, p in enumerate(earlier)))
        yield made("linear recurrence", sympy.Eq(f(n + order), step), _values=tuple(values), _recurrence=tuple(found))
    for bases in _harmonic_bases(n) if start >= 0 else ():
        powers, spare = divmod(fitted + 1, len(bases) + 2)
        points: dict[Point, fmpq] = {(at,): value for at, value in enumerate(values, start)}
        if powers and not spare and (formula := fitted_ratio(points, (n,), powers - 1, bases)) is not None:
            yield made("harmonic sum", formula)


def guess_sequence(samples: Samples, n: sympy.Symbol, start: int) -> Conjecture:
    """Return the first conjecture that fits, taking ever more values from `start` on; or raise."""
    values: list[fmpq] = []
    far: dict[int, fmpq] | None = None
    ended, hint = False, "if the first few are exceptions, raise start"
    for fitted in range(1, _MOST_FITTED + 1):
        while not ended and len(values) < fitted + CONFIRMING:
            if (value := samples.near(start + len(values))) is None:
                ended, hint = True, samples.failures[start + len(values),]
            else:
                values.append(value)
        if len(values) < fitted + FEWEST_CONFIRMING:
            break
        for conjecture in _conjectures(values, fitted, n, start):
            if far is None:
                far = {} if ended else far_values(lambda place: samples.anywhere(start + place), len(values))
            known: dict[Point, fmpq] = {
                (start + place,): value for place, value in (dict(enumerate(values)) | far).items()
            }
            if gives(conjecture, known) and (any(values) or far or ended):
                return replace(conjecture, _missing=min(samples.failures, default=None))
    if values and not any(values[:2]):
        hint = "they begin with zeros, so raise start to the first value that is not 0"
    raise ExactCardsError(
        f"no formula was found: no rational function, hypergeometric term, harmonic sum or linear recurrence fits the "
        f"{len(values)} values from f({start}){' and those farther on' * bool(far)}; {hint}"
    )
