"""The odds for a question that was built from menus. It is written as a query, and that query gives the answer."""

import json
import re
from collections.abc import Mapping
from typing import TypedDict

from exactcards.app.page.results import chart_of
from exactcards.app.reports.common import chance_cells, split_names
from exactcards.app.reports.value_tables import Picture
from exactcards.cards.lists import DeckList, read_deck
from exactcards.cards.lists.deck_list import two_meanings
from exactcards.language import evaluate
from exactcards.output.render import plain_text
from exactcards.runtime.errors import ExactCardsError, shown

_COMPARISONS = {"at least": ">=", "exactly": "==", "at most": "<="}
_OTHER_WORD = {"and": "or", "or": "and"}
_CHART_SIZES = 20  # how many numbers of cards seen the chart has


class Demand(TypedDict):
    """One line of the menus, such as "at least", "2", "Island"."""

    how: str
    count: str
    what: str


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _mapping(items: Mapping[str, str]) -> str:
    """Return a mapping of the query language, on several lines if it is long."""
    entries = [f"{_quoted(key)}: {value}" for key, value in items.items()]
    short = "{" + ", ".join(entries) + "}"
    return short if len(short) <= 60 else "{\n" + "".join(f"    {entry},\n" for entry in entries) + "}"


def _number(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", text.strip()):
        raise ExactCardsError(f"{what} must be a whole number, such as 0, 1 or 7")
    return int(text)


def _has_label(labels: Mapping[str, str], card: str, category: str) -> bool:
    """Return whether the user has typed a category beside a card. A phone may have given it a capital."""
    return category.casefold() in split_names(labels.get(card, "").casefold())


def _tags(deck: DeckList, labels: Mapping[str, str], asked: list[str]) -> dict[str, list[str]]:
    """Return the cards of each category that is asked about: the list's own, and those that the user has labelled."""

    def is_in(card: str, category: str) -> bool:
        return any(category in group for group in deck.by_category[card]) or _has_label(labels, card, category)

    members = {name: [card for card in deck if is_in(card, name)] for name in asked if name not in deck}
    return {name: cards for name, cards in members.items() if cards}


def _definitions(text: str, labels: Mapping[str, str], asked: list[str]) -> dict[str, str]:
    """Return the text of the query's `deck`, and of its `tags` if it needs any."""
    deck = read_deck(text)
    tags, sizes = _tags(deck, labels, asked), deck.category_sizes()
    for name in asked:
        if name not in deck and name not in tags:
            raise ExactCardsError(f"{shown(name)} is not in this deck; choose another card or category in its menu")
        if name in deck.names_with_two_meanings():
            raise two_meanings(name)
        if name in deck and any(name in split_names(labels.get(card, "")) for card in deck if card != name):
            raise ExactCardsError(f"{shown(name)} is both a card and a category; give the category another name")
    written = _mapping({name: str(copies) for name, copies in deck.items()})
    listed = _tags(deck, {}, asked)
    if any(sum(map(deck.__getitem__, cards)) != sizes[name] for name, cards in listed.items()):
        # Only the list itself can say that some copies of a card are in a category, and others are not.
        written = "(\n" + "".join(f"    {_quoted(line)}\n" for line in text.splitlines(keepends=True)) + ")"
        for name in listed:
            tags[name] = [name, *(card for card in deck if _has_label(labels, card, name))]
    lists = {name: f"[{', '.join(map(_quoted, cards))}]" for name, cards in tags.items()}
    return {"deck": written} | ({"tags": _mapping(lists)} if tags else {})


def _joined(groups: list[list[str]], word: str) -> str:
    """Return groups joined by one of "and" and "or", and the parts of each by the other."""

    def joined(parts: list[str]) -> str:
        text = f" {_OTHER_WORD[word]} ".join(parts)
        return f"({text})" if len(groups) > 1 and len(parts) > 1 else text

    return f" {word} ".join(map(joined, groups))


def reply(text: str, labels: dict[str, str], seen: str, word: str, groups: list[list[Demand]]) -> dict[str, object]:
    """Return the chance that so many cards `seen` meet some groups of demands, which are joined by a `word`."""
    size, cards = sum(read_deck(text).values()), _number(seen, "the number of cards seen")
    if cards > size:
        raise ExactCardsError(f"the deck has only {size} cards, so you cannot see {cards}")
    if (
        word not in _OTHER_WORD
        or not (groups and all(groups))
        or any(d["how"] not in _COMPARISONS for g in groups for d in g)
    ):
        raise ExactCardsError("this question cannot be read; build it again from the menus")
    lines = [[(d["how"], _number(d["count"], "each count"), d["what"]) for d in group] for group in groups]
    definitions = _definitions(text, labels, [what for group in lines for _, _, what in group])
    tests = [[f"hand.count({_quoted(what)}) {_COMPARISONS[how]} {n}" for how, n, what in group] for group in lines]

    def query(seen: int) -> str:
        names = "".join(f"{name} = {value}\n" for name, value in definitions.items())
        tags = ", tags=tags" if "tags" in definitions else ""
        return f"{names}hand = deal(deck, {seen}{tags})\nP({_joined(tests, word)})"

    first = max(1, cards - _CHART_SIZES // 2)
    chances = {n: evaluate(query(n)) for n in sorted({cards, *range(first, min(size + 1, first + _CHART_SIZES))})}
    return {
        "question": _joined([[f"{how} {n} {what}" for how, n, what in group] for group in lines], word),
        "seen": cards,
        "percent": chance_cells(chances[cards])[0].text,
        "fraction": plain_text(chances[cards]),
        "query": query(cards),
        "chart": chart_of(Picture("curves", {"": chances}, [], True)) | {"across": "cards seen", "marked": str(cards)},
    }
