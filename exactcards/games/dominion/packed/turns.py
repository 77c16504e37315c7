"""The course of a game, one turn at a time, over all shuffles at once.

Between turns a game is its draw pile and its *holding*: the whole deck by kinds, with the counts of the cards
that the strategy or the question looks at. The discard pile is the difference.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import gcd, lcm
from typing import Any, NamedTuple, TypeAlias

from exactcards.games.dominion.cards import BARON, CHAPEL, MONEYLENDER, THRONE_ROOM, USES, Card
from exactcards.games.dominion.packed.action_phase import Player, watched_cards
from exactcards.games.dominion.packed.piles import Layout, plain_sources
from exactcards.games.dominion.strategy import Strategy
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter

HAND = 5
_REMEMBERED = 3_000_000  # outcomes kept for reuse, before they are dropped to bound memory


@dataclass(frozen=True)
class Rules:
    deck: dict[Card, int]
    strategy: Strategy
    order: list[Card]
    turns: int

    @property
    def trashed(self) -> list[Card]:
        return [card for card, _ in self.strategy.trash] if CHAPEL in self.order else []

    @property
    def changing(self) -> list[Card]:
        """The cards whose number can change."""
        used = [USES[card] for card in (BARON, MONEYLENDER) if card in self.order]
        return list(dict.fromkeys([*(card for card, _ in self.strategy.buy), *self.trashed, *used]))


class Seen(NamedTuple):
    """What a question can see of one turn: its coins, and the copies played of the cards asked about."""

    coins: int
    played: tuple[int, ...]


class Front(NamedTuple):
    """The games still followed, by (remainder of the question, holding) and draw pile, over `total`."""

    games: dict[tuple[Node, int], dict[int, int]]
    total: int


# A denominator, and for each (what the turn showed, change of holding): its ways in all, and by draw pile left.
Outcomes: TypeAlias = tuple[int, list[tuple[tuple[Seen | None, int], int, list[tuple[int, int]]]]]
Relabel: TypeAlias = Callable[[Node, Any, int], Node]


class Course:
    """Plays turns while telling apart the counts of `owned` cards, and the plays of `played` ones."""

    def __init__(self, rules: Rules, owned: Sequence[Card], played: Sequence[Card]) -> None:
        self._rules, self._played = rules, played
        cards = [*rules.deck, *rules.changing]
        # With extra Buys a deck can grow fast, though not past what the budget lets us follow.
        most = (sum(rules.deck.values()) + rules.turns) << 24 * any(card.buys for card in rules.order)
        watched = watched_cards(rules.order, [*rules.trashed, *(card for card in played if card in cards)])
        layout = self._layout = Layout(watched, cards, most)
        self._player = Player(layout, rules.order)
        counted = list(dict.fromkeys([*rules.strategy.counted, *owned]))
        self._counters = {card: 1 << layout.bits + layout.width * i for i, card in enumerate(counted)}
        self._units = {card: layout.unit(card) + self._counters.get(card, 0) for card in [*cards, *watched]}
        self._looked_at = sum(self._counters[card] * layout.slot for card in rules.strategy.counted)
        self._watched = sum(layout.unit(card) * layout.slot for card in watched)
        self._purchases: dict[tuple[int, int, int], int] = {}
        self._endings: dict[Hashable, tuple[int, list[Any]]] = {}
        self._outcomes: dict[Hashable, dict[int, Outcomes]] = {}
        self._reach: dict[int, bool] = {}
        self._remembered = 0

    def start(self, remainder: Node) -> Front:
        holding = sum(self._units[card] * count for card, count in self._rules.deck.items())
        return Front({(remainder, holding): {0: 1}}, 1)

    def owned(self, holding: int, card: Card) -> int:
        return holding // self._counters[card] & self._layout.slot

    def _bought(self, coins: int, buys: int, counts: int) -> int:
        if (coins, buys, counts) not in self._purchases:
            owned = {card: self.owned(counts, card) for card in self._rules.strategy.counted}
            bought = self._rules.strategy.purchases(coins, buys, owned)
            self._purchases[coins, buys, counts] = sum(self._units[card] for card in bought)
        return self._purchases[coins, buys, counts]

    def _may_reshuffle(self, pile: int) -> bool:
        if pile not in self._reach:
            layout, order = self._layout, self._rules.order
            draws = sorted(card.cards for card in order for _ in range(layout.count(pile, card)))
            chains = any(layout.count(pile, card) for card in order if card.actions or card == THRONE_ROOM)
            doubled = 1 + bool(layout.count(pile, THRONE_ROOM))
            self._reach[pile] = HAND + (doubled * sum(draws) if chains else sum(draws[-1:])) > layout.size(pile)
        return self._reach[pile]

    def _action_phase(self, draw: int, discard: int, counts: int) -> tuple[int, list[Any]]:
        """Return the endings of the action phase from lumped piles, and their common denominator."""
        if (draw, discard, counts) not in self._endings:
            layout, player = self._layout, self._player
            player.spare = [
                (card, self.owned(counts, card) - keep if keep else layout.slot)
                for card, keep in self._rules.strategy.trash
                if card in self._rules.trashed
            ]
            first, second = draw & layout.slot, discard & layout.slot
            shares: Counter[tuple[Any, ...]] = Counter()
            for table, positions in player.finish(player.start(0, draw, discard, HAND)):
                moved = {c: layout.count(table.gained, c) - layout.count(table.trashed, c) for c in layout.watched}
                change = sum(n * self._units[card] for card, n in moved.items())
                now = counts + sum(n * (self._units[card] & self._looked_at) for card, n in moved.items())
                for position, weight in positions:
                    hand, pile = position & player.hand_mask, position >> layout.bits
                    split, choices = plain_sources(hand & layout.slot, first, second)
                    played = tuple(player.played(table, hand, card) for card in self._played)
                    ending = player.coins(table, hand), table.buys, played, change, now, pile & self._watched
                    shares[ending, split, table.reshuffled, table.orders * choices] += weight
            total = lcm(*{share for *_, share in shares})
            self._endings[draw, discard, counts] = (
                total,
                [(*k[:3], w * (total // k[3])) for k, w in shares.items()],
            )
        return self._endings[draw, discard, counts]

    def _turn(self, pile: int, discard: int, counts: int, observed: bool) -> Outcomes:
        """Return the outcomes of one turn."""
        meter().tick()
        layout = self._layout
        total, endings = self._action_phase(layout.lumped(pile), layout.lumped(discard), counts)
        first, second = layout.plain(pile), layout.plain(discard)
        groups: dict[tuple[Seen | None, int], dict[int, int]] = defaultdict(dict)
        for (coins, buys, played, change, now, left), split, reshuffled, weight in endings:
            if reshuffled:
                _, ways, extra = layout.draws(first, split[0])[0]
                coins, weight, left = coins + extra, weight * ways, left + second
            else:
                left += first
            targets: dict[int, dict[int, int]] = {}
            for hand, ways, extra in layout.draws(*((second, split[1]) if reshuffled else (first, split[0]))):
                target = targets.get(extra)
                if target is None:
                    gain = change + self._bought(coins + extra, buys, now)
                    target = targets[extra] = groups[Seen(coins + extra, played) if observed else None, gain]
                target[left - hand] = target.get(left - hand, 0) + weight * ways
        # Ordered draws leave a large common factor, and short numbers multiply faster.
        common = gcd(total, *(gcd(*piles.values()) for piles in groups.values()))
        return total // common, [
            (effect, sum(piles.values()) // common, [(left, ways // common) for left, ways in piles.items()])
            for effect, piles in groups.items()
        ]

    def _turns(self, holding: int, piles: dict[int, int], observed: bool) -> Iterator[tuple[int, Outcomes]]:
        """Return the weight and the outcomes of each game that has one holding."""
        counts, deck = holding & self._looked_at, holding & self._player.hand_mask
        if self._remembered > _REMEMBERED:
            self._outcomes, self._endings, self._remembered = {}, {}, 0
        known = self._outcomes.setdefault((counts, observed), {})
        for pile, weight in piles.items():
            if pile in known:
                yield weight, known[pile]
            elif self._may_reshuffle(pile):
                yield weight, self._turn(pile, deck - pile, counts, observed)
            else:  # the rest of the deck does not matter, so other games can share these
                known[pile] = self._turn(pile, 0, counts, observed)
                self._remembered += sum(len(left) for *_, left in known[pile][1])
                yield weight, known[pile]

    def advance(self, front: Front, relabel: Relabel, *, observed: bool) -> tuple[Front, dict[Any, int]]:
        """Play one turn. ``relabel(remainder, seen, holding)`` gives each game's new remainder.

        Games whose remainder is settled leave the front. Their weights come back by value, over the new total.
        """
        gauge, scale, size = meter(), 1, 0
        games: dict[tuple[Node, int], dict[int, int]] = {}
        settled: dict[Any, int] = defaultdict(int)
        for (remainder, holding), piles in front.games.items():
            targets: dict[tuple[Seen | None, int], tuple[Node, dict[int, int] | None]] = {}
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
                for effect, all_ways, left in outcomes:
                    if effect not in targets:
                        after = holding + effect[1]
                        rest = relabel(remainder, effect[0], after)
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
        common = gcd(front.total * scale, *settled.values(), *(gcd(*piles.values()) for piles in games.values()))
        for weights in (settled, *games.values()):
            for key in weights:
                weights[key] //= common
        return Front(games, front.total * scale // common), settled
