"""`--method graph`, and games that are no more than rules."""

import pytest
from sympy import Rational
from sympy.polys.matrices import DomainMatrix

from exactcards import ExactCardsError, P, check, evaluate, method
from exactcards.engine import forward, linear
from exactcards.engine.process_model import ProcessModel
from exactcards.engine.steps import Chance, Choice, Process, Stop
from exactcards.questions.domains import WHOLE
from exactcards.questions.model import Model
from exactcards.questions.variables import quantity

QUERIES = [
    "E(race([[1, 2], [3]], replace=True).draws)",
    "E(deal({'a': 2, 'b': 3}, 2).count('a'))",
    "c = symbols('c'); P(deal({'a': c, 'b': 3}, 2).count('a') == 1)",
    "E(lottery([1, 2, 3]).position(0))",
    "E(dominion.turn('111E2S').coins)",
    "c = symbols('c'); E(dominion.turn({'Copper': c, 'Estate': 2, 'Moat': 1}, size=2).coins)",
    "P(dominion.game(2, buy=['Silver']).turns_to(2, 'Silver') <= 2)",
    "p = symbols('p'); variance(chain(1, lambda s: {s + 1: p, s - 1: 1 - p} if 0 < s < 3 else {}).steps)",
    "c = chain(0, lambda s: [{0: 1/2, 1: 1/4, 2: 1/4}, {}, {2: 1}][s]); [P(c.end == never), P(c.state(3) == 2)]",
]


@pytest.mark.parametrize("query", QUERIES)
def test_the_graph_method_solves_with_sympy_and_nothing_else(query, monkeypatch):
    expected, solved, rref = evaluate(query), [], DomainMatrix.rref
    monkeypatch.setattr(DomainMatrix, "rref", lambda matrix: solved.append(matrix) or rref(matrix))
    monkeypatch.setattr(forward, "law_of_result", None)
    monkeypatch.setattr(linear.Solver, "flow", None)
    models = [Model]
    for model in models:
        models += model.__subclasses__()
        monkeypatch.setattr(model, "shortcut", None)
        monkeypatch.setattr(model, "mean_shortcut", None)
    with method("graph"):
        assert evaluate(query) == expected
    assert solved


def test_an_answer_of_one_method_is_not_reused_by_the_other(monkeypatch):
    from exactcards import race

    event, solved, rref = race([[1], [2]]).winner == 0, [], DomainMatrix.rref
    monkeypatch.setattr(DomainMatrix, "rref", lambda matrix: solved.append(matrix) or rref(matrix))
    assert (P(event), solved) == (Rational(1, 3), [])
    with method("graph"):
        assert (P(event), bool(solved)) == (Rational(1, 3), True)


def test_the_flag_reaches_every_command(folder, run):
    """The graph needs more states than the clocks, so a small budget shows which was used."""
    query = "P(race([[1, 2, 3, 4], [5, 6, 7, 8]]).winner == 0)"
    folder("a.md", f"less than 1<!-- exact: {query} -->")
    folder("t.toml", f"[[column]]\nheading = 'a'\nquery = '{query}'")
    for command in (["eval", query], ["check", "a.md"], ["tables", "t.toml"]):
        assert [run(*command, "--max-states", 100, *flag).code for flag in ([], ["--method", "graph"])] == [0, 2]
    with method("graph"):
        assert check("a.md").ok
    with pytest.raises(ExactCardsError, match="did you mean 'graph'"), method("grahp"):
        pass


class Walk(Process):
    """Steps up or down from 1 until 0 or 3. At 2 the player may stop, or stay there for ever."""

    start = 1

    def __init__(self, option):
        self.choose = lambda *_: option

    def step(self, state):
        if state == 2:
            return Choice([(option, option, None) for option in ["stop", "go on", "stay"]])
        moves = {1: [(1, 0, None), (2, 2, None)], "go on": [(1, 1, None), (1, 3, None)], "stay": [(1, 2, None)]}
        return Chance(moves[state]) if state in moves else Stop(2 if state == "stop" else state)


def end_of(option):
    model = type("WalkModel", (ProcessModel,), {"process": lambda *_: Walk(option)})()
    return quantity(model, int, WHOLE)


@pytest.mark.parametrize("name", ["default", "graph"])
def test_a_process_may_have_choices_and_cycles(name):
    with method(name):
        assert (P(end_of("stop") == 2), P(end_of("go on") == 3)) == (Rational(2, 3), Rational(1, 2))
        with pytest.raises(ExactCardsError, match="may never end"):
            P(end_of("stay") == 0)
