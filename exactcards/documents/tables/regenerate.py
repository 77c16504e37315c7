"""From a spec to the text of the files that it generates."""

from collections.abc import Mapping
from os.path import realpath

from exactcards.documents.tables.build import SpecTable
from exactcards.documents.tables.outputs import NOTICES, Output
from exactcards.documents.tables.spec import SUFFIXES, read_spec
from exactcards.documents.tables.toml_file import read_toml_file
from exactcards.output.render import render
from exactcards.runtime.errors import ExactCardsError, located
from exactcards.runtime.files import read_text
from exactcards.runtime.folders import Found, below


def outputs_of(file: Found, names: Mapping[str, object] | None) -> list[Output] | None:
    """Return what a spec generates, or None for other TOML that was found in a folder. Nothing is written."""
    path = file.path
    if not file.named and not ((toml := read_toml_file(path, named=False)) and toml.kind == "column"):
        return None
    spec = read_spec(path)
    table, outputs = SpecTable(spec, names)._table(), []
    inputs = [spec.settings.get("printed"), *spec.settings.get("decks", {}).values()]
    for form in dict.fromkeys(spec.outputs):
        with located(path):
            target = below(path.parent, path.with_suffix(SUFFIXES[form]).name)
        if any(name and realpath(path.parent / name) == realpath(target) for name in inputs):
            raise ExactCardsError(f"{path}: its table would overwrite {target}, which it reads; rename one of them")
        if target.exists() and not target.is_file():
            raise ExactCardsError(f"{target} is no ordinary file, so no table is written there; rename its spec")
        head = f"{NOTICES[form]}\n\n" if form in NOTICES else ""
        before = read_text(target) if target.exists() else None
        outputs.append(Output(target, form, before, head + render([table], form) + "\n"))
    return outputs
