"""``exactcards dominion``: reading its options, and choosing a report."""

import os
import sys
from pathlib import Path
from typing import Any

import exactcards as ec
from exactcards.app.reports import common
from exactcards.app.reports.dominion import matches, solitaire
from exactcards.games.dominion.decklist import is_opening
from exactcards.games.dominion.order import asks_for_best
from exactcards.language import evaluate
from exactcards.output.render import Table
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.files import read_text

_TURNS_OF_A_MATCH = 17


def _rules(text: str | None) -> list[Any]:
    """Return buying or trashing rules, from "Gold, Smithy:1" or from a list in the query language."""
    if text and text.lstrip().startswith("["):
        return list(evaluate(text))
    return [tuple(map(str.strip, rule.split(":"))) for rule in common.split_names(text or "")]


def _match(decks: list[str], turns: int, against: str, rules: dict[str, Any], plot: str | None) -> list[Table]:
    if len(decks) > 2:
        raise ExactCardsError("a match has two players; give one deck for both, or one for each")
    games = {
        "player": ec.dominion.game(turns, deck=decks[0], **rules),
        "opponent": ec.dominion.game(turns, deck=decks[-1], **rules | {"buy": _rules(against)}),
    }
    return matches.both_seats(games, turns, plot)


def report(
    decks: list[str],
    play: str | None,
    size: int,
    opening: bool,
    turns: int | None,
    buy: str | None,
    against: str | None,
    trash: str | None,
    goal: str | None,
    form: str,
    plot: str | None,
) -> str:
    order = None if play is None else "best" if asks_for_best(play) else common.split_names(play)
    if against is not None:
        if not buy or goal:
            raise ExactCardsError("--against is the opponent of the strategy in --buy; give both, and no --goal")
        turns = turns or _TURNS_OF_A_MATCH
    if (buy or trash or goal) and not turns:
        raise ExactCardsError("--buy, --trash and --goal describe a game; add --turns, such as --turns 10")
    if (opening and turns) or (size != 5 and (opening or turns)):
        raise ExactCardsError("--opening, --turns and --size are for separate reports; give one of them")
    if order == "best" and (opening or turns):
        raise ExactCardsError("--play best is for one turn; drop it, or give just a deck")
    if not decks and not turns:
        raise ExactCardsError("name a deck, as in: exactcards dominion '7 Copper, 3 Estates, Smithy'")
    lists = {deck: read_text(Path(deck)) if os.path.isfile(deck) else deck for deck in decks or ["7 Copper, 3 Estates"]}
    if not turns:
        tables = (
            solitaire.openings(decks, order, form, plot)
            if opening
            else solitaire.one_turn(lists, order, size, form, plot)
        )
        return common.written(tables, form)
    rules: dict[str, Any] = {"buy": _rules(buy), "trash": _rules(trash), "play": order}
    opened = [name for name, deck in lists.items() if is_opening(deck)]
    if opened and form == "csv":  # CSV has no place for notes
        print("exactcards: turn 1 of an opening is turn 3 of the game", file=sys.stderr, flush=True)
    if against is not None:
        if len(opened) == 1 < len(lists):
            raise ExactCardsError(f"{opened[0]} is two turns ahead of the other deck; give both players an opening")
        return common.written(_match(list(lists.values()), turns, against, rules, plot), form)
    games = {name: ec.dominion.game(turns, deck=deck, **rules) for name, deck in lists.items()}
    return common.written(solitaire.by_turn(games, opened, turns, goal, form, plot), form)
