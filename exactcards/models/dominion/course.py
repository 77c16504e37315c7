"""The course of a game, one turn at a time, over all shuffles at once.

Between turns a game is its draw pile and its *holding*: the whole deck by kinds, with the counts of the cards
that the strategy or the question looks at. The discard pile is the difference.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from math import gcd, perm
from typing import Any, NamedTuple, TypeAlias

from exactcards.core.terms import Node, Term
from exactcards.limits import meter
from exactcards.models.dominion.cards import BARON, CHAPEL, MONEYLENDER, THRONE_ROOM, USES, Card
from exactcards.models.dominion.piles import Layout
from exactcards.models.dominion.play import Player, watched_cards
from exactcards.models.dominion.strategy import Strategy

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


# What a turn can lead to: what it showed, the change of holding, and the draw piles left, with their ways.
Outcome: TypeAlias = tuple[Seen | None, int, list[tuple[int, int]]]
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
        self._outcomes: dict[Hashable, tuple[int, list[Outcome]]] = {}
        self._reach: dict[int, int] = {}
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
        return bool(self._reach[pile])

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
                    split = min(hand & layout.slot, first), max(0, (hand & layout.slot) - first)
                    played = tuple(player.played(table, hand, card) for card in self._played)
                    share = table.orders * perm(first, split[0]) * perm(second, split[1])
                    ending = player.coins(table, hand), table.buys, played, change, now, pile & self._watched
                    shares[ending, split, table.reshuffled, share] += weight
            total = 1
            for *_, share in shares:
                total *= share // gcd(total, share)
            self._endings[draw, discard, counts] = (
                total,
                [(*k[:3], w * (total // k[3])) for k, w in shares.items()],
            )
        return self._endings[draw, discard, counts]

    def _turn(self, pile: int, discard: int, counts: int, observed: bool) -> tuple[int, list[Outcome]]:
        """Return the outcomes of one turn, and their common denominator."""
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
        return total, [(seen, gain, list(piles.items())) for (seen, gain), piles in groups.items()]

    def _turns(self, holding: int, piles: dict[int, int], observed: bool) -> Iterator[tuple[int, int, list[Outcome]]]:
        counts, deck = holding & self._looked_at, holding & self._player.hand_mask
        for pile, weight in piles.items():
            if self._may_reshuffle(pile):
                yield weight, *self._turn(pile, deck - pile, counts, observed)
                continue
            key = pile, counts, observed
            if key not in self._outcomes:
                if self._remembered > _REMEMBERED:
                    self._outcomes, self._endings, self._remembered = {}, {}, 0
                self._outcomes[key] = self._turn(pile, 0, counts, observed)
                self._remembered += sum(len(left) for *_, left in self._outcomes[key][1])
            yield weight, *self._outcomes[key]

    def advance(self, front: Front, relabel: Relabel, *, observed: bool) -> tuple[Front, dict[Any, int]]:
        """Play one turn. ``relabel(remainder, seen, holding)`` gives each game's new remainder.

        Games whose remainder is settled leave the front. Their weights come back by value, over the new total.
        """
        gauge, scale, size = meter(), 1, 0
        games: dict[tuple[Node, int], dict[int, int]] = {}
        settled: dict[Any, int] = defaultdict(int)
        for (remainder, holding), piles in front.games.items():
            targets: dict[tuple[Seen | None, int], tuple[Node, dict[int, int] | None]] = {}
            for weight, total, outcomes in self._turns(holding, piles, observed):
                if scale % total:  # a new denominator: bring all weights so far over a common one
                    factor = total // gcd(scale, total)
                    scale *= factor
                    for weights in (settled, *games.values()):
                        for key in weights:
                            weights[key] *= factor
                weight *= scale // total
                for seen, gain, left in outcomes:
                    if (seen, gain) not in targets:
                        rest = relabel(remainder, seen, holding + gain)
                        going = games.setdefault((rest, holding + gain), {}) if type(rest) is Term else None
                        targets[seen, gain] = rest, going
                    rest, target = targets[seen, gain]
                    if target is None:
                        settled[rest] += weight * sum(ways for _, ways in left)
                        continue
                    get, size = target.get, size - len(target)
                    for pile, ways in left:
                        target[pile] = get(pile, 0) + weight * ways
                    size += len(target)
                gauge.states(size)
        common = gcd(front.total * scale, *settled.values(), *(gcd(*piles.values()) for piles in games.values()))
        for weights in (settled, *games.values()):
            for key in weights:
                weights[key] //= common
        return Front(games, front.total * scale // common), settled
