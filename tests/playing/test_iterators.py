"""Iterators, generators and views of a mapping, in random games that are also run as ordinary Python."""

import random
import runpy
from fractions import Fraction

import pytest
from twins.play import best_play

from exactcards import ExactCardsError, distribution, evaluate, play

PREAMBLE = """
def later_sum(values, xs):
    xs[0] += 1
    return sum(values)

def noted(xs):
    def note(x):
        xs[-1] += x
        return x % 2
    return note

def game():
    xs, ys, table, members, total = [1, 2, 3], [2, 0], {0: 1, 1: 2}, {1}, 0
    same = table
"""
# Each of these gives numbers, one at a time.
STREAMS = [
    *("reversed({list})", "table.values()", "same.keys()", "reversed(table.values())", "(x + total for x in {source})"),
    *("(x for x in {source} if x not in ys)", "(i * x for i, x in enumerate({source}, start=1))"),
    *("(x - y for x, y in zip({source}, {source}))", "(k + v for k, v in table.items())"),
    *("(x for row in [xs, ys] for x in row[:3])", "(x + y for x in {source} for y in reversed(ys) if y != 1)"),
]
ONLY_IN_PYTHON = ["map(noted(ys), {source})", "filter(noted(xs), {source})", "filter(None, {source})"]
CHANGES = [
    *("{list}[1] -= roll([0, 1])", "{list}[-1] += total % 3", "same[1] += roll([0, 2])", "total += 1", "ys.reverse()"),
    *("xs = [5, 1, 1]", "table[0] = total % 4"),
]
STATEMENTS = [
    "for x in {stream}:\n    {change}\n    total = 2 * total + x",
    "for i, (x, y) in enumerate(zip({source}, {source}), start=2):\n    {change}\n    total += i * x - y",
    "for k, v in table.items():\n    {change}\n    total += k * v",
    "kept = {stream}\n{change}\ntotal += sum(kept)",
    "kept = [{stream}]\n{change}\nfor x in kept[0]:\n    total += x\n    if roll([0, 1]):\n        break",
    "view = table.values()\nsame[roll([1, 2])] = 3\ntotal += len(view) + sum(view) + max(view) + (3 in view)",
    "total += later_sum({stream}, {list})",
    "total += any({stream}) + all({stream})",
    "seen = []\nseen.extend(x % 3 for x in {source} if x % 3 not in seen)\ntotal += len(seen)",
    "seen = [0]\nseen += (x + seen[-1] for x in {source})\ntotal += seen[-1]",
    "seen = []\nseen.extend(roll([0, 1]) + len(seen) for _ in ys)\ntotal += sum(seen)",
    "n = {{2: 0}}\nn.update((x % 2, n.get(x % 2, 0) + 1) for x in {source})\ntotal += max(n.values())",
    "members.update(x + len(members) for x in {source})\ntotal += sum(members)",
    "total += (table.keys() == {{0, 1}}) + (same.keys() != members) + 2 * (table.keys() >= members)",
    "total += len(table.keys() - members) + len(members | same.keys()) + (table.items() == {{(0, 1), (1, 2)}})",
    "total += {{1: 0, 0: 0}}.keys() == table.keys()",
    "{change}",
]


def random_game(seed, streams):
    rng = random.Random(seed)

    class Gaps(dict):
        def __missing__(self, gap):
            pieces = {"list": ["xs", "ys"], "stream": streams, "change": CHANGES}
            pieces["source"] = ["{list}", "{list}", "{stream}"]
            return rng.choice(pieces[gap]).format_map(self)

    body = "\n".join(statement.format_map(Gaps()) for statement in rng.sample(STATEMENTS, 3))
    return PREAMBLE + "".join(f"    {line}\n" for line in [*body.split("\n"), "return total, sum(xs + ys)"])


def as_in_python(seed, streams):
    """Return the next game that is small enough for the twin, and the law of its result."""
    for attempt in range(100 * seed, 100 * seed + 100):
        try:
            return (text := random_game(attempt, streams)), best_play(text, lambda _: 0, most_runs=300)[1]
        except OverflowError:
            continue
    raise AssertionError("every game was too large")


def law_of(game):
    return {result: Fraction(p.p, p.q) for result, p in distribution(game.result).items()}


@pytest.mark.parametrize("seed", range(60))
def test_a_query(seed):
    text, law = as_in_python(seed, STREAMS)
    assert law_of(evaluate(f"{text}\nplay(game)")) == law


@pytest.mark.parametrize("seed", range(60, 120))
def test_a_python_file(seed, folder):
    text, law = as_in_python(seed, STREAMS + 2 * ONLY_IN_PYTHON)
    assert law_of(play(runpy.run_path(folder("game.py", f"from exactcards import roll\n{text}"))["game"])) == law


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("zip('ab', 'cd')[1]", ("b", "d")),
        ("len(enumerate('abc'))", 3),
        ("table.values() + [3]", [1, 2, 3]),
        ("table.keys().index('b')", 1),
        ("reversed([1, 2]) == [2, 1]", True),
        ("(pairs, list(pairs))", ([(1, 2)], [(1, 2)])),
        ("table.items()", [("a", 1), ("b", 2)]),
        ("P(race([table.values(), [3]]).winner == 1) > 0", True),
    ],
)
def test_outside_a_game_an_iterator_also_serves_as_a_list(expression, value):
    names = "table, pairs = {'a': 1, 'b': 2}, zip([1], [2])"
    assert evaluate(f"{names}\n{expression}") == value
    assert evaluate(f"def f():\n    {names}\n    return {expression}\nf()") == value


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("{1: 2}.values() == [2]", "never equals a list"),
        ("sum(1 for _ in zip([1], [1, 2], strict=True))", "different lengths"),
        ("len(list(enumerate(roll([0, 1]) for _ in 'ab')))", "write square brackets"),
    ],
)
def test_what_a_game_cannot_follow_is_refused(expression, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate(f"def game():\n    return {expression}\nplay(game)")
