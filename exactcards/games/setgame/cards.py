"""The words for actual cards: letters, strings, phases and sets."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

from exactcards.questions.game_object import in_queries

Card: TypeAlias = Sequence[Hashable]

PHASINGS = ("uniform", "diverse", "broken")


@in_queries("string", "disposition", "phases", "phasing", "sets")
class Description(NamedTuple):
    """What a collection of cards is."""

    string: str
    disposition: str
    phases: tuple[int, ...]
    phasing: str | None
    sets: int


def letter(values: Sequence[Hashable]) -> str:
    """Return the letter of one property, from its value on each card.

    >>> [letter(values) for values in ("aaaa", "abcd", "abab", "aabc")]
    ['U', 'D', 'P', 'B']
    """
    counts = Counter(values).values()
    if len(counts) == 1:
        return "U"
    return "D" if set(counts) == {1} else "P" if set(counts) == {2} else "B"


def phasing_of(phases: tuple[int, ...]) -> str | None:
    """Return the name for the sizes of the classes of properties that are in phase."""
    if sum(phases) < 2:
        return None
    return "uniform" if len(phases) == 1 else "diverse" if phases[0] == 1 else "broken"


def count_sets(cards: Sequence[Card], values: int) -> int:
    """Return how many sets lie among some cards."""
    return sum(
        all(len(set(column)) in (1, values) for column in zip(*chosen, strict=True))
        for chosen in combinations(cards, values)
    )


def describe(cards: Sequence[Card], values: int) -> Description:
    """Return the description of distinct cards from a pack with so many values."""
    columns = list(zip(*cards, strict=True))
    disposition = "".join(map(letter, columns))
    splits = Counter(
        tuple(map(column.index, column)) for column, mark in zip(columns, disposition, strict=True) if mark in "BP"
    )
    phases = tuple(sorted(splits.values(), reverse=True))
    string = "".join(sorted(disposition))
    return Description(string, disposition, phases, phasing_of(phases), count_sets(cards, values))
