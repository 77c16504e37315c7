"""Small random games as text, with aliasing, helpers, closures, comprehensions, loops and early returns."""

import random

PREAMBLE = """
LIMITS = [1, 2, 3]

def take(pile):
    return pile.draw() if len(pile) else 0

def move(pile, hand, times=1):
    for _ in range(times):
        if not pile:
            return -1
        hand.add(pile.draw())
    return len(hand)

def stash(items, x):
    items.append(x)
    return items

def bump(items):
    items[0] += roll([0, 1])
    return items[0]

def streak(n):
    if n == 0 or roll([True, False]):
        return 0
    return 1 + streak(n - 1)

def until(n, total):
    return total if n == 0 else until(n - 1, total + roll([0, 2]))

def pair(pile):
    count = 0
    while count < 2 and roll({0: 1, 1: 2}):
        count += 1
    return take(pile), count

def added(total, bonus=0):
    if roll([0, 1]):
        return total + 2 * bonus
    return total + (bonus if roll([0, 1]) else 2 * bonus)

def twice(n, total):
    return total if n == 0 else 2 * twice(n - 1, total + roll([0, 1]))

def plain(x):
    return x * x % 3
"""
START = [
    'deck = shuffled({1: 2, 2: 1, 3: 1}, tags={"odd": [1, 3]})',
    "other = shuffled([0, 2])",
    "hand, xs, table = bag(), [0, 1], {0: 1}",
    "pile, held, ys = deck, hand, xs",
    "a, b, score, seen = 0, 1, 0, 0",
]
CLOSURES = """
def peek(k):
    return a + k + xs[0]
def note(k):
    nonlocal seen
    seen += roll([0, k])
    return seen
later = [lambda: 0]"""

NUMBERS = [
    *("{n} + {n}", "{n} - {n}", "2 * ({n})", "({n}) * ({n})", "-({n})", "({n}) % 2", "min({n}, {n})", "abs({n})"),
    *("({n} if {c} else {n})", "({n} or {n})", "({n} and {n})", "int({c})", "plain({n})", "peek({n})", "note(1)"),
    *("take({p})", "move({p}, {h})", "move({p}, {h}, times=2)", "bump({l})", "streak(2)", "until(2, {n})"),
    *("roll([0, 1])", "roll({{{n}: 1, 5: 2}})", "roll([{n}, {n}])", "sum(pile.draw(min(2, len(pile))))"),
    *("sum({n} for _ in range(2))", "max({n} + i for i in range(2))", "len(stash({l}, {n}))", "later[-1]()"),
    *("sum([i + {n} for i in {l}[:2] if {c}])", "sorted([{n} for _ in 'ab'], reverse=True)[0]", "len({{{n}, {n}}})"),
    *("{l}[({n}) % 2]", "[{n}, *{l}, {n}][-2]", "table.get({n}, 2)", "sum({{i: {n} for i in (0, 1)}}.values())"),
    *(
        "max({l}, key=lambda x: (x - a) % 3)",
        "(b := {n})",
        'len(f"{{take({p})}}{{-a:>{{roll([1, 3])}}}}")',
        "len({{{n} for _ in 'ab'}})",
    ),
]
CHOICES = ["choose([0, 1], seeing=all)", "choose([{n}, 2], seeing=all)", "choose(bag({l}), seeing=all)"]
BLIND_CHOICES = ["choose([0, 1], seeing={n})", "choose([1, 2], seeing=0)", "choose([0, 3], seeing=len({h}))"]
PLAIN_NUMBERS = ["0", "1", "2", "a", "b", "len({p})", "{h}.count('odd')", "{p}.count(1, 2)", "{l}[0]", "sum({h})"]
CONDITIONS = [
    *("{n} < {n}", "{n} == {n}", "{n} <= {n} < {n}", "not ({c})", "({c} and {c})", "({c} or {c})", "{n} in {h}"),
    *("{n} in LIMITS", "any({n} > i for i in range(2))", "all({c} for i in (0, 1) for j in range(i + 1))"),
    *("any([{c} for _ in 'ab'])", "roll([True, False])", "{l} is xs", "2 in {p}"),
]
STATEMENTS = [
    *("a = {n}", "b = {n}", "a += {n}", "a, b = {n}, a", "a = b = {n}", "b, a = pair({p})", "a, *ys = {n}, 1, {n}"),
    *("score += {n}", "score += {n}", "score -= {n}", "score = score + 2 * ({n})", "score = {n}", "score *= 2"),
    *("score *= {n}", "score //= 2", "score %= 3", "score **= 2", "seen -= score"),
    *("score, a = pair({p})", "score += a", "seen += {n}", "note(2)", "score, b = b, score"),
    *("score = added(score, bonus={n})", "score = until(2, score)", "score = twice(2, score) + a"),
    *("{h}.add({n})", "{l}.append({n})", "{l}[0] = {n}", "{l}[({n}) % 2] += {n}", "{l} += [{n}]", "{l}.sort()"),
    *("table[({n}) % 2] = {n}", "table[0] += {n}", "{l} = {l} + [{n}]", "{l}[:1] = [{n}]", "ys = stash({l}, {n})"),
    *("{p}.put_on_top({n})", "{p}.put_on_bottom({n})", "{p}.put_on_bottom(take({p}))", "{p}.shuffle({h})"),
    *("{p}.shuffle()", "a = pile.search(2) if 2 in pile else 0", "move({p}, {h})", "{c} and {h}.add(1)"),
    *("pile = other", "pile, other = other, pile", "pile = roll([deck, other])", "held = bag(hand)", "ys = list(xs)"),
    *("held = deck.draw(min(2, len(deck)))", "ys = xs", "xs = [{n}, 0]", "later.append(lambda: a + b)"),
    *("later = [lambda: i for i in (a, b)][:1]", "later[0] = lambda k=b: k + take(pile)"),
]
LOOPS = ["for _ in range(2):", "for a in sorted({h}):", "for b in [{n}, 1]:", "for i, a in enumerate({l}[:2]):"]
RESULTS = ["score", "score", "score + {n}", "2 * score - a", "{n}", "score if {c} else {n}", "streak(2) + score"]


class _Writer:
    def __init__(self, seed, choices):
        self.rng, self.choices = random.Random(seed), choices
        self.result = self.rng.choice(["{r}", "{r}", "({c}, {r})", "({r}, seen + len(hand))"])

    def filled(self, template, depth=0):
        """Return a template with a random piece in each gap. Doubled braces stand for themselves."""
        writer = self

        class Gaps(dict):
            def __missing__(self, gap):
                return writer.filled(writer.rng.choice(writer.pieces(gap, depth)), depth + 1)

        return template.format_map(Gaps())

    def pieces(self, gap, depth):
        is_plain = self.rng.random() < 0.3 + 0.35 * depth
        if gap == "n":
            return PLAIN_NUMBERS if is_plain else self.choices if self.choices and self.rng.random() < 0.3 else NUMBERS
        names = {"p": ["deck", "pile", "other"], "h": ["hand", "held"], "l": ["xs", "ys"], "r": RESULTS}
        return names.get(gap) or (["a < b", "len(hand) > 0"] if is_plain else CONDITIONS)

    def block(self, length, depth, in_loop):
        lines = []
        for _ in range(length):
            kind = self.rng.random() if depth < 2 else 1
            if kind < 0.2:
                lines += [self.filled("if {c}:"), *self.inner(depth, in_loop)]
                lines += ["else:", *self.inner(depth, in_loop)] * (self.rng.random() < 0.4)
            elif kind < 0.3:
                lines += [self.filled(self.rng.choice(LOOPS)), *self.inner(depth, True)]
                lines += ["else:", *self.inner(depth, in_loop)] * (self.rng.random() < 0.2)
            elif kind < 0.38:
                turn = f"turn{depth}"
                lines += [f"{turn} = 0", self.filled(f"while {turn} < 2 and {{c}}:"), f"    {turn} += 1"]
                lines += self.inner(depth, True)
            else:
                lines.append(self.filled(self.rng.choice(STATEMENTS)))
        return lines

    def inner(self, depth, in_loop):
        lines = self.block(self.rng.randint(1, 2), depth + 1, in_loop)
        if self.rng.random() < 0.3:
            lines.append(self.rng.choice([self.returning(), *["break", "continue"] * in_loop]))
        return [f"    {line}" for line in lines]

    def returning(self):
        return "return " + self.filled(self.result, -1)


def random_program(seed, *, choices=False, hiding=False):
    """Return a text that defines ``game()``, which returns a number, or else a pair."""
    writer = _Writer(seed, CHOICES * choices + BLIND_CHOICES * 2 * hiding)
    # A captured variable is never a counter, so half of the games do without closures.
    body = [*writer.block(writer.rng.randint(2, 5), 0, False), writer.returning()]
    start = [*START, *CLOSURES.splitlines()]
    if seed % 2:
        start = [*START, "later = [int]"]
        body = [line.replace("peek(", "plain(").replace("note(", "streak(") for line in body]
    return PREAMBLE + "\ndef game():\n" + "".join(f"    {line}\n" for line in [*start, *body])
