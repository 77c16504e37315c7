"""``exactcards set``."""

from collections.abc import Sequence

import sympy

import exactcards as ec
from exactcards.app.reports import common
from exactcards.exact import formulas
from exactcards.exact.exact import whole
from exactcards.exact.python_source import as_python
from exactcards.games.setgame.pack import SetPack
from exactcards.output.render import Table
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import metered


def _examples(pack: SetPack, cards: int, by_phasing: bool, wanted: int) -> dict[str, Sequence[Sequence[int]]]:
    """Return the first collection with each string, or each string and phasing."""
    found: dict[str, Sequence[Sequence[int]]] = {}
    with metered() as gauge, gauge.task("looking for cards to draw"):
        for collection in pack.collections(cards):
            gauge.tick()
            about = pack.classify(collection)
            found.setdefault(about.string + f", {about.phasing}" * bool(by_phasing and about.phasing), collection)
            if len(found) == wanted:
                break
    return dict(sorted(found.items()))


def report(
    properties: int, values: str, cards: int | None, phasing: bool, formula: bool, form: str, plot: str | None
) -> str:
    if formula:
        if plot:
            raise ExactCardsError("a formula has no picture; drop --plot or --formula")
        count = sympy.Symbol(values) if values.isidentifier() else values
        names = ("uniform", "diverse", "broken") if phasing else (None,)
        found = {name or "any": ec.set_formula(count, cards, phasing=name) for name in names}
        if write := {"text": formulas.as_text, "latex": formulas.as_latex, "python": as_python}.get(form):
            return "\n".join(f"{name}: " * phasing + write(value) for name, value in found.items())
        return common.written([Table(["phasing", "collections"], list(found.items()))], form)
    if form == "python":
        raise ExactCardsError("--format python is for formulas; add --formula")
    size = whole(values, "--values", 2)
    pack, cards = ec.set_pack(properties, size), size if cards is None else cards
    strings = pack.strings(cards)
    total = sum(strings.values())
    counts = {(string,): count for string, count in strings.items()}
    if phasing:
        dealt = pack.deal(cards)
        chances = ec.distribution((dealt.string, dealt.phasing.map(lambda name: name or "")))
        counts = {key: chance * total for key, chance in chances.items()}
    rows = [[*key, count, *common.chance_cells(count / total)] for key, count in counts.items()]
    notes = [f"{total} collections of {cards} cards."]
    if cards == size:
        sets = sum(count for string, count in strings.items() if set(string) <= set("DU"))
        notes = [f"{total} collections of {cards} cards, of which {sets} are sets: {sets / total}."]
    if plot:
        common.draw(plot, "set_cards", _examples(pack, cards, phasing, len(counts)))
    return common.written(
        [Table(["string", *["phasing"] * phasing, "collections", "share", "exact"], rows, notes=notes)], form
    )
