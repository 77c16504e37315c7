"""The action phase of one turn, played from every possible draw at once. rules.py and texts.py say it more plainly.

Cards that no action looks at are *plain*. They are drawn as one kind, and valued only afterwards. Weights count
ordered draws, so they stay whole numbers, and all positions that share a TurnSoFar share its denominator.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import perm
from typing import NamedTuple, TypeAlias

from exactcards.games.dominion.cards import (
    BARON,
    CHAPEL,
    MERCHANT,
    MONEYLENDER,
    SILVER,
    THRONE_ROOM,
    Card,
)
from exactcards.games.dominion.packed.known_cards import BONUS, USES
from exactcards.games.dominion.packed.piles import Layout
from exactcards.runtime.limits import meter

_CHAPEL_TRASHES = 4


class TurnSoFar(NamedTuple):
    """All of a turn's state but the hand and the draw pile. Piles are packed as in Layout."""

    discard: int
    left: int  # cards in the draw pile
    actions: int = 1
    coins: int = 0
    buys: int = 1
    merchants: int = 0
    played: int = 0
    gone: int = 0  # cards that have left the hand
    trashed: int = 0
    gained: int = 0
    dealt: int = 0
    reshuffled: bool = False
    orders: int = 1  # the ways to make all draws so far: the denominator


# A position is a hand and a draw pile in one int, with the pile in the higher bits. So a draw is a single addition:
# to move the cards h, add h - (h << bits). Each position is mapped to the number of ordered draws that lead to it.
Positions: TypeAlias = dict[int, int]
Layer: TypeAlias = dict[TurnSoFar, Positions]


class PackedPlayer:
    """Plays actions in a fixed order.

    `spare` is how many of each card Chapel may trash, in order. The supply has so many `estates` for Baron to gain.
    """

    def __init__(self, layout: Layout, order: Sequence[Card], estates: int) -> None:
        self.layout, self.order, self.estates = layout, order, estates
        self.spare: Sequence[tuple[Card, int]] = ()
        self.hand_mask = (1 << layout.bits) - 1
        self._choices: dict[int, tuple[int, int] | None] = {}
        self._moves: dict[tuple[int, int], list[tuple[int, int]]] = {}
        self._picks_cards = [card in (BARON, CHAPEL, MONEYLENDER) for card in order]

    def choice(self, hand: int) -> tuple[int, int] | None:
        """Return the place in the order of the action to play, and how many times it takes effect."""
        if hand not in self._choices:
            held = [place for place, card in enumerate(self.order) if self.layout.count(hand, card)]
            doubled = bool(held) and self.order[held[0]] == THRONE_ROOM
            self._choices[hand] = (held[doubled], 1 + doubled) if len(held) > doubled else None
        return self._choices[hand]

    def _played(self, so_far: TurnSoFar, hand: int, card: Card, times: int) -> TurnSoFar:
        """Return the turn after an action, but for the cards that it draws."""
        layout = self.layout
        laid = layout.unit(card) + (layout.unit(THRONE_ROOM) if times == 2 else 0)
        hand -= laid
        coins, discarded, trashed, gained = card.coins * times, 0, 0, 0
        if card in BONUS:
            used = min(times, layout.count(hand, USES[card]))
            coins, unit = BONUS[card] * used, layout.unit(USES[card])
            if card == BARON:
                discarded, gained = unit * used, unit * min(times - used, self.estates - so_far.gained // unit)
            else:
                trashed = unit * used
        elif card == CHAPEL:
            room = _CHAPEL_TRASHES * times
            for victim, spare in self.spare:
                spare += layout.count(so_far.gained, victim) - layout.count(so_far.trashed + trashed, victim)
                taken = max(0, min(room, spare, layout.count(hand - trashed, victim)))
                trashed += layout.unit(victim) * taken
                room -= taken
        return so_far._replace(
            discard=so_far.discard + discarded + gained,
            actions=so_far.actions - 1 + card.actions * times,
            coins=so_far.coins + coins,
            buys=so_far.buys + card.buys * times,
            merchants=so_far.merchants + times * (card == MERCHANT),
            played=so_far.played + laid,
            gone=so_far.gone + laid + discarded + trashed,
            trashed=so_far.trashed + trashed,
            gained=so_far.gained + gained,
        )

    def _draw(
        self, so_far: TurnSoFar, positions: Iterable[tuple[int, int]], cards: int, removed: int, into: Layer
    ) -> None:
        """Draw cards in some positions, after `removed` has left the hand, and add the results to a layer."""
        layout, bits, mask = self.layout, self.layout.bits, self.hand_mask
        left = so_far.left
        if cards > left and so_far.discard:  # the whole pile is drawn, and the discards become the next one
            fresh = so_far.discard << bits
            positions = [((position & mask) + (position >> bits) + fresh, w) for position, w in positions]
            so_far = so_far._replace(discard=0, reshuffled=True)
            cards, left = cards - left, layout.size(fresh >> bits)
        cards = min(cards, left)
        target = into.setdefault(so_far._replace(left=left - cards, orders=so_far.orders * perm(left, cards)), {})
        get, known = target.get, self._moves
        for position, weight in positions:
            pile = position >> bits
            moves = known.get((pile, cards))
            if moves is None:
                moves = known[pile, cards] = [(h - (h << bits), w) for h, w, _ in layout.draws(pile, cards)]
            position -= removed
            for change, ways in moves:
                after = position + change
                target[after] = get(after, 0) + weight * ways

    def start(self, hand: int, draw: int, discard: int, cards: int, note: int = 0) -> Layer:
        """Return the first hands. `note` masks the fields whose counts in them are to be remembered."""
        layer: Layer = {}
        self._draw(
            TurnSoFar(discard, self.layout.size(draw)), [(hand + (draw << self.layout.bits), 1)], cards, 0, layer
        )
        if not note:
            return layer
        noted: Layer = defaultdict(dict)
        for so_far, positions in layer.items():
            for position, weight in positions.items():
                noted[so_far._replace(dealt=position & note)][position] = weight
        return noted

    def step(self, so_far: TurnSoFar, positions: Positions, into: Layer) -> Iterable[tuple[int, int]]:
        """Play one action in each position that has one, and return the others, where the phase is over."""
        if not so_far.actions:
            return positions.items()
        mask, choices = self.hand_mask, self._choices
        by_choice = defaultdict(list)
        for item in positions.items():
            hand = item[0] & mask
            choice = choices[hand] if hand in choices else self.choice(hand)
            by_choice[choice, hand if choice and self._picks_cards[choice[0]] else 0].append(item)
        for (choice, hand), items in by_choice.items():
            if choice:
                card = self.order[choice[0]]
                after = self._played(so_far, hand, card, choice[1])
                self._draw(after, items, card.cards * choice[1], after.gone - so_far.gone, into)
        return by_choice.get((None, 0), ())

    def finish(self, layer: Layer) -> Iterator[tuple[TurnSoFar, Iterable[tuple[int, int]]]]:
        """Play the phase out, and return its final positions with their weights."""
        gauge = meter()
        while layer:
            following: Layer = {}
            for so_far, positions in layer.items():
                gauge.tick()
                yield so_far, self.step(so_far, positions, following)
            gauge.states(sum(map(len, following.values())))
            layer = following

    def coins(self, so_far: TurnSoFar, hand: int) -> int:
        """Return the coins at the end of the phase, but for those of plain cards."""
        bonus = so_far.merchants if so_far.merchants and self.layout.count(hand, SILVER) else 0
        return so_far.coins + bonus + self.layout.coins(hand)

    def played(self, so_far: TurnSoFar, hand: int, card: Card) -> int:
        """Return the copies of a watched card that are in play at the end of the turn."""
        is_treasure = self.layout.coins(self.layout.unit(card)) if card in self.layout.watched else 0
        return self.layout.count(hand if is_treasure else so_far.played, card)
