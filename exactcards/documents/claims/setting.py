"""What a verdict depends on, besides the printed text and the exact value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from exactcards.documents.printed import Judgement, judge
from exactcards.documents.printed.headings import judge_under_heading


@dataclass(frozen=True)
class Options:
    """What holds for a whole run."""

    names: Mapping[str, object]
    decimal: str | None = None
    fix: bool = False
    unmarked: bool = False
    why: bool = False


@dataclass(frozen=True)
class Setting:
    """What holds for one claim.

    `scope` has the names that a printed formula may use. `is_tex` says that the text is typeset as mathematics.
    A bare number counts `per` to the whole. `judge_number` stands in for `judge`, and knows of that unit and of
    any simulation that the number came from.
    """

    scope: Mapping[str, object]
    decimal: str | None
    is_tex: bool = False
    per: int = 1
    judge_number: Callable[..., Judgement] = judge

    def under_heading(self, per: int, query: str, *, only_chances: bool = False) -> "Setting":
        """Return the setting for a cell whose heading counts `per` to the whole. That may hold for `only_chances`."""
        return replace(
            self, per=per, judge_number=partial(judge_under_heading, per=per, query=query, only_chances=only_chances)
        )
