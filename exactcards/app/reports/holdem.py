"""``exactcards holdem``."""

import exactcards as ec
from exactcards.app.reports import common
from exactcards.output.render import Table
from exactcards.runtime.limits import metered


def report(hands: list[str], board: list[str], dead: list[str], form: str, plot: str | None) -> str:
    showdown = ec.holdem(*hands, board=board, dead=dead)
    rows: list[list[object]] = []
    equities = {}
    with metered():
        for player, hand in enumerate(hands):
            share = showdown.share(player)
            wins, ties, equity = ec.P(share == 1), ec.P((share > 0) & (share < 1)), ec.E(share)
            rows.append([hand, *common.chances_side_by_side([wins, ties, equity])])
            equities[hand if hands.count(hand) == 1 else f"{hand} (player {player})"] = equity
    common.draw(plot, "bars", {"": equities}, title="Equity", across="hand", up="share of the pot")
    headings = ["hand", "wins", "ties", "equity", "wins, exact", "ties, exact", "equity, exact"]
    return common.written([Table(headings, rows)], form)
