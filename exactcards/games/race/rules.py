"""A race as a state graph: the reference method."""

from collections.abc import Hashable
from typing import NamedTuple

from exactcards.games.chain.chain import Chain
from exactcards.games.race.setup import Rules
from exactcards.numbers.field import Scalar, divide, scalar, total


class RaceState(NamedTuple):
    """The cards drawn so far: a count for each weight of each group, then for the blanks."""

    drawn: tuple[tuple[int, ...], ...]
    winner: Hashable = None

    def __str__(self) -> str:
        return " | ".join(",".join(map(str, counts)) for counts in self.drawn if counts)


def race_chain(rules: Rules) -> Chain:
    """Return the chain that takes one step a draw."""
    piles = [[(scalar(w), count) for w, count in group.kinds.items()] for group in rules.groups]
    piles.append([(scalar(w), count) for w, count in rules.blanks.items()])
    if rules.repeats:  # the cards of a group are then all alike
        piles = [[(total(w * count for w, count in pile), 1)] if pile else [] for pile in piles]

    def step(state: RaceState) -> list[tuple[RaceState, Scalar]]:
        if any(sum(counts) >= group.need for counts, group in zip(state.drawn, rules.groups, strict=False)):
            return []
        moves = []
        for g, (pile, counts) in enumerate(zip(piles, state.drawn, strict=True)):
            group = rules.groups[g] if g < len(rules.groups) else None
            for k, (weight, size) in enumerate(pile):
                fresh = size if rules.repeats else size - counts[k]
                if rules.replace and group is None:
                    fresh = 0
                if fresh:
                    after = (*counts[:k], counts[k] + 1, *counts[k + 1 :])
                    winner = group.name if group and sum(after) == group.need else None
                    moves.append((RaceState((*state.drawn[:g], after, *state.drawn[g + 1 :]), winner), weight * fresh))
                if rules.replace and fresh < size:
                    moves.append((state, weight * (size - fresh)))
        mass = total(weight for _, weight in moves)
        return [(target, divide(weight, mass)) for target, weight in moves]

    return Chain(RaceState(tuple((0,) * len(pile) for pile in piles)), step)
