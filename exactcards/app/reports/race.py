"""``exactcards race``."""

from pathlib import Path
from typing import Any

import exactcards as ec
from exactcards.app.reports import common
from exactcards.app.reports.weights import read_weights
from exactcards.output.render import Table, decimal_cell
from exactcards.runtime.errors import ExactCardsError, located, shown


def _groups(arguments: list[str], decimal: str | None) -> dict[str, list[Any]]:
    if len(arguments) == 1 and ("=" not in arguments[0] or Path(arguments[0][:255]).is_file()):
        return read_weights(Path(arguments[0]), decimal)
    groups: dict[str, list[Any]] = {}
    for argument in arguments:
        for word in argument.split() if all("=" in word for word in argument.split()) else [argument]:
            name, _, weights = word.rpartition("=")
            if not name or name in groups:
                fault = "is given twice; join its weights" if name else "is no group; write it like Grand=170,170,105"
                raise ExactCardsError(f"{shown(name or word)} {fault}")
            groups[name] = common.split_names(weights)
            with located(f"group {shown(name)}"):
                for weight in groups[name]:
                    if len(weight) == 3 and weight.isdecimal() and weight.startswith("0"):
                        raise ExactCardsError(f"{weight!r} looks like part of a number; commas only part weights here")
    return groups


def report(
    groups: list[str],
    need: str | None,
    replace: bool,
    repeats: bool,
    blanks: str,
    decimal: str | None,
    form: str,
    plot: str | None,
) -> str:
    weights = _groups(groups, decimal)
    needs: Any = need and common.split_names(need)
    needs = needs[0] if needs and len(needs) == 1 else needs
    game = ec.race(weights, need=needs, replace=replace, repeats=repeats, blanks=common.split_names(blanks))
    winners = ec.distribution(game.winner)
    chances = {name: winners[name] for name in weights}
    rows = [[name, decimal_cell(chance, 10), chance] for name, chance in chances.items()]
    table = common.with_bars(Table(["group", "chance to win", "exact"], rows), list(chances.values()), form)
    mean = ec.E(game.draws)
    common.draw(plot, "bars", {"": chances}, title="Chance to win", across="group")
    return common.written([table, Table(["draws", "decimal", "exact"], [["mean", decimal_cell(mean, 10), mean]])], form)
