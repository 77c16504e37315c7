"""Running the effects of a user's own cards."""

from collections.abc import Mapping, Set
from typing import Any

from exactcards.cards.deck import Deck
from exactcards.cards.vocabulary import Vocabulary, current_vocabulary
from exactcards.engine.replay import Replay, current_replay
from exactcards.games.dominion.cards import Card, is_own
from exactcards.language.changes import made_outside
from exactcards.playing.reading.inputs import Inputs
from exactcards.runtime.context import setting
from exactcards.runtime.errors import ExactCardsError, located, shown


class OwnTexts:
    """Each effect is read as a game's function is, so it is exact, and cannot use `random` or change a global."""

    def __init__(self, cards: Mapping[str, Card], types: Mapping[str, Set[str]]) -> None:
        self._cards, self._inputs, self._words = cards, Inputs(self._as_name), Vocabulary()
        self._effects = {}
        for name, card in cards.items():
            if card.effect and is_own(card):
                with located(f"the effect of {name}"):
                    self._effects[name] = self._inputs.constant(card.effect, getattr(card.effect, "__name__", "it"))
        self._words.learn_deck(Deck(dict.fromkeys(cards, 1), {tag: sorted(own) for tag, own in types.items()}, None))

    def _as_name(self, value: object) -> object:
        """Return a Card that an effect refers to as its name, which is what the piles hold."""
        if isinstance(value, Card) and self._cards.get(value.name) != value:
            raise ExactCardsError(f"{value} is no card of this game; list it in the deck, if need be with the count 0")
        return value.name if isinstance(value, Card) else value

    def run(self, card: str, player: Any, replay: Replay) -> None:
        """Run a card's effect, and raise if it has named a card that does not exist."""
        with (
            located(f"the effect of {card}"),
            setting(made_outside, self._inputs.constants),
            setting(current_vocabulary, self._words),
            setting(current_replay, replay),
        ):
            if (result := self._effects[card](player)) is not None:
                raise ExactCardsError(f"it returns {shown(result)}, which is not used; for coins call .plus(coins=...)")
            for question in self._words.new:
                if slip := self._words.slip_in(question):
                    raise slip
            self._words.new.clear()
            player.position()  # checks the cards that the effect has added, while an error still names the effect
