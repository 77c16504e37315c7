import json

import pytest
from conftest import extra

GAME = '''\
"""A helper comes first, and the game last."""

def die(sides):
    return roll(range(1, sides + 1))

def reroll(sides, wish="high"):
    first = die(sides)
    kept = first if choose(["keep", "again"], seeing=(wish, first)) == "keep" else die(sides)
    return kept if wish == "high" else sides + 1 - kept
'''


def rows(run, *arguments):
    done = run("play", *arguments, "--format", "json")
    assert (done.code, done.err) == (0, "")
    return [table["rows"] for table in json.loads(done.out)["tables"]]


@pytest.mark.parametrize("method", ["default", "graph"])
def test_the_report_has_the_distribution_the_mean_and_a_chart(run, folder, method):
    chances, means, chart = rows(run, folder("game.txt", GAME), "1 + 2", "low", "--method", method)
    assert [(row["result"], row["probability"]) for row in chances] == [("1", "1/9"), ("2", "4/9"), ("3", "4/9")]
    assert means[0]["exact"] == "7/3"
    assert chart == [{"seeing": "low", "1": "keep", "2": "keep", "3": "again"}]


@pytest.mark.parametrize("goal", ["-result", "lambda x: -x"])
def test_a_goal(run, folder, goal):
    assert rows(run, folder("game.txt", GAME), 3, "--goal", goal)[1][0]["exact"] == "5/3"


def test_each_part_of_a_tuple_has_a_table_and_an_unbounded_one_is_cut_off(run, folder):
    text = "def wait(start):\n    n = start\n    while roll([0, 1]):\n        n += 1\n    return roll('ab'), n, -n\n"
    letters, counts, means = rows(run, folder("game.txt", text), -1, "--upto", 0)[:3]
    assert [row["result[0]"] for row in letters] == ["a", "b"]
    assert [(row["result[1]"], row["probability"]) for row in counts] == [("-1", "1/2"), ("0", "1/4"), ("> 0", "1/4")]
    assert [row["exact"] for row in means] == ["0", "0"]
    assert "result[2] has no least value" in run("play", "game.txt", 1).out


def test_a_deck_list_and_the_first_choice(run, folder):
    folder("burn.txt", "1 Shock\n3 Mountain\n")
    folder("game.txt", "def bet(deck):\n    return choose(['Shock', 'Mountain']) == shuffled(deck).draw()\n")
    options = rows(run, "game.txt", "burn", "--deck", "burn=burn.txt")[-1]
    assert [(row["option"], row["mean goal"]) for row in options] == [("Shock", "1/4"), ("Mountain", "3/4")]


@pytest.mark.parametrize("text", [GAME, "def plain(sides):\n    return roll(range(sides))"])
def test_a_picture(run, folder, text):
    extra("matplotlib")
    assert run("play", folder("game.txt", text), 6, "--plot", "game.svg").code == 0
    assert ("again" in folder.read("game.svg")) == (text == GAME)


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ("x = 1", [], "game.txt: there is no function in it"),
        ("\n\ndef game():\n    return 1 / roll([0, 1])", [], "game.txt:4, in game: 1 cannot be divided by zero"),
        ("\ndef game(:", [], "game.txt: the query 'def game(:' does not parse at line 2"),
        (GAME, [], "reroll(sides, wish) was called without sides"),
        (GAME, ["sides=6"], "give their values in order"),
        ("from exactcards import roll\n" + GAME, [6], "--with game.txt"),
        (GAME, ["6 +"], "the argument '6 +'"),
        (GAME, [6, "--gaol", "x"], "No such option"),
        (GAME, [6, "--goal", "resutl"], "did you mean 'result'"),
    ],
)
def test_bad_input(run, folder, text, arguments, message):
    folder("game.txt", text)
    done = run("play", "game.txt", *arguments)
    assert (done.code, done.out) == (2, "")
    assert message in done.err
