"""Questions about k cards dealt from a Set pack."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, product
from math import comb
from typing import Any

from flint import fmpq
from sympy.utilities.iterables import multiset_permutations

from exactcards.exact.field import Scalar
from exactcards.games.setgame import counting
from exactcards.games.setgame.cards import describe, phasing_of
from exactcards.questions import terms
from exactcards.questions.model import Law, Model, push_forward, settled_from
from exactcards.questions.substitution import values_named
from exactcards.questions.terms import Term
from exactcards.runtime.limits import meter


class SetModel(Model):
    """The key of a quantity is the name of a Description's field. The rules are `describe`, in cards.py."""

    def __init__(self, properties: int, values: int, cards: int) -> None:
        super().__init__()
        self.properties, self.values, self.cards = properties, values, cards
        self.size = values**properties

    @cached_property
    def collections(self) -> int:
        meter().bits(min(self.cards, self.size - self.cards) * self.size.bit_length())
        return comb(self.size, self.cards)

    def outcomes(self, quantities: Sequence[Term]) -> int:
        return self.collections

    def solve(self, question: Term) -> Law:
        return self.through_joint(question, self._by_listing)

    def shortcut(self, question: Term) -> Law | None:
        """The census applies to sets of three cards, and counting by letters to all that needs no actual cards."""
        asked = terms.leaves(question)
        fields = [quantity.key for quantity in asked]
        if fields == ["sets"] and self.values == 3 < self.cards:
            return push_forward(question, asked, self._sets(settled_from(question, asked[0])))
        if "sets" in fields and self.cards > self.values > 2:
            return None
        if "disposition" in fields:
            named = values_named(question, asked[fields.index("disposition")])
            if named is not None:
                return push_forward(question, asked, self._by_letters(fields, named))
        return self.through_joint(question, lambda _: self._by_letters(fields, None))

    def mean_shortcut(self, x: Term) -> Scalar | None:
        if x.op != "leaf" or x.key != "sets":
            return None
        # Each choice of `values` cards from the hand is a set with the same chance.
        v, n = self.values, self.properties
        glued = counting.gluings(v, v)
        sets = sum(comb(n, d) * counting.count_disposition(glued, {"D": d, "U": n - d}) for d in range(n + 1))
        return fmpq(comb(self.cards, v) * sets, comb(self.size, v))

    def _sets(self, settled: int | None) -> Law:
        """Return the law of the number of sets, with all numbers from `settled` on counted as that."""
        from exactcards.games.setgame.census import count_by_sets

        most = None if settled is None else settled - 1
        counts = count_by_sets(self.properties, self.cards, most)
        weights = {(sets,): count for sets, count in counts.items() if most is None or sets <= most}
        return Law(
            weights | {(settled,): self.collections - sum(weights.values())} if settled else weights, self.collections
        )

    def _by_letters(self, fields: list[str], named: set[str] | None) -> Law:
        glued, gauge = counting.gluings(self.values, self.cards), meter()
        if "disposition" in fields and named is None:
            gauge.states(len(counting.letters(glued)) ** self.properties, "dispositions")
        weights: Counter[tuple[Any, ...]] = Counter()
        for letters, dispositions, each in counting.count_strings(self.properties, glued):
            string = counting.spelt(letters)
            is_set = self.cards == self.values and set(string) <= set("DU")
            known: dict[str, Any] = {
                "string": string,
                "sets": comb(self.cards, 2) if self.values == 2 else int(is_set),
            }
            by_phases = counting.count_phases(glued, letters) if {"phases", "phasing"} & set(fields) else {(): each}
            for disposition, many in _dispositions(string, dispositions, named if "disposition" in fields else set()):
                gauge.states(len(weights))
                for phases, count in by_phases.items():
                    known |= {"disposition": disposition, "phases": phases, "phasing": phasing_of(phases)}
                    weights[tuple(known[field] for field in fields)] += many * count
        return Law(weights, self.collections)

    def _by_listing(self, quantities: tuple[Term, ...]) -> Law:
        """Return a law from the collections that hold one fixed card, since renaming values changes nothing."""
        gauge = meter()
        with gauge.task("listing collections", "ask about .sets alone, in a pack with 3 values"):
            gauge.states(self.collections * self.cards // self.size * comb(self.cards, self.values) // 4, "collections")
            first, *others = product(range(self.values), repeat=self.properties)
            weights: Counter[tuple[Any, ...]] = Counter()
            for chosen in combinations(others, self.cards - 1):
                gauge.tick()
                found = describe([first, *chosen], self.values)
                weights[tuple(getattr(found, quantity.key) for quantity in quantities)] += 1
        return Law(weights, weights.total())


def _dispositions(string: str, count: int, named: set[str] | None) -> Iterator[tuple[str, int]]:
    """Return a string's dispositions, with all that are not named as one."""
    if named is None:
        yield from (("".join(order), 1) for order in multiset_permutations(list(string)))
        return
    own = [disposition for disposition in sorted(named) if sorted(disposition) == list(string)]
    yield from ((disposition, 1) for disposition in own)
    yield "", count - len(own)
