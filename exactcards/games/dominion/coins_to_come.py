"""The shortcut for best play: a turn that forgets all that cannot change its coins from here on.

It knows what the built-in cards look at, so it does not apply where a user's own card has an effect.
"""

from exactcards.cards.pile import Pile
from exactcards.engine.steps import Chance, Choice, Process, Stop
from exactcards.games.dominion.position import NO_CARDS, Position, Task, shuffled_deck
from exactcards.games.dominion.rules import BUYING, State, TurnRules
from exactcards.games.dominion.text_runner import InText

_NO_DECK = shuffled_deck(NO_CARDS)
_OVER = Position(NO_CARDS, _NO_DECK, NO_CARDS, BUYING)
_LIBRARY = Task("text", "Library")
# These texts give no coins, and change only the deck and the discards. The second kind also take from the supply.
_QUIET = {Task("text", card) for card in ("Harbinger", "Sentry")}
_QUIET_OR_GAINING = _QUIET | {Task("text", card) for card in ("Bandit", "Bureaucrat", "Workshop")}
# These can get at the deck without +Cards. An Artisan may gain a card that does.
_DIGGING = ("Artisan", "Cellar", "Library", "Vassal")
# These are the only other cards whose coins depend on what is left in the supply.
_MINDING_SUPPLY = ("Mine", "Poacher")


class CoinsToCome(Process[State]):
    """The event of a move is the coins that it makes sure of."""

    def __init__(self, rules: TurnRules, start: Position) -> None:
        self._rules, self._kingdom = rules, rules.kingdom
        self._actions = self._kingdom.types["Action"]
        self._drawing = {name for name, card in self._kingdom.cards.items() if card.cards or name in _DIGGING}
        self._first_supply = start.supply
        self.start = self.reduced(start)[0]

    def step(self, state: State) -> Chance[State] | Choice[State] | Stop:
        step = self._rules.step(state)
        if isinstance(step, Stop):
            return step
        moves = [
            (label, to, 0) if isinstance(to, InText) else (label, *self.reduced(to)) for label, to, _ in step.moves
        ]
        return type(step)(moves)

    def skips(self, now: Position) -> bool:
        """Return whether the next text cannot change the coins, so that all its options are equally good."""
        return self.reduced(now)[0].tasks[:1] != now.tasks[:1]

    def reduced(self, now: Position) -> tuple[Position, int]:
        """Return the position that stands for one of the real turn, and the coins that it leaves out."""
        if now.tasks is BUYING:
            return _OVER, now.coins
        if not self._needs_the_deck(now):
            now = now._replace(deck=_NO_DECK, discard=NO_CARDS)
            if not _needs_the_supply(now):
                now = now._replace(supply=self._first_supply)
            while now.tasks and now.tasks[0] in (_QUIET if _needs_the_supply(now) else _QUIET_OR_GAINING):
                now = self._rules.with_numbers_given(now._replace(tasks=now.tasks[1:], aside=NO_CARDS))
        hand, deck, discard, tasks, in_play, aside, actions, _, coins, merchants, supply = now
        if not merchants and self._is_only_drawing(now):  # then the hand only waits to be spent
            coins += sum([self._kingdom.coins[card] * count for card, count in hand])
            if not tasks:
                return _OVER, coins
            hand, actions = Pile.of({"Blank": hand.size if _LIBRARY in tasks else 0}), 0
            supply = self._first_supply
            discard = discard if _may_reshuffle(now) else NO_CARDS
        # The only card that looks at what is in play is a Treasure Map, which looks for itself.
        in_play = Pile([pair for pair in in_play if pair[0] == "Treasure Map"]) if tasks and in_play else NO_CARDS
        return Position(hand, deck, discard, tasks, in_play, aside, actions, 0, 0, merchants, supply), coins

    def _needs_the_deck(self, now: Position) -> bool:
        """Return whether a card may yet come from the deck to the hand or into play."""
        may_play = now.actions > 0
        for what, which in now.tasks:
            if what == "draw" or which in (self._drawing if what == "play" else _DIGGING):
                return True
            may_play = may_play or what == "play" or which == "Throne Room"
        return may_play and any(card in self._drawing for card, _ in now.hand)

    def _is_only_drawing(self, now: Position) -> bool:
        """Return whether no more actions will be played, and all that is left to do is to draw."""
        if not all(task.what == "draw" or task == _LIBRARY for task in now.tasks):
            return False
        if not now.actions:
            return True
        reached = [now.deck.cards, now.discard if _may_reshuffle(now) else NO_CARDS, now.aside] if now.tasks else []
        return not any(card in self._actions for pile in (now.hand, *reached) for card, _ in pile)


def _needs_the_supply(now: Position) -> bool:
    """Return whether the supply can still change the coins, when no more cards will come from the deck."""
    in_hand = [card for card, _ in now.hand] if now.actions or now.tasks else []
    return any(card in _MINDING_SUPPLY for card in [*in_hand, *(task.which for task in now.tasks)])


def _may_reshuffle(now: Position) -> bool:
    """Return whether the tasks that are left, which all draw, may use up the deck."""
    return _LIBRARY in now.tasks or sum([count for _, count in now.tasks]) > now.deck.shuffled.size
