"""A formula knows where it holds, and a symbol is never taken for an outcome."""

from itertools import product

import pytest
import sympy

from exactcards import E, ExactCardsError, P, check, deal, evaluate
from exactcards.exact.formulas import as_text

SYMBOLS = "a, b, k, n, p = symbols('a b k n p'); h = deal({'A': 4, 'x': 48}, 2).count('A')\n"


@pytest.mark.parametrize(
    "question",
    [
        "h = deal({'a': a, 'b': 5}, 3); P(h.count('a') == 2, given=h.count('a') >= 2)",
        "h = deal({'a': a, 'b': 6 - a}, 3); variance(h.count('a'), given=h.count('b') >= 2)",
        "h = deal({'a': a, 'b': b}, 3); distribution(h.count('a'), given=h.count('b') >= 1)[1]",
        "h = deal({'a': a, 'b': b, 'c': 6 - a - b}, 2); 1 - P(h.count('a') == 1, given=h.count('a', 'b') == 2)",
        "h = deal({'a': a - 2, 'b': 2 * b}, 2); ways(h.count('a') == 1) + E(h.count('b'))",
        "h = deal({'a': a, 'b': 6 - a}, 2).count('a'); "
        "E(chain(0, lambda s: {} if s else {0: P(h == 1), 1: P(h != 1)}).steps)",
        "P(race([[a, 1], [b, 2]]).winner == 0)",
    ],
)
def test_a_formula_gives_what_numbers_give_or_is_refused_where_they_are(question):
    def outcome(query):
        try:
            return evaluate(query)
        except ExactCardsError:
            return "refused"

    *steps, last = question.split("; ")
    points = list(product([-1, 1, 2, 3, 5, 6, 7, "5/2"], [-1, 0, 1, 3]))
    by_numbers = [outcome(f"a, b = {a}, {b}; {question}") for a, b in points]
    by_formula = [
        outcome("; ".join(["a, b = symbols('a b')", *steps, f"({last}).subs({{a: {a}, b: {b}}})"])) for a, b in points
    ]
    assert by_formula == by_numbers
    assert "refused" in by_numbers and set(by_numbers) != {"refused"}


@pytest.mark.parametrize(
    ("query", "condition"),
    [
        ("x = deal({'a': n, 'b': 52 - n}, 3); P(x.count('a') == 2, given=x.count('a') >= 2)", "n >= 2 and n <= 52"),
        ("E(deal({'a': n}, 2).count('a')) + E(deal({'a': n, 'b': 1}, 5).count('a'))", "n >= 4"),
        ("P(deal({rank: n for rank in range(13)}, 5).count(0) == 1)", "n >= 1"),
        ("E(deal({'a': a, 'b': b, 'c': 60 - a - b}, 7).count('a'))", "a + b <= 60"),
        ("E(deal({'a': 60 * p, 'b': 60 - 60 * p}, 7).count('a'))", "p <= 1"),
        ("E(deal({'a': n, 'b': 48}, 5).count('a'))", ""),
    ],
)
def test_conditions_are_tidy(query, condition):
    assert as_text(evaluate(SYMBOLS + query)).partition(", if ")[2] == condition


def test_python_sees_only_stated_conditions():
    n = sympy.Symbol("n")

    def plain(formula):
        return formula == E(deal({"a": n, "b": 48}, 1).count("a")) == n / (n + 48)

    query = "E(deal({'a': n, 'b': 48}, 1).count('a'))"
    assert plain(evaluate(query, {"n": n}))
    assert evaluate(f"plain({query})", {"n": n, "plain": plain}) is True
    assert plain(evaluate(f"distribution({query[2:]}", {"n": n})[1])
    assert E(deal({"a": n, "b": 52 - n}, 1).count("a")).subs(n, 53) is sympy.nan


def test_a_formula_claim_need_not_state_the_condition(folder):
    query = "n = symbols('n'); P(deal({'a': n, 'b': 52 - n}, 2).count('a') == 2)"
    assert check(folder("a.md", f"`n * (n - 1) / 2652`<!-- exact: {query} -->")).ok


@pytest.mark.parametrize(
    "query",
    [
        "distribution(h)[k]",
        "distribution((h, h)).get((k, 1), 0)",
        "distribution(h * k)[2]",
        "P(h.map(lambda c: c == k))",
        "P(h.map(lambda c: (c + 1, 2) != (k, 2)))",
        "P(h.map(lambda c: c in [k, 9]))",
        "E({k: 1}.get(h, 0))",
        "P(race([[1, 1], [1]]).draws == k)",
        "E(chain(0, lambda s: {} if s else {1: 1}).total(lambda s: s == k))",
    ],
)
def test_a_symbol_is_no_outcome(query):
    with pytest.raises(ExactCardsError, match="cannot tell whether"):
        evaluate(SYMBOLS + query)


def test_a_python_function_may_pay_a_symbol_but_not_compare_with_one():
    k, held = sympy.Symbol("k"), deal({"a": 1, "b": 1}, 1).count("a")
    assert E(held.map(lambda count: k if count == 1 else 0)) == k / 2
    for compare in (lambda count: count == k, lambda count: k - 1 != count, lambda count: count in (k, 5)):
        with pytest.raises(ExactCardsError, match="cannot tell whether"):
            P(held.map(compare))


@pytest.mark.parametrize(
    "query",
    [
        "sum(p for v, p in distribution(aces).items() if v == k)",
        "dict(distribution(aces)).get(k, 0)",
        "P(aces.map(lambda v: not (v - k)))",
        "E(aces.map(lambda v: 0 if v - k else 1))",
        "E(chain(0, lambda s: {} if s == k else {min(s + 1, 5): 1}).steps)",
    ],
)
def test_a_symbol_is_never_quietly_unequal_to_an_outcome(query):
    with pytest.raises(ExactCardsError, match="cannot tell whether"):
        evaluate('k = symbols("k"); aces = deal("4 A, 48 x", 5).count("A"); ' + query)


def test_a_guess_says_where_its_function_ends():
    found = evaluate('guess(lambda k: P(deal({"r": 4, "b": 56}, k).count("r") == 0), symbols("k"))')
    assert "the function has no value at 61" in repr(found)
