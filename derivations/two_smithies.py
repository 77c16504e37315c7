"""# The mean of `1111111EEE22SS`, by cases

## Question

A Dominion deck has 7 Coppers, 3 Estates, 2 Silvers and 2 Smithies. Draw five cards, and play a Smithy if you
hold one. How many coins do you have on average?

## Idea

Split by the Smithies in the first hand. Within a case, every other card is as likely as any to be seen, so
the mean is the number of other cards seen times their mean value, 11/12.

With no Smithy you see five others. With two you hold three and draw three. With one you hold four and draw
three of the nine cards left, of which eight are others.
"""

from math import comb

from _essay import confirm, rounded, say, table
from sympy import Rational

from exactcards import E, dominion

VALUE = Rational(7 + 2 * 2, 12)


def hands(smithies: int) -> int:
    return comb(2, smithies) * comb(12, 5 - smithies)


def others_seen(smithies: int) -> Rational:
    drawn = 3 * Rational(7 + smithies, 9) if smithies else 0
    return 5 - smithies + drawn


say(__doc__)
say("## Formula")
table(
    ["Smithies", "hands", "other cards seen", "mean"],
    ([k, hands(k), others_seen(k), VALUE * others_seen(k)] for k in range(3)),
)
mean = sum(hands(k) * VALUE * others_seen(k) for k in range(3)) / comb(14, 5)
say(f"Weighted by the hands, the mean is {mean}, or {rounded(mean, 2)}.")

say("## Check")
turn = dominion.turn("1111111EEE22SS")
chain = turn.chain()
confirm(
    E(chain.end.map(lambda state: state.coins)) == mean, f"the state graph, of {len(chain.graph)} states, gives {mean}."
)
by_case = [E(turn.coins, given=turn.dealt("Smithy") == k) for k in range(3)]
confirm(by_case == [VALUE * others_seen(k) for k in range(3)], "the model gives the same mean in each case.")
