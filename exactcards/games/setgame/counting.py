"""Counting collections property by property.

In an ordered tuple of cards, each property splits the cards into blocks of equal value, whatever the other
properties do. So tuples are counted by a product with one factor a property. That lets cards coincide, which
Möbius inversion over the partitions of the cards removes: a signed sum of the same products, one for each way
of gluing cards together.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from math import comb, factorial, prod
from typing import cast

from flint import fmpz
from sympy.utilities.iterables import partitions

from exactcards.cards import pile
from exactcards.exact.field import Scalar, falling
from exactcards.runtime.limits import meter


@dataclass
class Gluing:
    """The partitions of `cards` cards into `blocks` blocks that have the same number of `pairings`.

    A pairing is a split into twos that keeps each block whole. `sign` is the sum of their Möbius values.
    """

    values: Scalar
    cards: int
    blocks: int
    pairings: int
    sign: int

    def __post_init__(self) -> None:
        self.phases, self._on_distinct_splits = cache(self._phases), cache(self._count_on_distinct_splits)

    @cached_property
    def ways(self) -> dict[str, Scalar]:
        """The ways to give the glued cards values for one property, by the letter that results."""
        v, k = self.values, self.cards
        ways = {
            "D": falling(v, k) if self.blocks == k > 1 else 0,
            "P": self.pairings * falling(v, k // 2) if self.pairings else 0,
            "U": v,
        }
        return {"B": v**self.blocks - sum(ways.values()), **ways}

    def splits(self, letter: str) -> list[tuple[int, Scalar]]:
        """Return the splits that give B or P, as (how many, the ways to give one its values)."""
        half = self.cards // 2
        if letter == "P":
            return [(self.pairings, falling(self.values, half))]
        sizes = range(2, min(self.blocks + 1, self.cards))
        counts = {j: int(fmpz.stirling_s2(self.blocks, j)) - self.pairings * (j == half) for j in sizes}
        return [(count, falling(self.values, j)) for j, count in counts.items()]

    def _phases(self, letter: str, properties: int) -> dict[tuple[int, ...], Scalar]:
        """Return the ways for so many B, or P, properties, by the sizes of their classes in phase."""
        found = {}
        available = sum(count for count, ways in self.splits(letter) if ways)
        for shape in partitions(properties, m=min(available, properties)) if available else [{}]:
            meter().tick()
            sizes = tuple(sorted(Counter(shape).elements(), reverse=True))
            if sum(sizes) == properties:
                groupings = arrangements(sizes) // prod(map(factorial, shape.values()))
                found[sizes] = groupings * self._on_distinct_splits(letter, sizes)
        return found

    def _count_on_distinct_splits(self, letter: str, sizes: tuple[int, ...]) -> Scalar:
        """Return the ways to give each class a split of its own: any split, less those already taken."""
        if not sizes:
            return 1
        *rest, last = sizes
        free = sum(count * ways**last for count, ways in self.splits(letter))
        merged = (sorted([*rest[:i], size + last, *rest[i + 1 :]], reverse=True) for i, size in enumerate(rest))
        taken = sum(self._on_distinct_splits(letter, tuple(shape)) for shape in merged)
        return free * self._on_distinct_splits(letter, tuple(rest)) - taken


def arrangements(counts: tuple[int, ...]) -> int:
    """Return a multinomial coefficient."""
    return factorial(sum(counts)) // prod(map(factorial, counts))


def gluings(values: Scalar, cards: int) -> list[Gluing]:
    """Return the terms of the Möbius sum. The first glues nothing."""
    meter().states(cards * cards)
    found = []
    for blocks in range(cards, 0, -1):
        meter().tick()
        sign, pairs = int(fmpz.stirling_s1(cards, blocks)), cards - blocks
        if cards >= 4 and cards % 2 == 0 and 2 * pairs <= cards:
            # Only a partition into ones and twos can be completed to a pairing.
            in_twos = (-1) ** pairs * comb(cards, 2 * pairs) * _matchings(2 * pairs)
            found.append(Gluing(values, cards, blocks, _matchings(cards - 2 * pairs), in_twos))
            sign -= in_twos
        if sign:
            found.append(Gluing(values, cards, blocks, 0, sign))
    return found


def _matchings(things: int) -> int:
    return prod(range(1, things, 2))


def letters(terms: list[Gluing]) -> str:
    """Return the letters that can occur."""
    return "".join(letter for letter, ways in terms[0].ways.items() if ways)


def spelt(string: Mapping[str, int]) -> str:
    """Return a string from the numbers of its letters."""
    return "".join(letter * count for letter, count in string.items())


def count_disposition(terms: list[Gluing], string: Mapping[str, int]) -> int:
    """Return the collections that have any one disposition of a string."""
    ordered = sum(term.sign * prod(term.ways[letter] ** n for letter, n in string.items()) for term in terms)
    return cast(int, ordered) // factorial(terms[0].cards)


def count_phases(terms: list[Gluing], string: Mapping[str, int]) -> dict[tuple[int, ...], int]:
    """Return the collections that have any one disposition of a string, by their phases."""
    ordered: Counter[tuple[int, ...]] = Counter()
    for term in terms:
        meter().tick()
        if others := term.sign * prod(term.ways[letter] ** string.get(letter, 0) for letter in "DU"):
            for broken, first in term.phases("B", string.get("B", 0)).items():
                for paired, second in term.phases("P", string.get("P", 0)).items():
                    ordered[tuple(sorted(broken + paired, reverse=True))] += cast(int, others * first * second)
    return {phases: count // factorial(terms[0].cards) for phases, count in ordered.items() if count}


def count_strings(properties: int, terms: list[Gluing]) -> Iterator[tuple[dict[str, int], int, int]]:
    """Return each string that occurs, how many dispositions it has, and the collections that have each one."""
    alphabet, gauge = letters(terms), meter()
    gauge.states(comb(properties + len(alphabet) - 1, properties) * max(1, len(terms) * properties // 100))
    for counts in pile.splits([properties] * len(alphabet), properties):  # in alphabetical order
        gauge.tick()
        string = dict(zip(alphabet, counts, strict=True))
        if each := count_disposition(terms, string):
            yield string, arrangements(counts), each
