"""Generating functions, the chance of exactly n steps, and lazy chains, against following every path."""

import functools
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
    budget,
    chain,
    deal,
    distribution,
    evaluate,
    generating_function,
    limit,
    method,
    never,
    race,
    series,
    summation,
    variance,
)
from exactcards.exact.formulas import as_latex, as_text
from exactcards.exact.python_source import as_python
from exactcards.exact.substituting import OutsideRange, substituted

n, m, p, z = sympy.symbols("n m p z")


def random_rows(rng):
    """Return a small chain from 0 with the ends 4 and 5. It may have a loop that is never left."""
    rows = {4: {}, 5: {}}
    for state in range(4):
        weights = {target: rng.randint(1, 3) for target in rng.sample(range(6), rng.randint(1, 3))}
        rows[state] = {target: Fraction(weight, sum(weights.values())) for target, weight in weights.items()}
    return rows


def endings(rows, steps):
    """Return the chance of stopping in each state after each number of steps, up to so many."""
    found, going = defaultdict(Fraction), {0: Fraction(1)}
    for time in range(steps + 1):
        following = defaultdict(Fraction)
        for state, chance in going.items():
            found[time, state] += 0 if rows[state] else chance
            for target, q in rows[state].items():
                following[target] += chance * q
        going = following
    return found


@pytest.mark.parametrize("name", ["default", "graph"])
@pytest.mark.parametrize("seed", range(20))
def test_the_series_has_each_chance(seed, name):
    rows = random_rows(random.Random(seed))
    walk, expected = chain(0, rows.get), endings(rows, 7)
    with method(name):
        assert series(generating_function(walk.steps, z), z, 0, 8) == sum(q * z**t for (t, _), q in expected.items())
        if chance := P(walk.end == 4) if 4 in walk.graph else 0:
            given = generating_function(2 * walk.steps + 1, z, given=walk.end == 4)
            assert series(given, z, 0, 16) == sum(expected[t, 4] * z ** (2 * t + 1) for t in range(8)) / chance


@pytest.mark.parametrize("seed", range(40))
def test_exactly_n_steps(seed):
    rng = random.Random(seed)
    while True:
        rows = random_rows(rng)
        walk = chain(0, rows.get)
        if 4 in walk.graph and endings(rows, 12)[12, 4] + endings(rows, 12)[11, 4]:
            break
    expected = endings(rows, 14)
    formulas = [P(walk.steps == n), P(walk.steps > n), P((walk.steps == n) & (walk.end == 4))]
    for t in range(15):
        so_far = sum(q for (time, _), q in expected.items() if time <= t)
        for formula, value in zip(formulas, [expected[t, 4] + expected[t, 5], 1 - so_far, expected[t, 4]], strict=True):
            try:
                assert substituted(formula, {n: t}) == value
            except OutsideRange:
                assert t < 5
    assert limit(P(walk.steps <= n), n, sympy.oo) == P(walk.end != never)


@pytest.mark.parametrize(
    "rows",
    [
        {0: {1: p, 0: 1 - p}, 1: {4: p, 0: 1 - p}},
        {0: {1: p, 0: 1 - p}, 1: {2: p, 1: 1 - p}, 2: {4: p, 2: 1 - p}},
        {0: {1: p, 0: 1 - p}, 1: {1: p, 4: 1 - p}},
        {0: {1: p, 0: 1 - p}, 1: {2: p, 0: 1 - p}, 2: {3: p, 2: 1 - p}, 3: {4: p, 2: 1 - p}},
    ],
)
def test_exactly_n_steps_with_a_symbolic_chance(rows):
    formula = P(chain(0, (rows | {4: {}}).get).steps == n)
    for chance in (sympy.Rational(1, 3), sympy.Rational(4, 5)):
        plain = {state: {target: q.subs(p, chance) for target, q in row.items()} for state, row in rows.items()}
        expected = endings(plain | {4: {}}, 9)
        assert [substituted(formula, {p: chance, n: t}) for t in range(2, 10)] == [expected[t, 4] for t in range(2, 10)]


def heads_in_a_row(count):
    return chain(0, lambda heads: {} if heads == count else {heads + 1: "1/2", 0: "1/2"}).steps


def test_repeated_roots_and_ranges():
    twice = chain(0, lambda heads: {} if heads == 4 else {heads + 1: "1/2", heads // 2 * 2: "1/2"}).steps
    assert [substituted(P(twice == n), {n: t}) for t in range(1, 12)] == [P(twice == t) for t in range(1, 12)]
    assert substituted(P((twice >= n) & (twice < m)), {n: 5, m: 9}) == P((twice >= 5) & (twice < 9))
    assert substituted(P(twice == n, given=twice >= 6), {n: 8}) == P(twice == 8, given=twice >= 6)


def test_simplify_knows_the_recurrence():
    query = """n = symbols("n"); steps = chain(0, lambda h: {} if h == 2 else {h + 1: 1/2, 0: 1/2}).steps
simplify(P(steps == n + 2) - P(steps == n + 1) / 2 - P(steps == n) / {})"""
    assert evaluate(query.replace("/ {}", "/ 4")) == 0 != evaluate(query.replace("/ {}", "/ 5"))


def test_a_sum_over_roots_works_everywhere():
    steps = heads_in_a_row(3)
    formula = P(steps == n)
    assert as_text(formula).startswith("sum(r**(n - 1)/") and "for r in roots(8*r**3 - 4*r**2 - 2*r - 1))" in as_text(
        formula
    )
    assert r"\sum_{8 r^{3} - 4 r^{2} - 2 r - 1 = 0}" in as_latex(formula)
    source = eval(as_python(formula), {"math": math, "functools": functools, "Fraction": Fraction, "n": 20})
    assert formula.subs(n, 20) == source == P(steps == 20)
    assert summation(n * formula, n, 1, sympy.oo) == E(steps) == 14


def test_races_games_hands_and_sums():
    draws = race([[1, 2, 3]], replace=True).draws
    assert [P(draws == n).subs(n, t) for t in range(2, 7)] == [P(draws == t) for t in range(2, 7)]
    assert generating_function(draws, z).diff(z).subs(z, 1) == E(draws)
    aces, steps = deal({"A": 2, "x": 3}, 2).count("A"), heads_in_a_row(2)
    assert generating_function(aces, z) == E(z**aces)
    assert sympy.cancel(generating_function(aces + steps, z) - E(z**aces) * generating_function(steps, z)) == 0
    assert generating_function(aces * deal({"A": 1, "x": 1}, 1).count("A"), 2) == sympy.Rational(29, 20)
    assert generating_function(steps, "6/5") == 9
    assert generating_function(steps, "1/2") == sympy.Rational(1, 11)
    game = "def sixes():\n  rolls = 1\n  while roll(range(6)): rolls += 1\n  return rolls\nn = symbols('n')\n"
    assert as_text(evaluate(game + "P(play(sixes).result == n)")) == "(5/6)**(n - 1)/6, if n >= 1"
    assert as_text(evaluate(game + "generating_function(play(sixes).result, n)")) == "n/(6 - 5*n)"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("generating_function(wait, 2)", "series converges"),
        ("generating_function(wait, z).subs({z: -3})", "series converges"),
        ("generating_function(-wait, 1/2)", "may be infinite"),
        ("generating_function(wait, 'z')", "must be a number"),
        ("generating_function(wait, z, given=wait == 0)", "can never happen"),
        ("generating_function(wait * wait, z)", "no upper bound"),
        ("P(wait == z).subs({z: 0})", "holds only if z >= 1"),
        ("P(wait == z).subs({z: 5/2})", "whole number"),
        ("P(wait == z).subs({z: 10**12})", "digits"),
        ("P(race([[1, 1], [1]]).draws == z)", "cannot tell whether"),
    ],
)
def test_refusals(query, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate('z = symbols("z"); wait = chain(0, lambda s: {} if s else {0: 1/2, 1: 1/2}).steps; ' + query)


@pytest.mark.parametrize("name", ["default", "graph"])
@pytest.mark.parametrize("seed", range(15))
def test_a_finite_chain_gives_the_same_if_it_is_lazy(seed, name):
    rows = random_rows(random.Random(seed))

    def answers(walk):
        paid = walk.total(lambda state: state)
        questions = [
            lambda: distribution((walk.state(1), walk.state(3))),
            lambda: distribution(walk.steps, upto=4),
            lambda: distribution(walk.end),
            lambda: P(walk.visits(0) >= 2),
            lambda: P((paid == 3) & (walk.steps <= 4)),
            lambda: E(walk.steps + walk.state(2)),
            lambda: variance(walk.visits(0)),
            lambda: generating_function(walk.steps, z),
        ]
        with method(name):
            return [question() for question in questions]

    assert answers(chain(0, rows.get, lazy=True)) == answers(chain(0, rows.get))


def endless_walk(seen=None):
    def step(state):
        if seen is not None:
            seen.add(state)
        return {} if state == 0 else {state - 1: "1/2", state + 1: "1/2"}

    return chain(1, step, lazy=True)


def test_an_infinite_chain_is_followed_only_as_far_as_needed():
    seen = set()
    walk = endless_walk(seen)
    assert not seen
    catalan = [sympy.catalan(i) / 2 ** (2 * i + 1) for i in range(3)]
    assert [P(walk.steps == 2 * i + 1) for i in range(3)] == catalan
    assert E(walk.steps, given=walk.steps <= 5) == sum((2 * i + 1) * q for i, q in enumerate(catalan)) / sum(catalan)
    assert max(seen) <= 7
    assert P(walk.visits(10) >= 1) == sympy.Rational(1, 10)
    assert max(seen) == 10


@pytest.mark.parametrize(
    "question", [lambda w: E(w.steps), lambda w: P(w.end == 0), lambda w: P(w.visits(-1) >= 1), lambda w: w.graph]
)
def test_the_whole_of_an_infinite_chain_is_refused(question):
    with budget(states=20_000), pytest.raises(ExactCardsError, match=r"within 400 states.*use branching"):
        question(endless_walk())


def test_an_infinite_chain_that_is_not_lazy_is_told_of_both():
    with budget(states=100), pytest.raises(ExactCardsError, match="pass lazy=True, or use branching"):
        chain(1, lambda state: {state + 1: 1})


def test_a_lazy_step_keeps_the_values_that_its_names_had():
    query = "up = 1\ndef step(s): return {s + up: 1}\nwalk = chain(0, step, lazy=True)\nup = 5\nE(walk.state(3))"
    assert evaluate(query) == 3
