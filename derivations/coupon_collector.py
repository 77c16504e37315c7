r"""# The coupon collector

## Question

Each packet holds one of n cards, all equally likely. How many packets do you buy, on average, until you have every
card? And how does that grow with n?

## Idea

While k cards are still missing, a packet brings a new one with chance k/n, so the wait for it has mean n/k. The waits
for k = n, ..., 1 add up:

$$
\frac{n}{n} + \frac{n}{n - 1} + \dots + \frac{n}{1} = n H_n, \qquad H_n = 1 + \frac12 + \dots + \frac1n
$$

The waits are also independent, and one with chance p has variance (1 − p)/p². So the variances add up too.
"""

from fractions import Fraction
from math import comb

import sympy
from _essay import confirm, percent, rounded, say, table, written

from exactcards import E, P, evaluate, guess, limit, race, series, summation, variance

n, k, t = sympy.symbols("n k t")


def packets(cards):
    return race([[1] * cards], replace=True).draws


def complete_by_inclusion_and_exclusion(cards, bought):
    return sum(
        (-1) ** missing * comb(cards, missing) * Fraction(cards - missing, cards) ** bought for missing in range(cards)
    )


mean = summation(n / k, k, 1, n)
spread = sympy.expand(summation((1 - k / n) * (n / k) ** 2, k, 1, n))
growth = series(mean, n, sympy.oo, 1)
SIZES = [6, 13, 52, 200]

say(__doc__)
say(
    f"""
    ## Result

    `summation` closes both sums. The mean is {written(mean)}, and the variance is {written(spread)}, where
    `harmonic(n, 2)` is 1 + 1/4 + ... + 1/n². `series` says how the mean grows: it is about {written(growth)}, with
    Euler's constant 0.5772. The variance grows as n² times {written(limit(spread / n**2, n, sympy.oo))}.
    """
)
table(
    ["cards", "mean", "by the series", "standard deviation", "chance to be done by the mean"],
    (
        [
            cards,
            rounded(mean.subs(n, cards), 2),
            *(rounded(evaluate("round(x, 2)", {"x": x.subs(n, cards)}), 2) for x in (growth, sympy.sqrt(spread))),
            percent(P(packets(cards) <= mean.subs(n, cards))),
        ]
        for cards in SIZES
    ),
)
done = P(packets(6) <= t)
say(
    f"""
    So the cost of a card rises with the size of the set, as the logarithm does. The last card alone takes n packets.
    For the six faces of a die, the chance to be done within t rolls is {written(done)}.
    """
)
say("## Check")
confirm(
    all(
        (mean.subs(n, cards), spread.subs(n, cards)) == (E(packets(cards)), variance(packets(cards))) for cards in SIZES
    ),
    "the race with replacement gives each mean and variance above.",
)
confirm(
    guess(lambda cards: E(packets(cards)), n).formula == mean,
    "`guess` finds the same formula from the race's values alone.",
)
confirm(
    all(done.subs(t, rolls) == complete_by_inclusion_and_exclusion(6, rolls) for rolls in range(1, 40)),
    "inclusion and exclusion over the missing faces gives the same chances for the die.",
)
