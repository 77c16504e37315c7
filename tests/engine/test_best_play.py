"""Best play on small random games with cycles, against trying every strategy and against Storm."""

import itertools
import random
from fractions import Fraction

import networkx as nx
import pytest
import sympy
from conftest import extra

from exactcards import E, ExactCardsError, choose, distribution, method, play, roll
from exactcards.engine import cycles

END = "end"


def random_rooms(seed, size, gains):
    """Each room has some doors. A door gains something, and leads to other rooms by their weights."""
    rng = random.Random(seed)

    def door():
        targets = rng.sample([*range(size), END], rng.choice([1, 1, 2, 3]))
        return rng.choice(gains), {target: rng.randint(1, 3) for target in targets}

    return [[door() for _ in range(rng.randint(2, 3))] for _ in range(size)]


def walk(rooms):
    room, won = 0, 0
    while room != END:
        gain, targets = rooms[room][choose(range(len(rooms[room])), seeing=room)]
        won += gain
        room = roll(targets)
    return won


def mean_under(rooms, doors):
    """Return the mean gain from room 0 if each room's door is fixed, or None if that may never end."""
    graph = nx.DiGraph((room, target) for room, door in doors.items() for target in rooms[room][door][1])
    reached = sorted(({0} | nx.descendants(graph, 0)) - {END})
    if END not in graph or not all(nx.has_path(graph, room, END) for room in reached):
        return None
    equations, gains = sympy.eye(len(reached)), []
    for row, room in enumerate(reached):
        gain, targets = rooms[room][doors[room]]
        gains.append(gain)
        for target in targets.keys() - {END}:
            equations[row, reached.index(target)] -= sympy.Rational(targets[target], sum(targets.values()))
    return equations.LUsolve(sympy.Matrix(gains))[0]


def best_of_all_strategies(rooms):
    strategies = itertools.product(*(range(len(doors)) for doors in rooms))
    means = [mean_under(rooms, dict(enumerate(doors))) for doors in strategies]
    return max((mean for mean in means if mean is not None), default=None)


@pytest.mark.parametrize("how", ["default", "graph", "with a bad guess"])
@pytest.mark.parametrize("seed", range(25))
def test_no_strategy_that_ends_is_better_and_ties_go_to_the_first_that_ends(seed, how, monkeypatch):
    if how == "with a bad guess":
        monkeypatch.setattr(cycles.Cycle, "_guess", lambda cycle: dict.fromkeys(cycle._members, 0))
    rooms = random_rooms(seed, 4, [0, 0, 0, -1, -2])
    best = best_of_all_strategies(rooms)
    with method("graph" if how == "graph" else "default"):
        if best is None:
            with pytest.raises(ExactCardsError, match="may never end"):
                E(play(walk, rooms).result)
            return
        game = play(walk, rooms)
        assert E(game.result) == best
        doors = dict(game.strategy)
    assert mean_under(rooms, doors) == best
    for earlier in range(doors[0]):
        assert mean_under(rooms, dict.fromkeys(range(4), 0) | doors | {0: earlier}) != best


@pytest.mark.parametrize("seed", range(25))
def test_gains_of_both_signs_have_a_best_play_unless_a_loop_gains(seed):
    rooms, outcomes = random_rooms(seed, 3, [2, 1, 0, -1, -3, -5]), []
    for how in ("default", "graph"):
        with method(how):
            try:
                outcomes.append(E(play(walk, rooms).result))
            except ExactCardsError as error:
                outcomes.append("unbounded" if "no best play" in str(error) else None)
    assert outcomes[0] == outcomes[1]
    if outcomes[0] != "unbounded":
        assert outcomes[0] == best_of_all_strategies(rooms)


@pytest.mark.parametrize("seed", range(12))
def test_storm_finds_the_same_least_cost(seed, tmp_path):
    stormpy, size = extra("stormpy"), 30
    rooms = random_rooms(seed, size, [0, -1, -2, -5])
    rooms[-1].append((-9, {END: 1}))
    lines, costs = ["mdp module rooms", f"room : [0..{size}] init 0;"], []
    for room, doors in enumerate(rooms):
        for door, (gain, targets) in enumerate(doors):
            total = sum(targets.values())
            moves = [f"{w}/{total} : (room'={size if target == END else target})" for target, w in targets.items()]
            lines.append(f"[d{room}_{door}] room={room} -> {' + '.join(moves)};")
            costs.append(f"[d{room}_{door}] true : {-gain};")
    (tmp_path / "rooms.nm").write_text("\n".join([*lines, "endmodule", "rewards", *costs, "endrewards"]))
    program = stormpy.parse_prism_program(str(tmp_path / "rooms.nm"))
    properties = stormpy.parse_properties(f"Rmin=? [F room={size}]", program)
    model = stormpy.build_model[stormpy.Rational](program, properties)
    theirs = stormpy.model_checking(model, properties[0])[model.initial_states[0]].value
    assert E(play(walk, rooms).result) == -Fraction(str(theirs))


def test_a_difference_that_floats_cannot_see_decides():
    def nearly_fair():
        while True:
            weight = 10**30 + choose([0, 1], seeing="which")
            outcome = roll({"win": weight, "lose": 10**30, "again": 10**30})
            if outcome != "again":
                return outcome == "win"

    game = play(nearly_fair)
    assert (game.strategy["which"], E(game.result)) == (1, Fraction(10**30 + 1, 2 * 10**30 + 1))


def test_a_loss_cannot_be_put_off_for_ever():
    def stall():
        while choose(["wait", "pay"], seeing=0) == "wait":
            pass
        return -1

    game = play(stall)
    assert (dict(distribution(game.result)), game.strategy[0], dict(game.options)) == (
        {-1: 1},
        "pay",
        {"wait": -1, "pay": -1},
    )
