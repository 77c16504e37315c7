r"""# The first ace

## Question

You turn over the cards of a shuffled pack until an ace shows. How many do you turn on average? And how does that
change for a pack of n cards with a aces?

## Idea

The a aces cut the other n − a cards into a + 1 runs: before the first ace, between two aces, and after the last. No run
is special. So any one other card lies in the first run with chance 1/(a + 1), and the mean length of that run is
(n − a)/(a + 1). The ace itself adds 1:

$$
1 + \frac{n - a}{a + 1} = \frac{n + 1}{a + 1}
$$

The first ace is at place k just if the other a − 1 aces all lie among the last n − k places. All sets of a places are
equally likely, so that has chance

$$
\frac{\binom{n - k}{a - 1}}{\binom{n}{a}}
$$
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import sympy
from _essay import confirm, percent, rounded, say, table, written

from exactcards import E, P, deal_until, limit, variance

n, a, k, r, d = sympy.symbols("n a k r d")


def cards_until(aces):
    return deal_until({"ace": a, "other": n - a}, lambda hand: hand.count("ace") >= aces).size


def places_by_listing(cards, aces, which):
    """The chance of each place of one of the aces, from all sets of places."""
    counts = Counter(places[which - 1] for places in combinations(range(1, cards + 1), aces))
    return {place: Fraction(count, counts.total()) for place, count in counts.items()}


first, later = cards_until(1), cards_until(r)
mean, spread, exactly, within = E(first), variance(first), P(first == k), P(first <= k)
pack = {n: 52, a: 4}

say(__doc__)
say("## Result\n\n`deal_until` derives these from the rules, and says where each holds:")
table(
    ["quantity", "formula"],
    [
        ["mean", written(mean)],
        ["variance", written(spread)],
        ["chance of place k", written(exactly)],
        ["chance within k cards", written(within)],
        ["mean place of the r-th ace", written(E(later))],
    ],
)
median = next(place for place in range(1, 53) if within.subs(pack | {k: place}) >= Fraction(1, 2))
say(
    f"""
    For the usual pack the mean is {mean.subs(pack)}, or {rounded(mean.subs(pack), 1)}. Half of all packs have shown an
    ace by card {median}. The likeliest place is the very first, since each later place needs the earlier ones to miss:
    """
)
table(
    ["place", "first ace there", "an ace by then"],
    ([place, *(percent(f.subs(pack | {k: place})) for f in (exactly, within))] for place in (1, 2, 5, 9, 13, 26, 49)),
)
endless = limit(mean.subs({n: 52 * d, a: 4 * d}), d, sympy.oo)
say(
    f"""
    It is tempting to answer 13, since one card in 13 is an ace. That is the mean for a shoe of endlessly many packs,
    where the limit of the formula is {endless}. In one pack each miss makes the next card likelier to be an ace.
    """
)
say("## Check")
small = [(cards, aces) for cards in range(1, 10) for aces in range(1, cards + 1)]
confirm(
    all(
        exactly.subs({n: cards, a: aces, k: place}) == places_by_listing(cards, aces, 1).get(place, 0)
        for cards, aces in small
        for place in range(1, cards + 1)
    ),
    "listing the aces' places gives the chance of every place, for all packs of up to nine cards.",
)
confirm(
    all(
        E(later).subs({n: cards, a: aces, r: which})
        == sum(place * chance for place, chance in places_by_listing(cards, aces, which).items())
        for cards, aces in small
        for which in range(1, aces + 1)
    ),
    "it also gives the mean place of every ace.",
)
plain = deal_until({"ace": 4, "other": 48}, lambda hand: hand.count("ace") >= 1).size
confirm(
    (mean.subs(pack), spread.subs(pack)) == (E(plain), variance(plain)),
    "counting the hands of the usual pack, with no symbols, gives the same mean and variance.",
)
