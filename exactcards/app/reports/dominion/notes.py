"""The notes under a Dominion report, which say how the cards were played."""

from typing import Any

from exactcards.games.dominion import habits


def how_played(models: dict[str, Any]) -> list[str]:
    """Return the order of actions in some turns or games, and the rules of any that make choices."""
    orders = {name: ", ".join(model.order) for name, model in models.items() if model.order}
    notes = [f"Play order{f' for {name}' * (len(models) > 1)}: {order}." for name, order in orders.items()]
    cards = dict.fromkeys(card for model in models.values() for card in model.order)
    notes += [f"{card} {habits.RULES[card]}." for card in cards if card in habits.RULES]
    return notes + [habits.GAINING] * any(card in habits.GAINERS for card in cards)
