"""# Three Set cards by phasing

## Question

A B property of three cards singles out one of them. Two such properties are in phase if they single out the
same card. The phasing is uniform if all are in phase, diverse if no two are, and broken otherwise. How many
collections have each?

## Idea

Each of the b properties picks one of three cards, and then its two values in 6 ways. So the phasing depends
on the picks alone: of the 3^b, 3 are uniform, and 3(3 - 1)...(3 - b + 1) are diverse.

Two cards can coincide only if no property is D and all B properties single out the third card. So only the
uniform count needs correcting, and it vanishes when d = 0: three distinct cards must differ somewhere else.
"""

from _essay import confirm, formula, say, table
from _set import at, listed

from exactcards import set_formula, set_pack

formulas = {phasing: set_formula(3, phasing=phasing) for phasing in ("uniform", "diverse", "broken")}
strings = [string for string in set_pack().strings() if string.startswith("BB")]

say(__doc__)
say(r"## Formula" + "\n\n" + r"The factor $1 - \binom{1}{b}$ is 0 for b < 2, where there is no phasing, and else 1.")
for phasing, count in formulas.items():
    say(f"{phasing.capitalize()}:")
    formula(count)
say("In the standard pack:")
table(["string", *formulas], ([string, *(at(count, string) for count in formulas.values())] for string in strings))
say("## Check")
counts = listed(4, 3, 3, lambda about: (about.string, about.phasing))
agree = all(at(count, s) == counts[s, phasing] for s in set_pack().strings() for phasing, count in formulas.items())
confirm(agree, f"listing all {counts.total():,} collections of the standard pack agrees, for every string.")
