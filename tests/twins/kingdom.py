"""The whole base set, played with lists. Every choice is a call of `pick`, with the default rule's option first."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

from twins import dominion

COSTS = {
    card: cost
    for cost, cards in {
        0: "Copper, Curse",
        2: "Estate, Cellar, Chapel, Moat",
        3: "Silver, Harbinger, Merchant, Vassal, Village, Workshop, Woodcutter",
        4: "Baron, Bureaucrat, Gardens, Militia, Moneylender, Poacher, Remodel, Smithy, Throne Room, Treasure Map",
        5: "Duchy, Bandit, Council Room, Festival, Laboratory, Library, Market, Mine, Sentry, Witch",
        6: "Gold, Artisan",
        8: "Province",
        9: "Platinum",
    }.items()
    for card in cards.split(", ")
}
TREASURES = dominion.TREASURES
NUMBERS = dominion.ACTIONS | {"Harbinger": (1, 1, 0, 0), "Sentry": (1, 1, 0, 0), "Cellar": (0, 1, 0, 0)}
NUMBERS |= {"Vassal": (0, 0, 2, 0)}
ORDER = [
    "Throne Room",
    "Village",
    "Festival",
    "Laboratory",
    "Harbinger",
    "Market",
    "Merchant",
    "Poacher",
    "Sentry",
    "Cellar",
    "Council Room",
    "Library",
    "Smithy",
    "Moat",
    "Witch",
    "Treasure Map",
    "Baron",
    "Moneylender",
    "Militia",
    "Vassal",
    "Woodcutter",
    "Mine",
    "Artisan",
    "Bandit",
    "Bureaucrat",
    "Chapel",
    "Remodel",
    "Workshop",
]
NEW = [card for card in ORDER if card not in dominion.ACTIONS]


class Fork(Exception):
    pass


def best_mean(play, script=()):
    """Return the greatest mean of `play(take, pick)`, by trying every card and every option in turn."""
    answers = iter(script)

    def answer(options, is_chance):
        if len(set(options)) == 1:
            return options[0]
        for known in answers:
            return known
        raise Fork(Counter(options), is_chance)

    def take(pile):
        pile.remove(card := answer(pile, True))
        return card

    try:
        return Fraction(play(take, lambda *options: answer(options, False)))
    except Fork as fork:
        options, is_chance = fork.args
    means = {option: best_mean(play, (*script, option)) for option in options}
    return sum(means[card] * n for card, n in options.items()) / options.total() if is_chance else max(means.values())


def first(*options):
    return options[0]


def some_of(cards, most=99):
    return [some for size in range(min(most, len(cards)) + 1) for some in combinations(sorted(cards), size)]


class Player:
    """`buy` and `trash` are pairs of a card and the most to own, or the fewest to keep."""

    def __init__(self, take, pick, deck, discard=(), hand=(), buy=(), trash=()):
        self.take, self.pick, self.buy, self.trash = take, pick, buy, trash
        self.top, self.pile, self.discard, self.hand = [], list(deck), list(discard), list(hand)
        self.played, self.aside = [], []
        basic = ["Copper", "Silver", "Gold", "Estate", "Duchy", "Province", "Curse"]
        self.piles = {*basic, *(set(self.cards()) - {"Platinum"}), *(card for card, _ in buy)}
        self.supply = dominion.Supply(self.cards())

    def cards(self):
        return self.top + self.pile + self.discard + self.hand + self.played + self.aside

    def points(self):
        worth = {"Estate": 1, "Duchy": 3, "Province": 6, "Curse": -1, "Gardens": len(self.cards()) // 10}
        return sum(worth.get(card, 0) for card in self.cards())

    def reveal(self):
        if not self.top and not self.pile:
            self.pile, self.discard = self.discard, []
        return self.top.pop() if self.top else self.take(self.pile) if self.pile else None

    def draw(self, cards):
        for _ in range(cards):
            if card := self.reveal():
                self.hand.append(card)
                self.seen.append(card)

    def wanted(self, allowed):
        return [card for card, most in self.buy if card in allowed and self.cards().count(card) < most]

    def gains(self, cost, among=COSTS):
        allowed = sorted(card for card in self.piles if card in among and COSTS[card] <= cost)
        allowed = [card for card in allowed if self.supply.left(card)]
        return [*self.wanted(allowed), *(card for card in ["Gold", "Silver", "Copper"] if card in allowed), *allowed]

    def gain_one_of(self, pile, options):
        if options:
            self.supply.gain(pile, self.pick(*options))

    def victims(self, cards):
        spare = [(card, min(cards.count(card), self.cards().count(card) - keep)) for card, keep in self.trash]
        return [card for card, copies in spare for _ in range(copies)]

    def is_worth_playing(self, card, rest):
        if card == "Throne Room":
            return bool(self.playable([other for other in rest if other != card]))
        return {"Remodel": bool(self.victims(rest)), "Treasure Map": card in rest}.get(card, True)

    def playable(self, hand):
        rests = {card: list((Counter(hand) - Counter([card])).elements()) for card in ORDER if card in hand}
        return [card for card, rest in rests.items() if self.is_worth_playing(card, rest)]

    def play_from_hand(self, usual, times):
        card = self.pick(*usual[:1], None, *(card for card in self.hand if card in ORDER))
        if card:
            self.hand.remove(card)
            self.played.append(card)
            self.actions -= times == 1
            for _ in range(times):
                self.resolve(card)
        return card

    def resolve(self, card):
        cards, actions, coins, buys = NUMBERS.get(card, (0, 0, 0, 0))
        self.actions, self.coins, self.buys = self.actions + actions, self.coins + coins, self.buys + buys
        self.draw(cards)
        getattr(self, card.lower().replace(" ", "_"), list)()

    def turn(self, size=5):
        self.seen, self.actions, self.coins, self.buys, self.merchants = list(self.hand), 1, 0, 1, 0
        self.draw(size)
        while self.actions and self.play_from_hand(self.playable(self.hand), 1):
            pass
        self.coins += sum(TREASURES.get(card, 0) for card in self.hand) + self.merchants * ("Silver" in self.hand)
        return self

    def buy_and_clean_up(self):
        left = self.coins
        for _ in range(self.buys):
            for card in self.wanted(self.gains(left))[:1]:
                self.supply.gain(self.discard, card)
                left -= COSTS[card]
        self.discard, self.hand, self.played = self.discard + self.hand + self.played, [], []

    def artisan(self):
        self.gain_one_of(self.hand, self.gains(5))
        if not (hand := sorted(self.hand)):
            return
        stuck = sorted((card for card in hand if card in ORDER and not self.actions), key=lambda card: -COSTS[card])
        self.top.append(self.pick(*stuck, *sorted(hand, key=lambda c: (c in ORDER or c in TREASURES, COSTS[c]))))
        self.hand.remove(self.top[-1])

    def bandit(self):
        self.supply.gain(self.discard, "Gold")

    def baron(self):
        if "Estate" in self.hand and self.pick(True, False):
            self.hand.remove("Estate")
            self.discard.append("Estate")
            self.coins += 4
        else:
            self.supply.gain(self.discard, "Estate")

    def bureaucrat(self):
        self.supply.gain(self.top, "Silver")

    def cellar(self):
        useless = tuple(sorted(card for card in self.hand if card not in ORDER and card not in TREASURES))
        for card in (cards := self.pick(useless, *some_of(self.hand))):
            self.hand.remove(card)
            self.discard.append(card)
        self.draw(len(cards))

    def chapel(self):
        for card in self.pick(tuple(sorted(self.victims(self.hand)[:4])), *some_of(self.hand, 4)):
            self.hand.remove(card)

    def harbinger(self):
        good = [card for card in sorted(self.discard) if (card in ORDER or card in TREASURES) and COSTS[card] >= 3]
        if card := self.pick(max(good, key=COSTS.get, default=None), None, *self.discard):
            self.discard.remove(card)
            self.top.append(card)

    def library(self):
        while len(self.hand) < 7 and (card := self.reveal()):
            skips = card in ORDER and self.pick(not self.actions, True, False)
            (self.aside if skips else self.hand).append(card)
            self.seen += [card] * (not skips)
        self.discard, self.aside = self.discard + self.aside, []

    def merchant(self):
        self.merchants += 1

    def mine(self):
        held = sorted((card for card in self.hand if card in TREASURES), key=COSTS.get, reverse=True)
        better = [card for card in held if COSTS[[*self.gains(COSTS[card] + 3, TREASURES), card][0]] > COSTS[card]]
        if card := self.pick(*better, None, *held):
            self.hand.remove(card)
            self.gain_one_of(self.hand, self.gains(COSTS[card] + 3, TREASURES))

    def moneylender(self):
        if "Copper" in self.hand and self.pick(True, False):
            self.hand.remove("Copper")
            self.coins += 3

    def poacher(self):
        for _ in range(min(self.supply.empty_piles(), len(self.hand))):
            card = self.pick(*sorted(self.hand, key=lambda c: (c in ORDER or c in TREASURES, COSTS[c], c)))
            self.hand.remove(card)
            self.discard.append(card)

    def remodel(self):
        if self.hand:
            self.hand.remove(card := self.pick(*self.victims(self.hand), *sorted(sorted(self.hand), key=COSTS.get)))
            self.gain_one_of(self.discard, self.gains(COSTS[card] + 2))

    def sentry(self):
        self.aside = sorted(filter(None, [self.reveal(), self.reveal()]))
        for card in self.pick(tuple(sorted(self.victims(self.aside))), *some_of(self.aside)):
            self.aside.remove(card)
        useful = sorted((card for card in self.aside if card in ORDER or card in TREASURES), key=lambda c: -COSTS[c])
        for card in self.pick(tuple(useful), *(o for some in some_of(self.aside) for o in permutations(some)))[::-1]:
            self.aside.remove(card)
            self.top.append(card)
        self.discard, self.aside = self.discard + self.aside, []

    def throne_room(self):
        self.play_from_hand([card for card in self.playable(self.hand) if card != "Throne Room"], 2)

    def treasure_map(self):
        trashed = 0
        for pile in (self.played, self.hand):
            if "Treasure Map" in pile:
                pile.remove("Treasure Map")
                trashed += 1
        for _ in range(4 * (trashed == 2)):
            self.supply.gain(self.top, "Gold")

    def vassal(self):
        if card := self.reveal():
            self.discard.append(card)
            if card in ORDER and self.pick(self.is_worth_playing(card, self.hand), True, False):
                self.played.append(self.discard.pop())
                self.resolve(card)

    def workshop(self):
        self.gain_one_of(self.discard, self.gains(4))


def match(players, turns, provinces):
    """Return the winner of one match."""
    supply = dominion.Supply(*(player.cards() for player in players))
    supply.taken["Province"] = dominion.PILES["Province"] - provinces
    for turn in range(2 * turns):
        mover = players[turn % 2]
        mover.supply = supply
        mover.turn().buy_and_clean_up()
        if supply.is_over():
            a, b = (player.points() for player in players)
            return 0 if a > b else "tie" if a == b and turn % 2 else 1
    return "unfinished"
