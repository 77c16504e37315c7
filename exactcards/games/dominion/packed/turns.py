"""Playing a game one turn at a time, over all shuffles at once.

Between turns a game is its draw pile and its *holding*: the whole deck by kinds, with the counts of the cards
that the strategy or the question looks at, and of those gained from the supply. The discard pile is the deck less
the draw pile.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from math import gcd, lcm
from typing import Any, NamedTuple, TypeAlias

from exactcards.games.dominion.cards import BARON, CHAPEL, ESTATE, MONEYLENDER, POACHER, THRONE_ROOM, Card, points
from exactcards.games.dominion.model import GameSetup
from exactcards.games.dominion.packed.action_phase import PackedPlayer
from exactcards.games.dominion.packed.known_cards import USES, NeedsPlainRules, poacher_may_discard, watched_cards
from exactcards.games.dominion.packed.piles import Layout, plain_sources
from exactcards.games.dominion.position import HAND_SIZE
from exactcards.games.dominion.supply import Supply
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter

_REMEMBERED = 3_000_000  # outcomes kept for reuse, before they are dropped to bound memory


def trashed_cards(setup: GameSetup) -> list[Card]:
    return [card for card, _ in setup.strategy.trash] if CHAPEL in setup.order else []


def changing_cards(setup: GameSetup) -> list[Card]:
    """Return the cards whose number can change."""
    used = [USES[card] for card in (BARON, MONEYLENDER) if card in setup.order]
    return list(dict.fromkeys([*(card for card, _ in setup.strategy.buy), *trashed_cards(setup), *used]))


class TurnResult(NamedTuple):
    """What a question can see of one turn: its coins, and the copies played of the cards asked about."""

    coins: int
    played: tuple[int, ...]


class GamesInProgress(NamedTuple):
    """The games still followed, by (remainder of the question, holding) and draw pile, over `denominator`."""

    games: dict[tuple[Node, int], dict[int, int]]
    denominator: int


class Ending(NamedTuple):
    """One way for the action phase to end, before the plain cards in hand are valued."""

    coins: int
    buys: int
    played: tuple[int, ...]
    change: int  # of the holding
    counts: int  # of the cards that the strategy looks at
    supply: Supply
    left: int  # the watched cards in the draw pile
    split: tuple[int, int]  # the plain cards that came from the draw pile, and from the discards
    reshuffled: bool


class Outcome(NamedTuple):
    """What a turn showed and how it changed the holding, with its ways in all and for each draw pile that is left."""

    shown: TurnResult | None
    change: int
    ways: int
    ways_by_pile: list[tuple[int, int]]


# Each of these begins with its denominator.
Endings: TypeAlias = tuple[int, list[tuple[Ending, int]]]
Outcomes: TypeAlias = tuple[int, list[Outcome]]
# From a game's remainder, what a turn showed and the holding after it, to the new remainder.
Relabel: TypeAlias = Callable[[Node, Any, int], Node]


class TurnByTurn:
    """Plays turns while telling apart the counts of `owned` cards, and the plays of `played` ones.

    The game begins with `supply`. If `provinces` is given, each turn finds that many, whatever was gained before.
    """

    def __init__(
        self,
        setup: GameSetup,
        owned: Sequence[Card],
        played: Sequence[Card],
        supply: Supply,
        provinces: int | None = None,
    ) -> None:
        self._setup, self._played, self._first_supply, self._provinces = setup, played, supply, provinces
        cards = [*setup.deck, *changing_cards(setup)]
        # With extra Buys a deck can grow fast, though not past what the budget lets us follow.
        most = (sum(setup.deck.values()) + setup.turns) << 24 * any(card.buys for card in setup.order)
        watched = watched_cards(setup.order, [*trashed_cards(setup), *(card for card in played if card in cards)])
        layout = self._layout = Layout(watched, cards, most)
        self._player = PackedPlayer(layout, setup.order, 0)
        counted = list(dict.fromkeys([*setup.strategy.counted, *owned]))
        self._counters = {card: 1 << layout.bits + layout.width * i for i, card in enumerate(counted)}
        gainable = dict.fromkeys([*(card for card, _ in setup.strategy.buy), *[ESTATE] * (BARON in setup.order)])
        self._gains = {card: 1 << layout.bits + layout.width * i for i, card in enumerate(gainable, len(counted))}
        self._units = {card: layout.unit(card) + self._counters.get(card, 0) for card in [*cards, *watched]}
        self._looked_at = sum(self._counters[card] * layout.field_mask for card in setup.strategy.counted)
        self._watched = sum(layout.unit(card) * layout.field_mask for card in watched)
        self._purchases: dict[tuple[int, int, int, Supply], int] = {}
        self._endings: dict[Hashable, Endings] = {}
        self._outcomes: dict[Hashable, dict[int, Outcomes]] = {}
        self._reach: dict[int, bool] = {}  # the answers of _may_reshuffle
        self._remembered = 0

    def start(self, remainder: Node) -> GamesInProgress:
        holding = sum(self._units[card] * count for card, count in self._setup.deck.items())
        return GamesInProgress({(remainder, holding): {0: 1}}, 1)

    def owned(self, holding: int, card: Card) -> int:
        return holding // self._counters[card] & self._layout.field_mask

    def points(self, holding: int) -> int:
        """Return the victory points, if all the cards that have any are among the `owned` ones."""
        return points(partial(self.owned, holding), self._layout.size(holding & self._player.hand_mask))

    def gained(self, holding: int) -> dict[str, int]:
        return {card.name: holding // unit & self._layout.field_mask for card, unit in self._gains.items()}

    def _supply_in_reach(self, holding: int) -> Supply | None:
        """Return the supply with each pile cut down to what one turn can gain, or None if the game is over.

        Games whose piles are all larger than that can then share the outcomes of a turn.
        """
        order, count = self._setup.order, partial(self._layout.count, holding)
        supply = self._first_supply.without(self.gained(holding))
        if supply.ends_game:
            return None
        if count(POACHER) and poacher_may_discard(order, count(BARON), supply):
            raise NeedsPlainRules
        most = 1 + (1 + (THRONE_ROOM in order)) * (count(BARON) + sum(card.buys * count(card) for card in order))
        piles = {card.name: min(supply.left(card.name), most) for card in self._gains}
        return Supply().leaving(piles | ({"Province": self._provinces} if self._provinces else {}))

    def _bought(self, coins: int, buys: int, counts: int, supply: Supply) -> int:
        if (key := (coins, buys, counts, supply)) not in self._purchases:
            bought = self._setup.strategy.purchases(coins, buys, partial(self.owned, counts), supply)
            self._purchases[key] = sum(self._units[card] + self._gains[card] for card in bought)
        return self._purchases[key]

    def _may_reshuffle(self, pile: int) -> bool:
        """Return whether a turn might draw more cards than a draw pile has. If not, the discards don't matter.

        Without extra actions only one card is played. With them all may be, and a Throne Room may double any.
        """
        if pile not in self._reach:
            layout, order = self._layout, self._setup.order
            draws = sorted(card.cards for card in order for _ in range(layout.count(pile, card)))
            chains = any(layout.count(pile, card) for card in order if card.actions or card == THRONE_ROOM)
            doubled = 1 + bool(layout.count(pile, THRONE_ROOM))
            self._reach[pile] = HAND_SIZE + (doubled * sum(draws) if chains else sum(draws[-1:])) > layout.size(pile)
        return self._reach[pile]

    def _action_phase(self, draw: int, discard: int, counts: int, supply: Supply) -> Endings:
        """Return the endings of the action phase from lumped piles, and their common denominator."""
        if (key := (draw, discard, counts, supply)) not in self._endings:
            layout, player = self._layout, self._player
            player.estates = supply.left(ESTATE.name)
            player.spare = [
                (card, self.owned(counts, card) - keep if keep else layout.field_mask)
                for card, keep in self._setup.strategy.trash
                if card in trashed_cards(self._setup)
            ]
            first, second = draw & layout.field_mask, discard & layout.field_mask
            shares: Counter[tuple[Ending, int]] = Counter()
            for so_far, positions in player.finish(player.start(0, draw, discard, HAND_SIZE)):
                moved = {c: layout.count(so_far.gained, c) - layout.count(so_far.trashed, c) for c in layout.watched}
                change = sum(n * self._units[card] for card, n in moved.items())
                now = counts + sum(n * (self._units[card] & self._looked_at) for card, n in moved.items())
                estates = layout.count(so_far.gained, ESTATE)
                change, for_sale = change + estates * self._gains.get(ESTATE, 0), supply.without({ESTATE.name: estates})
                for position, weight in positions:
                    hand, pile = position & player.hand_mask, position >> layout.bits
                    split, choices = plain_sources(hand & layout.field_mask, first, second)
                    played = tuple(player.played(so_far, hand, card) for card in self._played)
                    numbers, left = (player.coins(so_far, hand), so_far.buys, played), pile & self._watched
                    ending = Ending(*numbers, change, now, for_sale, left, split, so_far.reshuffled)
                    shares[ending, so_far.orders * choices] += weight
            total = lcm(*{denominator for _, denominator in shares})
            weights = [(ending, weight * (total // denominator)) for (ending, denominator), weight in shares.items()]
            self._endings[key] = total, weights
        return self._endings[key]

    def _turn(self, pile: int, discard: int, counts: int, supply: Supply | None, observed: bool) -> Outcomes:
        """Return the outcomes of one turn. Without a supply the game is over, and nothing happens."""
        if supply is None:
            return 1, [Outcome(TurnResult(0, (0,) * len(self._played)) if observed else None, 0, 1, [(0, 1)])]
        meter().tick()
        layout = self._layout
        total, endings = self._action_phase(layout.lumped(pile), layout.lumped(discard), counts, supply)
        first, second = layout.plain(pile), layout.plain(discard)
        groups: dict[tuple[TurnResult | None, int], dict[int, int]] = defaultdict(dict)
        for (coins, buys, played, change, now, for_sale, left, split, reshuffled), weight in endings:
            if reshuffled:
                _, ways, extra = layout.draws(first, split[0])[0]
                coins, weight, left = coins + extra, weight * ways, left + second
            else:
                left += first
            targets: dict[int, dict[int, int]] = {}
            for hand, ways, extra in layout.draws(*((second, split[1]) if reshuffled else (first, split[0]))):
                target = targets.get(extra)
                if target is None:
                    gain = change + self._bought(coins + extra, buys, now, for_sale)
                    target = targets[extra] = groups[TurnResult(coins + extra, played) if observed else None, gain]
                target[left - hand] = target.get(left - hand, 0) + weight * ways
        # Ordered draws leave a large common factor, and short numbers multiply faster.
        common = gcd(total, *(gcd(*piles.values()) for piles in groups.values()))
        return total // common, [
            Outcome(shown, change, sum(piles.values()) // common, [(p, ways // common) for p, ways in piles.items()])
            for (shown, change), piles in groups.items()
        ]

    def _turns(self, holding: int, piles: dict[int, int], observed: bool) -> Iterator[tuple[int, Outcomes]]:
        """Return the weight and the outcomes of each game that has one holding."""
        counts, deck = holding & self._looked_at, holding & self._player.hand_mask
        if self._remembered > _REMEMBERED:
            self._outcomes, self._endings, self._remembered = {}, {}, 0
        supply = self._supply_in_reach(holding)
        known = self._outcomes.setdefault((counts, supply, observed), {})
        for pile, weight in piles.items():
            # Without a reshuffle the discards do not matter, so games with other decks can share the outcomes.
            discard = deck - pile if self._may_reshuffle(pile) else 0
            if (key := pile + (discard << self._layout.bits)) not in known:
                known[key] = self._turn(pile, discard, counts, supply, observed)
                self._remembered += sum([len(outcome.ways_by_pile) for outcome in known[key][1]])
            yield weight, known[key]

    def advance(
        self, progress: GamesInProgress, relabel: Relabel, *, observed: bool
    ) -> tuple[GamesInProgress, dict[Any, int]]:
        """Play one turn. ``relabel(remainder, result, holding)`` gives each game's new remainder.

        Games whose remainder is settled are dropped. Their weights come back by value, over the new denominator.
        """
        gauge, scale, size = meter(), 1, 0
        games: dict[tuple[Node, int], dict[int, int]] = {}
        settled: dict[Any, int] = defaultdict(int)
        for (remainder, holding), piles in progress.games.items():
            targets: dict[tuple[TurnResult | None, int], tuple[Node, dict[int, int] | None]] = {}
            factors: dict[int, int] = {}
            for weight, (total, outcomes) in self._turns(holding, piles, observed):
                if total not in factors:
                    if scale % total:  # a new denominator: bring all weights so far over a common one
                        factor = total // gcd(scale, total)
                        scale *= factor
                        for weights in (factors, settled, *games.values()):
                            for key in weights:
                                weights[key] *= factor
                    factors[total] = scale // total
                weight *= factors[total]
                for shown, change, all_ways, left in outcomes:
                    if (effect := (shown, change)) not in targets:
                        rest = relabel(remainder, shown, after := holding + change)
                        targets[effect] = rest, games.setdefault((rest, after), {}) if type(rest) is Term else None
                    rest, target = targets[effect]
                    if target is None:
                        settled[rest] += weight * all_ways
                        continue
                    for pile, ways in left:
                        if pile in target:
                            target[pile] += weight * ways
                        else:
                            target[pile] = weight * ways
                            size += 1
            gauge.states(size)
        common = gcd(
            progress.denominator * scale, *settled.values(), *(gcd(*piles.values()) for piles in games.values())
        )
        for weights in (settled, *games.values()):
            for key in weights:
                weights[key] //= common
        return GamesInProgress(games, progress.denominator * scale // common), settled
