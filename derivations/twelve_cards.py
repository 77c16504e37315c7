"""# Twelve weighted cards, three ways

## Question

Twelve cards in four groups are drawn without replacement, each in proportion to its weight among those left,
until one group is complete. Which group wins? The problem is from the note
"12CardsChoose3UsingBinaryRepresentation", which explains a Stack Overflow answer by ead.

## Idea

**Subsets.** The next draw depends on which cards are gone, and not on their order. Number the 4,096 subsets as
bit masks, and pass each one's chance on to the larger ones.

**The graph.** Cards of one group and weight are alike, so a state need only count them.

**Clocks.** Give a card of weight w a clock that rings at an exponential time of rate w. The rings come in the
order of the draws, and the clocks are independent. With x = exp(-t), a group is complete by time t with
chance F, the product of 1 - x^w over its cards. It wins if it becomes complete while no other group is. Expand
the products: each term is a power of x, and x^k integrates to 1/k.
"""

from fractions import Fraction
from itertools import combinations, product
from math import prod

from _essay import confirm, rounded, say, table

from exactcards import distribution, race

GROUPS = {
    "Grand": [170000, 170000, 105],
    "Major": [170000, 170000, 215],
    "Minor": [150000, 150000, 12000],
    "Bonus": [105000] * 3,
}


def by_subsets() -> dict[str, Fraction]:
    cards = [(name, weight) for name, weights in GROUPS.items() for weight in weights]
    chances, wins = [Fraction(1)] + [Fraction(0)] * 4095, dict.fromkeys(GROUPS, Fraction(0))
    for mask, chance in enumerate(chances):
        left = [i for i in range(12) if not mask >> i & 1]
        for i in left if chance else ():
            step = chance * Fraction(cards[i][1], sum(cards[j][1] for j in left))
            if (mask | 1 << i) >> i // 3 * 3 & 0b111 == 0b111:
                wins[cards[i][0]] += step
            else:
                chances[mask | 1 << i] += step
    return wins


def incomplete(weights: list[int]) -> list[tuple[int, int]]:
    """Return the terms of 1 - F, as (sign, power of x)."""
    return [((-1) ** (size + 1), sum(some)) for size in (1, 2, 3) for some in combinations(weights, size)]


def by_clocks(name: str) -> Fraction:
    terms = product(incomplete(GROUPS[name]), *(incomplete(w) for other, w in GROUPS.items() if other != name))
    return sum(prod(sign for sign, _ in term) * Fraction(term[0][1], sum(k for _, k in term)) for term in terms)


say(__doc__)
say(
    r"""
    ## Formula

    Sum over every choice of a nonempty subset $A_h$ from each group $h$, where $w$ is a subset's total weight:

    $$
    P(g \text{ wins}) = \sum \Big( \prod_h (-1)^{|A_h| + 1} \Big) \frac{w(A_g)}{\sum_h w(A_h)}
    $$
    """
)
wins = {name: by_clocks(name) for name in GROUPS}
table(
    ["group", "wins", "digits in the denominator"],
    ([name, rounded(p, 12), len(str(p.denominator))] for name, p in wins.items()),
)

say("## Check")
model = race(GROUPS)
chain = model.chain()
confirm(by_subsets() == wins, "the walk over subsets gives the same four fractions.")
confirm(
    distribution(chain.end.map(lambda state: state.winner)) == wins, f"so does the graph, of {len(chain.graph)} states."
)
confirm(distribution(model.winner) == wins, "so does `race`, which multiplies the polynomials before it integrates.")
