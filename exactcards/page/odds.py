"""The odds for a question that was built from menus. It is written as a query, and that query gives the answer."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypedDict

from exactcards.cards.lists import DeckList, read_deck
from exactcards.numbers.exact import whole
from exactcards.output.render import plain_text
from exactcards.page.results import chart_of
from exactcards.query import evaluate
from exactcards.reports.common import chance_cells, split_names
from exactcards.reports.value_tables import Picture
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


def _tags(deck: DeckList, labels: Mapping[str, str], asked: list[str]) -> dict[str, list[str]]:
    """Return the cards of each category that is asked about: the list's own, and those that the user has labelled."""
    members = defaultdict(list)
    for card, groups in deck.by_category.items():
        for category in dict.fromkeys([*(c for group in groups for c in group), *split_names(labels.get(card, ""))]):
            members[category].append(card)
    return {name: members[name] for name in asked if name in members and name not in deck}


def _definitions(text: str, labels: Mapping[str, str], asked: list[str]) -> str:
    """Return the lines of a query that define `deck` and `tags`."""
    deck = read_deck(text)
    tags, sizes = _tags(deck, labels, asked), deck.category_sizes()
    for card, own in labels.items():
        if clash := next((name for name in split_names(own) if name in deck and name != card and name in asked), None):
            raise ExactCardsError(f"{shown(clash)} is both a card and a category; give the category another name")
    written = _mapping({name: str(copies) for name, copies in deck.items()})
    listed = _tags(deck, {}, asked)
    if any(sum(map(deck.__getitem__, cards)) != sizes[name] for name, cards in listed.items()):
        # Only the list itself can say that some copies of a card are in a category, and others are not.
        written = "(\n" + "".join(f"    {_quoted(line)}\n" for line in text.splitlines(keepends=True)) + ")"
        for name in listed:
            tags[name] = [name, *(card for card in deck if name in split_names(labels.get(card, "")))]
    lists = {name: f"[{', '.join(map(_quoted, cards))}]" for name, cards in tags.items()}
    return f"deck = {written}\n" + (f"tags = {_mapping(lists)}\n" if tags else "")


def _joined(groups: list[list[str]], word: str) -> str:
    """Return groups joined by one of "and" and "or", and the parts of each by the other."""
    inner = [f" {_OTHER_WORD[word]} ".join(parts) for parts in groups]
    return f" {word} ".join(
        f"({text})" if len(groups) > 1 < len(parts) else text for text, parts in zip(inner, groups, strict=True)
    )


def reply(text: str, labels: dict[str, str], seen: str, word: str, groups: list[list[Demand]]) -> dict[str, Any]:
    """Return the chance that so many cards `seen` meet some groups of demands, which are joined by a `word`."""
    size, cards = sum(read_deck(text).values()), whole(seen.strip() or "nothing", "the number of cards seen")
    if cards > size:
        raise ExactCardsError(f"the deck has only {size} cards, so you cannot see {cards}")
    if (
        word not in _OTHER_WORD
        or not (groups and all(groups))
        or any(d["how"] not in _COMPARISONS for g in groups for d in g)
    ):
        raise ExactCardsError("this question cannot be read; build it again from the menus")
    lines = [
        [(d["how"], whole(d["count"].strip() or "nothing", "each count"), d["what"]) for d in group] for group in groups
    ]
    definitions = _definitions(text, labels, [what for group in lines for _, _, what in group])
    tests = [[f"hand.count({_quoted(what)}) {_COMPARISONS[how]} {n}" for how, n, what in group] for group in lines]

    def query(seen: int) -> str:
        tags = ", tags=tags" * ("\ntags = " in definitions)
        return f"{definitions}hand = deal(deck, {seen}{tags})\nP({_joined(tests, word)})"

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
