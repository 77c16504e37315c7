"""# The number of collections with any string

## Question

A property of some Set cards is U if all agree, D if all differ, P if they fall into pairs, and B otherwise. How
many collections have b, d, p and u properties of each kind? "Set Game -- Statistics" (2002) gives up on B and
P, because the cases of phasing multiply.

## Idea

The cases need not be listed. Ordered tuples can be counted one property at a time, if cards are allowed to
coincide. Möbius inversion over the partitions of the cards then removes the tuples in which some do: for each
way of gluing cards together, take the same product again, with a sign. For three cards that is all tuples,
less three times those with two given cards equal, plus twice those with all three equal.
"""

from collections import Counter
from itertools import product
from math import factorial, prod

import sympy
from _essay import confirm, formula, say, table
from _set import at, b, d, listed, u, v
from sympy.utilities.iterables import multiset_partitions

from exactcards import set_formula


def ways(gluing: list[list[int]]) -> Counter[str]:
    """Return the ways to give three glued cards one of three values each, by the letter that results."""
    tuples = (
        [x for x, block in zip(values, gluing, strict=True) for _ in block]
        for values in product(range(3), repeat=len(gluing))
    )
    return Counter(" UBD"[len(set(cards))] for cards in tuples)


def mobius(gluing: list[list[int]]) -> int:
    return prod((-1) ** (len(block) - 1) * factorial(len(block) - 1) for block in gluing)


gluings = sorted(multiset_partitions([1, 2, 3]), key=len, reverse=True)
rows = [(gluing, mobius(gluing), *(ways(gluing)[letter] for letter in "BDU")) for gluing in gluings]
tuples = sum(sign * sympy.Integer(x) ** b * sympy.Integer(y) ** d * z**u for _, sign, x, y, z in rows)
by_hand = sympy.factorial(b + d + u) / sympy.prod(map(sympy.factorial, (b, d, u))) * tuples / factorial(3)

say(__doc__)
table(["cards glued", "sign", "ways for B", "for D", "for U"], rows)
say("## Formula\n\nWith $0^0 = 1$, for three values and three cards:")
formula(set_formula(3))
say("For three cards and any number of values:")
formula(set_formula(v, 3))
say("For four values and four cards:")
formula(set_formula(4))
say("## Check")
confirm(sympy.expand(by_hand - set_formula(3)) == 0, "the table above gives the first formula.")
for properties, values, cards in [(3, 3, 3), (2, 5, 3), (2, 4, 4)]:
    counts = listed(properties, values, cards, lambda about: about.string)
    formulas = [set_formula(values, cards), set_formula(v, cards)]
    agree = all(at(f, string, values) == count for string, count in counts.items() for f in formulas)
    confirm(
        agree,
        f"listing all {counts.total():,} collections of {cards} from `set_pack({properties}, {values})` agrees.",
    )
