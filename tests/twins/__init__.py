"""Slow, obvious versions of the models. They share no code with the package."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import sympy


def law(pairs):
    """Return the total chance of each value, as `dict(distribution(...))` would."""
    chances = defaultdict(Fraction)
    for value, chance in pairs:
        chances[value] += chance
    return {value: sympy.Rational(p.numerator, p.denominator) for value, p in chances.items() if p}


def weighted_orders(weights, done, order=()):
    """Yield every order of drawing by weight without replacement, up to where `done` holds, with its chance."""
    left = [card for card in range(len(weights)) if card not in order and weights[card]]
    if done(order) or not left:
        yield order, Fraction(1)
        return
    for card in left:
        p = Fraction(weights[card]) / sum(weights[other] for other in left)
        for full, chance in weighted_orders(weights, done, (*order, card)):
            yield full, p * chance


def race_outcomes(groups, needs, blanks=()):
    """Yield (winner, draws, drawn from each group) with its chance."""
    owners = [g for g, group in enumerate(groups) for _ in group] + [None] * len(blanks)

    def counts(order):
        return tuple(sum(owners[card] == g for card in order) for g in range(len(groups)))

    weights = [w for group in [*groups, blanks] for w in group]
    for order, chance in weighted_orders(weights, lambda o: any(map(int.__ge__, counts(o), needs))):
        yield (owners[order[-1]], len(order), counts(order)), chance


def absorbing(rows, start, reward):
    """Return the chance of each end, and a total's mean and second moment on it, by sympy's matrix inverse."""
    going = [state for state, row in rows.items() if row]
    inverse = (sympy.eye(len(going)) - sympy.Matrix([[rows[a].get(b, 0) for b in going] for a in going])).inv()
    gain, found = sympy.diag(*map(reward, going)), {}
    for end in set(rows) - set(going):
        chance = inverse * sympy.Matrix([rows[a].get(end, 0) for a in going])
        first = inverse * gain * chance
        second = inverse * (2 * gain * first - gain * gain * chance)
        found[end] = [vector[going.index(start)] for vector in (chance, first, second)]
    return found


def describe_set(cards, values):
    """Return (string, disposition, phases, phasing, sets)."""
    disposition, splits = "", Counter()
    for column in zip(*cards, strict=True):
        blocks = frozenset(frozenset(i for i, x in enumerate(column) if x == value) for value in column)
        sizes = {len(block) for block in blocks}
        disposition += "U" if len(blocks) == 1 else "D" if sizes == {1} else "P" if sizes == {2} else "B"
        splits[blocks] += disposition[-1] in "BP"
    phases = tuple(sorted((+splits).values(), reverse=True))
    phasing = "uniform" if len(phases) == 1 else "diverse" if set(phases) == {1} else "broken"
    sets = sum(
        all(len(set(column)) in (1, values) for column in zip(*some, strict=True))
        for some in combinations(cards, values)
    )
    return "".join(sorted(disposition)), disposition, phases, phasing if sum(phases) > 1 else None, sets
