"""The reports on one player: decks side by side, openings, and a strategy by turn."""

from typing import Any

import exactcards as ec
from exactcards.app.reports import common
from exactcards.app.reports.dominion.notes import how_played
from exactcards.output.render import Table, bar, decimal_cell
from exactcards.runtime.errors import ExactCardsError, shown


def _side_by_side(columns: dict[str, dict[str, Any]], notes: list[str], form: str) -> Table:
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


def one_turn(
    decks: dict[str, str], play: list[str] | str | None, size: int, form: str, plot: str | None
) -> list[Table]:
    """Return the coins of each deck. Best play is shown beside the default rules, with what those lose."""
    usual = {
        name: ec.dominion.turn(deck, play=None if play == "best" else play, size=size) for name, deck in decks.items()
    }
    turns, notes = usual, how_played(usual)
    if play == "best":
        turns, losses = {}, []
        for name, deck in decks.items():
            prefix = f"{name}, " * (len(decks) > 1)
            best = turns[f"{prefix}best"] = ec.dominion.turn(deck, play="best", size=size)
            turns[f"{prefix}default"] = usual[name]
            loss = ec.E(best.coins) - ec.E(usual[name].coins)
            lost = f"{decimal_cell(loss).text} coins a turn ({loss})" if loss else "nothing"
            losses.append(f"With {name}, the default rules lose {lost} against best play.")
        notes = [*losses, *(["The default rules are these."] if notes else []), *notes]
    coins = {name: ec.distribution(turn.coins) for name, turn in turns.items()}
    columns = {
        name: {"mean coins": coins[name].mean(), "mean per card": coins[name].mean() / size}
        | {f"{price} or more": ec.P(turn.coins >= price) for price in range(1, max(coins[name]) + 1)}
        for name, turn in turns.items()
    }
    common.draw(plot, "bars", coins, title="Coins in one turn", across="coins")
    return [_side_by_side(columns, notes, form)]


def openings(names: list[str], play: list[str] | str | None, form: str, plot: str | None) -> list[Table]:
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
    return [_side_by_side(columns, how_played(games), form)]


def by_turn(
    games: dict[str, Any], opened: list[str], turns: int, goal: str | None, form: str, plot: str | None
) -> list[Table]:
    """Return a table by turn for each game. `opened` names those whose decks are as they stand after turn 2."""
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
        notes = [f"Turn 1 here is turn 3 of the game, since {name} is already bought."] * (name in opened)
        table = Table(headings, rows, name, notes + how_played({name: game}))
        tables.append(common.with_bars(table, list(means.values()), form))
        curves[f"{name} (turn 1 is its turn 3)" if name in opened else name] = reached if goal else means
    title, up = (f"Owning {goal}", "probability") if goal else ("Mean coins", "coins")
    common.draw(plot, "curves", curves, title=title, across="turn", up=up, percent=bool(goal))
    return tables
