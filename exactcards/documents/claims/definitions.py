"""The names that a document has defined so far."""

import re
from collections.abc import Mapping
from functools import lru_cache, partial

from exactcards.language import Program, names_changed
from exactcards.language.methods import GIVE_NOTHING
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.files import SAVE_AS_UTF8, UNKNOWN_BYTE
from exactcards.runtime.workers.steps import step

# Every statement has one of these. Most comments are claims, which this saves reading twice.
_MAY_DEFINE = re.compile(
    rf"(?<![=!<>])=(?!=)|\b(?:def|del|while|assert|{'|'.join(GIVE_NOTHING)})\b|^(?:for|if)\b", re.M
)
_BLOCK = re.compile(r"\s*(?:def|for|while|if)\b")


def _program(text: str) -> Program:
    if UNKNOWN_BYTE.search(text):
        raise ExactCardsError(f"this marker has bytes that are not UTF-8; {SAVE_AS_UTF8}")
    return Program(text)


class Definitions:
    """`scope` has the names and their values, and `history` the text of each definition that was run."""

    def __init__(self, names: Mapping[str, object]) -> None:
        self.scope = dict(names)
        self.history: list[str] = []
        self._program = lru_cache(256)(_program)  # a comment is read first to learn whether it is a claim

    def value_of(self, query: str) -> object:
        return self._program(query).value(self.scope, with_assumptions=True)

    def is_definition(self, text: str) -> bool:
        """Return whether a comment holds only statements, or looks so if it cannot be read."""
        if not _MAY_DEFINE.search(text):
            return False
        try:
            return not step(partial(self._program, text)).has_value
        except ExactCardsError:
            last = re.split("[;\n]", text.strip("; \n"))[-1]
            return bool(re.match(r"\s*[\w\s,]+=(?!=)", last) or _BLOCK.match(text))

    def define(self, text: str) -> None:
        """Run some statements. If they fail their names are dropped, so that no claim is judged by old values."""
        names = re.findall(r"\w+", " ".join(re.findall(r"(?:^|[;\n])([\w\s,]+)=(?!=)", text)))
        names += re.findall(r"\bdef\s+(\w+)", text)
        try:
            program = step(partial(self._program, text))
            names = names_changed(program.statements)
            step(partial(program.run, self.scope))
        except ExactCardsError:
            for name in names:
                self.scope.pop(name, None)
            raise
        self.history.append(text)
