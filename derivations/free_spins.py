r"""# Free spins that retrigger

## Question

A slot machine awards 10 free spins. Each of them awards 10 more with chance p, and there is no limit to that. How many
spins is the award worth, and can it go on for ever?

## Idea

Call the first 10 spins a generation, and those that they award the next. Each spin awards 10p spins on average, so each
generation is 10p times the one before. If 10p is less than 1, the generations add up to

$$
10 \left(1 + 10p + (10p)^2 + \dots\right) = \frac{10}{1 - 10p}
$$

Let q be the chance that one spin, with all that come of it, ends. Either it awards nothing, or it awards 10 spins that
must all end. So

$$
q = 1 - p + p\, q^{10}
$$

and q is the least root of that from 0 to 1. It is 1 up to p = 1/10, and less after that.
"""

from fractions import Fraction

import sympy
from _essay import confirm, percent, rounded, say, table, written

from exactcards import E, P, branching, chain, evaluate, variance

p, k = sympy.symbols("p k")
CHANCE = Fraction(1, 50)


def spins(chance):
    return branching(10, {10: chance, 0: 1 - chance}).total


def with_a_cap(most):
    """The spins if at most so many retriggers count. A state is the spins left and the retriggers so far."""

    def step(state):
        left, retriggers = state
        if not left or retriggers == most:
            return {(left - 1, retriggers): 1} if left else {}
        return {(left + 9, retriggers + 1): CHANCE, (left - 1, retriggers): 1 - CHANCE}

    return chain((10, 0), step).steps


def to_four_places(value):
    return evaluate("round(x, 4)", {"x": value})


usual, formula = spins(CHANCE), spins(p)

say(__doc__)
say("## Result\n\n`branching` gives these, where k is the number of retriggers:")
table(
    ["quantity", "formula"],
    [
        ["mean", written(E(formula))],
        ["variance", written(variance(formula))],
        ["chance of 10 + 10k spins", written(P(formula == 10 + 10 * k))],
    ],
)
say(
    f"""
    For p = {CHANCE} the mean is {E(usual)}. A designer who forgets that the extra spins retrigger too reckons
    10 + 100p = 12, and is short by half a spin. A cap on retriggers soon makes little difference:
    """
)
table(["retriggers allowed", "mean spins"], ([most, rounded(E(with_a_cap(most)), 4)] for most in (0, 1, 2, 3, 5, 10)))
say("The mean says little of one award once p nears 1/10. At 1/10 the spins surely end, but their mean is infinite.")
table(
    ["p", "mean", "chance of just 10", "chance of over 100", "chance of no end"],
    (
        [
            chance,
            E(total := spins(chance)),
            *(percent(to_four_places(P(e)), 2) for e in (total == 10, total > 100, total == sympy.oo)),
        ]
        for chance in map(Fraction, ["1/50", "1/20", "9/100", "1/10", "1/8", "1/5"])
    ),
)
say("## Check")
endless = chain(10, lambda left: {left + 9: CHANCE, left - 1: 1 - CHANCE} if left else {}, lazy=True).steps
confirm(
    all(P(formula == 10 + 10 * k).subs({p: CHANCE, k: more}) == P(endless == 10 + 10 * more) for more in range(6)),
    "following the spins one by one, as a lazy chain, gives the chance of each total up to 60.",
)
confirm(
    0 < E(usual) - E(with_a_cap(20)) < Fraction(1, 10**7),
    "the mean with a cap of 20 retriggers falls short of the formula by less than a ten-millionth.",
)
ends = P(branching(1, {10: "1/5", 0: "4/5"}).total < sympy.oo)
confirm(
    evaluate(
        "q < 1 and q == 4/5 + q**10 / 5 and q**10 == all_end",
        {"q": ends, "all_end": P(spins(Fraction(1, 5)) < sympy.oo)},
    ),
    "for p = 1/5, the chance for one spin solves the equation for q exactly, and that for ten is its tenth power.",
)
