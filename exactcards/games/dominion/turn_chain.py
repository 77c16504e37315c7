"""One turn as a state graph, with every card told apart: the reference method."""

from typing import NamedTuple, TypeAlias

from flint import fmpq

from exactcards.games.chain.chain import Chain
from exactcards.games.dominion.packed.action_phase import Layer, Table, watched_cards
from exactcards.games.dominion.packed.turn_questions import Setup
from exactcards.runtime.errors import ExactCardsError

Pile: TypeAlias = tuple[tuple[str, int], ...]


class TurnState(NamedTuple):
    """Piles are pairs of a name and a count. `coins` includes the treasures in hand. `hand` is None at first."""

    hand: Pile | None
    draw: Pile
    discard: Pile
    played: Pile
    actions: int
    coins: int
    buys: int
    merchants: int

    def __str__(self) -> str:
        if self.hand is None:
            return "start"
        return ", ".join(f"{count} {name}" for name, count in self.hand) + f" ({self.coins} coins)"


def turn_chain(setup: Setup) -> Chain:
    """Return the chain whose first step deals the hand, and whose other steps each play an action."""
    if setup.symbolic:
        raise ExactCardsError("the states of a turn are counts of cards, so .chain() needs numbers for all counts")
    player = setup.player(watched_cards(setup.order, setup.cards), setup.draw)
    layout = player.layout
    packed: dict[TurnState, tuple[Table, int]] = {}

    def pile(cards: int) -> Pile:
        return tuple((card.name, count) for card in layout.watched if (count := layout.count(cards, card)))

    def moves(layer: Layer) -> list[tuple[TurnState, fmpq]]:
        found = []
        for table, positions in layer.items():
            for position, weight in positions.items():
                hand = position & player.hand_mask
                piles = pile(hand), pile(position >> layout.bits), pile(table.discard), pile(table.played)
                state = TurnState(*piles, table.actions, player.coins(table, hand), table.buys, table.merchants)
                packed[state] = table._replace(orders=1), position
                found.append((state, fmpq(weight, table.orders)))
        return found

    hand, draw, discard = (layout.pack(cards) for cards in (setup.hand, setup.draw, setup.discard))

    def step(state: TurnState) -> list[tuple[TurnState, fmpq]]:
        if state.hand is None:
            return moves(player.start(hand, draw, discard, setup.size))
        table, position = packed[state]
        layer: Layer = {}
        player.step(table, {position: 1}, layer)
        return moves(layer)

    return Chain(TurnState(None, pile(draw), pile(discard), (), 1, 0, 1, 0), step)
