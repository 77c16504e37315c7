"""What table specs and claim files share: TOML with checked keys, a format version, decks and `let`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from exactcards.cards.lists import read_deck_file
from exactcards.language import Program
from exactcards.runtime.errors import ExactCardsError, located, shown, suggestion
from exactcards.runtime.files import UNKNOWN_BYTE, known, read_source, with_plain_line_ends
from exactcards.runtime.folders import below

FORMAT = 1
_COMMON = {"format": int, "title": str, "source": str, "let": str, "decks": dict, "decimal": str}
_TYPE_NAMES = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


def _checked(data: object, keys: Mapping[str, Any], required: tuple[str, ...] = ()) -> dict[str, Any]:
    """Return a TOML table, or raise at a key that is misspelt, missing or of the wrong type."""
    if not isinstance(data, dict):
        raise ExactCardsError(f"{shown(data)} should be a table of keys")
    for key, value in data.items():
        if key not in keys:
            raise ExactCardsError(f"{key!r} is not a key here; {suggestion(key, keys)}")
        types = keys[key] if isinstance(keys[key], tuple) else (keys[key],)
        if type(value) not in types:
            wanted = " or ".join(_TYPE_NAMES[kind] for kind in types if kind in _TYPE_NAMES)
            raise ExactCardsError(f"{key} must be {wanted}, not {value}")
    for key in required:
        if key not in data:
            raise ExactCardsError(f"the key {key!r} is missing; add it")
    return data


@dataclass(frozen=True)
class TomlFile:
    """A table spec, whose `kind` is "column", or a claim file, whose kind is "claim"."""

    path: Path
    text: str
    data: dict[str, Any]
    kind: str

    def settings(self, keys: Mapping[str, object]) -> dict[str, Any]:
        """Return the top-level keys, checked."""
        with located(self.path):
            if self.data.get("format", FORMAT) != FORMAT:
                raise ExactCardsError(
                    f"format = {shown(self.data['format'])} is not known; this version reads format {FORMAT}, "
                    "so upgrade exactcards"
                )
            if self.data.get("decimal", "point") not in ("point", "comma"):
                raise ExactCardsError(f'decimal must be "point" or "comma", not {shown(self.data["decimal"])}')
            return _checked(self.data, {**_COMMON, self.kind: list, **keys})

    def entries(self, keys: Mapping[str, object], required: tuple[str, ...]) -> list[tuple[int, dict[str, Any]]]:
        """Return each ``[[column]]`` or ``[[claim]]``, checked, with its line."""
        header = re.compile(rf"\s*\[\[\s*[\"']?{self.kind}[\"']?\s*\]\]")
        lines = [number for number, line in enumerate(self.text.split("\n"), 1) if header.match(line)]
        entries = self.data[self.kind]
        found = list(zip(lines if len(lines) == len(entries) else [1] * len(entries), entries, strict=True))
        for line, entry in found:
            with located(f"{self.path}:{line}"):
                _checked(entry, keys, required)
        return found

    def decks(self) -> dict[str, Any]:
        """Return the decks that the file names."""
        decks = {}
        with located(self.path):
            for name, file in self.data.get("decks", {}).items():
                if not name.isidentifier() or not isinstance(file, str):
                    raise ExactCardsError(f'write each of the decks like burn = "burn.txt", not {name} = {shown(file)}')
                decks[name] = read_deck_file(below(self.path.parent, file))
        return decks


def define(text: str, scope: dict[str, Any], key: str) -> None:
    """Run the statements under a key such as `let`."""
    with located(key):
        program = Program(text)
        if program.has_value:
            raise ExactCardsError("only assignments and other statements belong here; give the last expression a name")
        program.run(scope)


def _needs_unknown_bytes(value: object, remarks: tuple[str, ...]) -> bool:
    """Return whether TOML data has bytes that are not UTF-8, other than under the keys of some remarks."""
    if isinstance(value, dict):
        value = [[key, item] for key, item in value.items() if key not in remarks]
    if isinstance(value, list):
        return any(_needs_unknown_bytes(item, remarks) for item in value)
    return isinstance(value, str) and bool(UNKNOWN_BYTE.search(value))


def read_toml_file(path: Path, *, named: bool) -> TomlFile | None:
    """Return a spec or claim file. Other TOML is None, unless it seems meant as one."""
    text = with_plain_line_ends(read_source(path).text)
    headers = re.findall(r"(?m)^\s*\[\[?\s*(\w+)\s*\]", text)
    meant = [near for header in headers for near in get_close_matches(header.lower(), ["claim", "column"], 1, 0.75)]
    meant = meant if re.search(r"(?mi)^\s*(query|printed|heading)\s*=", text) else []
    try:
        data = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        if not named and not meant:
            return None
        known(text, path)
        hint = '; put a query in single quotes, so that it can hold \\ and "' if "query" in text else ""
        raise ExactCardsError(f"{path}: this is not valid TOML: {error}{hint}") from None
    kinds = [kind for kind in ("column", "claim") if isinstance(data.get(kind), list)]
    if len(kinds) == 2:
        raise ExactCardsError(f"{path}: it has both [[column]] and [[claim]]; split it into two files")
    if meant and not kinds:
        raise ExactCardsError(f"{path}: no entry is headed [[{meant[0]}]]; check the spelling and the double brackets")
    if kinds and _needs_unknown_bytes(data, ("title", "source", "note", "quote") if kinds == ["claim"] else ()):
        known(text, path)
    return TomlFile(path, text, data, kinds[0]) if kinds else None
