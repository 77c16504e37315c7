"""The cards, as data, and the order in which actions are played."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from exactcards.numbers.exact import listed, whole
from exactcards.questions.game_object import in_queries
from exactcards.runtime.errors import ExactCardsError, shown, suggestion
from exactcards.text.csv_input import tidy


@in_queries("name", "cost", "cards", "actions", "coins", "buys")
@dataclass(frozen=True)
class Card:
    """An action of your own, with fixed effects. It stands wherever a card's name can.

    >>> from exactcards import E, dominion
    >>> grounds = Card("Hunting Grounds", 6, cards=4)
    >>> E(dominion.turn({"Copper": 7, "Estate": 3, grounds: 1}).coins)
    49/11
    """

    name: str
    cost: int
    _: KW_ONLY
    cards: int = 0
    actions: int = 0
    coins: int = 0
    buys: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise ExactCardsError(f"a card's name must be text, not {shown(self.name)}")
        if type(self) is Card and _key(self.name) in _BY_NAME:
            raise ExactCardsError(f"{self.name!r} is a built-in card; give your own card another name")
        for field in ("cost", "cards", "actions", "coins", "buys"):
            object.__setattr__(self, field, whole(getattr(self, field), f"the {field} of {self.name}"))

    def __hash__(self) -> int:
        return hash(self.name)

    def __lt__(self, other: "Card") -> bool:
        return self.name < other.name

    def __str__(self) -> str:
        return self.name


class _Action(Card):
    """A built-in action. What a few of them do beyond their numbers is in rules.py."""


class _Passive(Card):
    """A treasure, or a card that does nothing in a turn."""


def is_action(card: Card) -> bool:
    return type(card) is not _Passive


def treasure_value(card: Card) -> int:
    return 0 if is_action(card) else card.coins


COPPER = _Passive("Copper", 0, coins=1)
SILVER = _Passive("Silver", 3, coins=2)
GOLD = _Passive("Gold", 6, coins=3)
ESTATE = _Passive("Estate", 2)
BLANK = _Passive("Blank", 0)
SMITHY = _Action("Smithy", 4, cards=3)
BARON = _Action("Baron", 4, buys=1)
CHAPEL = _Action("Chapel", 2)
MERCHANT = _Action("Merchant", 3, cards=1, actions=1)
MONEYLENDER = _Action("Moneylender", 4)
THRONE_ROOM = _Action("Throne Room", 4)

CARDS = (
    *(COPPER, SILVER, GOLD, ESTATE, BLANK, SMITHY, BARON, CHAPEL, MERCHANT, MONEYLENDER, THRONE_ROOM),
    _Passive("Platinum", 9, coins=5),
    _Passive("Duchy", 5),
    _Passive("Province", 8),
    _Passive("Colony", 11),
    _Passive("Gardens", 4),
    _Passive("Curse", 0),
    _Action("Village", 3, cards=1, actions=2),
    _Action("Festival", 5, actions=2, coins=2, buys=1),
    _Action("Laboratory", 5, cards=2, actions=1),
    _Action("Market", 5, cards=1, actions=1, coins=1, buys=1),
    _Action("Poacher", 4, cards=1, actions=1, coins=1),
    _Action("Council Room", 5, cards=4, buys=1),
    _Action("Moat", 2, cards=2),
    _Action("Militia", 4, coins=2),
    _Action("Witch", 5, cards=2),
    _Action("Woodcutter", 3, coins=2, buys=1),
)
BONUS: dict[Card, int] = {BARON: 4, MONEYLENDER: 3}  # coins, for an Estate discarded or a Copper trashed
USES: dict[Card, Card] = {BARON: ESTATE, MONEYLENDER: COPPER, MERCHANT: SILVER}
LETTERS = {
    "1": COPPER,
    "2": SILVER,
    "3": GOLD,
    "E": ESTATE,
    "e": ESTATE,
    "S": SMITHY,
    "c": CHAPEL,
    "X": BLANK,
}
STARTING_DECK = {COPPER: 7, ESTATE: 3}


def _key(name: str) -> str:
    return tidy(name).casefold().replace(" ", "")


def _by_name(cards: Iterable[Card]) -> dict[str, Card]:
    names: dict[str, Card] = {}
    for card in cards:
        key = _key(card.name)
        plurals = [key + "s", key + "es"] if key.endswith(("ch", "s")) else [key + "s"]
        names |= dict.fromkeys([*plurals, *([key[:-1] + "ies"] if key.endswith("y") else [])], card)
    return names | {_key(card.name): card for card in cards}


_BY_NAME = _by_name(CARDS)


class Catalogue:
    """Finds cards by name: the built-in ones, and a user's own among the arguments of one model."""

    def __init__(self, *arguments: object) -> None:
        own: dict[str, Card] = {}
        waiting = list(arguments)
        for item in waiting:
            if isinstance(item, dict | list | tuple | set):
                waiting += item
            elif type(item) is Card and own.setdefault(_key(item.name), item) != item:
                raise ExactCardsError(f"two different cards are named {item.name!r}; rename one")
        self._names = _by_name(list(own.values())) | _BY_NAME

    def find(self, card: object) -> Card:
        """Return a card given by itself or by name, in any letter case, singular or plural."""
        if isinstance(card, Card):
            if self._names.setdefault(_key(card.name), card) != card:
                raise ExactCardsError(f"two different cards are named {card.name!r}; rename one")
            return card
        if isinstance(card, str) and (found := self._names.get(_key(card)) or LETTERS.get(card)):
            return found
        hint = suggestion(card, dict.fromkeys(known.name for known in self._names.values()))
        raise ExactCardsError(
            f"{shown(card)} is not a card that we model; {hint} (dominion.Card defines one with fixed effects)"
        )


def _default_place(card: Card) -> tuple[Any, ...]:
    if card == THRONE_ROOM:
        return (0,)
    if card.actions:
        return 1, -card.actions, -card.cards, card.name
    return 2, -card.cards, -BONUS.get(card, card.coins), card.name


def play_order(present: Iterable[Card], play: object, catalogue: Catalogue) -> list[Card]:
    """Return the actions among some cards that get played, the most urgent first."""
    actions = set(filter(is_action, present))
    if play is None:
        return sorted(actions, key=_default_place)
    order = [catalogue.find(card) for card in listed(play, "play")]
    for place, card in enumerate(order):
        if not is_action(card):
            raise ExactCardsError(f"play lists {card}, which is no action; treasures are always played")
        if card in order[:place]:
            raise ExactCardsError(f"play lists {card} twice; each is played as often as it can be, so list it once")
    return [card for card in order if card in actions]


def watched_cards(order: list[Card], others: Iterable[Card]) -> list[Card]:
    """Return the cards that a turn tells apart: the actions, those that they use, and any others."""
    return list(dict.fromkeys([*order, *(USES[card] for card in order if card in USES), *others]))
