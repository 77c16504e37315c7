from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import law, weighted_orders

from exactcards import E, P, deal, deal_until, distribution, lottery, variance, ways, where

DECKS = st.tuples(st.integers(1, 2), st.integers(0, 2), st.integers(1, 2), st.integers(2, 2))
BIASES = st.just((1, 1, 1, 1)) | st.tuples(*[st.sampled_from([1, 2, Fraction(1, 3)])] * 4)
TAGS, VALUES = {"red": ["a", "b"], "high": ["b", "c"]}, {"a": 3, "b": -1, "c": sympy.Rational(1, 2)}


def named(numbers):
    return dict(zip("abcd", numbers, strict=True))


def orders(cards, biases, done):
    weights = [named(biases)[card] for card in cards]
    for order, chance in weighted_orders(weights, lambda order: done([cards[i] for i in order])):
        yield [cards[i] for i in order], chance


def shape(cards):
    return tuple(sorted(Counter(cards).values(), reverse=True))


def count(cards, names):
    return sum(card in names for card in cards)


@given(DECKS, BIASES, st.integers(0, 2), st.integers(1, 2))
def test_two_hands_agree_with_listing_orders(counts, biases, m, n):
    a, b = deal(named(counts), m, n, tags=TAGS, weights=named(biases))
    dealt = [
        (o[:m], o[m:], p) for o, p in orders([*Counter(named(counts)).elements()], biases, lambda o: len(o) == m + n)
    ]
    seen = a.count("red"), b.count("red", "high"), (a + b).shape(), b.total(VALUES)
    expected = law(
        ((count(x, "ab"), count(y, "abc"), shape(x + y), sum(VALUES.get(c, 0) for c in y)), p) for x, y, p in dealt
    )
    assert distribution(seen) == expected
    assert distribution(b.total(VALUES)) == law((sum(VALUES.get(c, 0) for c in y), p) for _, y, p in dealt)
    assert distribution(a.count("a") - 2 * b.count("high")) == law(
        (count(x, "a") - 2 * count(y, "bc"), p) for x, y, p in dealt
    )
    assert E(b.total(VALUES)) == sum(values[3] * p for values, p in expected.items())
    held = sum((a + b).count(card) >= 1 for card in "abc")
    tests = held >= 1, held > 2, held == 3, held + 1 >= 2, held <= 0
    kinds = [(len({*x, *y} - {"d"}), p) for x, y, p in dealt]
    assert distribution(tests) == law(((k >= 1, k > 2, k == 3, k >= 1, k <= 0), p) for k, p in kinds)
    event = (sum((a + b).count(card) >= 1 for card in "abc") == 2) | (a.count("d") > b.count("d"))
    assert distribution(event) == law(
        (len({*x, *y} - {"d"}) == 2 or count(x, "d") > count(y, "d"), p) for x, y, p in dealt
    )


@settings(max_examples=15)
@given(DECKS, BIASES)
def test_redraws_agree_with_listing_orders(counts, biases):
    first = deal(named(counts), 2, weights=named(biases))
    redraw = first.then(first.count("d"), back={"d": first.count("d")})
    other, last = first.then(1), redraw.then(1)
    found, cards = [], Counter(named(counts))
    for x, p in orders([*cards.elements()], biases, lambda o: len(o) == 2):
        left, back = [*(cards - Counter(x)).elements()], x.count("d")
        for y, q in orders(left + ["d"] * back, biases, lambda o, back=back: len(o) == back + 1):
            for z, r in orders(left, biases, lambda o: len(o) == 1):
                found.append(((count(x + y, "a"), back, shape(x + y[:-1]), count(z, "a")), p * q * r))
    assert distribution(
        ((first + redraw + last).count("a"), redraw.size, (first + redraw).shape(), other.count("a"))
    ) == law(found)


STOPS = [
    (lambda h: h.count("red") >= 2, lambda o: count(o, "ab") >= 2),
    (lambda h: sum(h.count(c) >= 1 for c in "acd") == 3, lambda o: set(o) >= set("acd")),
    (lambda h: h.count("d") > h.count("c"), lambda o: count(o, "d") > count(o, "c")),
    (lambda h: (h.last != "d") & (h.size != 1), lambda o: len(o) > 1 and o[-1] != "d"),
    (lambda h: h.shape().map(lambda s: 2 in s), lambda o: 2 in shape(o)),
]


@given(DECKS, BIASES, st.sampled_from(STOPS))
def test_dealing_until_agrees_with_listing_orders(counts, biases, stop):
    h = deal_until(named(counts), stop[0], tags=TAGS, weights=named(biases))
    dealt = list(orders([*Counter(named(counts)).elements()], biases, stop[1]))
    assert distribution((h.size, h.last, h.count("high"))) == law(
        ((len(o), o[-1], count(o, "bc")), p) for o, p in dealt
    )
    assert distribution(h.size) == law((len(o), p) for o, p in dealt)
    assert distribution(h.last == "c") == law((o[-1] == "c", p) for o, p in dealt)


@given(DECKS)
def test_ways_and_symbolic_counts_agree_with_listing_hands(counts):
    hands = list(combinations(Counter(named(counts)).elements(), 3))
    assert ways(deal(named(counts), 3).shape() == (2, 1)) == sum(shape(hand) == (2, 1) for hand in hands)
    symbols = sympy.symbols("a b c d")
    h = deal(named(symbols), 3, tags=TAGS)
    formula = P((h.count("red") >= 1) & (h.count("high") < 2))
    chance = sympy.Rational(sum(count(x, "ab") >= 1 and count(x, "bc") < 2 for x in hands), len(hands))
    assert formula.subs(dict(zip(symbols, counts, strict=True))) == chance
    assert formula.subs(dict(zip(symbols, (1, 0, 0, 1), strict=True))) is sympy.nan


def test_separate_deals_are_independent():
    coins = [deal({"head": 1, "tail": 1}, 1).count("head") for _ in range(40)]
    assert P(sum(coins) == 20) == sympy.binomial(40, 20) / 2**40
    assert variance(sum(coins)) == 10
    assert E(where(coins[0] == 1, coins[1] / coins[0], 0), given=coins[1] + coins[2] >= 1) == sympy.Rational(1, 3)


@given(
    st.lists(st.sampled_from([0, 1, 1, 2, 5, 1001]), min_size=2, max_size=5).filter(any), st.none() | st.integers(0, 2)
)
def test_lotteries_agree_with_listing_orders(weights, picks):
    m, names = lottery(weights, picks=picks), range(len(weights))
    drawn = [
        ([*o, *(x for x in names if x not in o)], p) for o, p in weighted_orders(weights, lambda o: len(o) == picks)
    ]
    for name in names:
        assert distribution(m.position(name)) == law((o.index(name) + 1, p) for o, p in drawn)
        assert E(m.position(name) ** 2 / 3) == sum((o.index(name) + 1) ** 2 * p for o, p in drawn) / 3
        assert distribution(m.pick(name + 1)) == law((o[name], p) for o, p in drawn)
    last = names[-1]
    assert distribution((m.position(1), m.position(last))) == law(
        ((o.index(1) + 1, o.index(last) + 1), p) for o, p in drawn
    )
    assert distribution(m.position(last) < m.position(0)) == law((o.index(last) < o.index(0), p) for o, p in drawn)


@pytest.mark.parametrize("stacks", [[1000 + 500 * i for i in range(20)], [1009 + 37 * i**3 for i in range(20)]])
def test_prize_equity_for_twenty_players_shares_out_the_pool(stacks):
    m = lottery(stacks)
    equities = [E(m.position(i).map(lambda place: {1: 50, 2: 30, 3: 20}.get(place, 0))) for i in range(20)]
    assert sum(equities) == 100
    assert equities == sorted(equities)
