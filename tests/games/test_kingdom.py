"""The whole base set, best play, a user's own cards, and matches."""

import random
from collections import Counter
from fractions import Fraction

import pytest
import sympy
from twins import kingdom as twin
from twins import law
from twins.dominion import every_order

from exactcards import E, ExactCardsError, P, choose, distribution, dominion, evaluate, method, roll
from exactcards.games.dominion import habits

PLAIN = ["Copper", "Copper", "Silver", "Gold", "Estate", "Estate"]
BUY = [("Province", 9), ("Smithy", 1), ("Platinum", 1), ("Duchy", 1)]
TRASH = [("Estate", 1), ("Gold", 0), ("Copper", 1)]


def random_piles(rng, card, draw=3):
    """Return a hand with some card in it, a draw pile and discards."""
    actions = [card, "Throne Room", "Village", "Moat", *rng.sample(twin.ORDER, 2), rng.choice(twin.NEW)]
    hand = [card, rng.choice(actions), *rng.choices(PLAIN + actions[:3], k=2)]
    return hand, rng.choices(PLAIN + actions, k=rng.randint(0, draw)), rng.choices(PLAIN + actions, k=rng.randint(0, 2))


def whole_deck_first(take, deck):
    """Return a way to take cards that tries only one order for a first hand which is the whole deck."""
    first_hand = iter(deck)
    return lambda pile: pile.pop() if next(first_hand, None) else take(pile)


def test_every_card_has_its_cost_and_place():
    assert list(dominion.turn(twin.ORDER).order) == twin.ORDER
    for card, cost in twin.COSTS.items():
        turn = dominion.turn(hand=[dominion.Card("Appraiser", 0, effect=lambda me, c=card: me.plus(coins=me.cost(c)))])
        assert E(turn.coins) == cost


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("card", twin.NEW)
def test_the_default_rules_agree_with_playing_every_order(card, seed):
    rng = random.Random(f"{card}{seed}")
    hand, draw, discard = random_piles(rng, card, 4)
    rules = {"buy": rng.sample(BUY, rng.randint(0, 3)), "trash": rng.sample(TRASH, rng.randint(0, 3))}
    turn = dominion.turn(hand=hand, draw=draw, discard=discard, **rules)
    played = every_order(lambda take: twin.Player(take, twin.first, draw, discard, hand, **rules).turn(0))
    expected = law(((p.coins, p.buys, len(p.seen), p.seen.count("Gold"), p.played.count(card)), q) for p, q in played)
    for name in ("default", "graph"):
        with method(name):
            assert (
                distribution((turn.coins, turn.buys, turn.drawn(), turn.drawn("Gold"), turn.played(card))) == expected
            )
    assert distribution(turn.chain().end.map(lambda state: state.coins)) == distribution(turn.coins)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("card", twin.NEW)
def test_games_agree_with_playing_every_order(card, seed):
    rng = random.Random(f"{card}{seed}")
    deck = [card, rng.choice([card, "Throne Room", "Village"]), *rng.choices(PLAIN, k=3)]
    rules = {"buy": rng.sample(BUY, 2), "trash": rng.sample(TRASH, 2)}

    def play(take):
        player, seen = twin.Player(whole_deck_first(take, deck), twin.first, deck, **rules), []
        for _ in range(2):
            player.turn().buy_and_clean_up()
            seen += [player.coins, player.points(), player.cards().count("Silver")]
        return tuple(seen)

    game, expected = dominion.game(2, deck=deck, **rules), law(every_order(play))
    for name in ("default", "graph"):
        with method(name):
            asked = tuple(x for t in (1, 2) for x in (game.coins(t), game.points(t), game.owned("Silver", t)))
            assert distribution(asked) == expected
            goal = deck.count("Silver") + 1
            assert P(game.turns_to(goal, "Silver") <= 2) == sum(p for v, p in expected.items() if max(v[2::3]) >= goal)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("card", [*twin.NEW, "Throne Room", "Baron", "Chapel", "Merchant", "Moneylender"])
def test_best_play_agrees_with_trying_every_choice(card, seed):
    hand, draw, discard = random_piles(random.Random(f"best{card}{seed}"), card)
    if sum(card in twin.ORDER for card in hand) > 2:  # the twin merges nothing
        hand.remove(hand[1])
    best = twin.best_mean(lambda take, pick: twin.Player(take, pick, draw, discard, hand).turn(0).coins)
    turn = dominion.turn(hand=hand, draw=draw, discard=discard, play="best")
    assert E(turn.coins) == best >= E(dominion.turn(hand=hand, draw=draw, discard=discard).coins)
    assert distribution(turn.chain().end.map(lambda state: state.coins)) == distribution(turn.coins)


@pytest.mark.parametrize("seed", range(40))
def test_the_shortcut_for_best_play_makes_the_choices_that_the_graph_does(seed):
    rng = random.Random(seed)
    deck = [*rng.choices([*twin.NEW, "Throne Room", "Village", "Merchant", "Smithy"], k=3), *rng.choices(PLAIN, k=3)]
    turn, answers = dominion.turn(deck, size=3, play="best"), []
    for name in ("default", "graph"):
        with method(name):
            answers.append(dict(distribution((turn.coins, turn.drawn(), turn.played(deck[0]), turn.dealt(deck[1])))))
    assert answers[0] == answers[1]


def coins(play="best", **piles):
    return E(dominion.turn(play=play, **piles).coins)


def test_rulings_of_the_rule_book():
    assert coins(hand="Cellar, Estate", draw="Gold") == 3
    assert coins(None, hand="Cellar, Estate", discard="Gold") == Fraction(3, 2)  # the Estate is shuffled in too
    assert coins(hand="Artisan") == 0  # the gained card must go back
    assert coins(hand="Throne Room, Mine, Copper") == 3
    assert coins(hand="Mine, Gold", draw="Platinum") == 3 and coins(hand="Mine, Gold", buy=["Platinum"]) == 5
    assert coins(hand="Village, Bureaucrat, Moat") == 2
    assert E(dominion.game(1, deck="Throne Room, 3 Treasure Map").owned("Gold", 1)) == 4  # the second play gains none
    assert coins(None, hand="Vassal", draw="3 Vassal") == 8  # playing them takes no Action
    assert coins(None, hand="Library", draw="9 Smithy", discard="9 Copper") == 7  # what is set aside is not shuffled


def warehouse(me):
    me.plus(cards=2)
    for _ in range(min(2, len(me.hand))):
        card = choose(sorted(me.hand, key=me.cost))
        me.hand.remove(card)
        me.discard.add(card)


CELLAR = """
def cellar(me):
    discarded = [card for card in me.hand if choose([me.is_a(card, "Victory"), True, False])]
    for card in discarded:
        me.hand.remove(card)
        me.discard.add(card)
    me.plus(cards=len(discarded))

def kings_court(me):
    actions = [card for card in me.hand if me.is_a(card, "Action")]
    if actions:
        card = choose(actions)
        me.hand.remove(card)
        me.play(card, times=3)

own, court = dominion.Card("Basement", 2, actions=1, effect=cellar), dominion.Card("Court", 7, effect=kings_court)
"""


@pytest.mark.parametrize("play", [None, "best"])
def test_a_card_from_a_query_plays_as_the_built_in_one(play):
    own, built_in = evaluate(
        CELLAR
        + "[dominion.turn({'Copper': 3, 'Estate': 2, 'Gold': 1, c: 2}, play=play).coins for c in [own, 'Cellar']]",
        {"play": play},
    )
    assert E(own) == E(built_in)
    assert (
        evaluate(
            CELLAR + "E(dominion.turn(hand=[court, 'Militia'], play=play or [court, 'Militia']).coins)", {"play": play}
        )
        == 6
    )


def test_cards_from_python():
    card = dominion.Card("Warehouse", 3, actions=1, effect=warehouse)
    assert coins(None, hand=[card, "Estate", "Copper"], draw="Gold, Silver") == 5
    assert coins(None, hand=[card, "Copper"], draw="2 Estate") == 0  # it takes the first option
    assert coins(hand=[card, "Copper"], draw="2 Estate") == 1

    def gamble(me):
        me.plus(coins=roll({0: 2 / 3, 6: 1 / 3}))
        if "Treasure" in me.deck and me.is_a(me.deck.draw(), "Treasure"):  # which trashes it
            me.gain_up_to(3, "Treasure", to=me.hand)

    card = dominion.Card("Gamble", 3, effect=gamble)
    assert coins(hand=[card], draw="Copper, Estate") == 2 + 1
    assert E(dominion.game(1, deck={card: 1, "Estate": 4}, buy=["Province", "Gold"]).owned("Gold", 1)) == Fraction(1, 3)


def test_the_name_of_a_users_own_card_wins():
    for name in ("Remodel", "Library", "Treasure Map", "Smithy", "Throne Room", "Baron", "Witch"):
        deck = {dominion.Card(name, 4, coins=2): 1, "Copper": 4}
        for how in ("default", "graph"):
            with method(how):
                turn = dominion.turn(deck)
                assert (E(turn.coins), E(turn.played(name))) == (6, 1)
    assert E(dominion.turn("5 Copper").played(dominion.Card("Mine", 5))) == 0
    assert E(dominion.game(2, deck="11S", buy=[dominion.Card("smithy", 9, coins=4)]).coins(2)) == 6
    with pytest.raises(ExactCardsError, match="two different cards are named 'Mine'"):
        dominion.turn("4 Copper, Mine").played(dominion.Card("Mine", 5))
    with pytest.raises(ExactCardsError, match="'Estate' is a built-in card"):
        dominion.turn([dominion.Card("Estate", 2)])


@pytest.mark.parametrize("play", [None, "best"])
@pytest.mark.parametrize(
    ("body", "mean"),
    [
        ("plus = me.plus; plus(coins=1); plus(cards=1); plus(coins=1)", "7/2"),
        ("both = [me, me.hand]; both[0].plus(cards=1); me.plus(coins=len(both[1]))", "5/2"),
        ("give = lambda n: me.plus(cards=n); give(2)", "3"),
        ("kept = {'cards': me.take(1), 'n': 1}; me.plus(coins=kept['n'] + kept['cards'].count('Gold'))", "3/2"),
        ("me.plus(coins=sum(me.cost(card) for card in me.take(1)))", "4"),
        ("me.gain_up_to(6, 'Treasure', to=me.deck); me.plus(cards=1)", "3"),
        ("me.plus(coins=int(shuffled(standard_pack()).draw()[0] > 'K'))", "1/13"),
        ("me.gain('Gold', to=me.hand); me.gain('Copper', to=me.hand); me.hand.remove(list(bag(me.hand))[0])", "3"),
    ],
)
def test_an_effect_may_hold_the_player_in_any_way(body, mean, play):
    query = f"def f(me):\n  {body}\n"
    query += "E(dominion.turn(hand=[dominion.Card('X1', 0, effect=f)], draw='Gold, Estate', play=play).coins)"
    assert evaluate(query, {"play": play}) == sympy.Rational(mean)


def test_an_effect_may_name_a_card_by_its_object():
    wharf = dominion.Card("Wharf", 5, coins=2)
    counter = dominion.Card("Counter", 3, actions=2, effect=lambda me: me.plus(coins=me.hand.count(wharf)))
    assert coins(hand=[counter, wharf, "Copper"]) == 4


def test_the_order_of_play_may_be_an_iterator():
    turn = dominion.turn("1111111EEE2S", play=iter(["Smithy"]))
    assert E(turn.chain().end.map(lambda state: state.coins)) == E(turn.coins) == Fraction(105, 22)


def by_chance(me):
    me.plus(coins=random.randint(0, 1))


def test_an_effect_that_cannot_be_followed_is_refused():
    with pytest.raises(ExactCardsError, match=r"the effect of Dice: .*randint picks at random"):
        coins(hand=[dominion.Card("Dice", 0, effect=by_chance)])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("me.discard.add('Glod')", "'Glod' is no card of this game; did you mean 'Gold'"),
        ("me.plus(coins=me.hand.count('Coper'))", "'Coper' is no card or tag of this game"),
        ("me.plus(coins=int(me.is_a('Gold', 'Tresure')))", "'Tresure' is no type of card"),
        ("me.plus(coins=-1)", "coins must be a whole number of 0 or more"),
        ("me.plus(coin=1)", "unexpected keyword argument 'coin'"),
        ("me.play('Gold')", "Gold is no action"),
        ("me.play('X1')", "needs a X1 that is on no pile"),
        ("me.keep('Copper')", "needs a Copper that is on no pile"),
        ("me.gain_up_to(4, me.hand)", "for a pile write to="),
        ("me.hand.add(OTHER)", "X2 is no card of this game; list it in the deck"),
        ("me.hand.remove('Gold')", "'Gold' cannot be removed"),
        ("me.gain_up_to(4, to='hand')", "to= takes one of the player's piles"),
        ("x = me.kingdom", r"\.kingdom is not allowed"),
        ("return 2", "it returns 2, which is not used"),
        ("choose([1, 2], seeing=1)", "drop seeing="),
        ("me.plus(coins=roll({0: symbols('p'), 1: 1}))", "the weights of roll must be numbers"),
        ("x = max([1, 2], key=me.take)", r"\.take cannot be followed here"),
        ("x = me.may()", r"\.may is not allowed"),
        ("SEEN.append(1)", "may not change SEEN"),
    ],
)
def test_slips_in_an_effect_are_named(body, message):
    query = f"SEEN, OTHER = [], dominion.Card('X2', 0)\ndef f(me):\n  {body}\n"
    query += "E(dominion.turn(hand=[dominion.Card('X1', 0, effect=f), 'Copper']).coins)"
    with pytest.raises(ExactCardsError, match=f"the effect of X1: .*{message}"):
        evaluate(query)


def test_points():
    game = dominion.game(3, deck="7 Silver, Gardens, Colony, Curse", buy=["Province", "Gardens"])
    assert E(game.points(0)) == 10
    expected = 9 + 6 * game.owned("Province", 3) + game.owned("Gardens", 3)
    assert P(game.points(3) == expected) == 1
    with method("graph"):
        by_graph = distribution(game.points(2) - game.points(1))
    assert by_graph == distribution(game.points(2) - game.points(1))


MATCH_DECKS = [
    "3 Gold, 3 Estate",
    "3 Platinum, Festival, 2 Estate",
    "2 Platinum, 2 Gold, Woodcutter, Province",
    "2 Gold, Silver, Smithy, Gardens, Curse",
    "3 Gold, Remodel, Throne Room, Copper",
    "Gold, 2 Silver, Mine, Cellar, Duchy",
]


@pytest.mark.parametrize("seed", range(20))
def test_a_match_agrees_with_playing_both_decks_together(seed):
    rng = random.Random(seed)
    rules = [{"buy": ["Province", rng.choice(["Duchy", "Gold", "Estate"])], "trash": ["Gold"]} for _ in "ab"]
    games = [dominion.game(2, deck=rng.choice(MATCH_DECKS), **own) for own in rules]
    winner = dominion.match(*games, provinces=rng.randint(1, 4)).winner
    with method("graph"):
        by_graph = distribution(winner)
    assert distribution(winner) == by_graph


@pytest.mark.parametrize("seed", range(60))
def test_a_match_agrees_with_playing_every_order(seed):
    rng, seats = random.Random(seed), []
    for _ in range(2):
        deck = rng.choices(["Platinum", "Platinum", "Gold", "Province", "Estate"], k=2)
        deck += rng.choices(["Remodel", "Throne Room", "Woodcutter", "Festival", "Chapel", "Platinum"], k=2)
        buy = [("Province", 99), (rng.choice(["Duchy", "Gardens"]), 99)]
        seats.append({"deck": deck, "buy": buy, "trash": rng.sample([("Gold", 0), ("Province", 0)], seed % 3)})
    turns, provinces = 2 if seed in (10, 20, 40) else 1, rng.randint(1, 4)

    def play(take):
        players = [twin.Player(whole_deck_first(take, seat["deck"]), twin.first, **seat) for seat in seats]
        return twin.match(players, turns, provinces)

    winner = dominion.match(*(dominion.game(turns, **seat) for seat in seats), provinces=provinces).winner
    assert distribution(winner) == law(every_order(play))


@pytest.mark.parametrize("actions", [("Smithy", "Moat"), ("Festival", "Mine")])
def test_a_match_agrees_with_a_simulation(actions):
    rng, deck, trials = random.Random(0), ["Gold"] * 4 + ["Platinum"] * 2 + ["Estate"] * 4, 4000
    decks, buy = [[*deck, card] for card in actions], [("Province", 99), ("Duchy", 99)]
    chances = distribution(dominion.match(*(dominion.game(4, deck=own, buy=buy) for own in decks), provinces=6).winner)

    def take(pile):
        return pile.pop(rng.randrange(len(pile)))

    found = Counter(
        twin.match([twin.Player(take, twin.first, own, buy=buy) for own in decks], 4, 6) for _ in range(trials)
    )
    assert len(found) >= 3
    for result in (0, 1, "tie", "unfinished"):
        p = chances[result]
        assert (found[result] - trials * p) ** 2 <= 16 * trials * p * (1 - p)  # four standard errors


def test_the_last_province_goes_to_one_buyer_and_ends_the_match():
    one, two = (dominion.game(1, deck=f"{n} Platinum, Woodcutter", buy=["Province", "Estate"]) for n in (2, 4))
    assert P(dominion.match(one, one, provinces=2).winner == "tie") == 1
    assert P(dominion.match(one, two, provinces=2).winner == "tie") == 1  # so the second Buy is an Estate
    assert P(dominion.match(one, two, provinces=3).winner == 1) == 1
    assert P(dominion.match(one, two, provinces=4).winner == "unfinished") == 1
    level = dominion.game(1, deck="7 Estate")
    assert P(dominion.match(one, level, provinces=1).winner == 1) == 1  # with equal points, for having fewer turns


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("dominion.match(g, dominion.game(3))", "a match needs games of equal length"),
        ("dominion.match(g, dominion.opening('Silver'))", "a match needs games of equal length"),
        ("dominion.match(g, dominion.turn('5 Copper'))", "a match takes two games"),
        *[
            (f"dominion.match(g, dominion.game(2, buy=['{card}']))", f"{card} touches the other player")
            for card in ["Bandit", "Bureaucrat", "Council Room", "Militia", "Witch"]
        ],
        ("dominion.match(g, g, provinces=0)", "provinces must be a whole number of 1 or more"),
        ("dominion.match(g, g).winner == 'draw'", "'draw' is not a result of a match"),
        ("dominion.game(2, play='best')", "play='best' is for one turn"),
        ("dominion.opening('Cellar', play='best')", "play='best' is for one turn"),
        ("g.points(3)", "turn 3 is not played"),
        ("dominion.turn({'Copper': symbols('c'), 'Cellar': 1})", "symbolic counts work only"),
        ("dominion.turn({'Copper': symbols('c')}, play='best')", "symbolic counts work only"),
        ("dominion.Card('Thing', 2, effect='+1 Card')", "the effect of Thing must be a function"),
        ("\ndef f(me):\n  me.coins += 2\nf", r"call a method, as in me\.plus"),
        ("dominion.turn('Libary')", "did you mean 'Library'"),
    ],
)
def test_slips_are_named(query, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate(f"g = dominion.game(2)\n{query}")


@pytest.mark.parametrize("name", ["default", "graph"])
def test_provinces_that_come_and_go_in_the_action_phase(name):
    def winner(deck, provinces, **rules):
        games = dominion.game(1, deck=deck, **rules), dominion.game(1, deck="3 Duchy")
        with method(name):
            return dict(distribution(dominion.match(*games, provinces=provinces).winner))

    gift = dominion.Card("Gift", 3, actions=1, effect=lambda me: me.discard.add("Province"))
    assert winner({gift: 2}, 2) == {0: 1}
    assert winner({gift: 1, "Platinum": 2}, 1, buy=["Province"]) == {1: 1}
    with pytest.raises(ExactCardsError, match="adds a Province when the supply has none left"):
        winner({gift: 2}, 1)
    for deck in ("Remodel, Province", "Chapel, Province, 3 Gold"):  # one is trashed, and the last one gained
        assert winner(deck, 1, trash=["Province"], buy=["Province"]) == {1: 1}


def test_the_report_on_best_play_says_what_the_default_rules_lose(run):
    deck = "7 Copper, 3 Estate, Silver, Cellar, Mine"
    loss = coins(deck=deck) - coins(None, deck=deck)
    done = run("dominion", deck, "--play", "best")
    assert loss > 0 and f"coins a turn ({loss}) against best play" in done.out
    assert f"Cellar {habits.RULES['Cellar']}." in done.out and habits.GAINING in done.out
    assert run("dominion", "--opening", "Cellar/Mine", "--play", "best").code == 2


def test_the_report_on_a_match_shows_both_seats(run):
    deck, ours, theirs = "4 Platinum, 2 Estate", "Province, Duchy", "Province, Gold"
    done = run("dominion", deck, "--buy", ours, "--against", theirs, "--turns", 5, "--format", "csv")
    a, b = (dominion.game(5, deck=deck, buy=rules.split(", ")) for rules in (ours, theirs))
    first, second = P(dominion.match(a, b).winner == 0), P(dominion.match(b, a).winner == 1)
    row = done.out.splitlines()[1].split(",")
    assert first != second
    assert (row[0], *map(sympy.Rational, row[4:])) == ("player wins", first, second, (first + second) / 2)
    assert "give both" in run("dominion", "--against", theirs).err
