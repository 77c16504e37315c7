import random
from collections import Counter

import pytest
from flint import fmpq

from exactcards.engine import refinement
from exactcards.engine.linear import Elimination, Solver, solve_dense
from exactcards.engine.reference import GraphSolver
from exactcards.engine.refinement import Refinement


@pytest.mark.parametrize("seed", range(6))
def test_the_methods_for_one_component_agree(seed):
    rng, size, rows = random.Random(seed), 70, []
    for state in range(size):
        weights = {
            target: rng.randint(1, 10 ** (seed * seed)) for target in [(state + 1) % size, *rng.sample(range(size), 3)]
        }
        rows.append({target: fmpq(w, sum(weights.values()) * 9 // 8 + 1) for target, w in weights.items()})
    source = [
        fmpq(rng.randint(-(10**40), 10**40), rng.randint(1, 99)) if seed % 2 else int(i == 0) for i in range(size)
    ]
    numerators, denominator = Refinement(rows).solve(source)
    assert [fmpq(n, denominator) for n in numerators] == solve_dense(rows, source) == Elimination(rows).solve(source)


def test_a_solution_from_floats_is_returned_only_if_it_is_proved(monkeypatch):
    """Let the floats lead to the solution of a slightly different system. Only the exact check can notice."""
    rows = [{(i + 1) % 70: fmpq(1, 2), (3 * i + 2) % 71 % 70: fmpq(1, 3)} for i in range(70)]
    source, other = [fmpq(int(i == 0)) for i in range(70)], [fmpq(int(i == 1)) for i in range(70)]
    split = refinement._split
    monkeypatch.setattr(refinement, "_split", lambda _, width: split([x.p for x in other], width))
    assert Refinement(rows).solve(source) is None
    assert Refinement(rows).solve(other) is not None
    assert Solver([row | {70: 1 - sum(row.values())} for row in rows] + [{}]).visits.weighted([(70, 1)]) == 1


@pytest.mark.parametrize("seed", range(40))
def test_the_solver_agrees_with_the_reference(seed):
    rng = random.Random(seed)
    size, rows = rng.choice([3, 8, 14, 75]), []
    for state in range(size):
        targets = Counter(rng.choices(range(max(0, state - rng.choice([0, 2, size])), size + 2), k=rng.randint(1, 4)))
        rows.append({target: fmpq(count, targets.total()) for target, count in targets.items()})
    ours, reference = Solver([*rows, {}, {}]), GraphSolver([*rows, {}, {}])
    source = {state: fmpq(rng.randint(-5, 5), 7) for state in rng.sample(range(size), 3)}
    values, scale = ours.flow(source)
    assert [fmpq(value) / scale for value in values] == reference.flow(source).values
    assert (ours.closed, sorted(ours.cyclic)) == (reference.closed, sorted(reference.cyclic))
