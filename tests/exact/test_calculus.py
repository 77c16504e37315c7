"""Limits, series, sums and roots."""

import itertools
import random
import sys
from fractions import Fraction
from itertools import pairwise
from types import SimpleNamespace

import pytest
import sympy

from exactcards import ExactCardsError, budget, evaluate, limit, series, solve, summation
from exactcards.exact.certain import order, sign
from exactcards.exact.substituting import substituted
from exactcards.output.render import plain_text
from exactcards.runtime.errors import BudgetError

k, n, x = sympy.symbols("k n x")
SYMBOLS = 'a, d, j, k, n, p, x, z = symbols("a d j k n p x z"); '
HELD = 'deal({"hit": a, "miss": n - a}, k).count("hit")'


def random_polynomial(rng, degree):
    return sum(rng.randint(-4, 4) * x**power for power in range(degree)) + rng.choice([1, 2, -3]) * x**degree


@pytest.mark.parametrize("seed", range(20))
def test_series_by_long_division_is_sympys(seed):
    rng = random.Random(seed)
    ratio, at = random_polynomial(rng, 2) / random_polynomial(rng, 3), rng.choice([0, 0, 1, sympy.oo])
    assert sympy.cancel(series(ratio, x, at, 4) - sympy.series(ratio, x, at, 4).removeO()) == 0


@pytest.mark.parametrize("seed", range(20))
def test_roots_are_all_there_and_in_order(seed):
    rng = random.Random(seed)
    polynomial = random_polynomial(rng, rng.randint(1, 5)) * random_polynomial(rng, rng.randint(1, 2)) ** 2
    roots = solve(polynomial / (x**2 + 7), x)
    assert len(roots) == sympy.Poly(polynomial, x).sqf_part().count_roots()
    assert all(sign(substituted(polynomial, {x: root})) == 0 for root in roots)
    assert all(order(low, high) < 0 for low, high in pairwise(roots))


@pytest.mark.parametrize(
    "term", [k**3, 1 / (k * (k + 1)), n / (n - k + 1), k * 2**k, sympy.binomial(n, k), sympy.harmonic(k), 1 / k**2]
)
def test_a_closed_sum_is_its_terms_added_up(term):
    formula = summation(term, k, 1, n)
    for end in range(7):
        assert formula.subs(n, end) == sum(term.subs({k: value, n: end}) for value in range(1, end + 1))


@pytest.mark.parametrize("seed", range(3))
def test_endless_sums_by_recurrence_are_sympys(seed):
    rng = random.Random(seed)
    term = sum(k ** rng.randint(0, 2) * sympy.Rational(rng.randint(-4, 4) or 1, 5) ** k for _ in range(2))
    assert summation(term, k, 2, sympy.oo) == sympy.summation(term, (k, 2, sympy.oo))


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("limit(harmonic(n) - log(n), n, oo)", "EulerGamma"),
        ("limit(x * log(x), x, 0)", "0"),
        ("limit((1 - p**n) / (1 - p), p, 1)", "n"),
        ("limit(1 / x**2, x, 0)", "oo"),
        ("limit(binomial(2 * n, n) * sqrt(n) / 4**n, n, oo)", "1/sqrt(pi)"),
        ("limit(binomial(n, k) * (a / n)**k * (1 - a / n)**(n - k), n, oo)", "a**k*exp(-a)/factorial(k)"),
        (f"limit(P({HELD} == j).subs({{a: p * n}}), n, oo)", "p**j*(1 - p)**(k - j)*binomial(k, j), if p <= 1"),
        (f"limit(P({HELD} >= j).subs({{a: d, n: 2 * d}}), d, oo).subs({{k: 4, j: 3}})", "5/16"),
        (f"limit(variance({HELD}).subs({{a: d, n: 4 * d}}), d, oo)", "3*k/16"),
        ("limit(P(race([[x], [1]]).winner == 0) / x, x, 0)", "1"),
        ("series(n * harmonic(n), n, oo, 2)", "1/2 + n*log(n) + EulerGamma*n - 1/(12*n)"),
        ("series(1 / (x * (1 - x)), x, 0, 2)", "x + 1 + 1/x"),
        ("series(exp(x), x, 0, 3)", "x**2/2 + x + 1"),
        (f"summation(P({HELD} == j), j, 0, k)", "1, if a <= n and k <= n"),
        ("summation(k * p * (1 - p)**(k - 1), k, 1, oo)", "1/p, if abs(p - 1) < 1"),
        ("summation(p**k, k, 0, n)", "(p**(n + 1) - 1)/(p - 1), if p != 1"),
        ("summation((-1)**k / factorial(k), k, 0, oo)", "exp(-1)"),
        ("summation(harmonic(k), k, 1, n)", "summation(harmonic(k), k, 1, n)"),
        ("summation(harmonic(k), k, 1, n).subs({n: k}).subs({k: 2})", "5/2"),
        ("summation(k**2, k, 1, 10**9)", "333333333833333333500000000"),
        ("summation(k, k, n, n + 2)", "3*n + 3"),
        ("summation(k, k, 5, 2)", "0"),
        ("summation(1 / k, k, 1, oo)", "oo"),
        ("summation(1 / (k + 1), k, 0, n)", "harmonic(n + 1)"),
        ("summation(n / (n - j), j, 0, k - 1)", "n*(harmonic(n) - harmonic(n - k)), if k <= n"),
        ("summation(1 / (j - n)**2, j, 0, n - 1).subs({n: 3})", "49/36"),
        ("summation(binomial(n, k)**2, k, 0, n)", "binomial(2*n, n)"),
        ("limit(summation((-1)**k / factorial(k), k, 0, n), n, oo)", "exp(-1)"),
        ("limit(P(chain(0, lambda s: {} if s else {1: p, 0: 1 - p}).steps <= n), n, oo)", "1"),
        ("limit(P(branching(1, {2: p, 0: 1 - p}).total < oo), p, 1)", "0"),
        ("[solve(f, x) for f in (sqrt(x - 2) * (x - 1), (x**2 - 1) / log(x), x**(1/3) + 2)]", "[[2], [], []]"),
        ("solve(4**x - 8, x)", "[3/2]"),
        ("solve(1 - (1 - p)**n - 1/2, n)", "[-log(2)/log(1 - p)]"),
        ("solve(x**3 - 2, x)", "[2**(1/3)]"),
        ("solve(x**5 - x - 1, x)", "[solve(x**5 - x - 1, x)[0]]"),
        ("solve(x**2 + 1, x)", "[]"),
        ("solve((x**2 - 1) / (x - 1), x)", "[-1]"),
        ("solve(a * x - 1, x)", "[1/a]"),
        ("ceil(solve((5/6)**n - 1/2, n)[0])", "4"),
        ('[ceil(k) for k in solve(P(deal({"A": 4, "x": 56}, k).count("A") >= 1) - 1/2, k)]', "[10]"),
    ],
)
def test_values(query, text):
    assert plain_text(evaluate(SYMBOLS + query)) == text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("limit(1 / x, x, 0)", "it is oo from above, and -oo from below"),
        ("limit((-1)**n, n, oo)", "could not be found, or does not exist"),
        ("limit(p**n, n, oo)", "could not be found"),
        (f"limit(E({HELD}), k, oo)", "holds only if .* and so not as k tends to oo"),
        ("limit(x, x, x + 1)", "cannot depend on x"),
        ("limit(x, 2, 0)", "takes a symbol"),
        ("series(abs(x), x, 0, 3)", "it begins x from above, and -x from below"),
        ("series(sqrt(x**2), x, 0, 3)", "there is no series"),
        ("summation(1 / ((k - 3) * (k - 4)), k, 1, oo)", "the term for k = [34] divides by zero"),
        ("summation(1 / ((k - 3) * (k - 4)), k, 1, 10**6)", "divides by zero"),
        ("summation(1 / ((k - 3) * (k - 4)), k, 1, n).subs({n: 10})", "holds only if n <= 2"),
        ("summation(1 / ((k - a) * (k - a - 1)), k, 1, n).subs({a: 3, n: 9})", "holds only if a >= n \\+ 1"),
        ("summation(1 / (n - k), k, 0, n)", "the term for k = n divides by zero"),
        ("summation(x**k, k, 0, oo).subs({x: -2})", r"holds only if abs\(x\) < 1"),
        ("limit(guess(lambda i: 1 / i, n), n, oo)", "pass its .formula"),
        ("series(x, x, 0, 0)", "whole number of 1 or more"),
        ("series(1 / (1 - x), x, 0, 10**9)", "more than"),
        ("summation((-2)**k, k, 0, oo)", "could not be found"),
        ("summation(1 / k, k, 0, oo)", "divides by zero"),
        ("summation(k, k, 1/2, 3)", "whole number"),
        ("summation(k, k, 1, n).subs({n: -4})", "holds only if"),
        (f"summation(E({HELD}), k, 0, oo)", "holds only if"),
        ("solve(x + 1 == 2, x)", "for a == b pass a - b"),
        ("solve(x - x, x)", "0 for every x"),
        ("solve(a, x)", "does not depend on x"),
        ("solve(x * exp(x) - 1, x)", "an exact root could not be found"),
        ("solve(x**5 - a * x - 1, x)", "degree 5"),
        ("solve(x**5000 - x - 1, x)", "more than"),
    ],
)
def test_refusals(query, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate(SYMBOLS + query)


@pytest.mark.parametrize(
    "call",
    [
        *("limit(T, x, 0)", "limit(x, T, 0)", "limit(x, x, T)", "series(T, x, 0, 2)", "series(x, x, T, 2)"),
        *("series(x, x, 0, T)", "summation(T, x, 0, 2)", "summation(x, x, T, n)", "summation(x, x, 0, T)"),
        *("solve(T, x)", "solve([T], x)", "solve(x, T)", "generating_function(1, T)", "branching(T, {0: 1})"),
        *("sqrt(T)", "log(T)", "log(2, T)", "exp(T)", "floor(T)", "ceil(T)", "round(T)", "round(1, T)"),
        *("harmonic(T)", "harmonic(n, T)", "prod([x, T])", "prod([x], start=T)", "deal({'a': n}, T)"),
    ],
)
def test_text_never_reaches_sympys_parser(call, monkeypatch):
    from sympy.parsing import sympy_parser

    monkeypatch.setattr(sympy_parser, "parse_expr", lambda text, *_, **__: pytest.fail(f"{text} was parsed"))
    with pytest.raises(ExactCardsError):
        evaluate(SYMBOLS + "T = 'x + 1'; " + call)


def test_sympy_cannot_swallow_a_refusal():
    """sympy catches ValueError in many places, and a refusal is one."""
    from exactcards.runtime.limits import metered

    def stubborn():
        for _ in range(10**7):
            try:
                Fraction(1, 3)
            except ValueError:
                return

    with budget(seconds=0.05), pytest.raises(BudgetError), metered() as gauge, gauge.watching():
        stubborn()


def test_a_symbol_keeps_a_sign_of_its_own():
    assert limit(sympy.Symbol("u", negative=True) * n, n, sympy.oo) == -sympy.oo


def test_a_sum_is_given_up_by_work_and_never_by_the_clock(monkeypatch):
    query = "k, n = symbols('k n'); str(summation(k**2, k, 1, n))"
    with monkeypatch.context() as patch:
        clock = itertools.count(step=0.01)  # a very slow machine
        patch.setattr("exactcards.runtime.limits.time", SimpleNamespace(monotonic=lambda: next(clock)))
        with budget(seconds=10**6):
            assert evaluate(query) == "n*(n + 1)*(2*n + 1)/6"
        with pytest.raises(BudgetError, match="--max-seconds"):
            evaluate(query)
    monkeypatch.setattr(sys.modules["exactcards.exact.calculus.summation"], "_WORK", 100)
    assert evaluate(query) == "summation(k**2, k, 1, n)"
