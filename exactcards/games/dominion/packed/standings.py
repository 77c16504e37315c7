"""One player's Provinces and points after each turn, on packed piles."""

from collections import Counter
from functools import cache

from flint import fmpq

from exactcards.exact.field import Scalar
from exactcards.games.dominion.cards import POINTS
from exactcards.games.dominion.model import GameSetup
from exactcards.games.dominion.packed.turns import GamesInProgress, TurnByTurn
from exactcards.games.dominion.standings import Standing, Standings
from exactcards.games.dominion.supply import Supply
from exactcards.questions import terms
from exactcards.questions.model import gather
from exactcards.questions.terms import Node, Term


@cache
def _having(provinces: int) -> Term:
    """Return the remainder of a game that begins a turn with so many Provinces gained."""
    return terms.leaf(None, provinces)


class PackedStandings(Standings):
    def __init__(self, setup: GameSetup, supply: Supply) -> None:
        super().__init__(setup, supply)
        self.gains_one_card_a_turn = not any(card.buys for card in setup.order)
        self._player = cache(lambda left: TurnByTurn(setup, list(POINTS), (), supply, left))
        self._games = [self._player(None).start(_having(0))]

    def _play(self, turn: int, left: int | None) -> dict[Standing, Scalar]:
        player = self._player(left)
        goes_on = left is None and turn < self.setup.turns

        @cache
        def standing(remainder: Term, holding: int) -> Standing:
            gained = Counter(player.gained(holding))
            now = Standing(remainder.key, gained["Province"], player.points(holding))
            self.most_gained[turn][now.before, now.after] |= gained
            return now

        def relabel(remainder: Node, _: object, holding: int) -> Node:
            now = standing(remainder, holding)
            return remainder if goes_on and now.after < self.provinces else now

        (games, denominator), settled = player.advance(self._games[turn - 1], relabel, observed=False)
        weights = list(settled.items())
        following: dict[tuple[Node, int], dict[int, int]] = {}
        for (remainder, holding), piles in games.items():
            now = standing(remainder, holding)
            weights.append((now, sum(piles.values())))
            if (known := following.setdefault((_having(now.after), holding), piles)) is not piles:
                known.update({pile: weight + known.get(pile, 0) for pile, weight in piles.items()})
        if left is None:
            self._games.append(GamesInProgress(following, denominator))
            self.games_followed = max(self.games_followed, sum(map(len, following.values())))
        return {now: fmpq(weight, denominator) for now, weight in gather(weights).items()}
