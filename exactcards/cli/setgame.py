"""``exactcards set``."""

from typing import Any

import click

from exactcards.cli import common
from exactcards.errors import ExactCardsError


def _examples(pack: Any, cards: int, by_phasing: bool, wanted: int) -> dict[str, Any]:
    """Return the first collection with each string, or each string and phasing."""
    from exactcards.limits import metered

    found: dict[str, Any] = {}
    with metered() as gauge, gauge.task("looking for cards to draw"):
        for collection in pack.collections(cards):
            gauge.tick()
            about = pack.classify(collection)
            found.setdefault(about.string + f", {about.phasing}" * bool(by_phasing and about.phasing), collection)
            if len(found) == wanted:
                break
    return dict(sorted(found.items()))


@click.command("set")
@click.option("--properties", type=int, default=4, help="Properties of a card [default: 4].")
@click.option("--values", default="3", help="Values of a property; with --formula, also a symbol [default: 3].")
@click.option("--cards", type=int, help="Cards in a collection [default: as many as values].")
@click.option("--phasing", is_flag=True, help="Split each string by its phasing.")
@click.option("--formula", is_flag=True, help="Print the count of any string as a formula.")
@click.option(
    "--format", "form", type=click.Choice([*common.FORMATS, "python"]), default="text", help="How to write it."
)
@common.plot_option
@common.budgeted
def set_command(
    properties: int, values: str, cards: int | None, phasing: bool, formula: bool, form: str, plot: str | None
) -> None:
    """Count the collections of Set cards with each string."""
    import sympy

    import exactcards as ec
    from exactcards import formulas
    from exactcards.exact import whole
    from exactcards.render import Table

    if formula:
        if plot:
            raise ExactCardsError("a formula has no picture; drop --plot or --formula")
        count = sympy.Symbol(values) if values.isidentifier() else values
        names = ("uniform", "diverse", "broken") if phasing else (None,)
        found = {name or "any": ec.set_formula(count, cards, phasing=name) for name in names}
        if write := {"text": formulas.as_text, "latex": formulas.as_latex, "python": formulas.as_python}.get(form):
            common.say("\n".join(f"{name}: " * phasing + write(value) for name, value in found.items()))
        else:
            common.show([Table(["phasing", "collections"], list(found.items()))], form)
        return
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
    common.show([Table(["string", *["phasing"] * phasing, "collections", "share", "exact"], rows, notes=notes)], form)
