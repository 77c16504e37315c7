"""The values of a user's function, which may have none for some arguments."""

from collections.abc import Callable

from flint import fmpq

from exactcards.exact.exact import exact, is_rational, to_fraction
from exactcards.questions.guessing.conjecture import Point
from exactcards.runtime.errors import BudgetError, ExactCardsError, shown
from exactcards.runtime.limits import meter


class Samples:
    """`failures` says, for each point at which the function was found to have no value, why not."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self.failures: dict[Point, str] = {}

    def near(self, *point: int) -> fmpq | None:
        """Return a value, or None if the function refuses these arguments or runs off the end of a list."""
        meter().tick()
        call = f"f({', '.join(map(str, point))})"
        try:
            value = exact(self._function(*point), call)
        except BudgetError:
            raise
        except (ExactCardsError, IndexError) as error:
            self.failures[point] = f"{call} has no value: {error}"
            return None
        if not is_rational(value):
            raise ExactCardsError(f"{call} is {shown(value)}; guess needs values that are fractions")
        return to_fraction(value)

    def anywhere(self, *point: int) -> fmpq | None:
        """Return a value, or None if the function fails in any way, as it may where it was not meant to go."""
        try:
            return self.near(*point)
        except BudgetError:
            raise
        except (ArithmeticError, AssertionError, LookupError, RecursionError, ValueError):
            return None
