"""Generated games, solved by `play` and by running them as ordinary Python for every sequence of outcomes."""

import ast
import runpy
from fractions import Fraction

import pytest
from random_programs import random_program
from twins.play import best_play

from exactcards import E, distribution, evaluate, method, play

GOALS = [
    "lambda r: r",
    "lambda r: 1 - 2 * r",
    "lambda r: r >= 2",
    "lambda r: -r * r",
]
GOALS_OF_PAIRS = [
    "lambda r: r[1]",
    "lambda r: 3 * r[0] - r[1]",
    "lambda r: r[0] * r[1]",
    "lambda r: r[1] if r[0] else 0",
]


def solved_by_twin(seed, **kinds):
    """Return the next program that is small enough for the twin, with a goal and the twin's answers."""
    for attempt in range(seed * 100, seed * 100 + 100):
        text = random_program(2 * attempt + seed % 2, **kinds)
        is_pair = isinstance(ast.parse(text).body[-1].body[-1].value, ast.Tuple)
        goal = (GOALS_OF_PAIRS if is_pair else GOALS)[seed // 2 % 4]
        try:
            return text, goal, *best_play(text, eval(goal), most_runs=1500)
        except (OverflowError, SyntaxError):  # Python has no := in some parts of a comprehension
            continue
    raise AssertionError("every program was too large")


def compare(game, law):
    assert {result: Fraction(p.p, p.q) for result, p in distribution(game.result).items()} == law
    first = next(iter(law))
    part = (lambda result: result[1]) if isinstance(first, tuple) else (lambda result: result)
    assert E(part(game.result)) == sum(chance * part(result) for result, chance in law.items())


KINDS = {"chance": {}, "choices": {"choices": True}, "hidden": {"choices": True, "hiding": True}}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(60))
def test_a_query(kind, seed):
    text, goal, _, law = solved_by_twin(seed, **KINDS[kind])
    compare(evaluate(f"{text}\nplay(game, goal={goal})"), law)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(100, 112))
def test_a_python_file_by_the_graph(kind, seed, folder):
    text, goal, _, law = solved_by_twin(seed, **KINDS[kind])
    names = runpy.run_path(folder("game.py", f"from exactcards import *\n{text}\ngoal = {goal}\n"))
    with method("graph"):
        compare(play(names["game"], goal=names["goal"]), law)
