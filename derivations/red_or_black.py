"""# Red or black: when to stop

## Question

A shuffled pack has 26 red cards and 26 black. You turn them over one at a time, win 1 for each red and lose 1 for each
black, and may stop whenever you like. Going through the whole pack wins nothing, so you never need to lose. What is
the game worth, and when should you stop?

## Idea

What you have won so far does not change what is still to come. So a position is just the r red and b black cards that
are left, and its value V(r, b) is the more of 0, for stopping, and the mean after one more card:

$$
V(r, b) = \\max\\left(0, \\frac{r}{r + b} (V(r - 1, b) + 1) + \\frac{b}{r + b} (V(r, b - 1) - 1)\\right)
$$

`play` finds this by itself from the rules, since the winnings are only added to and then returned.
"""

from fractions import Fraction
from functools import cache

from _essay import confirm, percent, rounded, say, table

from exactcards import E, P, choose, play, shuffled


def red_or_black(n):
    deck = shuffled({"red": n, "black": n})
    won = 0
    while len(deck) > 0 and choose(["stop", "draw"], seeing=(deck.count("red"), deck.count("black"))) == "draw":
        won += 1 if deck.draw() == "red" else -1
    return won


def call_red(n):
    deck = shuffled({"red": n, "black": n})
    while len(deck) > 1 and choose(["wait", "call"]) == "wait":
        deck.draw()
    return deck.draw() == "red"


@cache
def value(red, black):
    if not red or not black:
        return Fraction(red)
    return max(0, (red * (value(red - 1, black) + 1) + black * (value(red, black - 1) - 1)) / Fraction(red + black))


SIZES = [1, 2, 3, 4, 13, 26, 52]
games = {n: play(red_or_black, n) for n in SIZES}
worth = {n: E(game.result) for n, game in games.items()}
pack = games[26]

say(__doc__)
say(f"## Result\n\nThe game is worth {worth[26]}, or {rounded(worth[26], 4)}. With n cards of each colour:")
table(
    ["n", "value", "value squared, over n", "chance to win nothing"],
    ([n, rounded(worth[n], 4), rounded(worth[n] ** 2 / n, 4), percent(P(games[n].result == 0))] for n in SIZES),
)
say(
    """
    The third column changes little, so the value grows about as the square root of n. Your lead is the number of black
    cards left, less the red. The lead at which to stop shrinks as the pack does:
    """
)
stops = {
    red: min(black - red for black in range(red, 27) if red + black and pack.strategy[red, black] == "stop")
    for red in range(26)
    if pack.strategy[red, 26] == "stop"
}
reds_for = {lead: [red for red in stops if stops[red] == lead] for lead in sorted(set(stops.values()), reverse=True)}
table(
    ["stop with a lead of", "when the red cards left are"],
    ([lead, " to ".join(map(str, sorted({min(reds), max(reds)})))] for lead, reds in reds_for.items()),
)
say(
    """
    It is tempting to use the same knowledge for a bet: wait until the pack is rich in red, and then call the next card
    red. That gains nothing. The next card is as likely to be red as the last card is, and the last card is red half
    the time, whenever you call.
    """
)
say("## Check")
confirm(all(worth[n] == value(n, n) for n in SIZES), "the recurrence, in plain fractions, gives every value above.")
confirm(
    all((option == "stop") == (value(*left) == 0) for left, option in pack.strategy.items()),
    "the strategy stops just where the recurrence gives 0.",
)
confirm(P(play(call_red, 26).result) == Fraction(1, 2), "the best way to call a red card wins half the time.")
