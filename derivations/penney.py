r"""# Penney's game by generating functions

## Question

Two players each name a run of three tosses, such as HHT. A coin is tossed until one of the runs shows, and its owner
wins. What should the second player name, and how long does the game last?

## Idea

Let A(z) add up z to the power of the number of tosses, times the chance, over all games that the first player wins. Let
B(z) do so for the second, and N(z) for all series of tosses in which nobody has won yet.

One more toss after an unfinished series leaves it unfinished, or ends it. With the empty series, that gives

$$
1 + z N = N + A + B
$$

Now add the whole of the first player's run to an unfinished series. The game has then ended, perhaps early: some run X
was completed by the first few of the added tosses, and the last j were tossed for nothing. That can happen just if the
last 3 − j tosses of X are the first 3 − j of the added run. Write $c_{XY}$ for the sum of $(z/2)^j$ over all those j,
with Y as the added run. Then

$$
N (z/2)^3 = A\, c_{AA} + B\, c_{BA}, \qquad N (z/2)^3 = A\, c_{AB} + B\, c_{BB}
$$

These three equations fix A and B (Guibas and Odlyzko, String overlaps, pattern matching, and nontransitive games,
1981). At z = 1 they are the chances to win.
"""

from itertools import permutations, product

import sympy
from _essay import confirm, say, table, written

from exactcards import E, P, chain, generating_function, series

z, n = sympy.symbols("z n")
RUNS = ["".join(tosses) for tosses in product("HT", repeat=3)]


def game(*runs):
    return chain("", lambda last: {} if last in runs else {(last + toss)[-3:]: "1/2" for toss in "HT"})


def overlap(ended, added):
    return sum((z / 2) ** spare for spare in range(3) if ended[spare:] == added[: 3 - spare])


def by_overlaps(first, second):
    """The functions A and B, from the three equations."""
    wins, unfinished = {first: sympy.Symbol("A"), second: sympy.Symbol("B")}, sympy.Symbol("N")
    equations = [1 + z * unfinished - unfinished - sum(wins.values())]
    equations += [unfinished * (z / 2) ** 3 - sum(wins[run] * overlap(run, added) for run in wins) for added in wins]
    return sympy.linsolve(equations, *wins.values(), unfinished).args[0][:2]


def by_the_chain(played, run):
    return P(played.end == run) * generating_function(played.steps, z, given=played.end == run)


games = {pair: game(*pair) for pair in permutations(RUNS, 2)}
replies = {
    first: max((run for run in RUNS if run != first), key=lambda run: P(games[first, run].end == run)) for first in RUNS
}

say(__doc__)
say("## Result\n\nEvery run has a reply that beats it: the opposite of its second toss, and then its first two.")
table(
    ["first", "best reply", "which wins", "mean tosses", "generating function of the tosses"],
    (
        [
            first,
            reply,
            P((played := games[first, reply]).end == reply),
            E(played.steps),
            written(generating_function(played.steps, z)),
        ]
        for first, reply in replies.items()
        if first.startswith("H")
    ),
)
duel = games["HHT", "THH"]
say(
    f"""
    The runs that begin with T mirror these. Take HHT against THH. The series of its function begins
    {written(series(generating_function(duel.steps, z), z, 0, 7))}, and each coefficient is the chance of a game of that
    length. HHT wins only if the first two tosses are heads, since any earlier tail would complete THH. So the chance
    that it wins at toss n is simply {written(P((duel.end == "HHT") & (duel.steps == n)))}.
    """
)
say("## Check")
confirm(
    all(
        sympy.cancel(function - by_the_chain(played, run)) == 0
        for pair, played in games.items()
        for run, function in zip(pair, by_overlaps(*pair), strict=True)
    ),
    "for all 56 pairs of runs, the three equations give the functions that the chain does.",
)
confirm(
    all(reply == {"H": "T", "T": "H"}[first[1]] + first[:2] for first, reply in replies.items()),
    "the rule gives the best reply to every run.",
)
