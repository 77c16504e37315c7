"""The rules of a race."""

from collections.abc import Hashable
from typing import NamedTuple

from exactcards.cards.pile import Pile
from exactcards.engine.steps import Chance, Process, Stop
from exactcards.exact.field import add_up, scalar
from exactcards.games.race.setup import RaceSetup
from exactcards.questions.game_object import in_queries


@in_queries("drawn", "winner")
class RaceState(NamedTuple):
    """The cards drawn so far: a count for each weight of each group, then for the blanks."""

    drawn: tuple[tuple[int, ...], ...]
    winner: Hashable = None

    def __str__(self) -> str:
        return " | ".join(",".join(map(str, counts)) for counts in self.drawn if counts)


class RaceRules(Process[RaceState]):
    """Each step draws one card. The first group to have as many as it needs wins."""

    def __init__(self, setup: RaceSetup) -> None:
        self._setup = setup
        groups = [*(group.kinds for group in setup.groups), setup.blanks]
        kinds = [[(scalar(weight), copies) for weight, copies in group.items()] for group in groups]
        if setup.repeats:  # it then makes no difference which card of a group is drawn
            kinds = [[(add_up(weight * copies for weight, copies in group), 1)] if group else [] for group in kinds]
        self._weights = {(g, k): weight for g, group in enumerate(kinds) for k, (weight, _) in enumerate(group)}
        self._cards = Pile.of({(g, k): kinds[g][k][1] for g, k in self._weights})
        self._whole_weight = add_up(weight for weight, _, _ in self._cards.draws(self._weights))
        self.start = RaceState(tuple((0,) * len(group) for group in kinds))

    def _counting(self, state: RaceState) -> Pile[tuple[int, int]]:
        """Return the cards whose draw would be noted. With replacement a blank never is."""
        setup = self._setup
        cards = {(g, k): copies for (g, k), copies in self._cards if g < len(setup.groups) or not setup.replace}
        return Pile.of(cards if setup.repeats else {(g, k): n - state.drawn[g][k] for (g, k), n in cards.items()})

    def _after(self, state: RaceState, g: int, k: int) -> RaceState:
        counts, groups = state.drawn[g], self._setup.groups
        counts = (*counts[:k], counts[k] + 1, *counts[k + 1 :])
        has_won = g < len(groups) and sum(counts) == groups[g].need
        return RaceState((*state.drawn[:g], counts, *state.drawn[g + 1 :]), groups[g].name if has_won else None)

    def step(self, state: RaceState) -> Chance[RaceState] | Stop:
        if any(sum(counts) == group.need for counts, group in zip(state.drawn, self._setup.groups, strict=False)):
            return Stop(state)
        moves = [(w, self._after(state, *kind), None) for w, kind, _ in self._counting(state).draws(self._weights)]
        if self._setup.replace:  # any other card goes back and changes nothing
            moves.append((self._whole_weight - add_up(weight for weight, _, _ in moves), state, None))
        return Chance(moves)
