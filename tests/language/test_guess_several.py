"""Guesses in several variables, and with harmonic numbers."""

import random

import pytest
import sympy

from exactcards import ExactCardsError, evaluate, guess
from exactcards.exact.formulas import as_text

a, b, c = sympy.symbols("a b c")
SYMBOLS = 'a, b, k, n = symbols("a b k n"); '


def random_factor(rng, symbols):
    return sum(rng.randint(0, 2) * symbol for symbol in symbols) + rng.randint(1, 3)


@pytest.mark.parametrize("seed", range(16))
def test_a_planted_formula_is_found(seed):
    rng = random.Random(seed)
    symbols = (a, b, c)[: 2 + (seed % 4 == 0)]
    planted = random_factor(rng, symbols) * random_factor(rng, symbols) / random_factor(rng, symbols)
    if seed % 2:
        planted = random_factor(rng, symbols) * rng.choice(
            [sympy.binomial(a, b) * 2**b, 1 / sympy.binomial(a + b, b), sympy.binomial(2 * a, a + b)]
        )
    elif seed % 4:
        planted = random_factor(rng, symbols) * sympy.harmonic(rng.choice([a, a + b])) - b
    found = guess(lambda *point: planted.subs(dict(zip(symbols, point, strict=True))), symbols)
    for _ in range(10):
        values = {symbol: rng.randint(1, 40) for symbol in symbols}
        assert found.subs(values) == planted.subs(values)


@pytest.mark.parametrize(
    ("query", "kind", "text"),
    [
        (
            "lambda m: variance(race([[1] * m], replace=True).draws), n",
            "harmonic sum",
            "n**2*harmonic(n, 2) - n*harmonic(n)",
        ),
        ("lambda m: sum(1 / (2 * i - 1) for i in range(1, m + 1)), n", "harmonic sum", "harmonic(2*n) - harmonic(n)/2"),
        (
            "lambda m, j: E(race([[1] * m], need=j, replace=True).draws), (n, k)",
            "harmonic sum",
            "n*harmonic(n) - n*harmonic(n - k)",
        ),
        (
            'lambda N, A, K: P(deal({"a": A, "x": N - A}, K).count("a") == 0), (n, a, k)',
            "hypergeometric term",
            "binomial(n - a, k)/binomial(n, k)",
        ),
        ("lambda i, j: i / (j - 1), [a, b], (0, 2)", "rational function", "a/(b - 1)"),
    ],
)
def test_guesses(query, kind, text):
    found = evaluate(f"{SYMBOLS}guess({query})")
    assert (found.kind, as_text(found.formula)) == (kind, text)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("guess(lambda i, j: max(i, j), (a, b))", "no formula was found"),
        ("guess(lambda i, j: i * j + (i > 30), (a, b))", "and those farther on"),
        ("guess(lambda i: i, (a, b))", "was called with 2 values"),
        ("guess(lambda i, j: sqrt(2) * i, (a, b))", "needs values that are fractions"),
        ("guess(lambda i, j: i, (a, a))", "different symbols"),
        ("guess(lambda i, j: i, (a, b, k, n))", "one, two or three"),
        ("guess(lambda i, j: i, (a, b), (1, 2, 3))", "start has 3 values for 2 symbols"),
        ("guess(lambda i, j: i + j, (a, b)).subs({a: 3})", "give a value for a, b"),
        ("guess(lambda i, j: i + j, (a, b)).subs({a: 3, b: 0})", "b must be a whole number of 1 or more"),
    ],
)
def test_refusals(query, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate(SYMBOLS + query)
