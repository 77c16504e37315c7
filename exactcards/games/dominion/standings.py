"""The shortcut for a match: each player is followed alone.

Say that the other player has gained three of eight Provinces. Then the match ends with this turn just if the mover had
gained fewer than five before it, and has five after it. So we need the mover's law at two neighbouring turns, and the
other player's at one. We never need a pair of decks.

That holds only while the other piles have enough for both players, so each turn checks that they do. A
shortage does no harm in a match that will be unfinished anyway.
"""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from exactcards.exact.field import Scalar, add_up
from exactcards.games.dominion.game_rules import WholeTurns
from exactcards.games.dominion.match_rules import UNFINISHED, refuse_attacks, winner
from exactcards.games.dominion.model import GameSetup, points_of
from exactcards.games.dominion.position import Position
from exactcards.games.dominion.supply import Supply
from exactcards.questions.model import Law, gather
from exactcards.runtime.limits import meter


class Standing(NamedTuple):
    """The Provinces that a player has gained before a turn and after it, and the points after it."""

    before: int
    after: int
    points: int


class ContestedPiles(Exception):
    """The players may get in each other's way by emptying some `piles`, so neither can be followed alone."""

    def __init__(self, piles: list[str]) -> None:
        self.piles = piles


class Standings(ABC):
    """One player's turns, if the other took nothing from the supply. A game is followed while Provinces are left.

    ``most_gained[turn][before, after]`` has the most copies of each card that a game with those Provinces has gained.
    """

    gains_one_card_a_turn = False  # at most, and by buying it

    def __init__(self, setup: GameSetup, supply: Supply) -> None:
        self.setup, self.supply, self.provinces = setup, supply, supply.left("Province")
        self.most_gained = [defaultdict[tuple[int, int], Counter[str]](Counter) for _ in range(setup.turns + 1)]
        self.most_gained[0][0, 0] = Counter()
        self.games_followed = 1
        # An empty pile can change what these do, even if the player would not have gained from it.
        self.minds_empty_piles = setup.kingdom.has_own_texts or any(c.name in ("Mine", "Poacher") for c in setup.order)
        self.after_turn = cache(self._after_turn)

    def _after_turn(self, turn: int, left: int | None = None) -> dict[Standing, Scalar]:
        """Return the chance of each standing, if this turn finds only so many Provinces `left`, or else enough."""
        if not turn:
            return {Standing(0, 0, points_of(self.setup.start.owned)): 1}
        self.after_turn(turn - 1)
        with meter().task(f"playing turn {turn}", "play fewer turns or buy fewer kinds of card"):
            return self._play(turn, left)

    @abstractmethod
    def _play(self, turn: int, left: int | None) -> dict[Standing, Scalar]:
        """Play a turn after all those before it. If there are enough Provinces, keep the games for the next."""


class StandingsByRules(Standings):
    def __init__(self, setup: GameSetup, supply: Supply, game: WholeTurns) -> None:
        super().__init__(setup, supply)
        self._game = game
        self._games: list[dict[Position, Scalar]] = [{setup.start._replace(supply=supply): 1}]

    def _play(self, turn: int, left: int | None) -> dict[Standing, Scalar]:
        standings: list[tuple[Standing, Scalar]] = []
        following: list[tuple[Position, Scalar]] = []
        for position, chance in self._games[turn - 1].items():
            meter().states(len(following))
            before = self.provinces - position.supply.left("Province")
            supply = position.supply.leaving({"Province": left}) if left else position.supply
            for (played, after), share in self._game.outcomes(position._replace(supply=supply)).items():
                refuse_attacks(self.setup.kingdom, dict(played.in_play))
                provinces = after.supply.left("Province")
                now = Standing(before, before + supply.left("Province") - provinces, points_of(played.owned))
                gained = Counter({card: self.supply.left(card) - copies for card, copies in after.supply})
                self.most_gained[turn][now.before, now.after] |= gained
                standings.append((now, chance * share))
                following += [(after, chance * share)] * bool(provinces)
        if left is None:
            self._games.append(gather(following))
            self.games_followed = max(self.games_followed, len(self._games[-1]))
        return gather(standings)


def _endings(mover: Standings, turn: int, other: dict[Standing, Scalar]) -> Iterator[tuple[int, int, Scalar]]:
    """Yield the mover's points, the other player's and their chance, for the matches that end with this turn."""
    with_plenty = mover.after_turn(turn)
    most_gained = max((own.after - own.before for own in with_plenty), default=0)
    waiting = gather(((theirs.after, theirs.points), chance) for theirs, chance in other.items())
    can_be_left = {mover.provinces - own.before - theirs for own in with_plenty for theirs, _ in waiting}
    for left in can_be_left.intersection(range(1, most_gained + 1)):
        # A player who could afford more than are left buys something else, so that turn is played again.
        is_short = left < most_gained or mover.minds_empty_piles
        for own, chance in (mover.after_turn(turn, left) if is_short else with_plenty).items():
            if own.after - own.before >= left:
                meter().tick()
                needed = mover.provinces - left - own.before
                yield from (
                    (own.points, points, chance * p) for (theirs, points), p in waiting.items() if theirs == needed
                )


def _may_end(supply: Supply, players: Sequence[Standings], turns: int) -> bool:
    """Return whether some turns, of both players together, might end the match whatever the decks then are."""
    if not all(player.gains_one_card_a_turn for player in players):
        return True
    return supply.without({card.name: turns for player in players for card, _ in player.setup.strategy.buy}).ends_game


def _require_enough_for_both(mover: Standings, turn: int, other: Standings, other_turn: int) -> None:
    """Raise if, by the end of the mover's turn, a pile other than the Provinces may have changed the result."""
    supply, is_minded = mover.supply, mover.minds_empty_piles or other.minds_empty_piles
    turns_to_go = 2 * mover.setup.turns - turn - other_turn + 1  # this one included
    pairs = product(mover.most_gained[turn].items(), other.most_gained[other_turn].items())
    for ((before, _), ours), ((_, other_provinces), theirs) in pairs:
        if before + other_provinces >= mover.provinces:  # this turn is not played
            continue
        both = {card: count for card, count in (ours + theirs).items() if card != "Province"}
        emptied = [card for card, count in both.items() if count >= supply.left(card)]
        is_overdrawn = any(both[card] > supply.left(card) for card in emptied)
        rest = supply.without(both | {"Province": before + other_provinces})
        if emptied and (is_overdrawn or is_minded or rest.ends_game) and _may_end(rest, (mover, other), turns_to_go):
            raise ContestedPiles(emptied)


def law_of_winner(first: Standings, second: Standings, turns: int) -> Law:
    found: list[tuple[Hashable, Scalar]] = []
    for turn in range(1, turns + 1):
        found += [(winner(a, b, 0), chance) for a, b, chance in _endings(first, turn, second.after_turn(turn - 1))]
        _require_enough_for_both(first, turn, second, turn - 1)
        found += [(winner(a, b, 1), chance) for b, a, chance in _endings(second, turn, first.after_turn(turn))]
        _require_enough_for_both(second, turn, first, turn)
    chances = gather(found)
    return Law(chances | {UNFINISHED: 1 - add_up(chances.values())})
