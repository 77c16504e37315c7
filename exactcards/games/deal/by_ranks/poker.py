"""What must be remembered of a poker hand while its ranks go by, from the ace down to the two."""

from functools import cache
from typing import NamedTuple

from exactcards.cards import poker

# What a rank means for straights. The ten completes a royal flush, and the lowest rank a straight with a low ace.
ACE, TEN, LOWEST, ORDINARY = "ace", "ten", "lowest", ""


def role_of(rank: str, lowest: str) -> str:
    return {"A": ACE, "T": TEN, lowest: LOWEST}.get(rank, ORDINARY)


class Run(NamedTuple):
    """The way to a straight."""

    length: int = 0  # of the row of ranks that ends with the last one seen
    has_ace: bool = False
    made: str = ""  # "royal" or "straight", once there is one. Nothing else matters then.

    def after(self, role: str, held: bool) -> "Run":
        if self.made:
            return self
        length, has_ace = self.length + 1 if held else 0, held if role == ACE else self.has_ace
        if length == 5 or (length == 4 and role == LOWEST and has_ace):
            return Run(made="royal" if role == TEN else "straight")
        return Run(length, has_ace)

    def within(self, cards: int) -> "Run":
        """Return the run without what cannot lead to a straight, if only so many more cards are to come."""
        has_ace = self.has_ace and self.length + cards >= 4
        return Run(self.length if has_ace or self.length + cards >= 5 else 0, has_ace, self.made)


class RankTally(NamedTuple):
    """The two largest numbers of cards of one rank, and the way to a straight."""

    most: int = 1
    next_most: int = 1
    run: Run = Run()

    def best(self) -> int:
        if self.most >= 4:
            return poker.QUADS if self.most == 4 else poker.FIVES
        if self.most == 3 and self.next_most == 2:
            return poker.FULL_HOUSE
        if self.run.made:
            return poker.STRAIGHT
        return poker.TRIPS if self.most == 3 else (self.most == 2) + (self.next_most == 2)


class SuitTally(NamedTuple):
    """The cards of one suit, up to five, and the way to a straight among them."""

    cards: int = 0
    run: Run = Run()

    def best(self) -> int:
        if self.run.made:
            return poker.ROYAL_FLUSH if self.run.made == "royal" else poker.STRAIGHT_FLUSH
        return poker.FLUSH if self.cards == 5 else poker.HIGH_CARD


@cache
def after_rank(tally: RankTally, role: str, held: int) -> RankTally:
    """Return a tally after a rank of which so many cards are held."""
    most, next_most, _ = sorted([tally.most, tally.next_most, held], reverse=True)
    if most >= 4 or most + next_most >= 5:  # a straight is worth less than these
        return RankTally(min(most, 5)) if most >= 4 else RankTally(3, 2)
    return RankTally(most, next_most, tally.run.after(role, held > 0))


@cache
def after_card(tally: SuitTally, role: str, held: int) -> SuitTally:
    """Return a suit's tally after its card of some rank."""
    return SuitTally(min(5, tally.cards + held), tally.run.after(role, held > 0))


@cache
def pruned(tally: SuitTally, cards: int) -> SuitTally:
    """Return a suit's tally without what cannot lead to a better hand, if only so many more cards are to come."""
    return SuitTally(tally.cards, tally.run.within(cards)) if tally.cards + cards >= 5 else SuitTally()


def name_of_better(by_ranks: int, by_suits: int) -> str:
    return poker.NAMES[max(by_ranks, by_suits)]
