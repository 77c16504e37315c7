"""Putting values into a formula gives what the question gives with those values in it, or is refused."""

import pickle
import random
from itertools import product

import pytest
import sympy

from exactcards import E, ExactCardsError, P, chain, evaluate, limit, race, variance
from exactcards.runtime.method import method

CHANCES, WEIGHTS, COUNTS = ["0", "1", "1/2", "1/3", "2", "-1"], ["0", "1", "3/2", "-1"], ["0", "1", "2", "3", "6", "-1"]
VALUES = {"p": CHANCES, "q": CHANCES, "x": WEIGHTS, "y": WEIGHTS, "z": ["0", "1/2", "1", "-1", "3/2", "4"]}
VALUES |= dict.fromkeys("abjk", COUNTS)
REFUSED = "refused"


def outcome(work, *args):
    try:
        value = work(*args)
    except ExactCardsError:
        return REFUSED
    return REFUSED if value in (sympy.nan, sympy.zoo) else value


def compare(model, question, names, most=12):
    """Compare the two ways at some edge values. Return at how many of them the formula gave a value."""
    symbols = sympy.symbols(list(names))
    scope = dict(zip(names, symbols, strict=True))
    formula = outcome(evaluate, f"{model}\n{question}", scope)
    if formula is REFUSED:
        return 0
    points, answered = list(product(*map(VALUES.get, names))), 0
    for point in random.Random(question).sample(points, min(most, len(points))):
        values = list(map(sympy.Rational, point))
        first = outcome(evaluate, f"{model}\n{question}", dict(zip(names, values, strict=True)))
        at = dict(zip(symbols, values, strict=True))
        in_a_query = outcome(evaluate, "f.subs(at)", {"f": formula, "at": at})
        for later in (in_a_query, outcome(formula.subs, at), outcome(formula.subs, list(at.items())[::-1])):
            is_right = (
                later is REFUSED or later == first or (first is not REFUSED and sympy.simplify(later - first) == 0)
            )
            assert is_right, f"{model}\n{question} at {at}: {later}, not {first}"
        answered += in_a_query is not REFUSED
    return answered


def random_chain(generator):
    rows = [["p", "1 - p"], ["q", "1 - q"], ["p", "q", "1 - p - q"], ["p * q", "1 - p * q"], ["1/2", "1/2"], ["1"]]
    moves = [generator.choice(rows[: 6 if state else 3]) for state in range(3)]
    table = ", ".join("[" + ", ".join(f"({generator.randrange(5)}, {p})" for p in row) + "]" for row in moves)
    return f"rows = [{table}, [], []]\nc = chain(0, lambda s: rows[s], lazy={generator.random() < 0.3})"


@pytest.mark.parametrize("seed", range(12))
def test_random_chains(seed):
    generator = random.Random(seed)
    model, ends = random_chain(generator), "c.end.map(lambda s: s == 3)"
    questions = [
        *(f"P({event})" for event in (ends, "c.steps < oo", "c.steps <= 2", "c.visits(0) >= 2")),
        *(f"{ask}({x})" for ask in ("E", "variance") for x in ("c.steps", "c.total(lambda s: int(s == 1))")),
        f"E(c.steps, given={ends})",
        f"P({ends}, given=c.steps <= 2)",
        "distribution(c.steps < oo)[False]",
        "generating_function(c.visits(0), 1/2)",
        f"sum([1 - P({ends}), 2]) ** 2 // 1",
    ]
    with method("graph" if seed % 4 == 3 else "default"):
        answered = [compare(model, question, "pq", 8) for question in generator.sample(questions, 6)]
    assert any(answered)


LOOP = "c = chain(0, lambda s: {} if s else {1: p, 0: 1 - p})"
TWICE = "c = chain(0, lambda s: {} if s == 2 else {s + 1: p, 0: 1 - p})"
CIRCLE = "c = chain(0, lambda s: {0: 1} if s else {1: p, 0: 1 - p})"
GAME = "def f():\n  n = 0\n  while roll({1: x, 0: y}): n += 1\n  return n, roll({1: x, 2: 2 * x})\nr = play(f).result"
HAND = "h = deal({'a': a, 'b': 4}, k).count('a')"
WAIT = "h = deal_until({'a': a, 'b': b}, lambda h: h.count('a') >= 2)"
FAMILIES = [
    (LOOP, "p", ["P(c.end != never)", "P(c.end == never)", "E(c.total(lambda s: 0))", "sqrt(P(c.steps < oo))"]),
    (LOOP, "pz", ["generating_function(c.steps, z)", "generating_function(-c.steps, z)"]),
    (LOOP, "pk", ["P(c.steps == k)", "P(c.steps <= k)", "P(c.steps > k, given=c.steps >= 2)"]),
    (TWICE, "pk", ["P(c.steps == k)", "P(c.steps >= k)"]),
    (CIRCLE, "p", ["E(c.total(lambda s: s))", "P(c.total(lambda s: s) >= 2)", "variance(c.total(lambda s: -s))"]),
    ("c = chain(0, lambda s: [{1: p, 2: 1 - p}, {1: 1}, {}][s])", "p", ["E(c.steps)", "E(2 - c.steps)"]),
    (GAME, "xy", ["E(r[0])", "E(r[1])", "P(r[1] == 1)", "variance(r[0])", "P(r[0] == 1, given=r[0] <= 2)"]),
    ("r = race([[x, 2 * x], [y, x]])", "xy", ["P(r.winner == 0)", "E(r.draws)", "E(r.draws, given=r.winner == 1)"]),
    ("r = race([[x], [2 * x, 1]], blanks=[y])", "xy", ["E(r.draws)", "P(r.draws == 1, given=r.winner == 0)"]),
    ("r = race([[x, 1], [y]], replace=True)", "xy", ["E(r.draws)", "P(r.winner == 0)", "P(r.draws <= 2)"]),
    ("r = race([[x], [y]], need=2, replace=True, repeats=True)", "xy", ["E(r.draws)", "P(r.winner == 0)"]),
    ("t = lottery([x, 2 * x, 1])", "x", ["P(t.position(0) < t.position(1))", "E(t.position(0))", "P(t.pick(3) == 0)"]),
    ("t = lottery([x, y, 1, x], picks=2)", "xy", ["E(t.position(3))", "P(t.pick(2) == 0)", "P(t.position(1) == 3)"]),
    ("h = deal({'a': 2, 'b': 1}, 2, weights={'a': 2 * x + 1}).count('a')", "x", ["E(h)", "P(h == 2)"]),
    ("h = deal({'x': 2, 'y': 10}, 3).count('x')", "j", ["P(h >= 1, given=h >= j)", "E(h, given=h == j)"]),
    (HAND, "ak", ["P(h >= 1)", "E(h)", "variance(h)", "P(h >= 1, given=h >= 2)", "E(h, given=h <= 1)"]),
    (HAND, "akj", ["P(h == j)", "P(h <= j)", "P(h == j, given=h >= j)"]),
    (
        WAIT,
        "abk",
        ["E(h.size)", "P(h.size == k)", "P(h.size <= k)", "variance(h.size)", "E(h.size, given=h.size <= k)"],
    ),
    *(
        (f"t = branching({process}).total", names, ["P(t < oo)", "E(t)", "P(t == 3)", "P(t == 1, given=t < oo)"])
        for process, names in [
            ("k, {1: p, 0: 1 - p}", "kp"),
            ("k, {2: p, 0: 1 - p}", "kp"),
            ("k, {2: 2/3, 0: 1/3}", "k"),
            ("k, {2: 1/2, 0: 1/2}", "k"),
            ("1, {k * k + 1: p, 0: 1 - p}", "kp"),
            ("1, {k: 1}", "k"),
            ("1, {0: p, 1: 1 - 2 * p, 2: p}", "p"),
            ("1, {0: q, 1: 1 - p - q, 3: p}", "pq"),
            ("1, {0: q, 1: 1 - p - q, 4: p}", "pq"),
        ]
    ),
    ("t = branching(1, {2: p, 0: 1 - p}).total", "pz", ["generating_function(t, z)", "P(t > 3, given=t == oo)"]),
    ("n = symbols('n')", "x", ["limit((x * n + 1) / (x * n + 2), n, oo)", "limit(x * n, n, oo)"]),
    ("n = symbols('n')", "x", ["limit((1 + x / n) ** n, n, oo)", "series(sqrt(x**2 + n), n, 0, 2).subs({n: 1})"]),
    ("t = branching(k, {1: p, 0: 1 - p}).total", "kpj", ["P(t == j)", "P(t <= j)"]),
]


@pytest.mark.parametrize(("model", "names", "questions"), FAMILIES)
def test_each_model(model, names, questions):
    assert sum(compare(model, question, names) for question in questions) > 0


@pytest.mark.parametrize(
    ("query", "value"),
    [
        (f"{TWICE}; E(c.steps).subs({{p: 1}})", 2),
        (f"{LOOP}; P(c.steps <= 3).subs({{p: 0}})", 0),
        (f"{CIRCLE}; E(c.total(lambda s: s)).subs({{p: 1}})", sympy.oo),
        ("P(race([[p, 1], [2]]).winner == 0).subs({p: 0})", 0),
        ("E(lottery([p, 1]).position(0)).subs({p: 0})", 2),
        ("t = branching(k, {2: p, 0: 1 - p}).total; P(t == 1, given=t < oo).subs({p: 0, k: 1})", 1),
        ("P(branching(1, {2: p, 0: 1 - p}).total < oo).subs({p: 1})", 0),
    ],
)
def test_an_edge_value_is_not_refused_where_the_formula_holds(query, value):
    assert evaluate(f"p, k = symbols('p k'); {query}") == value


def test_the_refusal_names_the_condition():
    loop, hand = f"p = symbols('p'); {LOOP}; ", "j = symbols('j'); h = deal({'x': 2, 'y': 10}, 3).count('x'); "
    for query, condition in [
        (loop + "P(c.end == 1).subs({p: 0})", "p is not 0"),
        (loop + "P(c.end == 1).subs({p: 2})", "1 - p is not negative"),
        (loop + "n = symbols('n'); limit(P(c.steps <= n), n, oo).subs({p: 0})", "holds only if"),
        (hand + "P(h >= 1, given=h >= j).subs({j: 3})", "given= can happen"),
        ("k = symbols('k'); E(branching(k, {2: 2/3, 0: 1/3}).total).subs({k: 0})", "k >= 1"),
    ]:
        with pytest.raises(ExactCardsError, match=condition):
            evaluate(query)


def test_in_python_a_formula_is_the_plain_one_in_all_but_subs():
    p, x, y = sympy.symbols("p x y")
    ruin = chain(2, lambda s: {s + 1: p, s - 1: 1 - p} if 0 < s < 4 else {})
    wins, same = P(ruin.end == 4), p**2 / (2 * p**2 - 2 * p + 1)
    assert (wins, hash(wins), str(wins), sympy.latex(wins)) == (same, hash(same), str(same), sympy.latex(same))
    assert same == wins and sympy.simplify(wins - same) == 0 and sympy.lambdify(p, wins)(0.5) == 0.5
    assert sympy.solve(2 * wins - 1, p) == [wins.subs(p, "1/2")]
    assert [wins.subs(p, value) for value in (0, 1, 0.5)] == [0, 1, 0.5]
    assert same.subs(p, 2) == sympy.Rational(4, 5)
    for formula in (wins, 1 - wins, p * wins, wins.expand(), pickle.loads(pickle.dumps(wins)), variance(ruin.steps)):
        with pytest.raises(ExactCardsError, match="1 - p is not negative"):
            formula.subs(p, 2)
    with pytest.raises(ExactCardsError, match="y is not 0"):
        P(race([[x], [y]]).winner == 0).subs(x, 0).subs(y, 0)
    assert limit(E(ruin.steps), p, 0) == 2


def test_a_constant_answer_is_still_a_number():
    query = f"p = symbols('p'); {LOOP}; f = P(c.end == 1); [f, f == 1, f > 1/2, round(f / 3, 1), f'{{f:.0%}}']"
    assert evaluate(query) == [1, True, True, sympy.Rational(3, 10), "100%"]


def test_solve_lists_no_root_at_which_the_formula_does_not_hold():
    ends = f"p = symbols('p'); {LOOP}; f = P(c.end == 1); "
    assert evaluate(ends + "solve(f * p * (2 * p - 1), p)") == [sympy.Rational(1, 2)]
