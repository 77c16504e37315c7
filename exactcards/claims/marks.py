"""What the readers of documents find, and the visible text of a stretch of source."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from exactcards.printed import Edit


class Mark(NamedTuple):
    """A marker from `start` to `end` of the source. `kind` is one of:

    "exact": a comment that holds a query or assignments; "claim": a LaTeX claim, with the `printed` span;
    "table" and "end": the comments around a tied table; "broken": a marker that cannot be read, and why.
    """

    kind: str
    start: int
    end: int
    text: str
    printed: tuple[int, int] | None = None


@dataclass(frozen=True)
class Visible:
    """Text as a reader sees it, with the span of source that each character came from."""

    text: str
    spans: list[tuple[int, int]]

    def after(self, start: int) -> "Visible":
        return Visible(self.text[start:], self.spans[start:])

    def stripped(self) -> "Visible":
        end = len(self.text.rstrip())
        return Visible(self.text[:end], self.spans[:end]).after(end - len(self.text.strip()))

    def in_source(self, source: str, edits: list[Edit]) -> Iterator[Edit]:
        """Return edits of this text as edits of the source, touching only characters that change."""
        for start, end, new in edits:
            old, spans = self.text[start:end], self.spans[start:end]
            spelling = {char: source[a:b] for char, (a, b) in zip(old, spans, strict=True) if not char.isdigit()}
            written = [spelling.get(char, char) for char in new]
            # Characters pair up from the right, and any extra ones go in front of the first.
            extra = len(new) - len(old)
            if not spans:
                at = self.spans[start][0]
                yield Edit(at, at, "".join(written))
                continue
            paired = [""] * -extra + written if extra < 0 else ["".join(written[: extra + 1]), *written[extra + 1 :]]
            yield from (Edit(a, b, text) for (a, b), text in zip(spans, paired, strict=True) if text != source[a:b])


def visible(
    source: str, start: int, end: int, markup: re.Pattern[str], shows: Callable[[re.Match[str]], str]
) -> Visible:
    """Return a stretch of source with each piece of markup replaced by what it shows."""
    text: list[str] = []
    spans: list[tuple[int, int]] = []
    done = start
    for match in [*markup.finditer(source, start, end), None]:
        stop = match.start() if match else end
        text.append(source[done:stop])
        spans += zip(range(done, stop), range(done + 1, stop + 1), strict=True)
        if match:
            text.append(shows(match))
            spans += [match.span()] * len(text[-1])
            done = match.end()
    return Visible("".join(text), spans)
