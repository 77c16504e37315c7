"""Dominion played with lists of card names, over every order of every shuffle."""

from collections import Counter
from fractions import Fraction

TREASURES = {"Copper": 1, "Silver": 2, "Gold": 3, "Platinum": 5}
BLANKS = ["Estate", "Duchy", "Province", "Colony", "Gardens", "Curse"]
# In the default order of play: cards, actions, coins, buys.
ACTIONS = {
    "Throne Room": (0, 0, 0, 0),
    "Village": (1, 2, 0, 0),
    "Festival": (0, 2, 2, 1),
    "Laboratory": (2, 1, 0, 0),
    "Market": (1, 1, 1, 1),
    "Merchant": (1, 1, 0, 0),
    "Poacher": (1, 1, 1, 0),
    "Council Room": (4, 0, 0, 1),
    "Smithy": (3, 0, 0, 0),
    "Moat": (2, 0, 0, 0),
    "Witch": (2, 0, 0, 0),
    "Baron": (0, 0, 0, 1),
    "Moneylender": (0, 0, 0, 0),
    "Militia": (0, 0, 2, 0),
    "Woodcutter": (0, 0, 2, 1),
    "Chapel": (0, 0, 0, 0),
}
COSTS = {"Copper": 0, "Estate": 2, "Silver": 3, "Village": 3, "Smithy": 4, "Duchy": 5, "Market": 5, "Gold": 6}
PILES = {"Copper": 46, "Silver": 40, "Gold": 30, "Platinum": 12, "kingdom": 10}
PILES |= dict.fromkeys(["Estate", "Duchy", "Province", "Colony", "Gardens"], 8)


class Supply:
    """The piles beside some players' decks."""

    def __init__(self, *decks):
        self.taken = sum((Counter(deck) - Counter(Copper=7, Estate=3) for deck in decks), Counter())

    def left(self, card):
        return max(0, PILES.get(card, PILES["kingdom"]) - self.taken[card])

    def gain(self, pile, card):
        if self.left(card):
            pile.append(card)
            self.taken[card] += 1

    def empty_piles(self):
        return sum(not self.left(card) for card in self.taken)

    def is_over(self):
        return self.empty_piles() >= 3 or not self.left("Province") or not self.left("Colony")


def every_order(play):
    """Yield what `play(take)` returns, with its chance, for every way that `take(pile)` can give the top card."""
    scripts = [()]
    while scripts:
        script, made, chance = scripts.pop(), [], Fraction(1)

        def take(pile, script=script, made=made):
            nonlocal chance
            if len(made) < len(script):
                card = script[len(made)]
            else:
                card, *others = sorted(set(pile))
                scripts.extend((*made, other) for other in others)
            chance *= Fraction(pile.count(card), len(pile))
            made.append(card)
            pile.remove(card)
            return card

        yield play(take), chance


class Player:
    def __init__(self, take, draw, discard=(), order=None, trash=()):
        self.take, self.pile, self.discard = take, list(draw), list(discard)
        self.order, self.trash = list(ACTIONS) if order is None else order, trash
        self.hand, self.played, self.supply = [], [], Supply([*draw, *discard])

    def owned(self, card):
        return (self.pile + self.discard + self.hand + self.played).count(card)

    def draw(self, cards):
        for _ in range(cards):
            if not self.pile:
                self.pile, self.discard = self.discard, []
            if self.pile:
                self.hand.append(self.take(self.pile))
                self.seen.append(self.hand[-1])

    def resolve(self, card):
        cards, actions, coins, buys = ACTIONS[card]
        self.actions, self.coins, self.buys = self.actions + actions, self.coins + coins, self.buys + buys
        self.draw(cards)
        self.merchants += card == "Merchant"
        if card == "Baron":
            if "Estate" in self.hand:
                self.hand.remove("Estate")
                self.discard.append("Estate")
                self.coins += 4
            else:
                self.supply.gain(self.discard, "Estate")
        if card == "Moneylender" and "Copper" in self.hand:
            self.hand.remove("Copper")
            self.coins += 3
        for _ in range(4 * (card == "Chapel")):
            victims = [name for name, keep in self.trash if name in self.hand and self.owned(name) > keep]
            if victims:
                self.hand.remove(victims[0])

    def turn(self, hand=None, size=5):
        self.hand, self.seen = list(hand or []), list(hand or [])
        self.actions, self.coins, self.buys, self.merchants = 1, 0, 1, 0
        self.draw(size if hand is None else 0)
        self.dealt = Counter(self.hand)
        while self.actions and (held := [card for card in self.order if card in self.hand]) not in (
            [],
            ["Throne Room"],
        ):
            laid = held[:2] if held[0] == "Throne Room" else held[:1]
            self.actions -= 1
            for card in laid:
                self.hand.remove(card)
                self.played.append(card)
            for _ in laid:
                self.resolve(laid[-1])
        self.coins += sum(TREASURES.get(card, 0) for card in self.hand) + self.merchants * ("Silver" in self.hand)
        self.in_play = Counter(self.played + [card for card in self.hand if card in TREASURES])
        return self

    def buy(self, rules):
        left = self.coins
        for _ in range(self.buys):
            wanted = [
                card for card, wants in rules if COSTS[card] <= left and self.supply.left(card) and wants(self.owned)
            ]
            if wanted:
                left -= COSTS[wanted[0]]
                self.supply.gain(self.discard, wanted[0])
        self.discard, self.hand, self.played = self.discard + self.hand + self.played, [], []
