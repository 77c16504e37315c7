"""Guessing a formula in two or three variables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, islice, permutations
from operator import add

import sympy
from flint import fmpq

from exactcards.questions.guessing.conjecture import CONFIRMING, Conjecture, Point, gives
from exactcards.questions.guessing.factorials import fitted_product
from exactcards.questions.guessing.far_values import far_values
from exactcards.questions.guessing.fitting import fitted_ratio, monomials
from exactcards.questions.guessing.samples import Samples
from exactcards.runtime.errors import ExactCardsError

# All by the number of variables.
_MOST_DEGREE = {2: 7, 3: 5}
_MOST_HARMONIC_DEGREE = {2: 2, 3: 1}
_MOST_STEPS = {2: 40, 3: 20}  # from the start, in all variables together
_DIRECTIONS: dict[int, list[Point]] = {
    2: [(1, 1), (2, 1), (1, 2), (7, 1), (1, 7)],
    3: [(1, 1, 1), (3, 1, 1), (1, 3, 1), (1, 1, 3)],
}
_FAR_EFFORT = 1_000_000


def _near_values(samples: Samples, starts: Point) -> Iterator[tuple[Point, fmpq]]:
    """Yield the function's values, those nearest to the start first. It need not have one everywhere."""
    for steps in sorted(monomials(len(starts), _MOST_STEPS[len(starts)]), key=sum):
        point = tuple(map(add, starts, steps))
        if (value := samples.anywhere(*point) if any(steps) else samples.near(*point)) is not None:
            yield point, value


def _far_values(samples: Samples, starts: Point, direction: Point, reached: int) -> dict[Point, fmpq]:
    """Return values on a straight line from the start, more than `reached` steps away from it."""

    def point(place: int) -> Point:
        return tuple(start + place * step for start, step in zip(starts, direction, strict=True))

    found = far_values(lambda place: samples.anywhere(*point(place)), reached // sum(direction) + 1, _FAR_EFFORT)
    return {point(place): value for place, value in found.items()}


def _harmonic_bases(symbols: Sequence[sympy.Symbol], points: Mapping[Point, fmpq]) -> list[sympy.Expr]:
    """Return the harmonic numbers of the variables, and of their sums and differences that are never negative."""
    forms = [*symbols, *(a + b for a, b in combinations(symbols, 2)), *(a - b for a, b in permutations(symbols, 2))]
    at = [dict(zip(symbols, point, strict=True)) for point in points]
    return [sympy.harmonic(form) for form in forms if all(form.xreplace(values) >= 0 for values in at)]


def _formulas(
    values: dict[Point, fmpq], source: Iterator[tuple[Point, fmpq]], symbols: Sequence[sympy.Symbol]
) -> Iterator[tuple[str, sympy.Expr | None]]:
    """Yield the kind of each formula that is tried, the simplest first, and any that fits. `values` grows as needed."""

    def has_enough(degree: int, polynomials: int, values: Mapping[Point, fmpq] = values) -> bool:
        return len(values) >= polynomials * len(monomials(len(symbols), degree)) - 1 + CONFIRMING

    def fetched(degree: int, polynomials: int) -> bool:
        while not has_enough(degree, polynomials) and (more := list(islice(source, 1))):
            values.update(more)
        return has_enough(degree, polynomials)

    def lowest_ratio(own: Mapping[Point, fmpq]) -> sympy.Expr | None:
        degrees = [degree for degree in range(_MOST_DEGREE[len(symbols)]) if has_enough(degree, 2, own)]
        return next((fit for fit in map(partial(fitted_ratio, own, symbols), degrees) if fit is not None), None)

    for degree in range(_MOST_DEGREE[len(symbols)] + 1):
        if not fetched(degree, 2):
            return
        yield "rational function", fitted_ratio(values, symbols, degree)
        yield "hypergeometric term", fitted_product(values, symbols, lowest_ratio)
        lower = degree - 2  # a harmonic sum of that degree takes about as many values
        if 0 <= lower <= _MOST_HARMONIC_DEGREE[len(symbols)] and fetched(
            lower, len(_harmonic_bases(symbols, values)) + 2
        ):
            yield "harmonic sum", fitted_ratio(values, symbols, lower, _harmonic_bases(symbols, values))


def guess_in_several(samples: Samples, symbols: tuple[sympy.Symbol, ...], starts: Point) -> Conjecture:
    """Return the first conjecture that gives all the values near the start and some far from it, or raise."""
    values: dict[Point, fmpq] = {}
    far: dict[Point, fmpq] = {}
    for kind, formula in _formulas(values, _near_values(samples, starts), symbols):
        if formula is None:
            continue
        conjecture = Conjecture(kind, formula, starts, len(values) - CONFIRMING, CONFIRMING, symbols)
        if gives(conjecture, values):
            for direction in () if far else _DIRECTIONS[len(starts)]:
                far |= _far_values(samples, starts, direction, max(map(sum, values)) - sum(starts))
            if gives(conjecture, far):
                return replace(conjecture, _missing=min(samples.failures, key=sum, default=None))
    hint = "if the first few are exceptions, raise start" if values else next(iter(samples.failures.values()), "")
    raise ExactCardsError(
        f"no formula was found: no rational function, hypergeometric term or harmonic sum fits the {len(values)} "
        f"values from f{starts}{' and those farther on' * bool(far)}; {hint}"
    )
