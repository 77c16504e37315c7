"""# How many Coppers to keep with Chapel

## Question

By one turn's purchasing power, trashing a Copper always looks like a loss. Nishio's "Average gold volume"
(2022) leaves open how much a thinner deck gains by coming round sooner. Is it enough?

## Idea

One turn cannot tell, since the gain is that new cards are drawn earlier and more often. So play on. Start from
the starting deck with a Chapel and a Silver, buy the best of Province, Gold and Silver, and let Chapel trash
Estates, and then Coppers down to some number. Follow every shuffle exactly, and compare the coins of each turn.
"""

from _essay import confirm, percent, rounded, say, table

from exactcards import E, P, dominion

DECK, TURNS, KEEPS = "7 Copper, 3 Estate, Chapel, Silver", range(1, 9), range(8)

games = {
    keep: dominion.game(TURNS[-1], deck=DECK, buy=["Province", "Gold", "Silver"], trash=["Estate", ("Copper", keep)])
    for keep in KEEPS
}
coins = {keep: [E(game.coins(turn)) for turn in TURNS] for keep, game in games.items()}
provinces = {keep: P(game.owned("Province", TURNS[-1]) >= 2) for keep, game in games.items()}

say(__doc__)
say("## Result\n\nMean coins on each turn after the opening, and the chance of two Provinces after the last:")
table(
    ["Coppers kept", *(f"turn {turn}" for turn in TURNS), "two Provinces"],
    ([keep, *(rounded(mean, 2) for mean in coins[keep]), percent(provinces[keep])] for keep in KEEPS),
)
best = [max(KEEPS, key=lambda keep, i=i: (coins[keep][i], keep)) for i in range(len(TURNS))]
say(f"The best number to keep, for the coins of each turn in order, is {', '.join(map(str, best))}.")
overall = max(KEEPS, key=lambda keep: sum(coins[keep]))
say(
    f"""
    So thinning does pay, but late: a trashed Copper is also a coin not spent on that turn. Over all {len(TURNS)} turns
    together, keeping {overall} gives the most coins. Yet keeping {max(KEEPS, key=provinces.get)} gives the best chance
    of two Provinces by then.
    """
)
say("## Check")
confirm(coins[2][5] > max(coins[7][5], coins[0][5]), "on turn 6, keeping two beats both keeping all and keeping none.")
first = dominion.turn(DECK).chain()
confirm(coins[7][0] == E(first.end.map(lambda state: state.coins)), "keeping all, turn 1 agrees with the state graph.")
