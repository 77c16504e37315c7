"""# The number of sets with a given string

## Question

In a Set pack with v values, a set is v cards on which each property is U (all agree) or D (all differ). How
many sets have d properties that are D and u that are U?

## Idea

Count ordered tuples of cards, one property at a time. A U property takes its value in v ways, and a D
property its values in v! ways. If d > 0 the cards are surely distinct, so each set has been counted once for
each of its v! orders. Last, choose which properties are D. The write-up "Set Game -- Statistics" (2002) also
gives a formula for sets; it was not available to compare with.
"""

import sympy
from _essay import confirm, formula, say, table
from _set import at, d, listed, u, v

from exactcards import set_formula

by_property = {d: sympy.factorial(v), u: v}
SETS = sympy.binomial(d + u, d) * sympy.powsimp(
    sympy.prod(ways**n for n, ways in by_property.items()) / sympy.factorial(v)
)


def set_strings(properties: int) -> list[str]:
    return ["D" * n + "U" * (properties - n) for n in range(1, properties + 1)]


say(__doc__)
say("## Formula\n\nFor d > 0:")
formula(SETS)
table(["string", "3 values", "4 values"], ([s, at(SETS, s, 3), at(SETS, s, 4)] for s in set_strings(4)))
say("## Check")
for properties, values in [(3, 3), (2, 4), (4, 2)]:
    counts = listed(properties, values, values, lambda about: about.string)
    agree = all(at(SETS, s, values) == counts[s] for s in set_strings(properties))
    confirm(agree, f"listing agrees for {properties} properties of {values} values.")
general = {values: set_formula(values) for values in range(2, 7)}
agree = all(at(SETS, s, values) == at(f, s) for values, f in general.items() for s in set_strings(8))
confirm(agree, "the formula for all strings agrees for 8 properties of 2 to 6 values.")
