"""``exactcards dominion``: decks side by side, openings, and a strategy by turn."""

import os
import sys
from pathlib import Path
from typing import Any

import exactcards as ec
from exactcards.games.dominion.decklist import is_opening
from exactcards.output.render import Table, bar, decimal_cell
from exactcards.query import evaluate
from exactcards.reports import common
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.files import read_text


def _rules(text: str | None) -> list[Any]:
    """Return buying or trashing rules, from "Gold, Smithy:1" or from a list in the query language."""
    if text and text.lstrip().startswith("["):
        return list(evaluate(text))
    return [tuple(map(str.strip, rule.split(":"))) for rule in common.split_names(text or "")]


def _order_notes(models: dict[str, Any]) -> list[str]:
    orders = {name: ", ".join(model.order) for name, model in models.items() if model.order}
    return [f"Play order{f' for {name}' * (len(models) > 1)}: {order}." for name, order in orders.items()]


def _side_by_side(columns: dict[str, dict[str, Any]], notes: list[str], form: str) -> Any:
    """Return a table with a decimal and an exact column for each name. Rows whose label has "mean" are no chances."""
    rows = []
    with_bars = form == "text" and len(columns) == 1
    for label in max(columns.values(), key=len):
        row: list[Any] = [label]
        for values in columns.values():
            value = values.get(label, 0)
            row += [decimal_cell(value), value] if "mean" in label else common.chance_cells(value)
        rows.append(row + ["" if "mean" in label else bar(row[-1], 1)] * with_bars)
    headings = [text for name in columns for text in (name, "exact" if len(columns) == 1 else f"{name}, exact")]
    return Table(["quantity", *headings, *[""] * with_bars], rows, notes=notes)


def _turns(decks: dict[str, Any], play: Any, size: int, form: str, plot: str | None) -> list[Any]:
    turns = {name: ec.dominion.turn(deck, play=play, size=size) for name, deck in decks.items()}
    coins = {name: ec.distribution(turn.coins) for name, turn in turns.items()}
    columns = {
        name: {"mean coins": coins[name].mean(), "mean per card": coins[name].mean() / size}
        | {f"{price} or more": ec.P(turn.coins >= price) for price in range(1, max(coins[name]) + 1)}
        for name, turn in turns.items()
    }
    common.draw(plot, "bars", coins, title="Coins in one turn", across="coins")
    return [_side_by_side(columns, _order_notes(turns), form)]


def _openings(names: list[str], play: Any, form: str, plot: str | None) -> list[Any]:
    games = {name: ec.dominion.opening(name, play=play) for name in names}
    columns, best = {}, {}
    for name, game in games.items():
        a, b = game.coins(3), game.coins(4)
        best[name] = ec.distribution(ec.where(a >= b, a, b))
        columns[name] = (
            {"mean coins, turn 3": ec.E(a), "mean coins, turn 4": ec.E(b)}
            | {f"{price} or more, at least once": ec.P((a >= price) | (b >= price)) for price in range(5, 9)}
            | {"5 or more, twice": ec.P((a >= 5) & (b >= 5)), "under 5, twice": ec.P((a < 5) & (b < 5))}
        )
    common.draw(plot, "bars", best, title="The better of turns 3 and 4", across="coins")
    return [_side_by_side(columns, _order_notes(games), form)]


def _strategies(
    games: dict[str, Any], openings: list[str], turns: int, goal: str | None, form: str, plot: str | None
) -> list[Any]:
    """Return a table by turn for each game. `openings` name those whose decks are as they stand after turn 2."""
    count, _, card = (goal or "1 Province").strip().partition(" ")
    if not count.isdecimal() or not card:
        raise ExactCardsError(f"--goal {shown(goal)} needs a number and a card, as in --goal '4 Provinces'")
    tables, curves = [], {}
    for name, game in games.items():
        means = {turn: ec.E(game.coins(turn)) for turn in range(1, turns + 1)}
        reached = {turn: ec.P(game.owned(card, turn) >= int(count)) for turn in means}
        cells = {turn: common.chance_cells(chance) for turn, chance in reached.items()}
        rows = [[turn, decimal_cell(mean), cells[turn][0], mean, cells[turn][1]] for turn, mean in means.items()]
        headings = ["turn", "mean coins", f"has {count} {card}", "mean coins, exact", f"has {count} {card}, exact"]
        headings, rows = common.with_bars(rows, list(means.values()), headings, form)
        notes = [f"Turn 1 here is turn 3 of the game, since {name} is already bought."] * (name in openings)
        tables.append(Table(headings, rows, name, notes + _order_notes({name: game})))
        curves[f"{name} (turn 1 is its turn 3)" if name in openings else name] = reached if goal else means
    title, up = (f"Owning {goal}", "probability") if goal else ("Mean coins", "coins")
    common.draw(plot, "curves", curves, title=title, across="turn", up=up, percent=bool(goal))
    return tables


def report(
    decks: list[str],
    play: str | None,
    size: int,
    opening: bool,
    turns: int | None,
    buy: str | None,
    trash: str | None,
    goal: str | None,
    form: str,
    plot: str | None,
) -> str:
    order = None if play is None else common.split_names(play)
    if (buy or trash or goal) and not turns:
        raise ExactCardsError("--buy, --trash and --goal describe a game; add --turns, such as --turns 10")
    if (opening and turns) or (size != 5 and (opening or turns)):
        raise ExactCardsError("--opening, --turns and --size are for separate reports; give one of them")
    if not decks and not turns:
        raise ExactCardsError("name a deck, as in: exactcards dominion '7 Copper, 3 Estates, Smithy'")
    lists = {deck: read_text(Path(deck)) if os.path.isfile(deck) else deck for deck in decks or ["7 Copper, 3 Estates"]}
    if turns:
        rules: dict[str, Any] = {"buy": _rules(buy), "trash": _rules(trash), "play": order}
        games = {name: ec.dominion.game(turns, deck=deck, **rules) for name, deck in lists.items()}
        openings = [name for name, deck in lists.items() if is_opening(deck)]
        if openings and form == "csv":  # CSV has no place for notes
            print("exactcards: turn 1 of an opening is turn 3 of the game", file=sys.stderr, flush=True)
        tables = _strategies(games, openings, turns, goal, form, plot)
    else:
        tables = _openings(decks, order, form, plot) if opening else _turns(lists, order, size, form, plot)
    return common.written(tables, form)
