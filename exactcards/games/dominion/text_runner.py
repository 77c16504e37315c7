"""Following a card's text, built in or a user's own, with the checked interpreter that `play` uses.

The player is a record. So what an instruction does is worked out once for each value of the fields that it reads.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from exactcards.cards.pile import Pile
from exactcards.engine.steps import Chance, Choice, surely
from exactcards.games.dominion.cards import Card
from exactcards.games.dominion.kingdom import Kingdom
from exactcards.games.dominion.player import Player, TrustedPlayer
from exactcards.games.dominion.position import NO_CARDS, Position, shuffled_deck
from exactcards.games.dominion.texts import text_of
from exactcards.language.functions import Function
from exactcards.language.instructions import Kind
from exactcards.language.values import SlotsNeeded
from exactcards.playing.exploring.bag_orders import BagOrder
from exactcards.playing.exploring.points import Point
from exactcards.playing.exploring.running import Runner, Setup
from exactcards.playing.exploring.stepping import Effect, Transition
from exactcards.playing.reading.inputs import Inputs
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import meter

Order = Callable[[Pile[str]], list[str]]  # one way to list the cards of any bag

_OUR_INPUTS = Inputs()  # shared, so that each built-in text is read only once


class InText(NamedTuple):
    """A state in the middle of the text that is the first task of `start`."""

    start: Position
    point: Point
    slots: tuple[int, ...]


def _whole_text(me: Player, text: Callable[[Player], object]) -> tuple[list[object], Player]:
    """The function that is followed. It is stopped at its `return`, where the result and the player are known."""
    result = text(me)
    return [result], me  # in a list, so that a number is not taken for a score and paid out


@cache
def _read(function: Callable[..., object]) -> Function:
    return _OUR_INPUTS.as_function(function, function.__name__)


def _after(transition: Transition, slots: tuple[int, ...]) -> tuple[Any, tuple[int, ...]]:
    return transition.point, tuple([number if number >= 0 else slots[~number] for number in transition.slots])


class TextRunner:
    """Follows the text of a built-in card. When it has ended, `then` gives the state in which the turn goes on."""

    player: type[Player] = TrustedPlayer

    def __init__(self, card: Card, kingdom: Kingdom, open_choices: bool, then: Callable[[Position], Position]) -> None:
        self._card, self._kingdom, self._open_choices, self._then = card, kingdom, open_choices, then
        inputs, text = self._read_text()
        arguments = [self.player(Position(NO_CARDS, shuffled_deck(NO_CARDS), NO_CARDS), kingdom), text]
        self._runner = Runner(_read(_whole_text), arguments, inputs, Setup(keeps_bottom_order=True), BagOrder())
        self._known: dict[tuple[Point, Order | None], tuple[list[int], dict[tuple[int, ...], Effect]]] = {}

    def _read_text(self) -> tuple[Inputs, object]:
        return _OUR_INPUTS, _read(text_of(self._card))

    def step(self, state: Position | InText, order: Order | None = None) -> Chance[Any] | Choice[Any]:
        """Run on to the next chance or choice, or else to the end, where the event is the cards that were drawn."""
        start, point, slots = self._entered(state) if isinstance(state, Position) else state
        tick = meter().tick
        while point.frame.depth or point.instruction.kind is not Kind.RETURN:
            tick()
            branches, is_choice, _ = self._effect(point, slots, order)
            if is_choice and self._open_choices and len(branches) > 1:
                return Choice([(n, InText(start, *_after(way, slots)), None) for n, (_, way) in enumerate(branches)])
            if not is_choice and len(branches) > 1:
                return Chance([(weight, InText(start, *_after(way, slots)), None) for weight, way in branches])
            point, slots = _after(branches[0][1], slots)
        labelled: dict[int | None, Any] = {}
        me, result = point.layout.values([self._runner.freezer.thaw(number, labelled) for number in slots])
        if result is not None:
            raise ExactCardsError(f"it returns {shown(result)}, which is not used; for coins call .plus(coins=...)")
        return surely(self._then(me.position(start)), me.drawn or None)

    def _entered(self, now: Position) -> InText:
        """Return the state at the text's start. The player's fields are the first slots, and the text is the last."""
        fields = vars(self.player(now, self._kingdom, self._open_choices)).values()
        point, slots, _ = self._runner.first
        assert point
        return InText(now, point, (*map(self._runner.freezer.number_alone, fields), slots[-1]))

    def _effect(self, point: Point, slots: tuple[int, ...], order: Order | None) -> Effect:
        """Return what an instruction does. That is remembered by the slots that it has been seen to read."""
        if (point, order) not in self._known:
            self._known[point, order] = point.with_tangled(point.named), {}
        read, effects = self._known[point, order]
        if (effect := effects.get(key := tuple([slots[slot] for slot in read]))) is None:
            try:
                effect = effects[key] = self._new_effect(point, dict(zip(read, key, strict=True)), order)
            except SlotsNeeded as needed:
                self._known[point, order] = point.with_tangled([*read, *needed.slots]), {}
                return self._effect(point, slots, order)
        return effect

    def _new_effect(self, point: Point, known: dict[int, int], order: Order | None) -> Effect:
        with self._runner.running(order):
            return self._runner.effect(point, known)
