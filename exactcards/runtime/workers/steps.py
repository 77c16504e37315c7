"""Steps: the parts of a job that can be given up one by one, as the claims of a document can.

When a worker is stopped inside a step, a new worker starts the job again with a journal. There the step that was
stopped raises BudgetError at once, and slow steps that had finished give their results at once. Steps are known
by their numbers, so a job must take the same ones in the same order each time, and none inside another.
"""

import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from exactcards.runtime.errors import BudgetError

Result = TypeVar("Result")
# The outcome of each slow step of a job, by the step's number: its result, or the error that refused it.
Journal = dict[int, Any]

_WORTH_KEEPING = 0.05  # seconds; a quicker step is simply taken again


class StepDone(NamedTuple):
    """An entry for the journal."""

    step: int
    outcome: object


class Steps:
    """The steps of the job that a worker is doing. `current` is None between two of them."""

    def __init__(self, journal: Journal, record: Callable[[StepDone], None]) -> None:
        self.current: int | None = None
        self._journal, self._record, self._taken = journal, record, 0

    def take(self, work: Callable[[], Result], *, keep_result: bool) -> Result:
        number = self._taken = self._taken + 1
        if number in self._journal:
            if isinstance(self._journal[number], BudgetError):
                raise self._journal[number]
            return self._journal[number]
        self.current, started = number, time.monotonic()
        try:
            result = work()
        except BudgetError as error:
            self._record(StepDone(number, error))
            raise
        finally:
            self.current = None
        if keep_result and time.monotonic() - started > _WORTH_KEEPING:
            self._record(StepDone(number, result))
        return result


steps_of_job: ContextVar[Steps | None] = ContextVar("steps", default=None)


def step(work: Callable[[], Result], *, keep_result: bool = False) -> Result:
    """Return what `work` returns, or raise BudgetError if it had to be stopped. Outside a worker, just call it.

    Pass `keep_result` if the work has no other effect than its result, and that can be pickled.
    """
    steps = steps_of_job.get()
    return steps.take(work, keep_result=keep_result) if steps else work()
