"""The small functions, and signs and digits of irrational numbers."""

import math
import random
from fractions import Fraction

import pytest
import sympy

from exactcards import ExactCardsError, evaluate
from exactcards.exact import certain
from exactcards.exact.algebraic import reduced
from exactcards.exact.digits import decimal
from exactcards.exact.identity import compared
from exactcards.exact.substituting import substituted
from exactcards.output.render import plain_text

k, n = sympy.symbols("k n")


@pytest.mark.parametrize("seed", range(30))
def test_floors_and_rounding_agree_with_whole_number_arithmetic(seed):
    rng = random.Random(seed)
    square = rng.randrange(10 ** rng.randint(1, 60)) ** 2 + rng.choice([-1, 0, 1, 12345]) + 1
    fraction = Fraction(rng.randint(-999, 999), rng.choice([2, 8, 200, 7]))
    names = {"s": square, "q": fraction}
    assert evaluate("[floor(sqrt(s)), ceil(-sqrt(s))]", names) == [math.isqrt(square), -math.isqrt(square)]
    assert evaluate("[round(q), round(q, 2), round(q, -1)]", names) == [
        round(fraction, places) for places in (0, 2, -1)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_square_roots_are_multiplied_out_as_sympy_does(seed):
    rng = random.Random(seed)
    root = sympy.sqrt(rng.choice([2, 5, 12]))
    parts = [sympy.Rational(rng.randint(-5, 5), 3) + rng.randint(1, 3) * root for _ in range(3)]
    value = parts[0] ** rng.randint(2, 9) / parts[1] ** rng.randint(1, 3) + parts[2]
    assert reduced(value) == sympy.radsimp(value).expand()


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("[sqrt(9/4), sqrt(8), log(8, 2), log(1), exp(0), exp(log(3))]", "[3/2, 2*sqrt(2), 3, 0, 1, 3]"),
        ("[ceil(log(8) / log(2)), floor(log(1000) / log(10)), int(-sqrt(2))]", "[3, 3, -1]"),
        ("[round(sqrt(2), 3), round(sqrt(2) * sqrt(8) / 8), round(7/2)]", "[707/500, 0, 4]"),
        (
            "[harmonic(0), harmonic(4), harmonic(3, 2), prod([]), prod(range(1, 5), start=2)]",
            "[0, 25/12, 49/36, 1, 48]",
        ),
        ("[log(6) == log(2) + log(3), sqrt(2) + sqrt(3) > sqrt(5 + 2 * sqrt(6))]", "[True, False]"),
        ("[sqrt(10**60 + 1) > 10**30, max(sqrt(2), 1.5), abs(1 - sqrt(2))]", "[True, 3/2, -1 + sqrt(2)]"),
        ("floor(exp(100)) % 1000", "118"),
        ("h = deal({'a': 4, 'b': 4}, 3); [E(floor(h.count('a') / 2)), P(sqrt(h.count('a')) > 1.5)]", "[1/2, 1/14]"),
        ("h = deal({'a': 2, 'b': 2}, 2); E(prod(h.count(card) for card in 'ab'))", "2/3"),
        ("n = symbols('n'); simplify(harmonic(n + 1) - harmonic(n))", "1/(n + 1)"),
        ("n, k = symbols('n k'); simplify(binomial(n, k) / binomial(n - 1, k - 1))", "n/k"),
        ("x = symbols('x'); r = solve(x**5 - x - 1, x)[0]; [(x**5 - x).subs({x: r}), r**5 == r + 1]", "[1, True]"),
        ("def prod(x): return 7\nprod(2)", "7"),
    ],
)
def test_values(query, text):
    assert plain_text(evaluate(query)) == text


def test_digits_are_certain_next_to_a_tie():
    almost = sympy.sqrt(sympy.Rational(1, 64) - sympy.Rational(1, 10**70))
    disguised = (sympy.sqrt(2) + 1) * (sympy.sqrt(2) - 1) / 8
    assert [decimal(value, 2) for value in (almost, disguised, sympy.exp(-1000))] == ["0.12", "0.13", "5.1e-435"]
    assert certain.floor(sympy.exp(sympy.pi * sympy.sqrt(163))) == 262537412640768743


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("sqrt(-1)", "not a real number"),
        ("sqrt(1 - sqrt(2))", "not a real number"),
        ("log(0)", "has no logarithm"),
        ("log(2, 1)", "cannot be the base"),
        ("log(symbols('x')).subs({'x': -1})", "has no logarithm"),
        ("harmonic(1/2)", "whole number"),
        ("round(symbols('x'))", "cannot be rounded"),
        ("sqrt(1, 2)", "too many arguments"),
        ("exp(10**9)", "digits"),
        ("exp(exp(exp(10)))", "digits"),
        ("harmonic(10**9)", "digits"),
        ("harmonic(symbols('n')).subs({'n': 10**9})", "digits"),
        ("round(1/3, 10**9)", "digits"),
    ],
)
def test_refusals(query, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate(query)


@pytest.mark.parametrize("seed", range(20))
def test_binomials_cancel_just_if_they_agree_on_a_grid(seed):
    rng = random.Random(seed)
    top, bottom = n + rng.randint(1, 3), k + rng.randint(0, 1)
    left = sympy.binomial(top, bottom) * rng.choice([1, bottom])
    right = rng.choice([1, 1, top]) * sympy.binomial(top - 1, bottom - 1) + rng.randint(0, 1) * sympy.binomial(
        top - 1, bottom
    )
    is_same = all((left - right).subs({n: i, k: j}) == 0 for i in range(7) for j in range(7))
    equal, values = compared(left, right)
    assert equal is is_same
    assert is_same or substituted(left, values) != substituted(right, values)
