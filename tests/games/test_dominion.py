from collections import Counter

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import law
from twins.dominion import ACTIONS, BLANKS, TREASURES, Player, every_order

from exactcards import E, ExactCardsError, P, budget, distribution, dominion, method

CARDS = [*ACTIONS, *TREASURES, *BLANKS]
PILES = st.lists(st.sampled_from([*CARDS, *["Copper", "Estate", "Silver", "Village", "Throne Room"] * 3]), max_size=3)


def check_turn(t, card, play):
    expected = law(
        ((p.coins, p.buys, p.dealt[card], p.seen.count(card), len(p.seen), p.in_play[card]), chance)
        for p, chance in every_order(play)
    )
    assert distribution((t.coins, t.buys, t.dealt(card), t.drawn(card), t.drawn(), t.played(card))) == expected
    assert distribution(t.coins) == distribution(t.chain().end.map(lambda state: state.coins))
    assert E(t.coins) == sum(values[0] * p for values, p in expected.items())


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("partner", ["Village", "Throne Room"])
def test_every_card_agrees_with_shuffling_and_playing(card, partner):
    deck = [card, card, partner, "Copper", "Silver", "Estate", "Smithy"]
    check_turn(dominion.turn(deck, size=4), card, lambda take: Player(take, deck).turn(size=4))


@settings(max_examples=150)
@given(
    PILES,
    PILES,
    PILES,
    PILES,
    st.sampled_from(["Copper", "Estate", "Village"]),
    st.none() | st.permutations(list(ACTIONS)),
)
def test_known_piles_agree_with_shuffling_and_playing(hand, more, draw, discard, card, order):
    hand, order = hand + more, order and order[:13]
    t = dominion.turn(hand=hand, draw=draw, discard=discard, play=order)
    check_turn(t, card, lambda take: Player(take, draw, discard, order).turn(hand))


def always(owned):
    return True


GAMES = [
    ("4 Copper, 2 Estate", ["Gold", "Silver"], [("Gold", always), ("Silver", always)], [], 3),
    (
        "4 Copper, Smithy, Silver",
        [("Smithy", 2), "Silver"],
        [("Smithy", lambda n: n("Smithy") < 2), ("Silver", always)],
        [],
        2,
    ),
    ("4 Copper, 2 Estate, Chapel", ["Estate"], [("Estate", always)], [("Estate", 1), ("Copper", 2)], 3),
    ("Copper, Baron, Estate, Moneylender, Village", ["Silver"], [("Silver", always)], [], 1),
    ("3 Copper, Baron, Estate, Moneylender", ["Silver"], [("Silver", always)], [], 2),
    (
        "3 Silver, 2 Woodcutter, Estate",
        [("Duchy", lambda n: n("Silver") >= 4), "Silver"],
        [("Duchy", lambda n: n("Silver") >= 4), ("Silver", always)],
        [],
        2,
    ),
    (
        "3 Copper, Throne Room, Chapel, Baron",
        [("Estate", 2)],
        [("Estate", lambda n: n("Estate") < 2)],
        [("Copper", 1)],
        2,
    ),
]


@pytest.mark.parametrize(("deck", "buy", "rules", "trash", "turns"), GAMES)
def test_games_agree_with_shuffling_and_playing(deck, buy, rules, trash, turns):
    cards = []
    for entry in deck.split(", "):
        cards += [entry[2:]] * int(entry[0]) if entry[0].isdigit() else [entry]
    watched, goal = rules[-1][0], cards.count(rules[-1][0]) + 2

    def play(take):
        player, history = Player(take, cards, trash=trash), []
        for _ in range(turns):
            player.turn().buy(rules)
            history.append((player.coins, player.in_play["Copper"], player.owned(watched), player.owned("Copper")))
        return tuple(history)

    games, g = list(every_order(play)), dominion.game(turns, deck=deck, buy=buy, trash=trash)
    seen = [(g.coins(t), g.played("Copper", t), g.owned(watched, t), g.owned("Copper", t)) for t in range(1, turns + 1)]
    assert distribution(tuple(seen)) == law(games)
    assert distribution(g.coins(turns)) == law((history[-1][0], p) for history, p in games)
    reached = law((any(turn[2] >= goal for turn in history), p) for history, p in games)
    assert distribution(g.turns_to(goal, watched) <= turns) == reached
    both = law((any(turn[2] >= goal for turn in history) or history[0][0] > 3, p) for history, p in games)
    assert distribution((g.turns_to(goal, watched) <= turns) | (g.coins(1) > 3)) == both


@given(st.lists(st.sampled_from(list(ACTIONS)), max_size=3), st.tuples(*[st.integers(0, 9)] * 3))
def test_a_formula_in_card_counts_gives_the_numbers_wherever_it_holds(actions, counts):
    symbols, names = sympy.symbols("c e s"), ["Copper", "Estate", "Silver"]
    general, special = (
        dominion.turn({**Counter(actions), "Gold": 1, **dict(zip(names, n, strict=True))}) for n in (symbols, counts)
    )
    value = P(general.coins >= 5).subs(dict(zip(symbols, counts, strict=True)))
    assert value == P(special.coins >= 5) or (value is sympy.nan and sum(counts) < 20)


def test_a_formula_carries_the_deck_size_from_which_it_holds():
    c = sympy.Symbol("c")
    mean = E(dominion.turn({"Copper": c, "Smithy": 2}).coins)
    assert (mean.subs(c, 5), mean.subs(c, 6)) == (sympy.nan, E(dominion.turn("111111SS").coins))


@pytest.mark.parametrize(
    "deck",
    [
        "7 Copper, 3 Estates and 2 Smithies",
        "copper * 7, ESTATE × 3, smithy x2",
        "Copper: 7\r\nEstate: 3\r\n\r\na Smithy\r\nSmithy",
        "Smithy/Smithy",
        {"Coppers": 7, "Estate": 3, "smithy": 2},
    ],
)
def test_decks_as_players_type_them(deck):
    assert distribution(dominion.turn(deck).coins) == distribution(dominion.turn("1111111EEESS").coins)


def test_plurals_and_the_default_order():
    t = dominion.turn("2 Witches, 2 Council Rooms, 2 Gardens, 2 Laboratories, Militia, Baron, Throne Room, Village")
    assert t.order == ("Throne Room", "Village", "Laboratory", "Council Room", "Witch", "Baron", "Militia")


def test_a_users_card_stands_wherever_a_name_can():
    forge = dominion.Card("Forge", 4, cards=3)
    own, built_in = (dominion.game(4, buy=[(card, 1), "Silver"], play=[card]) for card in (forge, "Smithy"))
    assert distribution((own.coins(4), own.played("Forge", 4))) == distribution(
        (built_in.coins(4), built_in.played("Smithy", 4))
    )


def test_a_question_past_the_horizon_gives_the_unfinished_share():
    g = dominion.game(2, buy=["Silver"])
    assert P(g.turns_to(2, "Silver") <= 2) == sympy.Rational(5, 6)
    with pytest.raises(ExactCardsError, match=r"16\.7% of games are unfinished"):
        E(g.turns_to(2, "Silver"))


def test_a_game_past_the_budget_names_its_turn():
    with budget(states=500), pytest.raises(ExactCardsError, match=r"playing turn \d+.*--max-states"):
        E(dominion.game(20, buy=["Province", "Gold", "Silver"]).coins(20))


@pytest.mark.parametrize(
    "deck",
    [
        "9 Copper, Throne Room, Smithy",
        "12 Copper, Throne Room, Smithy",
        "8 Copper, Village, Throne Room, Moat, Estate",
        "8 Copper, Throne Room, Moat, Smithy, Silver, Estate",
        "10 Copper, Laboratory, Smithy",
        "10 Copper, Council Room, Moat, Estate",
    ],
)
def test_a_turn_that_draws_into_the_reshuffle_agrees_with_the_graph(deck):
    """After the first turn the draw pile is just long enough, or just too short, for what is in it to draw."""
    g = dominion.game(3, deck=deck)
    by_shortcut = distribution(g.coins(2)), distribution(g.coins(3))
    with method("graph"):
        assert (distribution(g.coins(2)), distribution(g.coins(3))) == by_shortcut


@pytest.mark.parametrize("estates", [[], ["Estate"]])
def test_an_estate_that_baron_discards_or_gains_can_be_drawn_again(estates):
    hand, order = ["Festival", "Baron", "Smithy", *estates], ["Festival", "Baron", "Smithy"]
    t = dominion.turn(hand=hand, draw=["Copper"], discard=["Silver", "Gold"], play=order)
    check_turn(t, "Estate", lambda take: Player(take, ["Copper"], ["Silver", "Gold"], order).turn(hand))


def test_a_goal_is_followed_from_the_first_turn_whatever_else_is_asked():
    g = dominion.game(3, buy=["Silver"])
    question = g.turns_to(2, "Silver") <= 1, g.turns_to(3, "Silver") <= 3, g.coins(3) >= 5
    by_shortcut = distribution(question)
    with method("graph"):
        assert distribution(question) == by_shortcut


def test_a_refused_opening_names_its_turn_as_the_user_counts():
    with budget(states=1), pytest.raises(ExactCardsError, match="playing turn 3"):
        E(dominion.opening("Smithy", "Silver").coins(4))
