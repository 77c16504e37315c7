"""# Purchasing power with k Smithies

## Question

A deck of n cards holds m coins of treasure and k Smithies, and no other action. What is the mean of a turn's
coins, and how many Smithies are best?

## Idea

Follow one treasure. It is in the first hand with chance 5/n. It is among the next three cards with chance 3/n,
and is then drawn unless the five cards before it hold no Smithy. Those five come from the other n - 1 cards,
of which k are Smithies. Add this up over the treasures.
"""

import sympy
from _essay import confirm, formula, rounded, say, table

from exactcards import E, dominion

n, m, k, c, e, s = sympy.symbols("n m k c e s")
no_smithy = sympy.prod((n - 1 - k - i) / (n - 1 - i) for i in range(5))
POWER = m / n * (5 + 3 * (1 - no_smithy))


def with_two_silvers(smithies: int) -> sympy.Rational:
    return POWER.subs({m: 11, n: 12 + smithies, k: smithies})


say(__doc__)
say("## Formula\n\nFor a deck of eight cards or more:")
formula(POWER)
say("For the starting deck with two Silvers:")
table(["Smithies", "mean", "exactly"], ([j, rounded(with_two_silvers(j), 3), with_two_silvers(j)] for j in range(6)))
best = max(range(20), key=with_two_silvers)
say(f"The best number is {best}. A further Smithy is a card without coins, and only one can be played.")

say("## Check")
for j in range(1, 5):
    general = E(dominion.turn({"Copper": c, "Estate": e, "Silver": s, "Smithy": j}).coins)
    ((solved, holds),) = general.args
    ours = POWER.subs({m: c + 2 * s, n: c + e + s + j, k: j})
    confirm(sympy.cancel(solved - ours) == 0, f"for k = {j} the model, solved in symbols, gives this where `{holds}`.")
chains = [dominion.turn("1111111EEE22" + "S" * j).chain() for j in range(6)]
means = [E(chain.end.map(lambda state: state.coins)) for chain in chains]
confirm(means == [with_two_silvers(j) for j in range(6)], "the state graph gives each row of the table.")
