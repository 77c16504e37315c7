from fractions import Fraction

import networkx as nx
import sympy
from hypothesis import given
from hypothesis import strategies as st
from twins import law, race_outcomes

from exactcards import E, P, distribution, race, variance

WEIGHTS = st.sampled_from([1, 1, 2, 3, Fraction(1, 2), 170001])


@st.composite
def races(draw):
    groups = draw(st.lists(st.lists(WEIGHTS, min_size=1, max_size=3), min_size=1, max_size=3))
    groups[-1] = groups[-1][: max(1, 6 - sum(map(len, groups[:-1])))]
    return groups, [draw(st.integers(1, len(group))) for group in groups], draw(st.lists(WEIGHTS, max_size=1))


@given(races())
def test_clocks_graph_and_brute_force_agree(rules):
    groups, needs, blanks = rules
    r, outcomes = race(groups, need=needs, blanks=blanks), list(race_outcomes(*rules))
    assert distribution((r.winner, r.draws, tuple(map(r.drawn, range(len(groups)))))) == law(outcomes)
    assert distribution(r.winner) == law((winner, p) for (winner, _, _), p in outcomes)
    c = r.chain()
    assert distribution((c.end.map(lambda state: state.winner), c.steps)) == law((o[:2], p) for o, p in outcomes)
    assert nx.is_directed_acyclic_graph(c.graph)


@given(races(), st.booleans())
def test_with_replacement_clocks_agree_with_the_graph(rules, repeats):
    groups, needs, blanks = rules
    r = race(groups, need=[need + repeats for need in needs], blanks=blanks, replace=True, repeats=repeats)
    c = r.chain()
    wins, graph_wins = r.winner == 0, c.end.map(lambda state: state.winner) == 0
    assert P(wins) == P(graph_wins)
    assert E(2 * r.draws - wins) == E(2 * c.steps - graph_wins)
    assert variance(r.draws, given=wins) == variance(c.steps, given=graph_wins)
    assert variance(r.draws, given=(r.draws > 3) | wins) == variance(c.steps, given=(c.steps > 3) | graph_wins)
    assert distribution(r.draws, upto=5, given=wins) == distribution(c.steps, upto=5, given=graph_wins)


@given(races(), st.sampled_from([{}, {"replace": True}, {"replace": True, "repeats": True}]))
def test_a_formula_in_a_weight_gives_the_numbers(rules, options):
    groups, needs, blanks = rules
    w = sympy.Symbol("w")
    general, special = (race([[x, *groups[0][1:]], *groups[1:]], need=needs, blanks=blanks, **options) for x in (w, 5))
    assert P(general.winner == 0).subs(w, 5) == P(special.winner == 0)
    assert E(general.draws).subs(w, 5) == E(special.draws)


def test_formulas_come_cancelled_and_factored():
    x, y = sympy.symbols("x y")
    r = race([[x, x], [y]])
    assert P(r.winner == 0) == 2 * x**2 / ((x + y) * (2 * x + y))
    assert P(r.chain().end.map(lambda state: state.winner) == 0) == P(r.winner == 0)


def test_a_card_of_weight_zero_is_never_drawn():
    r = race({"a": [1, 0], "b": [2, 3]})
    assert (P(r.winner == "a"), P(r.drawn("a") == 2)) == (0, 0)


def test_a_race_copies_its_arguments():
    groups = {"a": [1], "b": [3]}
    r = race(groups)
    groups["a"].append(9)
    assert P(r.winner == "a") == sympy.Rational(1, 4)
