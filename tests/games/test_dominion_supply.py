"""Supply piles that run out, alone and in a match, and the questions that a match cannot be joined with."""

import random
from fractions import Fraction

import pytest
import sympy
from twins import dominion as quick_twin
from twins import kingdom as twin
from twins import law
from twins.dominion import every_order

from exactcards import E, ExactCardsError, P, budget, distribution, dominion, evaluate, method
from exactcards.games.dominion import supply

METHODS = ["default", "graph"]
QUICK = ["Baron", "Throne Room", "Festival", "Woodcutter", "Chapel", "Poacher", "Moneylender", "Village"]
GAINING = ["Artisan", "Bandit", "Baron", "Bureaucrat", "Mine", "Remodel", "Treasure Map", "Workshop", "Poacher"]
WANTED = ["Province", "Gold", "Duchy", "Silver", "Estate", "Copper", "Village", "Poacher"]


@pytest.fixture
def rng(request, monkeypatch):
    """Return a seeded generator, with which every pile has been made so small that a turn or two can empty it."""
    rng = random.Random(request.node.name)
    sizes = {card: rng.randint(1, 3) for card in ["Copper", "Silver", "Gold", "Estate", "Duchy", "Province"]}
    sizes["Gold"] += 1
    monkeypatch.setattr(supply, "_SIZES", supply._SIZES | sizes)
    monkeypatch.setattr(supply, "_KINGDOM_PILE", 3)
    monkeypatch.setattr(quick_twin, "PILES", quick_twin.PILES | sizes | {"kingdom": 3})
    return rng


def random_seat(rng, actions):
    deck = [*rng.sample(actions, 2), "Platinum", rng.choice(["Gold", "Copper", "Estate"])]
    buy = [(card, 99) for card in rng.sample(WANTED, 3)]
    return {"deck": deck, "buy": buy, "trash": [(rng.choice(["Estate", "Copper", "Gold"]), 0)]}


def seated(take, seat):
    """Return a player of the twin who draws a hand by picking the cards that stay behind, which takes fewer orders."""
    player, behind = twin.Player(take, twin.first, **seat), []

    def draw(pile):
        if player.played:
            return take(pile)
        while len(player.seen) + len(pile) > 5:
            behind.append(take(pile))
        card = pile.pop()
        if not pile:
            pile[:], behind[:] = behind, []
        return card

    player.take = draw
    return player


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("actions", [QUICK, [*GAINING, "Throne Room", "Festival"]], ids=["quick", "gaining"])
def test_games_agree_with_playing_every_order(rng, actions, seed):
    seat, turns = random_seat(rng, actions), 3
    seat["deck"].pop(rng.choice([1, 3]))
    card = seat["buy"][0][0]

    def play(take):
        player, seen = seated(take, seat), []
        for _ in range(turns):
            player.coins = 0
            if not player.supply.is_over():
                player.turn().buy_and_clean_up()
            seen += [player.coins, player.points(), player.cards().count(card)]
        return tuple(seen)

    game, expected = dominion.game(turns, **seat), law(every_order(play))
    asked = tuple(x for t in range(1, turns + 1) for x in (game.coins(t), game.points(t), game.owned(card, t)))
    for name in METHODS:
        with method(name):
            assert distribution(asked) == expected
            assert distribution(game.coins(turns)) == law((seen[-3], p) for seen, p in expected.items())
            assert P(game.turns_to(2, card) <= turns) == sum(p for seen, p in expected.items() if max(seen[2::3]) >= 2)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("card", GAINING)
def test_turns_agree_with_trying_every_order_and_choice(rng, card, seed):
    hand = [card, rng.choice(["Village", "Throne Room"]), rng.choice([card, "Mine", "Poacher"]), "Copper"]
    draw, discard = (rng.choices(["Silver", "Gold", "Estate", "Poacher"], k=2) for _ in range(2))
    piles = {"hand": hand, "draw": draw, "discard": discard}
    played = every_order(lambda take: twin.Player(take, twin.first, draw, discard, hand).turn(0))
    assert distribution(dominion.turn(**piles).coins) == law((player.coins, p) for player, p in played)
    best = dominion.turn(**piles, play="best")
    by_shortcut = distribution(best.coins)
    assert distribution(best.chain().end.map(lambda state: state.coins)) == by_shortcut
    with method("graph"):
        assert distribution(best.coins) == by_shortcut
    if card in ("Baron", "Bandit", "Bureaucrat", "Treasure Map") and hand[2] == card:  # the twin merges nothing
        assert E(best.coins) == twin.best_mean(lambda *how: twin.Player(*how, draw, discard, hand).turn(0).coins)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("actions", [QUICK, ["Mine", "Remodel", "Workshop", "Poacher"]], ids=["quick", "gaining"])
def test_matches_agree_with_playing_every_order(rng, actions, seed):
    seats, provinces = [random_seat(rng, actions) for _ in range(2)], rng.randint(1, 3)
    for seat in seats:
        seat["buy"].insert(rng.randint(0, 1), ("Province", 99))
    winner = dominion.match(*(dominion.game(2, **seat) for seat in seats), provinces=provinces).winner
    expected = law(every_order(lambda take: twin.match([seated(take, seat) for seat in seats], 2, provinces)))
    for name in METHODS:
        with method(name):
            assert distribution(winner) == expected


@pytest.mark.parametrize(
    ("card", "size"),
    [("Copper", 46), ("Silver", 40), ("Gold", 30), ("Platinum", 12), ("Curse", 10), ("Laboratory", 10)]
    + [(card, 8) for card in ["Estate", "Duchy", "Province", "Colony", "Gardens"]],
)
def test_each_pile_has_its_real_size(card, size):
    fortune = dominion.Card("Fortune", 0, coins=999, buys=99)
    assert E(dominion.game(1, deck=[fortune], buy=[card]).owned(card, 1)) == size


def test_what_a_deck_has_beyond_the_starting_deck_came_from_the_supply():
    assert E(dominion.game(14, deck="5 Gold", buy=["Laboratory"]).owned("Laboratory", 14)) == 10
    assert E(dominion.game(3, deck="5 Gold, 9 Laboratory", buy=["Laboratory"]).owned("Laboratory", 3)) == 10
    assert max(distribution(dominion.game(6, deck="20 Gold, 9 Estate", buy=["Estate"]).owned("Estate", 6))) == 11
    ahead, behind = (dominion.game(1, deck=f"4 Platinum, {n} Province", buy=["Province"]) for n in (7, 0))
    assert P(dominion.match(behind, ahead).winner == 1) == 1


@pytest.mark.parametrize("name", METHODS)
def test_the_third_empty_pile_or_the_last_province_ends_a_game(name):
    fortune = dominion.Card("Fortune", 0, coins=999, buys=7)
    with method(name):
        game = dominion.game(2, deck={fortune: 1}, buy=["Province", "Gold"])
        assert (E(game.owned("Gold", 2)), E(game.coins(2)), E(game.points(2))) == (0, 0, 48)
        game = dominion.game(3, deck="10 Curse, 8 Duchy, 45 Copper, 7 Copper", buy=["Copper", "Estate"])
        assert (E(game.owned("Copper", 3)), E(game.owned("Estate", 3)), E(game.coins(2))) == (53, 0, 0)


def test_a_poacher_discards_for_each_empty_pile():
    assert E(dominion.turn(hand="Poacher, Gold, Silver", draw="Copper", discard="9 Curse").coins) == 7
    assert E(dominion.turn(hand="Poacher, Gold, Silver", draw="Copper", discard="10 Curse").coins) == 6
    assert E(dominion.turn(hand="Poacher, Gold, Silver", draw="Copper", discard="10 Curse, 8 Duchy").coins) == 4
    e = sympy.Symbol("e")
    mean = E(dominion.turn({"Poacher": 1, "Copper": 7, "Estate": e}).coins)
    assert (mean.subs(e, 10), mean.subs(e, 11)) == (E(dominion.turn("Poacher, 7 Copper, 10 Estate").coins), sympy.nan)


def test_an_effect_gains_only_what_the_supply_has():
    def golds(effect, owned):
        card = dominion.Card("Gift", 0, effect=effect)
        return max(distribution(dominion.game(1, deck={card: 1, "Gold": owned}).owned("Gold", 1)))

    assert [golds(lambda me: me.gain("Gold"), owned) for owned in (29, 30)] == [30, 30]
    assert golds(lambda me: me.discard.add("Gold"), 29) == 30
    with pytest.raises(ExactCardsError, match=r"adds a Gold when the supply has none left; write \.gain\('Gold'\)"):
        golds(lambda me: me.discard.add("Gold"), 30)


def test_the_players_of_a_match_share_every_pile():
    fortune = dominion.Card("Fortune", 0, coins=999, buys=4)
    first = dominion.game(1, deck=[fortune], buy=["Duchy"])
    second = dominion.game(1, deck={fortune: 1, "Curse": 3}, buy=["Duchy", ("Province", 1)])
    assert P(dominion.match(first, second, provinces=1).winner == 0) == 1  # five Duchies against three


def test_a_shortage_in_a_match_that_cannot_end_does_not_stop_the_answer():
    game = dominion.game(7, buy=["Curse"])
    with budget(states=300):
        assert P(dominion.match(game, game).winner == "unfinished") == 1


def test_a_long_match_for_one_pile_is_refused_with_its_cause():
    game = dominion.game(13, buy=["Province", "Gold", "Duchy", "Silver"])
    with pytest.raises(ExactCardsError, match="the players may use up the Duchy cards"):
        P(dominion.match(game, game).winner == 0)


GAMES = """
a, b, c = [dominion.game(2, deck="3 Gold, 7 Estate", buy=["Province"]) for _ in range(3)]
wins = lambda first, second: dominion.match(first, second, provinces=1).winner == 0
bought = a.owned("Province", 1) == 1
t = dominion.turn("1111111EEE2S")
rich = lambda turn: turn.chain().end.map(lambda state: state.coins) >= 5
"""


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("P(wins(a, b), given=bought)", "a match plays its games anew"),
        ("P(bought, given=wins(b, a))", "a match plays its games anew"),
        ("P(wins(a, a) & bought)", "a match plays its games anew"),
        ("P(wins(a, b) & wins(c, b))", "a match plays its games anew"),
        ("E(a.coins(1), given=wins(a, b))", "a match plays its games anew"),
        ("variance(a.coins(1) + wins(a, b))", "a match plays its games anew"),
        ("distribution(a.coins(1) + wins(a, b))", "a match plays its games anew"),
        ("generating_function(a.coins(1) + wins(a, b), symbols('z'))", "a match plays its games anew"),
        ("P(rich(t), given=t.coins >= 5)", r"\.chain\(\) is worked out apart"),
        ("P(rich(t) & rich(t))", r"\.chain\(\) is worked out apart"),
        ("dominion.game(2, deck='8 Province')", "holds every Province of the supply"),
        ("dominion.match(*[dominion.game(1, deck='4 Province')] * 2)", "the match is already over"),
        (
            "g = dominion.game(2, deck=[dominion.Card('Hex', 0, effect=lambda me: me.gain('Witch'))])\nP(wins(g, g))",
            "Witch touches the other player",
        ),
    ],
)
def test_slips_are_named(query, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate(GAMES + query)


def test_what_does_not_rest_on_independence_is_answered():
    wins, bought = Fraction(23, 144), Fraction(1, 12)
    assert evaluate(GAMES + "P(wins(a, a))") == evaluate(GAMES + "P(wins(b, c), given=bought)") == wins
    assert evaluate(GAMES + "E(wins(a, b) + bought)") == wins + bought
