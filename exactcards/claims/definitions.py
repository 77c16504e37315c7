"""The names that a document has defined so far."""

import re
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from exactcards.query import Program
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.workers.steps import step

_MAY_ASSIGN = re.compile(r"(?:^|[;\n])[\w\s,*()\[\]]+=(?!=)")


class Definitions:
    """`scope` has the names and their values, and `history` the text of each definition that was run."""

    def __init__(self, names: Mapping[str, object]) -> None:
        self.scope = dict(names)
        self.history: list[str] = []
        self._program = lru_cache(256)(Program)  # a comment is read first to learn whether it is a claim

    def value_of(self, query: str) -> Any:
        return self._program(query).value(self.scope)

    def is_definition(self, text: str) -> bool:
        """Return whether a comment holds only assignments, or looks so if it cannot be read."""
        if not _MAY_ASSIGN.search(text):
            return False
        try:
            return not step(partial(self._program, text)).has_value
        except ExactCardsError:
            return bool(re.match(r"\s*[\w\s,]+=(?!=)", re.split("[;\n]", text.strip("; \n"))[-1]))

    def define(self, text: str) -> None:
        """Run some assignments. If they fail their names are dropped, so that no claim is judged by old values."""
        names = re.findall(r"\w+", " ".join(re.findall(r"(?:^|[;\n])([\w\s,]+)=(?!=)", text)))
        try:
            program = step(partial(self._program, text))
            names = program.assigned
            step(partial(program.run, self.scope))
        except ExactCardsError:
            for name in names:
                self.scope.pop(name, None)
            raise
        self.history.append(text)
