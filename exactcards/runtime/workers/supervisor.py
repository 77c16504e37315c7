"""Running jobs in worker processes, and stopping any worker whose query passes its budget.

A worker looks at its own meter between steps of work, and so refuses most queries by itself. The supervisor is
there for the rest: one long call into FLINT, say, which nothing inside the process can interrupt.
"""

import io
import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any

from exactcards.runtime.errors import BudgetError, ExactCardsError
from exactcards.runtime.limits import Meter, limits
from exactcards.runtime.method import by_graph
from exactcards.runtime.workers.messages import Job, JobDone, Journal, Order, Status, StepDone, for_child, receive, send

_LOOK_EVERY = 0.02  # seconds
_GRACE = 0.3  # seconds past the limit, in which a worker may still refuse by itself and so keep what it has worked out
_PATIENCE = 0.5  # seconds for a worker to leave in good order
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[3:]; from exactcards.runtime.workers.worker import serve; serve(*sys.argv[1:3])"
)


class _UnhurriedPipe(io.FileIO):
    """Waits a moment before each read. A worker with thousands of quick queries is slowed if each one wakes us."""

    def readinto(self, buffer: Any) -> int | None:
        time.sleep(0.002)
        return super().readinto(buffer)


class _Worker:
    """One worker process, and what it last reported. `news` is set whenever it finishes a job or dies."""

    def __init__(self, news: threading.Event) -> None:
        their_orders, our_orders = os.pipe()
        our_reports, their_reports = os.pipe()
        command = [sys.executable, "-X", f"utf8={sys.flags.utf8_mode}", "-c", _PROGRAM]
        # Our float work is on small arrays, where more threads only cost time and address space.
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
        # The worker inherits every open file, so that a name such as /dev/fd/63 means the same to it.
        self._process = subprocess.Popen(
            [*command, for_child(their_orders), for_child(their_reports), *sys.path], close_fds=False, env=environment
        )
        os.close(their_orders)
        os.close(their_reports)
        self._orders, self._reports = (
            os.fdopen(our_orders, "wb"),
            io.BufferedReader(_UnhurriedPipe(our_reports), 1 << 16),
        )
        self._journal: Journal = {}
        self._memory_before: dict[float, int] = {}  # of the query in hand, by the time when it started
        self.status: Status | None = None  # None between two queries
        self.done: JobDone | None = None
        self._listener = threading.Thread(target=self._listen, args=[news], daemon=True)
        self._listener.start()

    def _listen(self, news: threading.Event) -> None:
        with self._reports:
            while message := receive(self._reports):
                if isinstance(message, Status):
                    self.status = message if message.meter else None
                elif isinstance(message, StepDone):
                    self._journal[message.step] = message.outcome
                elif isinstance(message, JobDone):
                    self.done = message
                    news.set()
        news.set()

    def start(self, job: Job, journal: Journal) -> None:
        """Hand over a job. The worker's slow steps are added to the journal as they finish."""
        self._journal, self.status, self.done = journal, None, None
        with suppress(OSError):  # a worker that has died is found out at the next look
            send(self._orders, Order(job, limits.get(), by_graph.get(), journal))

    def _overrun(self, pid: int, meter: Meter) -> BudgetError | None:
        import psutil

        if meter.seconds_used() > meter.limits.seconds + _GRACE:
            return meter.out_of_time()
        with suppress(psutil.Error):
            in_use = psutil.Process(pid).memory_info().rss >> 20
            self._memory_before = {meter.started: self._memory_before.get(meter.started, in_use)}
            if in_use - self._memory_before[meter.started] > meter.limits.memory:
                return meter.out_of_memory()
        return None

    def stop_if_over_budget(self) -> tuple[ExactCardsError, Status | None] | None:
        """Return why the worker is no more, and what it was doing; or None if it is still at work."""
        if not self._listener.is_alive() and not self.done:
            self.close()
            code = self._process.returncode
            killed = f"was killed by signal {-code}, probably for lack of memory; ask a smaller question"
            cause = killed if code < 0 else f"ended with status {code} before it had an answer"
            return BudgetError(f"the process that worked on this {cause}"), self.status
        status = self.status
        if status and status.meter and (refusal := self._overrun(status.pid, status.meter)) and not self.done:
            self._process.kill()
            self.close()
            return refusal, status
        return None

    def close(self) -> None:
        """End the process: an idle one by closing its orders, and a busy one by a signal."""
        with suppress(OSError):
            self._orders.close()
        if not self.done and self._listener.is_alive():
            self._process.terminate()
        self._listener.join(_PATIENCE)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_PATIENCE)
        self._process.kill()
        self._process.wait()


class _Pool:
    """Up to `size` workers, which share a list of jobs. `outcomes` grows as the jobs finish, by their places."""

    def __init__(self, jobs: Sequence[Job], size: int) -> None:
        self._jobs, self._size = jobs, size
        self._journals: list[Journal] = [{} for _ in jobs]
        self._waiting = deque(range(len(jobs)))
        self._idle: list[_Worker] = []
        self._busy: dict[int, _Worker] = {}
        self._news = threading.Event()
        self.outcomes: dict[int, Any] = {}

    def advance(self) -> None:
        """Give out jobs, wait a moment, and then look at every busy worker."""
        while self._waiting and len(self._busy) < self._size:
            place = self._waiting.popleft()
            self._busy[place] = self._idle.pop() if self._idle else _Worker(self._news)
            self._busy[place].start(self._jobs[place], self._journals[place])
        self._news.wait(_LOOK_EVERY)
        self._news.clear()
        for place, worker in list(self._busy.items()):
            if worker.done:
                self.outcomes[place] = worker.done.outcome
                self._idle.append(self._busy.pop(place))
            elif stopped := worker.stop_if_over_budget():
                del self._busy[place]
                self._refuse(place, *stopped)

    def _refuse(self, place: int, error: ExactCardsError, status: Status | None) -> None:
        """Give up the step that a worker was stopped in and queue its job again, or else give up the job."""
        error = BudgetError(": ".join(map(str, [*(status.places if status else ()), error])))
        if status and status.step is not None:
            self._journals[place][status.step] = error
            self._waiting.appendleft(place)
        else:
            self.outcomes[place] = error

    def doing(self) -> str:
        """Return a few words for a line of progress."""
        if self._size > 1 and len(self._jobs) > 1:
            return f"{len(self.outcomes)} of {len(self._jobs)} files done"
        statuses = [worker.status for worker in self._busy.values()]
        return next((status.meter.doing for status in statuses if status and status.meter), "")

    def close(self) -> None:
        for worker in [*self._busy.values(), *self._idle]:
            worker.close()


def outcomes(jobs: Sequence[Job], workers: int, progress: Callable[[str], None]) -> Generator[Any, None, None]:
    """Yield what each job returns, or the ExactCardsError that it fails with, in order.

    Each query in a job has the budget that is in force here. Close the iterator to give up the remaining jobs.
    """
    pool = _Pool(jobs, workers)
    try:
        for place in range(len(jobs)):
            while place not in pool.outcomes:
                pool.advance()
                progress(pool.doing())
            yield pool.outcomes[place]
    finally:
        pool.close()
