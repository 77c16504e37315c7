"""Formulas for hands of any size and for waits, against brute force on small decks, the edges of their ranges too."""

import itertools
import math
import operator
import random
from fractions import Fraction
from functools import cache, reduce

import pytest
import sympy
from random_questions import choice, random_event, random_number

from exactcards import E, ExactCardsError, P, deal, deal_until, distribution, evaluate, method, variance, ways
from exactcards.exact.formulas import as_text
from exactcards.exact.python_source import as_python
from exactcards.exact.substituting import OutsideRange, substituted
from exactcards.questions.stretches import NoClosedForm

a, b, c, i, j, k, m, n, r = sympy.symbols("a b c i j k m n r")
HELD = 'n, a, k, j = symbols("n a k j"); held = deal({"hit": a, "miss": n - a}, k).count("hit"); '


@cache
def orders(counts):
    """Every order of a deck whose cards are 0, 1, ..., all equally likely."""
    return sorted(set(itertools.permutations([card for card, count in enumerate(counts) for _ in range(count)])))


def by_brute_force(question, outcomes, number, event):
    kept = [number(values) for values in outcomes if event(values)]
    if question is P:
        return Fraction(len(kept), len(outcomes))
    if not kept:
        return None
    mean = Fraction(sum(kept), len(kept))
    return mean if question is E else Fraction(sum(x * x for x in kept), len(kept)) - mean**2


def agrees(formula, values, expected):
    """Return whether the values are in the formula's range. If they are, it must be right."""
    try:
        found = substituted(formula, values)
    except OutsideRange:
        return False
    except ExactCardsError:
        assert expected is None, values  # the condition in given= cannot happen
        return False
    assert expected is None or found == expected, (formula, values)
    return True


def small_event(rng, count, depth):
    """Return a function of some counts and two thresholds, which only compares them with small numbers and those."""
    if depth and rng.random() < 0.7:
        parts = [small_event(rng, count, depth - 1) for _ in range(2)]
        join = rng.choice([operator.and_, operator.or_])
        return lambda x, t: reduce(join, [part(x, t) for part in parts])
    places = rng.sample(range(count), rng.choice([1, 1, 1, min(count, 2)]))
    compare = rng.choice([operator.ge, operator.gt, operator.le, operator.lt, operator.eq, operator.eq, operator.ne])
    symbol, shift = rng.choice([None, None, 0, 0, 1] if len(places) == 1 else [None]), rng.randint(0, 2)
    return lambda x, t: compare(sum(x[p] for p in places), shift if symbol is None else t[symbol] + shift - 1)


def polynomial(rng, count):
    p, q, event = rng.randrange(count), rng.randrange(count), small_event(rng, count, 0)
    return rng.choice(
        [
            lambda x, t: x[p],
            lambda x, t: 2 * x[p] - x[q] + 1,
            lambda x, t: x[p] * x[q],
            lambda x, t: choice(event(x, t), x[p], 3),
        ]
    )


@pytest.mark.parametrize("seed", range(60))
def test_events_of_small_counts_have_a_formula(seed):
    rng = random.Random(seed)
    counts = [rng.choice(options) for options in ([a, a, 2], [b, 1], [c, c, 2])]
    sizes = rng.choice([[k], [k], [k], [k, m], [2, k], [k, 1], [k, k], [2]])
    hands = deal(dict(enumerate(counts)), *sizes, 0)[:-1]
    asked = [(rng.randrange(len(sizes)), rng.choice([(0,), (0,), (1,), (0, 1), (1, 2)])) for _ in range(3)]
    variables = [hands[hand].count(*cards) for hand, cards in asked]
    event, number = small_event(rng, 3, rng.randint(0, 2)), polynomial(rng, 3)
    question, is_given = rng.choice([(P, True), (P, True), (E, True), (E, False), (variance, False)])
    if not is_given:
        event = lambda x, t: True  # noqa: E731
    try:
        if question is P:
            formula = P(event(variables, (i, j)))
        else:
            formula = question(number(variables, (i, j)), given=event(variables, (i, j)))
    except NoClosedForm as refusal:
        assert "each compared with a symbol" in str(refusal)
        return
    except ExactCardsError as refusal:
        assert "can never happen" in str(refusal)
        return
    tried = 0
    for _ in range(60):
        values = {a: rng.randint(0, 2), b: rng.randint(0, 2), c: rng.randint(0, 3)}
        values |= {symbol: rng.randint(0, 4) for symbol in (i, j, k, m)}
        deck, dealt = (tuple(int(sympy.S(x).subs(values)) for x in part) for part in (counts, sizes))
        if sum(dealt) > sum(deck):
            assert not formula.free_symbols or not agrees(formula, values, None)
            continue
        starts, t = [0, *itertools.accumulate(dealt)], (values[i], values[j])
        outcomes = [
            [sum(card in cards for card in order[starts[hand] : starts[hand + 1]]) for hand, cards in asked]
            for order in orders(deck)
        ]
        expected = by_brute_force(question, outcomes, lambda x, t=t: number(x, t), lambda x, t=t: event(x, t))
        tried += agrees(formula, values, expected)
    assert tried or question is E  # the event that a mean is given may need a larger deck


@pytest.mark.parametrize("seed", range(25))
def test_any_question_about_few_cards_has_a_formula(seed):
    rng = random.Random(seed)
    hand = deal({0: 2, 1: 1, 2: 1, 3: c}, k)
    asked = [(0,), (1, 2), (0, 1)]
    variables = [hand.count(*cards) for cards in asked]
    event, number = random_event(rng, 3, 2), random_number(rng, 3, 2)
    formulas = {P: P(event(variables)), E: E(number(variables))}
    for others in range(4):
        for size in range(5 + others):
            outcomes = [
                [sum(x in cards for x in order[:size]) for cards in asked] for order in orders((2, 1, 1, others))
            ]
            assert agrees(formulas[P], {c: others, k: size}, by_brute_force(P, outcomes, number, event))
            assert agrees(formulas[E], {c: others, k: size}, by_brute_force(E, outcomes, number, lambda _: True))


@pytest.mark.parametrize("seed", range(40))
def test_waits(seed):
    rng = random.Random(seed)
    counts, wanted = [rng.choice([a, a, 2]), rng.choice([b, 1]), c], rng.choice([1, 2, r])
    stop = rng.choice([operator.ge, operator.eq])
    hand = deal_until(dict(enumerate(counts)), lambda h: stop(h.count(0), wanted))
    cards = rng.choice([(0, 1, 2), (0, 1, 2), (1,), (0, 2)])
    variables = [hand.size if len(cards) == 3 else hand.count(*cards)]
    event, number = small_event(rng, 1, 0), polynomial(rng, 1)
    question = rng.choice([P, P, E, variance])
    formula = P(event(variables, (i, j))) if question is P else question(number(variables, (i, j)))
    tried = 0
    for _ in range(80):
        values = {a: rng.randint(0, 3), b: rng.randint(0, 2), c: rng.randint(0, 2), r: rng.randint(1, 3)}
        values |= {i: rng.randint(0, 7), j: rng.randint(0, 7)}
        deck, rank = tuple(int(sympy.S(x).subs(values)) for x in counts), int(sympy.S(wanted).subs(values))
        dealt = [
            next((order[:end] for end in range(len(order)) if order[:end].count(0) == rank), order)
            for order in orders(deck)
        ]
        outcomes, t = [[sum(card in cards for card in seen)] for seen in dealt], (values[i], values[j])
        holds = (lambda x, t=t: event(x, t)) if question is P else lambda _: True
        tried += agrees(formula, values, by_brute_force(question, outcomes, lambda x, t=t: number(x, t), holds))
    assert tried


def test_the_last_card_and_other_means_of_a_wait():
    deck = {"A": a, "K": b, "Q": 2, "x": c}
    hand = deal_until(deck, lambda h: h.count("A") + h.count("K") >= 2)
    first = deal_until(deck, lambda h: (h.last == "A") | (h.last == "K"))

    def questions(hand, first):
        worth = hand.total({"A": 5, "Q": 2, "x": 1})
        return [E(worth), P((hand.last == "A") & (hand.size <= 3)), P((first.count("K") == 1) & (first.size == 2))]

    for values in ({a: 1, b: 1, c: 0}, {a: 3, b: 0, c: 2}, {a: 2, b: 4, c: 3}):
        plain = {card: sympy.S(count).subs(values) for card, count in deck.items()}
        stops = (lambda h: h.count("A", "K") >= 2, lambda h: h.count("A", "K") >= 1)
        expected = questions(*(deal_until(plain, stop) for stop in stops))
        assert [formula.subs(values) for formula in questions(hand, first)] == expected


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("P(held == j)", "binomial(a, j)*binomial(n - a, k - j)/binomial(n, k), if a <= n and k <= n"),
        ("P(held >= 1)", "1 - binomial(n - a, k)/binomial(n, k), if a <= n and k <= n"),
        ("variance(held)", "a*k*(n - a)*(n - k)/(n**2*(n - 1)), if a <= n and k <= n and n >= 2"),
        ("ways(held == k)", "binomial(a, k), if a <= n and k <= n"),
        (
            "P(held >= j)",
            "summation(binomial(a, i)*binomial(n - a, k - i), i, j, k)/binomial(n, k), if a <= n and k <= n",
        ),
        ('distribution(deal({"A": 2, "x": 8}, k).count("A"))[0]', "binomial(8, k)/binomial(10, k), if k <= 10"),
        (
            "h = deal({r: 3 for r in range(13)}, k); P(all(h.count(r) <= 1 for r in range(13)))",
            "3**k*binomial(13, k)/binomial(39, k), if k <= 39",
        ),
        (
            'E(deal_until({"hit": a, "miss": n - a}, lambda h: h.count("hit") >= 1).size)',
            "(n + 1)/(a + 1), if a >= 1 and a <= n",
        ),
    ],
)
def test_formulas_read_as_people_write_them(question, text):
    assert as_text(evaluate(HELD + question)) == text


def test_a_table_is_shortened_only_where_that_is_right():
    hand = deal({"a": 2, "b": 2, "c": 2, "d": 3}, k)
    for cards in ("abc", "abcd"):
        formula = P(reduce(operator.and_, [hand.count(card) <= 1 for card in cards]))
        for size in range(10):
            plain = deal({"a": 2, "b": 2, "c": 2, "d": 3}, size)
            assert formula.subs(k, size) == P(reduce(operator.and_, [plain.count(card) <= 1 for card in cards]))


def test_python_callers_need_no_doit_and_get_nan_outside_the_range():
    formula = P(deal({"hit": a, "miss": n - a}, k).count("hit") >= j)
    assert formula.subs({n: 60, a: 24, k: 7, j: 3}) == P(deal({"hit": 24, "miss": 36}, 7).count("hit") >= 3)
    assert formula.subs({n: 6, a: 2, k: 7, j: 1}) is sympy.nan


def test_later_draws_and_ways():
    first = deal({"land": 3, "x": 2, "other": 4}, 3)
    formula = P((first.count("land") >= 2) & ((first + first.then(k)).count("x") >= 1))
    counted = ways(deal({"x": 2, "other": 4}, k, 2)[0].count("x") == 1)
    for size in range(7):
        assert formula.subs(k, size) == P((first.count("land") >= 2) & ((first + first.then(size)).count("x") >= 1))
    assert counted.subs(k, 3) == ways(deal({"x": 2, "other": 4}, 3, 2)[0].count("x") == 1)
    assert formula.args[0].cond == (k <= 6)


def test_two_deals_are_independent():
    one, other = (deal({"A": 2, "x": 4}, k).count("A") for _ in range(2))
    plain = [deal({"A": 2, "x": 4}, 3).count("A") for _ in range(2)]
    assert P(one + other >= 3).subs(k, 3) == P(sum(plain) >= 3)
    assert variance(one - other, given=one >= 1).subs(k, 3) == variance(plain[0] - plain[1], given=plain[0] >= 1)


@pytest.mark.parametrize("question", ["P(held >= 2)", "P(held >= j)", "P(held == j, given=held >= 1)", "E(held)"])
def test_python_source_gives_the_same_values(question):
    formula = evaluate(HELD + question)
    for values in ({n: 9, a: 4, k: 3, j: 2}, {n: 5, a: 5, k: 1, j: 4}):
        names = {symbol.name: Fraction(v) if question == "E(held)" else v for symbol, v in values.items()}
        found = eval(as_python(formula), {"math": math, "Fraction": Fraction, **names})
        assert not isinstance(found, float) and found == formula.subs(values)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("P(held % 2 == 0)", "not settled by small counts; give the symbols values, or look for a formula with guess"),
        ("distribution(held)", "no closed form"),
        ("distribution(held, given=held <= j)", "no closed form"),
        ("P(deal(standard_pack(), k).poker == 'flush')", "guess"),
        ("P(deal({'a': 2, 'b': 2}, k, weights={'a': 2}).count('a') == 1)", "symbols need a plain deal"),
        ("P(deal({'a': 2, 'b': 2}, 1).then(1, back={'a': k}).count('a') == 1)", "symbols need a plain deal"),
        ("E(deal_until({'a': a, 'b': n}, lambda h: h.count('a') > h.count('b')).size)", "does not simply wait"),
        ("E(deal_until({'a': 1, 'b': n}, lambda h: h.count('a') >= 2).size)", "has only 1 of the cards"),
        ("P(held == j).subs({n: 5, a: 2, k: 6, j: 1})", "holds only if a <= n and k <= n"),
        ("P(held == j).subs({n: 5, a: 2, k: 1/2, j: 1})", "the count k is a whole number"),
        ("P(held == j).subs({n: 5, a: 2, k: -1, j: 1})", "k is not negative"),
        ("E(held, given=held >= 1).subs({n: 5, a: 0, k: 2})", "can happen"),
        ("deal({'a': n}, -k)", "negative"),
        ("deal({'a': k}, k + 1)", "cannot be dealt"),
    ],
)
def test_refusals(question, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate(HELD + question)


def test_the_graph_cannot_check_a_symbolic_size():
    with method("graph"), pytest.raises(ExactCardsError, match="has no graph"):
        distribution(deal({"a": 2, "b": 2}, k).count("a"))
