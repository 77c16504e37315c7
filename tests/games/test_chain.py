from collections import Counter

import networkx as nx
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, oo
from twins import absorbing

from exactcards import E, ExactCardsError, P, chain, distribution, never, variance


@st.composite
def tables(draw):
    """Rows of a chain with cycles, in which each state can go on toward the ends -1 and -2."""
    size, rows = draw(st.integers(1, 9)), {-1: {}, -2: {}}
    for state in range(size):
        targets = Counter([state - 1, *draw(st.lists(st.integers(-2, size - 1), max_size=4))])
        rows[state] = {target: Rational(count, targets.total()) for target, count in targets.items()}
    return rows, size - 1


@given(tables())
def test_moments_agree_with_the_matrix_inverse(table):
    rows, start = table
    c, expected = chain(start, rows.get), absorbing(rows, start, lambda s: s - 2)
    total = c.total(lambda s: s - 2)
    assert E(total) == sum(first for _, first, _ in expected.values())
    assert variance(total) == sum(second for *_, second in expected.values()) - E(total) ** 2
    chance, first, second = expected[-1]
    assert P(c.end == -1) == chance
    assert E(total, given=c.end == -1) == first / chance
    assert variance(total, given=c.end == -1) == second / chance - (first / chance) ** 2
    assert E(c.visits(start)) == sum(
        first for _, first, _ in absorbing(rows, start, lambda s: int(s == start)).values()
    )


@given(tables())
def test_bounded_questions_agree_with_listing_paths(table):
    rows, start = table
    c, paths = chain(start, rows.get), {(start,): Rational(1)}
    for _ in range(3):
        paths = {(*path, t): p * q for path, p in paths.items() for t, q in (rows[path[-1]] or {path[-1]: 1}).items()}
    assert P(c.steps <= 3) == sum(p for path, p in paths.items() if path[-1] < 0)
    assert P(c.state(1) == c.state(3)) == sum(p for path, p in paths.items() if path[1] == path[3])
    once = sum(p for path, p in paths.items() if path[-1] == -1 and path.count(start) == 1)
    assert P((c.steps <= 3) & (c.visits(start) < 2) & (c.end == -1)) == once


def test_a_leak_too_small_for_floats_is_still_solved():
    leak = Rational(1, 10**30)
    c = chain(0, lambda s: {} if s == "out" else {"out": leak} | {(s + k) % 80: (1 - leak) / 4 for k in (1, 2, 3, 5)})
    assert E(c.steps) == 10**30


def test_large_components_in_a_row_give_conditional_moments():
    def step(state):
        room, place = state
        inside = [((room, (place + 1) % 70), "1/2"), ((room, place * 2 % 70), "3/10")]
        return [] if room > 1 else [((room + 1, 0), "1/10"), ((9, 0), "1/10"), *inside]

    c = chain((0, 0), step)
    # Each room is left after a geometric time of mean 5 and variance 20, by either exit alike.
    assert (E(c.steps, given=c.end == (2, 0)), variance(c.steps, given=c.end == (2, 0))) == (10, 40)


def test_a_long_chain_needs_no_recursion():
    c = chain(0, lambda s: {s + 1: 1} if s < 30_000 else {})
    assert E(c.steps) == 30_000


def test_a_chain_that_may_never_stop():
    c = chain(0, {0: {0: "1/4", 1: "1/4", 2: "1/2"}, 1: {}, 2: {3: 1}, 3: {2: 1}}.get)
    assert dict(distribution(c.end)) == {1: Rational(1, 3), never: Rational(2, 3)}
    assert (E(c.steps), P(c.steps == oo), E(c.steps, given=c.end == 1)) == (oo, Rational(2, 3), Rational(4, 3))
    assert (E(c.visits(0)), E(c.visits(3)), P(c.state(2) == 3)) == (Rational(4, 3), oo, Rational(1, 2))


def test_an_unbounded_variable_allows_only_what_is_promised():
    c = chain(0, lambda s: {} if s else {0: "1/2", 1: "1/2"})
    cut = distribution(c.steps, upto=2)
    assert [(str(key), p) for key, p in cut.items()] == [
        ("1", Rational(1, 2)),
        ("2", Rational(1, 4)),
        ("> 2", Rational(1, 4)),
    ]
    for question in (cut.mean, lambda: cut[5], lambda: distribution(c.steps), lambda: P(c.steps % 2 == 0)):
        with pytest.raises(ExactCardsError):
            question()


def test_a_graph_stands_in_for_the_step():
    p = sympy.Symbol("p")
    graph = nx.DiGraph([("a", "a", {"p": 1 - p}), ("a", "b", {"p": p})])
    c = chain("a", graph)
    assert (E(c.steps), sympy.cancel(variance(c.steps) * p**2)) == (1 / p, 1 - p)
    assert nx.utils.graphs_equal(c.graph, graph)


@pytest.mark.parametrize("rewards", [{1: 1, 2: -1}, {1: sympy.Symbol("r"), 2: 0}])
@pytest.mark.parametrize("question", [E, variance, lambda total: P(total == oo)])
def test_an_endless_total_of_unknown_sign_is_refused(rewards, question):
    c = chain(0, {0: {1: "1/2", 3: "1/2"}, 1: {2: 1}, 2: {1: 1}, 3: {}}.get)
    with pytest.raises(ExactCardsError, match=r"mixed or unknown sign|no upper bound") as refusal:
        question(c.total(lambda state: rewards.get(state, 0)))
    assert "mixed" in str(refusal.value) or question not in (E, variance)


def test_an_endless_total_has_the_sign_of_its_rewards():
    c = chain(0, {0: {1: "1/2", 2: "1/4", 3: "1/4"}, 1: {1: 1}, 2: {2: 1}, 3: {}}.get)
    assert (E(c.total(lambda s: -(s == 1))), E(c.total(lambda s: int(s == 2)))) == (-oo, oo)
    with pytest.raises(ExactCardsError, match="both oo and -oo"):
        E(c.total(lambda s: {1: -1, 2: 1}.get(s, 0)))


def test_a_mean_may_use_a_total_both_plainly_and_in_an_event():
    c = chain(0, lambda s: {} if s else {0: "1/2", 1: "1/2"})
    assert E(c.steps + 8 * (c.steps >= 3)) == 2 + 2


def test_a_lazy_chain_catches_a_misspelt_word():
    def bet(coins):
        return {} if coins == "ruined" else {coins + 1: "1/2", coins - 1 or "ruined": "1/2"}

    walk = chain(1, bet, lazy=True)
    assert P(walk.state(1) == "ruined") == P(walk.state(1) == 2) == sympy.Rational(1, 2)
    for slip in (lambda: walk.state(3) == "ruind", lambda: walk.visits("Ruined")):
        with pytest.raises(ExactCardsError, match="did you mean 'ruined'"):
            slip()
    tosses = chain("", lambda row: {row + "H": "1/2", row + "T": "1/2"}, lazy=True)
    assert P(tosses.state(11) == "T" * 11) == sympy.Rational(1, 2**11)
