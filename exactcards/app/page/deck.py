"""A deck list as it was read."""

from exactcards.cards.lists import read_deck


def reply(text: str) -> dict[str, object]:
    """Return the cards of a list, each with its categories, and the parts of the list that are not in the deck."""
    deck = read_deck(text)
    categories = {
        name: dict.fromkeys(c for group in groups for c in group) for name, groups in deck.by_category.items()
    }
    return {
        "size": sum(deck.values()),
        "cards": [{"name": name, "copies": n, "categories": list(categories[name])} for name, n in deck.items()],
        "leftOut": [{"part": part, "cards": list(cards.items())} for part, cards in deck.left_out.items()],
    }
