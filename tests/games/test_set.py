from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb

import numpy as np
import pytest
import sympy
from twins import describe_set, law

from exactcards import E, P, distribution, set_formula, set_pack, ways
from exactcards.games.setgame import census, symmetry

PACKS = [(n, v, k) for n in (1, 2, 3, 4) for v in (2, 3, 4, 5) for k in range(1, 7) if 0 < comb(v**n, k) < 9000]


def listed(n, v, k):
    return [describe_set(cards, v) for cards in combinations(product(range(v), repeat=n), k)]


def put(formula, string, **more):
    values = {sympy.Symbol(letter.lower()): string.count(letter) for letter in "BDPU"}
    return formula.subs(values | {sympy.Symbol(name): value for name, value in more.items()})


@pytest.mark.parametrize(("n", "v", "k"), PACKS)
def test_counting_and_formulas_agree_with_listing(n, v, k):
    pack, found = set_pack(n, v), listed(n, v, k)
    c, share = pack.deal(k), Fraction(1, len(found))
    assert [tuple(pack.classify(cards)) for cards in pack.collections(k)] == found
    assert pack.strings(k) == Counter(about[0] for about in found)
    assert distribution((c.string, c.disposition, c.phases, c.phasing)) == law((about[:4], share) for about in found)
    assert distribution(c.sets) == law((about[4], share) for about in found)
    assert distribution((c.string, c.sets)) == law(((about[0], about[4]), share) for about in found)
    assert E(c.sets) == sum(about[4] for about in found) * share
    assert ways(c.disposition == found[-1][1]) == sum(about[1] == found[-1][1] for about in found)
    fixed, general = set_formula(v, k), set_formula(sympy.Symbol("v"), k)
    letters = [symbol.name.upper() for symbol in fixed.free_symbols]
    for string in {"".join(sorted(word)) for word in product(letters, repeat=n)}:
        assert put(fixed, string) == put(general, string, v=v) == sum(about[0] == string for about in found)


@pytest.mark.parametrize(("n", "v"), [(1, 3), (2, 3), (3, 3), (4, 2), (5, 2), (2, 4)])
@pytest.mark.parametrize("phasing", ["uniform", "diverse", "broken"])
def test_formulas_by_phasing_agree_with_listing(n, v, phasing):
    found = listed(n, v, 3)
    for string in {about[0] for about in found}:
        count = sum(about[0] == string and about[3] == phasing for about in found)
        assert put(set_formula(v, 3, phasing=phasing), string) == count
        assert put(set_formula(sympy.Symbol("v"), 3, phasing=phasing), string, v=v) == count


def test_twenty_properties_need_no_listing():
    pack = set_pack(20)
    assert sum(pack.strings().values()) == comb(3**20, 3)
    assert ways(pack.deal(3).disposition == "D" * 20) == 6**19


@pytest.mark.parametrize("properties", [3, 5, 8])
def test_four_cards_hold_a_set_as_often_as_triples_allow(properties):
    assert P(set_pack(properties).deal(4).sets == 1) == sympy.Rational(4, 3**properties - 2)


@pytest.mark.parametrize("k", [5, 9, 13, 22])
def test_the_census_of_27_cards_is_complete_and_agrees_with_its_capped_form(k):
    counts = census.count_by_sets(3, k, None)
    assert sum(counts.values()) == comb(27, k)
    assert sum(sets * count for sets, count in counts.items()) * 25 == comb(27, k) * comb(k, 3)
    assert ways(set_pack(3).deal(k).sets <= 1) == counts.get(0, 0) + counts.get(1, 0)


def test_a_digest_that_confuses_all_classes_changes_no_count(monkeypatch):
    expected = census._Census(3, None).counts(9)
    monkeypatch.setattr(symmetry.Space, "digests", staticmethod(lambda colours: np.zeros(len(colours), int)))
    assert census._Census(3, None).counts(9) == expected


def test_too_few_cards_hold_no_set():
    assert [census.count_by_sets(3, cards, None) for cards in (0, 1, 2)] == [{0: 1}, {0: 27}, {0: 351}]
