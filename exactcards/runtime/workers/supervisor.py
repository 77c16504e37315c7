"""Running jobs in worker processes, and stopping any worker whose query passes its budget.

A worker looks at its own meter between steps of work, and so refuses most queries by itself. The supervisor is
there for the rest: one long call into FLINT, say, which nothing inside the process can interrupt.
"""

import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from exactcards.runtime.errors import BudgetError
from exactcards.runtime.limits import limits, megabytes_in_use
from exactcards.runtime.method import by_graph
from exactcards.runtime.workers.steps import Journal, StepDone
from exactcards.runtime.workers.worker import Job, JobDone, Status, Work, serve

# A forked worker inherits a Python caller's own models, and every open file, so that /dev/fd/63 means the same to it.
CAN_FORK = "fork" in multiprocessing.get_all_start_methods()
_PROCESSES: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
_LOOK_EVERY = 0.02  # seconds
_PAUSE = 0.002  # seconds before each look; a worker with thousands of quick queries is slowed if each one wakes us
_GRACE = 0.3  # seconds past the limit, in which a worker may still refuse by itself and so keep what it has worked out
_PATIENCE = 0.5  # seconds for a worker to leave in good order


class _Worker:
    """Does one job at a time in a process of its own. A process that has to be stopped is replaced by a new one."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._process: multiprocessing.Process | None = None
        self._memory_before: dict[float, int] = {}  # of the query in hand, by the time when it started
        self.done: JobDone | None = None

    def start(self, job: Job, journal: Journal) -> None:
        """Hand over a job. The worker's slow steps are added to the journal as they finish."""
        if not self._process:
            self.pipe, theirs = _PROCESSES.Pipe()
            with theirs:
                arguments = self._work, limits.get(), by_graph.get(), theirs, self.pipe
                process = _PROCESSES.Process(target=serve, args=arguments)
                process.start()
                self._process = process
        self._job, self._journal, self.status, self.done = job, journal, Status(), None
        with suppress(OSError):  # a process that has died is found out at the next look
            self.pipe.send((job, journal))

    def look(self) -> None:
        """Take in the reports so far, and stop the process if it is over its budget. A job that ends sets `done`."""
        try:
            while not self.done and self.pipe.poll():
                match self.pipe.recv():
                    case Status() as status:
                        self.status = status
                    case StepDone(step, outcome):
                        self._journal[step] = outcome
                    case JobDone() as done:
                        self.done = done
        except (EOFError, OSError):
            code = self._end(_PATIENCE)
            killed = f"was killed by signal {-code}, probably for lack of memory; ask a smaller question"
            cause = killed if code < 0 else f"ended with status {code} before it had an answer"
            self._give_up(f"the process that worked on this {cause}")
        if not self.done and (refusal := self._overrun()):
            self._end(0)
            self._give_up(refusal)

    def _overrun(self) -> BudgetError | None:
        if not (self._process and (meter := self.status.meter)):
            return None
        if meter.seconds_used() > meter.limits.seconds + _GRACE:
            return meter.out_of_time()
        in_use = megabytes_in_use(self._process.pid)
        self._memory_before = {meter.started: self._memory_before.get(meter.started, in_use)}
        return meter.out_of_memory() if in_use - self._memory_before[meter.started] > meter.limits.memory else None

    def _give_up(self, why: object) -> None:
        """Give up the step that the process was in and start its job again, or else give up the job."""
        error = BudgetError(": ".join(map(str, [*self.status.places, why])))
        if self.status.meter and self.status.step is not None:
            self.start(self._job, self._journal | {self.status.step: error})
        else:
            self.done = JobDone(error)

    def _end(self, patience: float) -> int:
        """Kill the process unless it leaves within so many seconds, and return its exit code."""
        process, self._process = self._process, None
        assert process
        try:
            process.join(patience)
        finally:
            process.kill()
        process.join()
        self.pipe.close()
        return process.exitcode or 0

    def close(self) -> None:
        """End the process: an idle one by asking it to, and a busy one by a signal."""
        if self._process:
            with suppress(OSError):
                self.pipe.send(None) if self.done else self._process.terminate()
            self._end(_PATIENCE)


def outcomes(
    work: Work, jobs: Sequence[Job], size: int, progress: Callable[[str], None] = lambda _: None
) -> Generator[Any, None, None]:
    """Yield what `work` returns for each job, or the ExactCardsError that it fails with, in order.

    Up to `size` workers share the jobs, and each query has the budget that is in force here. `progress` is told in a
    few words what is being done. Close the iterator to give up the remaining jobs.
    """
    workers = [_Worker(work) for _ in jobs[:size]]
    waiting, idle, busy, finished = deque(enumerate(jobs)), list(workers), dict[int, _Worker](), dict[int, object]()
    try:
        for wanted in range(len(jobs)):
            while wanted not in finished:
                while waiting and idle:
                    place, job = waiting.popleft()
                    busy[place] = idle.pop()
                    busy[place].start(job, {})
                time.sleep(_PAUSE)
                wait([worker.pipe for worker in busy.values()], _LOOK_EVERY)
                for place, worker in list(busy.items()):
                    worker.look()
                    if worker.done:
                        finished[place] = worker.done.outcome
                        idle.append(busy.pop(place))
                if len(workers) > 1:
                    progress(f"{len(finished)} of {len(jobs)} files done")
                else:
                    progress(meter.doing if (meter := workers[0].status.meter) else "")
            yield finished[wanted]
    finally:
        for worker in workers:
            worker.close()
