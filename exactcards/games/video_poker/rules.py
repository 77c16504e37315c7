"""The rules of video poker, and which hold is best."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import comb
from typing import NamedTuple, TypeAlias

from flint import fmpq

from exactcards.cards.pack import Pack
from exactcards.cards.poker import above_low_ace
from exactcards.engine.steps import Chance, Choice, Process, Stop
from exactcards.exact.exact import Number, to_fraction
from exactcards.games.video_poker.pay_table import Final, final_of
from exactcards.runtime.limits import meter

HAND_SIZE = 5

Cards: TypeAlias = tuple[str, ...]


class State(NamedTuple):
    dealt: Cards = ()
    held: Cards | None = None
    final: Final | None = None


def holds_of(hand: Sequence[str]) -> list[Cards]:
    """Return the 32 choices of cards to keep, from all of them to none."""
    return [held for size in range(HAND_SIZE, -1, -1) for held in combinations(hand, size)]


def merit(draws: Mapping[Final, int], pays: Mapping[Final, Number]) -> list[fmpq]:
    """Return what holds are ranked by, given the number of draws that lead to each final hand.

    The mean payout comes first. Where that is equal, the chance of a royal flush decides, and so on down.
    """
    chances = [fmpq(draws.get(final, 0), sum(draws.values())) for final in pays]
    return [sum(chance * to_fraction(pay) for pay, chance in zip(pays.values(), chances, strict=True)), *chances]


class VideoPokerRules(Process[State]):
    """Five cards are dealt. The player holds any of them, and the others are replaced from the rest of the pack."""

    repeats = False
    start = State()

    def __init__(self, pack: Pack, pays: Mapping[Final, Number]) -> None:
        meter().states(comb(len(pack), HAND_SIZE), "hands")
        self._pack, self._pays, self._lowest = pack, pays, above_low_ace(pack)

    def step(self, state: State) -> Chance[State] | Choice[State] | Stop:
        if state.final is not None:
            return Stop(state.final)
        if not state.dealt:
            return Chance([(1, State(hand), None) for hand in combinations(self._pack, HAND_SIZE)])
        if state.held is None:
            return Choice([(held, State(state.dealt, held), None) for held in holds_of(state.dealt)])
        return Chance([(ways, State(final=final), None) for final, ways in self.draws(state.dealt, state.held).items()])

    def choose(self, state: State, options: Sequence[Cards]) -> Cards:
        return max(options, key=lambda held: merit(self.draws(state.dealt, held), self._pays))

    def draws(self, dealt: Cards, held: Cards) -> Counter[Final]:
        """Return the number of draws that lead from a hold to each final hand."""
        found, tick = Counter[Final](), meter().tick
        for drawn in combinations([card for card in self._pack if card not in dealt], HAND_SIZE - len(held)):
            tick()
            found[final_of(held + drawn, self._pays, self._lowest)] += 1
        return found
