"""# How three wrong percentages arise

## Question

Nishio's "Average gold volume" (2022) prints the chance of five coins or more for 17 Dominion decks. The three
with a Smithy are too high, though their means are right. What was computed?

## Idea

To find a mean, it is sound to replace each first hand by its mean over the Smithy's draws. A script that does
so has one number a hand, and it is tempting to compare that number with five. But a hand whose mean is 5.1
does not always reach five, and one whose mean is 4.9 often does. A chance must compare each draw.
"""

from fractions import Fraction
from itertools import combinations
from statistics import mean

from _essay import confirm, percent, say, table

from exactcards import P, dominion

PRINTED = {"1111111EEE2S": "61.1%", "1111111EEE22S": "70.6%", "1111111EEE22SS": "79.6%"}


def totals(deck: str) -> list[list[Fraction]]:
    """Return, for each first hand, its coins with each draw that can follow."""
    worth, found = [int(card) if card.isdigit() else 0 for card in deck], []
    for hand in combinations(range(len(deck)), 5):
        rest = [i for i in range(len(deck)) if i not in hand]
        draws = combinations(rest, 3 if any(deck[i] == "S" for i in hand) else 0)
        found.append([Fraction(sum(worth[i] for i in hand + draw)) for draw in draws])
    return found


hands = {deck: totals(deck) for deck in PRINTED}
by_means = {deck: mean(Fraction(mean(coins) >= 5) for coins in hands[deck]) for deck in PRINTED}
by_draws = {deck: mean(mean(Fraction(x >= 5) for x in coins) for coins in hands[deck]) for deck in PRINTED}

say(__doc__)
say("## Formula\n\nThe post's figures are P(E(coins | hand) ≥ 5), where P(coins ≥ 5) was meant.")
table(
    ["deck", "printed", "comparing means", "comparing draws"],
    (
        [f"`{deck}`", PRINTED[deck], *(f"{p[deck]} = {percent(p[deck])}" for p in (by_means, by_draws))]
        for deck in PRINTED
    ),
)
say("Without a Smithy a hand has one total, so the two agree. That is why the other 14 decks are right.")
say("## Check")
confirm(
    all(percent(by_means[deck]) == PRINTED[deck] for deck in PRINTED),
    "comparing means gives all three printed figures.",
)
confirm(
    all(by_draws[deck] == P(dominion.turn(deck).coins >= 5) for deck in PRINTED),
    "listing the draws agrees with the model.",
)
