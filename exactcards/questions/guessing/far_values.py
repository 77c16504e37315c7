"""Values of a sequence far beyond those that a guess was fitted to.

Neighbouring values are weak evidence: the chance of twenty red cards is 0 for the first nineteen hand sizes.
"""

from collections.abc import Callable

from flint import fmpq

from exactcards.runtime.errors import BudgetError
from exactcards.runtime.limits import TooMuchWork, meter

_FARTHEST = 1000  # places from the start
_EFFORT = 15_000_000


def far_values(value_at: Callable[[int], fmpq | None], known: int, effort: int = _EFFORT) -> dict[int, fmpq]:
    """Return values at places that grow by half each time, from `known` on, while each takes at most `effort`.

    Effort is work times the place, since the numbers in each step of the work grow with the place.
    `value_at` takes a place counted from 0, and gives None where the sequence has no value. If the sequence ends,
    as when a deck runs out, its last value is among those returned.
    """
    found: dict[int, fmpq] = {}
    gauge, costs = meter(), list[int]()

    def has_value(place: int) -> bool:
        allowed, before = effort // (place + 1), gauge.work
        # The work is taken to grow by the last ratio again.
        if len(costs) > 1 and costs[-1] * max(costs[-2:]) > allowed * costs[-2]:
            raise TooMuchWork
        with gauge.trying_for(allowed):
            value = value_at(place)
        if value is not None:
            found[place] = value
            costs.append(gauge.work - before)
        return value is not None

    low = known - 1
    try:
        has_value(2 * low // 3)  # these two are known already, and only measured
        has_value(low)
        while (high := low * 3 // 2 + 1) <= _FARTHEST and has_value(high):
            low = high
        while high <= _FARTHEST and high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if has_value(middle) else (low, middle)
    except BudgetError:  # a value that is too large is left out, but running out of time must not decide a guess
        gauge.check()
    return {place: value for place, value in found.items() if place >= known}
