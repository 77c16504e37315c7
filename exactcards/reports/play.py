"""``exactcards play``."""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import exactcards as ec
from exactcards.games.play.first_choice import SeveralSituations
from exactcards.games.play.play import Game
from exactcards.numbers.exact import is_rational
from exactcards.output.render import Table, decimal_cell, plain_text
from exactcards.query import Program, given_names
from exactcards.query.library import NAMES
from exactcards.questions.distribution import Distribution
from exactcards.questions.domains import EVENT, Numbers
from exactcards.questions.model import Unbounded
from exactcards.questions.variables import Variable
from exactcards.reports import common
from exactcards.reports.own_names import given_on_command_line
from exactcards.runtime.errors import ExactCardsError, located, shown
from exactcards.runtime.files import read_text
from exactcards.runtime.limits import metered


def _last_function(program: Program, file: str) -> str:
    for statement in reversed(program.statements):
        if isinstance(statement, ast.FunctionDef):
            return statement.name
    raise ExactCardsError(f"{file}: there is no function in it; write the game with def")


def _argument(text: str, scope: dict[str, Any]) -> Any:
    """Return the value of a query such as 26 or [1, 2]. A word that names nothing is text, and needs no quotes."""
    if text.isidentifier() and text not in ("True", "False", "None", *scope, *NAMES):
        return text
    with located(f"the argument {shown(text)}"):
        if re.match(r"\w+=(?!=)", text):
            raise ExactCardsError("arguments have no names here; give their values in order")
        return Program(text).value(scope)


def _game(file: str, args: tuple[str, ...], goal: str | None, names: dict[str, Any]) -> Game:
    text, scope = read_text(Path(file)), given_names(names)
    if re.search(r"(?m)^(from|import) exactcards", text):
        raise ExactCardsError(
            f"{file} is Python, and this command reads the query language; drop its imports, "
            f"or use: exactcards eval --with {file} 'distribution(play(FUNCTION).result)'"
        )
    program = Program(text, file)
    name = _last_function(program, file)
    program.run(scope)
    values = [_argument(arg, scope) for arg in args]
    with located("--goal"):
        function = goal and Program(goal if goal.lstrip().startswith("lambda") else f"lambda result: {goal}").value(
            scope
        )
    return ec.play(scope[name], *values, goal=function or None)


def _distribution(x: Variable, mean: Any, upto: int | None) -> Distribution | None:
    """Return a distribution, with one last row for the rest if it has no end. Return None if it has no beginning."""
    if mean is None:
        return ec.distribution(x)
    for cut_off in [None, 2 * int(mean) + 4 if is_rational(mean) else 10] if upto is None else [upto]:
        with suppress(Unbounded):
            return ec.distribution(x, upto=cut_off)
    return None


def _choices(game: Game) -> list[Table]:
    if not game._tree.has_choices:
        return []
    tables = []
    if game.strategy:
        tables.append(replace(game.strategy._table(), title="Strategy"))
    with suppress(SeveralSituations):
        tables.append(replace(game.options._table(), title="The first choice"))
    return tables


def report(
    file: str,
    args: tuple[str, ...],
    goal: str | None,
    upto: int | None,
    decks: list[str],
    models: tuple[str, ...],
    form: str,
    plot: str | None,
) -> str:
    names = given_on_command_line(models, decks)
    with metered():
        game = _game(file, args, goal, names)
        parts = {f"result[{i}]": part for i, part in enumerate(game.result._parts())} or {"result": game.result}
        means = {name: ec.E(x) for name, x in parts.items() if isinstance(x._domain, Numbers)}
        found = {
            name: _distribution(x, None if x._domain is EVENT else means.get(name), upto) for name, x in parts.items()
        }
        chances = {name: distribution for name, distribution in found.items() if distribution}
        tables = []
        for name, distribution in chances.items():
            table = distribution._table(bars=form == "text")
            tables.append(Table([name, *table.headings[1:]], table.rows))
        notes = [f"{name} has no least value, so it has no table." for name in found if name not in chances]
        if game._tree.has_choices and not game.strategy:
            notes.append("To see the best option at each choice, give choose a seeing=.")
        if means or notes:
            rows = [[name, decimal_cell(mean, 10), mean] for name, mean in means.items()]
            tables.append(Table(["mean of", "decimal", "exact"], rows, notes=notes))
        text = common.written([*tables, *_choices(game)], form)
    if plot and game.strategy:
        game.strategy.plot(plot, title=f"Best play in {game._tree.name}")
    elif plot:
        series = {name: {plain_text(x, 8): p for x, p in d._numeric("a plot").items()} for name, d in chances.items()}
        if not series:
            raise ExactCardsError("this game has neither a strategy nor a distribution to draw; drop --plot")
        common.draw(
            plot, "bars", series if len(parts) > 1 else {"": series["result"]}, title=game._tree.name, across="result"
        )
    return text
