"""Text as a reader sees it, which remembers where in the source each character came from."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from exactcards.documents.printed.numerals import Edit


@dataclass(frozen=True)
class Visible:
    """`spans` has the start and the end in the source of each character of `text`."""

    text: str
    spans: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str, start: int = 0) -> "Visible":
        """Return text that shows just as it is written, from some place of the source on."""
        end = start + len(text)
        return cls(text, list(zip(range(start, end), range(start + 1, end + 1), strict=True)))

    def __getitem__(self, part: slice) -> "Visible":
        return Visible(self.text[part], self.spans[part])

    def stripped(self) -> "Visible":
        end = len(self.text.rstrip())
        return self[end - len(self.text.strip()) : end]

    def replacing(self, markup: re.Pattern[str], shows: Callable[[re.Match[str]], str]) -> "Visible":
        """Return the text with each piece of markup replaced by what it shows."""
        text: list[str] = []
        spans: list[tuple[int, int]] = []
        done = 0
        for match in markup.finditer(self.text):
            start, end = match.span()
            text += [self.text[done:start], shows(match)]
            spans += self.spans[done:start] + [(self.spans[start][0], self.spans[end - 1][1])] * len(text[-1])
            done = end
        return Visible("".join([*text, self.text[done:]]), spans + self.spans[done:]) if done else self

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
