"""The best option for each value that a game's choices see."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from os import PathLike
from typing import Any

from exactcards.cards.order import in_order
from exactcards.output.render import Shown, Table, plain_text
from exactcards.playing.reading.results import as_label
from exactcards.playing.solving.best import BestPlay
from exactcards.runtime.errors import ExactCardsError, NotAKey, shown, suggestion


def _in_reading_order(values: Iterable[Hashable]) -> list[Any]:
    """Return values sorted, with the digits in a text taken as a number: "hard 9" comes before "hard 10"."""

    def key(value: Any) -> Any:
        if isinstance(value, str):
            return "text", re.sub("[0-9]+", lambda digits: digits[0].zfill(20), value), value
        return ("tuple", *map(key, value)) if type(value) is tuple else ("other", value)

    by_key = {key(value): value for value in values}
    return [by_key[found] for found in in_order(by_key)]


class Strategy(Shown, Mapping[Any, Any]):
    """The best option for each value of `seeing`, over all the positions that any play can reach.

    Where it depends on more than that value, looking it up is an error.
    """

    def __init__(self, best: BestPlay) -> None:
        graph = best.situations
        situations = defaultdict(list)
        for situation, view in graph.views.items():
            if best.picks[situation] >= 0:
                situations[view.seeing].append(situation)
        # Within a loop, an option that is only as good as the one taken may go round for ever.
        in_loops = {state for members in graph.levels.cycles for state in members}
        self._options: dict[Hashable, list[Hashable]] = {}
        for seeing in _in_reading_order(situations):
            good = [best.best_options(i)[: 1 if i in in_loops else None] for i in situations[seeing]]
            always = [option for option in good[0] if all(option in others for others in good)]
            self._options[seeing] = always[:1] or list(dict.fromkeys(options[0] for options in good))

    def __getitem__(self, seeing: object) -> Any:
        if not self._options:
            raise NotAKey("no choice of this game sees a value, so it has no strategy to look up; add seeing=value")
        if as_label(seeing) not in self._options:
            raise NotAKey(f"no choice of this game ever sees {shown(seeing)}; {suggestion(seeing, self._options)}")
        first, *others = self._options[as_label(seeing)]
        if others:
            raise ExactCardsError(
                f"the best option for {shown(seeing)} depends on the history: it is "
                f"{' or '.join(map(shown, [first, *others]))}; put more into seeing= to tell these apart"
            )
        return first

    def __contains__(self, seeing: object) -> bool:
        return as_label(seeing) in self._options

    def __iter__(self) -> Iterator[Any]:
        return iter(self._options)

    def __len__(self) -> int:
        return len(self._options)

    def _text(self, seeing: Hashable) -> str:
        return " or ".join(map(plain_text, self._options.get(seeing, [])))

    def _chart(self) -> dict[str, dict[str, str]]:
        """Return the text for each row and column. If each value is a pair, its two parts are the row and column."""
        if not self._is_of_pairs():
            return {plain_text(seeing): {"best option": self._text(seeing)} for seeing in self}
        rows, columns = (_in_reading_order(set(part)) for part in zip(*self, strict=True))
        return {plain_text(row): {plain_text(column): self._text((row, column)) for column in columns} for row in rows}

    def _is_of_pairs(self) -> bool:
        return bool(self) and all(type(seeing) is tuple and len(seeing) == 2 for seeing in self)

    def _table(self) -> Table:
        chart = self._chart()
        depends = any(len(options) > 1 for options in self._options.values())
        return Table(
            ["seeing", *next(iter(chart.values()), ["best option"])],
            [[row, *texts.values()] for row, texts in chart.items()],
            notes=["Where several options are given, the best one depends on the history."] * depends,
        )

    def plot(self, file: str | PathLike[str] | None = None, *, title: str = "") -> Any:
        """Return a coloured chart as a matplotlib figure, and write it to `file` if one is given."""
        from exactcards.output import drawing

        if not self:
            raise ExactCardsError("no choice of this game has seeing=value, so it has no strategy to draw")
        return drawing.finish(drawing.chart(self._chart(), title=title), file)
