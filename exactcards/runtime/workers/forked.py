"""Doing one job for each of several files in forked processes, which inherit a Python caller's own models."""

import multiprocessing
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from exactcards.runtime.errors import BudgetError

Result = TypeVar("Result")

_job: list[Callable[[Any], Any]] = []  # in a worker, what it inherited


def _start_worker(job: Callable[[Any], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _job.append(job)


def _work(item: object) -> Any:
    return _job[0](item)


def each(job: Callable[[Any], Result], items: Sequence[object], jobs: int) -> list[Result]:
    """Return a job's results in order. Where processes cannot be forked, the items are done one by one."""
    if jobs < 2 or len(items) < 2 or "fork" not in multiprocessing.get_all_start_methods():
        return [job(item) for item in items]
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(min(jobs, len(items)), context, _start_worker, (job,)) as pool:
        try:
            return list(pool.map(_work, items))
        except BrokenProcessPool:
            raise BudgetError("a worker process died, probably for lack of memory; pass jobs=1") from None
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise
