from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import law, weighted_orders

from exactcards import (
    E,
    ExactCardsError,
    P,
    budget,
    deal,
    deal_until,
    distribution,
    evaluate,
    method,
    variance,
    ways,
    where,
)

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
    last = redraw.then(1)
    found, cards = [], Counter(named(counts))
    for x, p in orders([*cards.elements()], biases, lambda o: len(o) == 2):
        left, back = [*(cards - Counter(x)).elements()], x.count("d")
        for y, q in orders(left + ["d"] * back, biases, lambda o, back=back: len(o) == back + 1):
            found.append(((count(x + y, "a"), back, shape(x + y[:-1])), p * q))
    assert distribution(((first + redraw + last).count("a"), redraw.size, (first + redraw).shape())) == law(found)


@pytest.mark.parametrize("name", ["default", "graph"])
@pytest.mark.parametrize("size", [lambda first: 2, lambda first: first.count("a")])
def test_two_hands_that_go_on_from_one_are_dealt_in_turn(name, size):
    def joint(chained):
        first = deal({"a": 2, "b": 1, "c": 5}, 2)
        one = first.then(size(first))
        other = (one if chained else first).then(2)
        return distribution((first.count("b"), one.count("b"), one.then(1).count("a"), other.shape(), other.count("b")))

    with method(name):
        assert joint(chained=False) == joint(chained=True)
        assert all(in_first + in_one + in_other <= 1 for in_first, in_one, _, _, in_other in joint(chained=False))


def test_two_later_hands_in_ways_and_in_symbols():
    first = deal({"key": 1, "other": 9}, 3)
    assert ways(first.then(3).count("key") > first.then(3).count("key")) == 3 * 16800 // 10
    n = sympy.Symbol("n")
    first = deal({"key": 2, "other": n}, 1)
    one = first.then(1)
    both, chained = (P(one.count("key") + hand.then(1).count("key") == 2) for hand in (first, one))
    assert both == chained
    assert both.subs(n, 8) == sympy.Rational(1, 45)


@pytest.mark.parametrize(
    ("start", "second"),
    [
        ("deal(deck, 2)", "h.then(2, back={'b': 1})"),
        ("deal(deck, 2, weights={'a': 2})", "h.then(2)"),
        ("deal(deck, 2)", "h.then(5)"),
        ("deal_until(deck, lambda h: h.count('b') == 1)", "h.then(2)"),
    ],
)
def test_branches_that_cannot_be_dealt_in_turn_are_asked_about_one_at_a_time(start, second):
    def ask(question):
        hands = f"h = {start}; x = h.then(2).count('a'); y = {second}.count('a'); keep = h.count('a') >= 1"
        return evaluate(f"deck = {{'a': 3, 'b': 4}}; {hands}; {question}")

    assert ask("P((x if keep else y) == 1)") == ask("P(keep and x == 1) + P(not keep and y == 1)")
    assert ask("E(x - y)") == ask("E(x) - E(y)")
    for question in ["P(x == y)", "P(x == 1, given=y == 1)", "P(keep and x + y == 1)", "E(h.then(y).size)"]:
        with pytest.raises(ExactCardsError, match=r"two calls of \.then"):
            ask(question)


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


def test_a_total_with_negative_values_can_be_undone():
    hand = deal_until({"up": 2, "down": 1}, lambda h: h.total({"up": 1, "down": -1}) >= 1)
    assert dict(distribution(hand.size)) == {1: sympy.Rational(2, 3), 3: sympy.Rational(1, 3)}


RANKS, SUITS = "A23456789TJQK", "cdhs"
PACK = {rank + suit: 1 for rank in RANKS for suit in SUITS}
PACK_TAGS = {tag: [card for card in PACK if tag in card] for tag in RANKS + SUITS}


def test_natural_wording_needs_few_states():
    ranks, ten = dict.fromkeys(RANKS, 4), RANKS[:10]
    with budget(states=20_000):
        for is_face in (lambda h: h.count(*"JQK") >= 1, lambda h: (h.last == "J") | (h.last == "Q") | (h.last == "K")):
            h = deal_until(ranks, lambda h, is_face=is_face: (sum(h.count(r) >= 1 for r in ten) == 10) | is_face(h))
            assert P(h.count(*"JQK") == 0) == sympy.Rational(1, 286)  # the three faces are the last ranks to show
        by_shape = deal_until(ranks, lambda h: h.shape().map(len) == 13)
        # Inclusion and exclusion: the first of 4k given cards comes at 53 / (4k + 1) on average.
        assert E(by_shape.size) == -sum((-1) ** k * comb(13, k) * Fraction(53, 4 * k + 1) for k in range(1, 14))
        both = deal_until(PACK, lambda h: sum(h.count(tag) >= 1 for tag in PACK_TAGS) == 17, tags=PACK_TAGS)
        ace = deal_until(
            PACK, lambda h: (sum(h.count(t) >= 1 for t in PACK_TAGS) == 17) | (h.last == "Ac"), tags=PACK_TAGS
        )
        assert distribution(ace.size)[1] == Fraction(1, 52)
        missing = [(r, s) for r in range(14) for s in range(5) if r or s]
        assert E(both.size) == -sum(
            (-1) ** (r + s) * comb(13, r) * comb(4, s) * Fraction(53, 4 * r + 13 * s - r * s + 1) for r, s in missing
        )


def test_a_draw_that_depends_on_the_hand_needs_few_states():
    deck = dict.fromkeys("ABCDEFGHIJKLP", 3) | {"x": 1}
    combos = ["AB", "AC", "BD", "CE", "DF", "EG", "FH", "GI", "HJ", "IK", "JL", "KA", "LBC", "DGJ"]

    def has_combo(hand):
        return sum(sum(hand.count(card) >= 1 for card in combo) == len(combo) for combo in combos) >= 1

    h, (a, b) = deal(deck, 5), deal(deck, 5, 2)
    with budget(states=2000):
        natural = P(has_combo(h + h.then(where(h.count("P") >= 1, 2, 0))))
    assert natural == P(where(a.count("P") >= 1, has_combo(a + b), has_combo(a)))


@pytest.mark.parametrize(
    "stop",
    [
        lambda a, b: (a >= 1) & ~(b == 1) & (b >= 0),
        lambda a, b: (a >= 2) | ((a >= 1) & ~(b >= 1)),
        lambda a, b: (a >= 1) - (b >= 1) + (b >= 2) >= 1,
        lambda a, b: (a >= 1) - (b >= 1) + (a >= 2) >= 1,
        lambda a, b: (a >= 1) + (b >= 1) + (b >= 2) >= 2,
        lambda a, b: ((a < 1) - (b < 1) >= 1) | (a >= 2),
        lambda a, b: ((a == 0) & (b >= 1)) | (a >= 2),
        lambda a, b: 0 - (a < 1) - (b < 2) >= -1,
    ],
)
def test_an_event_that_more_cards_may_undo_is_told_from_one_that_they_cannot(stop):
    hand = deal_until({"a": 2, "b": 2, "c": 1}, lambda h: stop(h.count("a"), h.count("b")))
    by_shortcut = distribution((hand.size, hand.count("b")))
    with method("graph"):
        assert distribution((hand.size, hand.count("b"))) == by_shortcut


def test_a_large_hand_of_two_kinds_needs_few_states():
    at_least = sum(comb(4000, k) * comb(6000, 1000 - k) for k in range(400, 1001))
    with budget(states=10_000):
        chance = P(deal({"a": 4000, "other": 6000}, 1000).count("a") >= 400)
    assert chance * comb(10_000, 1000) == at_least
