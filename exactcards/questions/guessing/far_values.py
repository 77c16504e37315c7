"""Values of a sequence far beyond those that a guess was fitted to.

Neighbouring values are weak evidence: the chance of twenty red cards is 0 for the first nineteen hand sizes.
"""

import time
from collections.abc import Callable

from flint import fmpq

from exactcards.runtime.errors import BudgetError
from exactcards.runtime.limits import meter

_FARTHEST = 1000  # places from the start


class _TooCostly(Exception):
    pass


def far_values(value_at: Callable[[int], fmpq | None], known: int, seconds: float = 2.0) -> dict[int, fmpq]:
    """Return values at places that grow by half each time, from `known` on, while each takes at most `seconds`.

    `value_at` takes a place counted from 0, and gives None where the sequence has no value. If the sequence ends,
    as when a deck runs out, its last value is among those returned.
    """
    found: dict[int, fmpq] = {}
    costs: list[float] = []

    def has_value(place: int) -> bool:
        # If the cost is exponential in the place, it grows by the last ratio to the power 3/2.
        if len(costs) > 1 and costs[-1] * max(1, costs[-1] / costs[-2]) ** 1.5 > seconds:
            raise _TooCostly
        started = time.monotonic()
        with meter().trying_for(seconds):
            value = value_at(place)
        if value is not None:
            found[place] = value
            costs.append(max(time.monotonic() - started, 0.001))
        return value is not None

    low = known - 1
    try:
        has_value(2 * low // 3)  # these two are known already, and only timed
        has_value(low)
        while (high := low * 3 // 2 + 1) <= _FARTHEST and has_value(high):
            low = high
        while high <= _FARTHEST and high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if has_value(middle) else (low, middle)
    except (_TooCostly, BudgetError):
        pass
    return {place: value for place, value in found.items() if place >= known}
