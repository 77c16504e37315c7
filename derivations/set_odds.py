"""# The odds of a set among 12 or 15 cards

## Question

The rule book of Set gives the odds that a set is present as about 33:1 among 12 cards, and 2500:1 among 15.
What are they, for cards from a full, shuffled pack?

## Idea

There are too many hands to list: over 70 million million of 12 cards. But the cards are the points of a
four-dimensional space over the field of three elements, and the sets are its lines. Each of that space's
1,965,150,720 affine maps turns a collection into one with as many sets.

So grow the set-free collections one card at a time, keeping one from each class under these maps, with the
size of its class. The sizes follow by double counting: a collection of k cards arises k times, once from each
collection that lacks one of its cards.
"""

from collections.abc import Iterator
from itertools import product
from math import comb

from _essay import confirm, rounded, say, table

from exactcards import distribution, set_pack, ways

Card = tuple[int, ...]


def set_free(chosen: list[Card], open_cards: list[Card], size: int) -> Iterator[int]:
    """Yield counts that add up to the set-free ways to reach a size, by trying every next card."""
    if len(chosen) == size - 1:
        yield len(open_cards)
        return
    for i, card in enumerate(open_cards):
        thirds = {tuple(-(a + b) % 3 for a, b in zip(card, other, strict=True)) for other in chosen}
        yield from set_free([*chosen, card], [c for c in open_cards[i + 1 :] if c not in thirds], size)


free = {k: ways(set_pack().deal(k).sets == 0) for k in range(1, 22)}
odds = {k: (comb(81, k) - free[k]) / free[k] for k in (12, 15)}

say(__doc__)
say("## Result")
table(
    ["cards", "collections", "without a set", "odds of a set", "rule book"],
    (
        [k, f"{comb(81, k):,}", f"{int(free[k]):,}", f"{rounded(odds[k], places)}:1", book]
        for k, places, book in [(12, 2, "33:1"), (15, 0, "2500:1")]
    ),
)
say("These hold for a fresh deal. In play, the cards on the table are what earlier sets left, so they differ.")
say("## Check")
small = {k: sum(set_free([], list(product(range(3), repeat=3)), k)) for k in range(1, 7)}
agree = all(ways(set_pack(3).deal(k).sets == 0) == count for k, count in small.items())
confirm(agree, "in the pack of 27, a search of every collection of up to 6 cards agrees.")
confirm(
    free[4] == sum(set_free([], list(product(range(3), repeat=4)), 4)), "in the standard pack, so does one of 4 cards."
)
among_12 = distribution(set_pack().deal(12).sets)
confirm(among_12[0] * comb(81, 12) == free[12], "the census of all 12-card collections has as many without a set.")
mean = sum(sets * chance for sets, chance in among_12.items())
confirm(mean * 79 == comb(12, 3), f"its mean is {mean} sets, as each of the 220 triples is a set with chance 1/79.")
confirm(free[20] > 0 == free[21], "the largest set-free collection has 20 cards.")
