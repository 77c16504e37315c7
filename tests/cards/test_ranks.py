"""Cards and ranks of a standard pack compare in the pack's order wherever they go."""

import json
import pickle

import pytest
from sympy import Rational

from exactcards import ExactCardsError, P, bag, deal, distribution, evaluate, play, shuffled, standard_pack, ways

PACK = standard_pack(ranks="9TJQKA", suits="sh")
CARDS = list(PACK)
RUNS = ["9TJ", "TJQ", "JQK", "QKA"]
# Each is a test of the ranks of three cards, with the number of the 220 hands that pass it.
TESTS = [
    ("max(ranks) == 'A'", 100),
    ("sorted(ranks)[0] >= 'Q'", 20),
    ("min(ranks) > '10'", 56),
    ("sorted(ranks) == sorted('AKQ')", 8),
    ("max(ranks).upper() > 'K'", 100),
    ("sorted(ranks, reverse=True) == ['A', 'K', 'Q']", 8),
    ("'K' < ranks[-1]", 100),
    ("max(''.join(ranks)) == 'A'", 100),
    ("max(bag(ranks)) == 'A'", 100),
    ("max((rank, 0) for rank in ranks)[0] == 'A'", 100),
    ("any(sorted(ranks) == sorted(run) for run in RUNS)", 32),
]


@pytest.mark.parametrize(("test", "hands"), TESTS)
def test_in_a_function_of_a_hand(test, hands):
    ranks = deal(PACK, 3).cards("rank")
    assert ways(ranks.map(eval(f"lambda ranks: {test}", {"bag": bag, "RUNS": RUNS}))) == hands
    assert evaluate(f"ways(x.map(lambda ranks: {test}))", {"x": ranks, "RUNS": RUNS}) == hands


DECKS = ["PACK", "CARDS", "dict(PACK)", "standard_pack(ranks='9TJQKA', suits='sh')"]


@pytest.mark.parametrize(("test", "hands", "deck"), [(*case, DECKS[i % 4]) for i, case in enumerate(TESTS)])
def test_in_a_game(test, hands, deck):
    text = f"""
        def game():
            best = max("KA")
            ranks = sorted(card[0] for card in shuffled({deck}).draw(3))
            return best == "A" and {test}
        P(play(game).result)"""
    assert evaluate(text, {"PACK": PACK, "CARDS": CARDS, "RUNS": RUNS}) == Rational(hands, 220)


def test_a_short_pack_knows_the_ranks_that_it_lacks():
    assert P(deal(standard_pack(ranks="JQKA"), 1).cards("rank").map(lambda ranks: ranks[0] > "T")) == 1


def _is_run(ranks):
    return any(sorted(ranks) == sorted(run) for run in RUNS)


def test_they_keep_their_order_in_helpers_results_and_distributions():
    def war():
        deck = shuffled(PACK)
        mine, yours = deck.draw(), deck.draw()
        return mine, mine[0] > yours[0] and mine[0] == "A", bag([mine, yours]) == bag([yours, mine])

    mine, ace_wins, same = play(war).result
    assert (P(mine > "Kh"), P(ace_wins), P(same)) == (Rational(1, 6), Rational(5, 33), 1)
    assert P(mine.map(lambda card: card >= "Q")) == Rational(1, 2)
    hand = deal(PACK, 3)
    assert ways(hand.cards("rank").map(lambda ranks: _is_run(ranks))) == 32
    assert ways(hand.cards().map(max).map(lambda card: card[0]) > "K") == 100
    assert list(distribution(hand.cards("rank").map(max))) == list("TJQKA")
    assert ways(hand.cards("suit").map(min) == "h") == 20


def test_they_stay_text_in_every_other_way():
    card = max(PACK)
    assert (card, hash(card), repr(card), json.dumps([card]), card + "!") == ("Ah", hash("Ah"), "'Ah'", '["Ah"]', "Ah!")
    assert pickle.loads(pickle.dumps(card)) > "Kh"
    assert evaluate("def game():\n    return max(shuffled('A K'.split()).draw(2)) == 'K'\nP(play(game).result)") == 1


def test_a_rank_in_small_letters_is_a_slip():
    with pytest.raises(ExactCardsError, match="did you mean 'K'"):
        P(deal(PACK, 3).cards("rank").map(lambda ranks: max(ranks) > "k"))


@pytest.mark.parametrize(
    "test", ["sorted(r) == ['A', 'K']", "''.join(sorted(r)) == 'AK'", "PAYS.get(tuple(sorted(r)), 0) > 0"]
)
def test_expecting_ranks_to_sort_by_the_alphabet_is_a_slip(test):
    names = {"PAYS": {("A", "K"): 1}, "PACK": PACK, "x": deal(PACK, 2).cards("rank")}
    game = f"def game():\n    r = [card[0] for card in shuffled(PACK).draw(2)]\n    return {test}\nplay(game)"
    for ask in (
        lambda: P(names["x"].map(eval(f"lambda r: {test}", names))),
        lambda: evaluate(f"P(x.map(lambda r: {test}))", names),
        lambda: evaluate(game, names),
    ):
        with pytest.raises(ExactCardsError, match=r"pack's order, so it never gives \['A', 'K'\]"):
            ask()
