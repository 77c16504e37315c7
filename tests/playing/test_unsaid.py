"""What a game may not leave unsaid: what its player sees, and the order of a bag."""

import random
from fractions import Fraction
from textwrap import dedent

import pytest
from sympy import Rational
from twins.play import best_play

from exactcards import E, ExactCardsError, P, distribution, evaluate

HELPERS = """
def highest(cards):
    best = 0
    for card in sorted(cards):
        if card > best:
            best = card
    return best

def points(cards):
    total = 0
    for card in cards:
        total += card
    return total

def give(hand, card):
    hand.append(card)

def stash(cards, card):
    cards.append(card)
    return cards

def deal_to(deck, hand):
    hand.add(deck.draw())

def hit(deck, total):
    card = deck.draw()
    return total + card, card

def pick(cards):
    return choose(cards)

def guess():
    return choose([1, 2])

def game():
    deck = shuffled({1: 2, 2: 2, 3: 1, 4: 1})
"""


def text_of(body):
    return HELPERS + "".join(f"    {line}\n" for line in dedent(body).strip("\n").split("\n"))


def game_of(body):
    return evaluate(text_of(body) + "play(game)")


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("card = deck.draw()\nreturn choose([1, 2]) == card", "card"),
        ("die = roll([1, 2])\nreturn guess() == die", "die"),
        ("return deck.draw() == choose([1, 2])", r"deck.draw\(\)"),
        ("theirs = deck.draw(2)\nreturn choose([1, 2]) in theirs", "theirs"),
        ("dice = [roll([1, 2]) for _ in 'ab']\nreturn choose([1, 2]) == dice[0]", "dice"),
        ("dice = sorted(roll([1, 2]) for _ in 'ab')\nreturn choose([1, 2]) == dice[0]", "dice"),
        ("cards = [0]\ncards += [deck.draw()]\nreturn choose([1, 2]) in cards", "cards"),
        ("cards = []\ngive(cards, deck.draw())\nreturn choose([1, 2]) in cards", "cards"),
        ("cards = bag()\ndeal_to(deck, cards)\nreturn choose([1, 2]) in cards", "cards"),
        ("hands = [[], []]\nfor h in hands:\n    h.append(deck.draw())\nreturn choose([1, 2]) in hands[1]", "hands"),
        ("table = {'hole': 0}\ntable['hole'] = deck.draw()\nreturn choose([1, 2]) == table['hole']", "table"),
        ("top = highest(deck.draw(2))\nreturn choose([1, 2]) == top", "top"),
        ("low, high = sorted(deck.draw(2))\nreturn choose([1, 2]) == low", "low"),
        ("total, last = hit(deck, 0)\nreturn total + (choose([1, 2]) == last)", "last"),
        ("rank = shuffled(standard_pack()).draw()[0]\nreturn choose('AK') == rank", "rank"),
        ("hole = deck.draw()\nright = lambda call: call == hole\nreturn right(choose([1, 2]))", "hole"),
        ("mine, theirs = deck.draw(2), deck.draw(2)\nreturn choose(mine) in theirs", "theirs"),
        ("row = [roll([1, 2])]\nrow.append(3 - row[0])\nreturn choose([1, 2]) == row[0]", "row"),
        ("held = {}\nheld[deck.draw()] = 1\nreturn choose([1, 2]) in held", "held"),
        ("held = {1: 0, 2: 0}\nheld[roll([1, 2])] += 1\nreturn held[choose([1, 2])]", "held"),
        ("table = dict(hole=deck.draw())\nreturn choose([1, 2]) == table['hole']", "table"),
        ("doors = ['goat'] * 3\ndoors[roll([0, 1, 2])] = 'car'\nreturn doors[choose([0, 1, 2])] == 'car'", "doors"),
        ("prizes = [deck.draw() for _ in 'ab']\nreturn choose([1, 2]) == deck.draw()", "which cards are in deck"),
        ("deal_to(deck, bag())\nreturn choose([1, 2]) == deck.draw()", "which cards are in deck"),
        ("deck.put_on_top(deck.draw())\nreturn choose([1, 2]) == deck.draw()", "which cards are in deck"),
        ("deck.draw(3)\nreturn choose([1, 2]) == deck.draw()", "which cards are in deck"),
        ("theirs = shuffled(deck.draw(3))\nreturn choose([1, 2]) == theirs.draw()", "which cards are in theirs"),
    ],
)
def test_a_choice_that_could_see_a_hidden_card_must_say_what_it_sees(body, named):
    with pytest.raises(ExactCardsError, match=f"this choice would see {named}, .*seeing=hand.*seeing=all"):
        game_of(body)


@pytest.mark.parametrize(
    "body",
    [
        "score = deck.draw() + deck.draw()\nreturn choose([3, 4]) == score",
        "score = deck.draw()\nscore += deck.draw()\nreturn choose([3, 4]) == score",
        "score = points(deck.draw(2))\nreturn choose([3, 4]) == score",
        "score = sum(roll([1, 2]) for _ in 'ab')\nreturn choose([3, 4]) == score",
        "score, last = hit(deck, 0)\nreturn choose([3, 4]) == score",
        "scores = [0, 0]\nwho, card = roll([0, 1]), deck.draw()\nscores[who] += card\nreturn scores[choose([0, 1])]",
        "worth = [0, 5, 5, 6, 7][deck.draw()]\nreturn choose([5, 6]) == worth",
        "card = deck.draw()\nif card == 1:\n    return 0\nreturn choose([1, 2]) == deck.draw()",
        "hand = deck.draw(3)\nhand.remove(choose(hand))\nhand.remove(choose(sorted(hand)))\nreturn sum(hand)",
        "hand = deck.draw(3)\nhand.remove(pick(hand))\nreturn sum(hand) + deck.draw()",
        "hand = bag()\ndeal_to(deck, hand)\ndeal_to(deck, hand)\nreturn choose(hand) == deck.draw()",
        "hand = deck.draw(3)\nhand.remove(choose(sorted(hand, reverse=True)))\nreturn sum(hand)",
        "while len(deck) > 4 and choose(['wait', 'call']) == 'wait':\n    deck.draw()\nreturn deck.draw()",
        "card = choose(deck.draw(2))\nreturn choose([1, 2]) == card",
        "xs = []\nfor _ in 'ab':\n    if not xs and choose([0, 1]):\n        xs.append(deck.draw())\nreturn sum(xs)",
        "count = 0\nfor _ in range(roll([1, 2])):\n    count += choose([0, 1])\nreturn count",
    ],
)
def test_a_score_and_the_options_themselves_ask_for_nothing(body):
    assert E(game_of(body).result) == best_play(text_of(body))[0]


def test_all_in_quotes_is_a_slip():
    with pytest.raises(ExactCardsError, match="with no quotes"):
        game_of("die = roll([1, 2])\nreturn choose([1, 2], seeing='all') == die")


@pytest.mark.parametrize(
    "body",
    [
        "mine, yours = deck.draw(2)\nreturn mine > yours",
        "return list(deck.draw(3))[1]",
        "return divmod(*deck.draw(2))",
        "for card in deck.draw(3):\n    if card != 2:\n        return card",
        "cards = list(deck.draw(4))\nreturn sum(cards[::2]) > sum(cards[1::2])",
        "return sum(place * card for place, card in enumerate(deck.draw(2)))",
        "return max(deck.draw(3), key=lambda card: card % 2)",
        "return ''.join(str(card) for card in deck.draw(2))",
        "return list({card: 0 for card in deck.draw(2)})[0]",
        "for card in deck.draw(2):\n    deck.put_on_top(card)\nreturn deck.draw()",
        "rows = [list(shuffled([1, 2, 3]).draw(3)) for _ in 'ab']\nreturn sum(a == b for a, b in zip(*rows))",
        "a, b = shuffled([1, 2]).draw(2)\nreturn [a, b][choose([0, 1], seeing=None)]",
        "row = shuffled(range(12)).draw(12)\nreturn list(row)[:6] == [3, 1, 4, 11, 5, 9]",
        "xs = [0]\nreturn sum(len(stash(xs, card)) * card for card in deck.draw(2))",
        "row = list(shuffled({1: 4, 0: 48}).draw(52))\nreturn 100 * (row[3:6] == [1, 1, 1]) + roll([0, 1])",
        "turns = 1\nwhile list(shuffled([0, 1, 1]).draw(2))[0]:\n    turns += 1\nreturn turns",
        "first, second = shuffled([0, 1]).draw(2)\nreturn 1 // second",
    ],
)
def test_an_answer_may_not_rest_on_the_order_of_a_bag(body):
    with pytest.raises(ExactCardsError, match=r"line \d+, in game: .* order .*sorted\(\.\.\.\).*one by one"):
        game_of(body)


@pytest.mark.parametrize(
    "body",
    [
        "return points(deck.draw(4))",
        "a, b = deck.draw(2)\nreturn abs(a - b)",
        "for card in deck.draw(3):\n    if card == 1:\n        return True\nreturn False",
        "hand = deck.draw(4)\nhand.remove([card for card in hand if card > 1][0])\nreturn hand.count(1), len(hand)",
        "held = {}\nfor card in deck.draw(4):\n    held[card] = held.get(card, 0) + 1\nreturn max(held.values())",
        "hand = deck.draw(3)\nreturn sum(card * roll([0, 1]) for card in hand)",
        "for card in deck.draw(2):\n    deck.put_on_bottom(card)\nreturn deck.draw()",
        "hand, hole = deck.draw(2), deck.draw()\nreturn choose(list(hand), seeing=hand) > hole",
        "cards = list(deck.draw(3))\nreturn cards[choose(range(3), seeing=all)]",
    ],
)
def test_where_order_plays_no_part_nothing_changes(body):
    text = text_of(body).replace("seeing=hand", "seeing=tuple(sorted(hand))")
    law = {result: Fraction(p.p, p.q) for result, p in distribution(game_of(body).result).items()}
    assert law == best_play(text, lambda result: result if "choose" in body else 0)[1]


def test_a_bag_that_is_returned_has_no_first_card():
    hand, _ = game_of("return deck.draw(2), 0").result
    assert (P(hand == (1, 2)), E(hand.map(sum))) == (Rational(4, 15), Rational(13, 3))
    with pytest.raises(ExactCardsError, match=r"in this order: \(1, 2\)"):
        P(hand == (2, 1))
    for slip in (
        lambda: E(hand[0]),
        lambda: P(hand.map(lambda cards: next(iter(cards)) > 1)),
        lambda: list(hand),
        lambda: E(game_of("return deck.draw(2)").result[1]),
    ):
        with pytest.raises(ExactCardsError, match=r"order.*sorted\("):
            slip()


def test_an_event_may_be_impossible_in_a_hand_with_many_orders():
    body = "hand = shuffled({1: 3, 2: 3, 3: 4, 4: 4, 5: 4}).draw(7)\nreturn len([c for c in hand if c == 1]) >= 4"
    assert P(game_of(body).result) == 0


USES_OF_A_BAG = [
    *("total += sum(hand)", "total += list(hand)[{place}]", "a, b, c = hand\ntotal += {pair}"),
    *("total += max(hand, key=lambda x: {test})", "total += len([x for x in hand if {test}][:1])"),
    "for x in hand:\n    if {test}:\n        total += {worth}\n        break",
    "for x in hand:\n    total = {fold}",
    "for x in hand:\n    if {test}:\n        hand.remove(x)\n        break\ntotal += hand.count(1)",
]
GAPS = {
    "place": ["0", "1", "-1"],
    "pair": ["a + b + c", "a * b * c", "abs(a - c)", "max(a, b, c)", "b", "(a == b) + (b == c) + (a == c)"],
    "test": ["x > 1", "x == 2", "x % 2", "x"],
    "worth": ["x", "1", "x > 2"],
    "fold": ["total + x", "max(total, x)", "x - total", "total + (x > total)", "total + x * roll([0, 1])"],
}


@pytest.mark.parametrize("seed", range(60))
def test_a_game_is_refused_just_if_shuffling_its_bags_would_change_it(seed):
    rng = random.Random(seed)
    use = rng.choice(USES_OF_A_BAG).format(**{gap: rng.choice(pieces) for gap, pieces in GAPS.items()})
    body = f"hand, total = deck.draw(3), 0\n{use}\nreturn total"
    sorted_law, shuffled_law = (best_play(text_of(body), most_runs=10**5, shuffles_bags=s)[1] for s in (False, True))
    if sorted_law == shuffled_law:
        assert {result: Fraction(p.p, p.q) for result, p in distribution(game_of(body).result).items()} == sorted_law
    else:
        with pytest.raises(ExactCardsError, match="order"):
            game_of(body)


@pytest.mark.parametrize("play", ["None", "'best'"])
def test_a_dominion_effect_may_not_rest_on_the_order_of_what_it_takes(play):
    text = """
        def look(me):
            first, second = {}
            me.keep(first)
            {}(second)
        deck = {{dominion.Card("Look", 3, effect=look): 1, "Gold": 2, "Estate": 2}}
        E(dominion.turn(deck, hand_size=0, play={}).coins)"""
    text = text.replace("deck, hand_size=0", "hand={{list(deck)[0]: 1}}, draw='2 Gold, 2 Estate'")
    assert evaluate(text.format("me.take(2)", "me.keep", play)) == 3
    assert evaluate(text.format("sorted(me.take(2))", "me.discard.add", play)) == Rational(1, 2)
    with pytest.raises(ExactCardsError, match=r"Look rests on the order.*sorted\("):
        evaluate(text.format("me.take(2)", "me.discard.add", play))


@pytest.mark.parametrize("model", ["race([[1], [2]])", "play(lambda: roll([0, 1]))"])
def test_a_chain_is_not_taken_as_independent_of_its_game(model):
    with pytest.raises(ExactCardsError, match="cannot join"):
        evaluate(f"g = {model}; P(g.chain().steps == 1, given=g.{'winner' if 'race' in model else 'result'} == 1)")
