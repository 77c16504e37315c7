"""What best play makes greatest, and whether that is linear in the counters, so that they may be paid out early."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from exactcards.games.play.results import part_of, with_parts
from exactcards.machine.counters import Part
from exactcards.numbers.exact import Number, exact, is_rational
from exactcards.query.values import is_number
from exactcards.questions import terms
from exactcards.questions.domains import NUMBER
from exactcards.questions.variables import Variable, variable
from exactcards.runtime.errors import BudgetError, ExactCardsError, located, shown
from exactcards.runtime.limits import meter


class Goal:
    """A function of the result, or None for the result itself."""

    def __init__(self, function: Callable[[Any], object] | None) -> None:
        self._function = function

    def of(self, result: object) -> Number:
        """Return what a result is worth."""
        value = result
        if self._function:
            meter().tick()
            with located(f"the goal of the result {shown(result)}"):
                try:
                    value = self._function(result)
                except (ArithmeticError, LookupError, TypeError) as error:
                    raise ExactCardsError(f"this fails: {type(error).__name__}: {error}") from None
                value = exact(value, "the goal") if isinstance(value, float) else value
        if isinstance(value, str | tuple | None) or not is_rational(value := exact(value, "the goal")):
            fix = "give every symbol a value" if is_number(value) else "give a goal (goal= or --goal) that makes it one"
            of = f"the goal of the result {shown(result)} is" if self._function else "a result is"
            raise ExactCardsError(f"choices can only make a fraction greatest, but {of} {shown(value)}; {fix}")
        return value

    def as_linear(self, result: object, parts: Collection[Part]) -> tuple[Number, dict[Part, Number]] | None:
        """Return the goal as a constant plus a multiple of each of some parts of a result; or None if it is not that.

        The goal is called with random variables for those parts. They record what is done to them, or refuse it.
        """
        unknowns = {part: terms.leaf(None, ("part", part)) for part in parts}
        value = with_parts(result, {part: variable(unknown, NUMBER) for part, unknown in unknowns.items()})
        try:
            value = self._function(value) if self._function else value
        except BudgetError:
            raise
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            return None
        constant, items = terms.summands(value._node if isinstance(value, Variable) else value)
        slopes = dict(items)
        if slopes.keys() <= set(unknowns.values()) and all(map(is_rational, [constant, *slopes.values()])):
            return constant, {part: slopes.get(unknown, 0) for part, unknown in unknowns.items()}
        return None

    def slopes(self, results: Iterable[object], counted: Collection[Part]) -> dict[Part, Number | None]:
        """Return what one unit of each counted part adds to the goal; or None where that is not always the same."""
        found: dict[Part, set[Number | None]] = {part: set() for part in counted}
        for result in results if counted else ():
            meter().tick()
            parts = [part for part in counted if is_number(part_of(result, part))]
            if together := self.as_linear(result, parts):
                slopes: dict[Part, Number | None] = dict(together[1])
            else:
                slopes = {part: (line := self.as_linear(result, [part])) and line[1][part] for part in parts}
                slopes = slopes if None in slopes.values() else dict.fromkeys(parts)  # as in the product of two
            for part, slope in slopes.items():
                found[part].add(slope)
        return {part: None if len(slopes) > 1 else next(iter(slopes), 0) for part, slopes in found.items()}
