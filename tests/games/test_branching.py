"""Branching processes, against following the waiting items step by step."""

import math
import random
from collections import defaultdict
from fractions import Fraction

import pytest
import sympy

from exactcards import (
    E,
    ExactCardsError,
    P,
    branching,
    distribution,
    evaluate,
    generating_function,
    method,
    series,
    variance,
)
from exactcards.exact.certain import order
from exactcards.exact.formulas import as_text
from exactcards.exact.python_source import as_python

a, k, n, p, r, z = sympy.symbols("a k n p r z")


def chances_of_totals(first, children, most):
    found, waiting = {}, {first: Fraction(1)}
    for total in range(most + 1):
        found[total] = waiting.pop(0, 0)
        following = defaultdict(Fraction)
        for items, chance in waiting.items():
            for more, q in children.items():
                following[min(items - 1 + more, most + 1)] += chance * q
        waiting = following
    return found


def random_process(rng, heaviest_zero=9):
    weights = {more: rng.randint(1, 3) for more in rng.sample(range(1, 5), rng.randint(1, 3))}
    weights[0] = rng.randint(0, heaviest_zero)
    return rng.randint(0, 3), {more: Fraction(weight, sum(weights.values())) for more, weight in weights.items()}


@pytest.mark.parametrize("seed", range(25))
def test_the_chance_of_each_total(seed):
    first, children = random_process(random.Random(seed))
    expected, total = chances_of_totals(first, children, 12), branching(first, children).total
    for name in ("default", "graph"):
        with method(name):
            found = distribution(total, upto=12)
            assert {t: found[t] for t in expected} == expected
            assert P((total > 3) & (total != 7)) == 1 - sum(expected[t] for t in (0, 1, 2, 3, 7))


@pytest.mark.parametrize("seed", range(15))
def test_moments_and_the_chance_of_ending_are_what_long_sums_near(seed):
    rng = random.Random(seed)
    while True:
        first, children = random_process(rng, 40)
        mean_children = sum(more * q for more, q in children.items())
        if first and children[0] and not Fraction(1, 2) < mean_children < 2:
            break
    chances, total = chances_of_totals(first, children, 160), branching(first, children).total
    ends = sum(chances.values())
    mean = sum(t * q for t, q in chances.items()) / ends
    spread = sum(t * t * q for t, q in chances.items()) / ends - mean**2
    finite = total < sympy.oo
    for found, near in [(P(finite), ends), (E(total, given=finite), mean), (variance(total, given=finite), spread)]:
        assert order(abs(found - near), sympy.Rational(1, 50) * near) <= 0
    assert (E(total) is sympy.oo) == (P(finite) != 1) == (mean_children > 1)


def test_moments_follow_from_the_first_step():
    """One item's total is 1 plus that of its children, which gives an equation for each moment."""
    children = {0: 1 - p - r, 1: p, 3: r}
    mean, spread = (question(branching(1, children).total).args[0].expr for question in (E, variance))
    square = sum(q * ((1 + more * mean) ** 2 + more * spread) for more, q in children.items())
    assert sympy.cancel(1 + sum(q * more * mean for more, q in children.items()) - mean) == 0
    assert sympy.cancel(square - mean**2 - spread) == 0


@pytest.mark.parametrize(
    "children", [{0: 1 - p, 2: p}, {0: 1 - p, 3: p}, {0: (1 - p) ** 2, 1: 2 * p * (1 - p), 2: p**2}]
)
@pytest.mark.parametrize("first", [1, 3, a])
def test_formulas_in_the_total(first, children):
    total = branching(first, children).total
    exactly, at_most, ends = P(total == n), P(total <= n), P(total < sympy.oo)
    for chance in (sympy.Rational(1, 5), sympy.Rational(1, 2), sympy.Rational(3, 4)):
        values = {p: chance, a: 2}
        plain = sympy.S(first).subs(values), {more: sympy.S(q).subs(values) for more, q in children.items()}
        expected = chances_of_totals(*plain, 9)
        for t in range(1, 10):
            assert exactly.subs(values | {n: t}) == expected[t]
            assert at_most.subs(values | {n: t}) == sum(expected[u] for u in range(t + 1))
        assert order(ends.subs(values), P(branching(*plain).total < sympy.oo)) == 0


def test_symbolic_chances_of_any_shape():
    children = {0: 1 - p - r, 1: p, 3: r}
    values = {p: Fraction(1, 3), r: Fraction(1, 4)}
    expected = chances_of_totals(2, {0: Fraction(5, 12), 1: values[p], 3: values[r]}, 8)
    assert [P(branching(2, children).total == t).subs(values) for t in expected] == list(expected.values())


def test_the_generating_function():
    children = {0: Fraction(1, 2), 1: Fraction(1, 6), 2: Fraction(1, 3)}
    expansion = series(generating_function(branching(2, children).total, z), z, 0, 8)
    assert expansion == sum(q * z**t for t, q in chances_of_totals(2, children, 7).items())


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("E(branching(10, {10: p, 0: 1 - p}).total)", "10/(1 - 10*p), if p < 1/10"),
        ("E(branching(a, {r: p, 0: 1 - p}).total)", "a/(1 - p*r), if p*r < 1"),
        ("P(branching(1, {2: p, 0: 1 - p}).total < oo)", "(1 if p <= 1/2 else (1 - p)/p)"),
        ("P(branching(1, {2: p, 0: 1 - p}).total < oo).subs({p: 0})", "1"),
        ("P(branching(1, {10: p, 0: 1 - p}).total < oo)", "1, if p <= 1/10"),
        ("P(branching(1, {3: 1/2, 0: 1/2}).total == oo)", "3/2 - sqrt(5)/2"),
        ("E(branching(1, {2: 1/2, 0: 1/2}).total)", "oo"),
        ("E(5 - branching(1, {2: 1/2, 0: 1/2}).total)", "-oo"),
        ("P(branching(1, {2: 1/2, 0: 1/2}).total < oo)", "1"),
        ("P(branching(1, {1: 1}).total < oo)", "0"),
        ("P(branching(1, {r: 1}).total < oo)", "0, if r >= 1"),
        ("P(branching(1, {r: 1/2, 0: 1/2}).total == 1)", "1/2, if r >= 1"),
        ("P(branching(a, {2: 1/3, 0: 2/3}).total >= 1).subs({a: 2})", "1"),
        ("P(branching(1, {1: p, 0: 1 - p}).total == a)", "p**(a - 1)*(1 - p), if a >= 1"),
        ("t = branching(1, {2: p, 0: 1 - p}).total; E(t, given=t < oo)", "1/(1 - 2*p), if p < 1/2"),
        ("E(branching(0, {2: 1}).total)", "0"),
        ("variance(branching(3, {0: 1}).total)", "0"),
        ("E(min(branching(1, {2: 1}).total, 7))", "7"),
        ("E(3 * branching(10, {10: 1/50, 0: 49/50}).total + branching(1, {1: 1/2, 0: 1/2}).total)", "79/2"),
    ],
)
def test_values(query, text):
    assert as_text(evaluate('a, p, r = symbols("a p r"); ' + query)) == text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("branching(1, {2: 1/2})", "sum to 1/2, not 1; correct them, and give that of no children under 0"),
        ("branching(1, {-1: 1})", "a number of children must be a whole number"),
        ("branching(1/2, {0: 1})", "the number of first items must be a whole number"),
        ("branching(1, [1/2, 1/2])", "children must be a mapping"),
        ("branching(1, {0: 3/2, 1: -1/2})", "negative"),
        ("P(branching(1, {0: 1}))", "takes an event"),
        ("distribution(branching(1, {0: 1/2, 1: 1/2}).total)", "no upper bound"),
        ("E(branching(1, {0: 3/4, 2: 1/4}).total ** 3)", "only for its mean and variance"),
        ("P(branching(1, {0: 1/2, 1: 1/3, 3: 1/6}).total == symbols('n'))", "guess"),
        ("p = symbols('p'); E(branching(1, {0: 1 - p, 2: p}).total).subs({p: 1/2})", "holds only if p < 1/2"),
        ("p = symbols('p'); P(branching(1, {0: 1 - p, 2: p}).total < oo).subs({p: 2})", "1 - p is not negative"),
    ],
)
def test_refusals(query, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate(query)


def test_the_graph_cannot_give_a_mean():
    with method("graph"), pytest.raises(ExactCardsError, match="infinite graph"):
        E(branching(1, {0: "3/4", 2: "1/4"}).total)


def test_python_source_runs():
    total = branching(2, {3: "1/4", 0: "3/4"}).total
    source = as_python(P(total <= n))
    assert eval(source, {"math": math, "Fraction": Fraction, "n": 9}) == P(total <= 9)
