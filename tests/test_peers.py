"""Outside checks: Storm solves our exported chains, and icepool deals our hands. CI installs both."""

import re
from fractions import Fraction

import pytest
import sympy
from conftest import extra
from hypothesis import given
from hypothesis import strategies as st

from exactcards import E, P, chain, deal, distribution, dominion, race


def storm(c, formula, path, *, parametric=False):
    stormpy = extra("stormpy")
    path.write_text(c.to_prism())
    program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(formula, program)
    model = stormpy.build_model[stormpy.RationalFunction if parametric else stormpy.Rational](program, properties)
    result = stormpy.model_checking(model, properties[0])[model.initial_states[0]]
    return str(result if parametric else result.value)


def reaching(c, test):
    ends = [f'"end_{i}"' for i, state in enumerate(c.graph) if not c.graph.out_degree(state) and test(state)]
    return f"P=? [F {' | '.join(ends)}]"


@pytest.mark.parametrize(
    "options", [{}, {"need": 2, "blanks": [4]}, {"replace": True}, {"replace": True, "repeats": True}]
)
def test_storm_agrees_on_races(tmp_path, options):
    r = race({"a": [170000, 170000, 105], "b": ["1/3", 10**12], "c": [7, 8]}, **options)
    c = r.chain()
    assert Fraction(storm(c, reaching(c, lambda state: state.winner == "a"), tmp_path / "m.pm")) == P(r.winner == "a")
    assert Fraction(storm(c, 'R{"steps"}=? [F "done"]', tmp_path / "m.pm")) == E(r.draws)


@pytest.mark.parametrize("deck", ["1111111EEE22SS", "5 Copper, 2 Estate, Village, Smithy, Baron, Throne Room"])
def test_storm_agrees_on_turns(tmp_path, deck):
    t = dominion.turn(deck)
    c = t.chain()
    assert Fraction(storm(c, reaching(c, lambda state: state.coins >= 5), tmp_path / "m.pm")) == P(t.coins >= 5)


def test_storm_agrees_on_a_lattice(tmp_path):
    def step(state):
        x, y = state
        return {(x - 1, y): 0.1, (x + 1, y): 0.2, (x, y - 1): 0.3, (x, y + 1): 0.4} if 0 < x < 10 and 0 < y < 10 else {}

    c = chain((4, 4), step)
    assert Fraction(storm(c, 'R{"steps"}=? [F "done"]', tmp_path / "m.pm")) == E(c.steps)
    assert Fraction(storm(c, reaching(c, lambda s: s[0] == 0), tmp_path / "m.pm")) == P(c.end[0] == 0)


def test_storm_agrees_on_a_formula(tmp_path):
    p = sympy.Symbol("p")
    c = chain(2, lambda s: {s + 1: p**2 / (1 + p**2), s - 1: 1 / (1 + p**2)} if 0 < s < 5 else {})
    theirs = storm(c, reaching(c, lambda s: s == 5), tmp_path / "m.pm", parametric=True)
    assert sympy.cancel(sympy.sympify(theirs) - P(c.end == 5)) == 0


@given(
    st.dictionaries(st.integers(-3, 9), st.integers(2, 9), min_size=3, max_size=6), st.integers(1, 3), st.integers(1, 3)
)
def test_icepool_agrees_on_random_deals(deck, m, n):
    icepool, values, top = extra("icepool"), {card: card for card in deck}, max(deck)

    def theirs(die):
        return {outcome: Fraction(count, die.denominator()) for outcome, count in die.items() if count}

    a, b = deal(deck, m, n)
    both = icepool.Deck(deck).deal(m + n)
    assert distribution((a + b).total(values)) == theirs(both.sum())
    assert distribution((a + b).shape()) == theirs(both.all_counts())

    @icepool.multiset_function
    def score(hands):
        return hands[0].sum(), hands[1].keep_outcomes([top]).size()

    assert distribution((a.total(values), b.count(top))) == theirs(score(icepool.Deck(deck).deal((m, n))))


@pytest.mark.parametrize("name", ["true_rate", "falsey", "exactlyOneOf", "endmodule_x", "true", "min", "λ"])
def test_storm_reads_any_symbol(tmp_path, name):
    p = sympy.Symbol(name)
    c = chain(0, lambda s: {} if s else {1: p, 2: 1 - p})
    parameter = re.search(r"const double (\w+);", c.to_prism())[1]
    assert parameter in storm(c, 'P=? [F "end_1"]', tmp_path / "m.pm", parametric=True)
