"""Doing one job for each of several files, in several processes."""

import multiprocessing
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from exactcards.errors import BudgetError
from exactcards.limits import progress

Result = TypeVar("Result")

_job: list[Callable[[Any], Any]] = []  # in a worker, what it inherited


def _start_worker(job: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    progress.set(None)
    _job.append(job)


def _work(item: Any) -> Any:
    return _job[0](item)


def each(job: Callable[[Any], Result], items: Sequence[Any], jobs: int) -> list[Result]:
    """Return a job's results in order. Workers are forked, so they share the budget and a user's own models."""
    if jobs < 2 or len(items) < 2 or "fork" not in multiprocessing.get_all_start_methods():
        return [job(item) for item in items]
    context, report = multiprocessing.get_context("fork"), progress.get()
    with ProcessPoolExecutor(min(jobs, len(items)), context, _start_worker, (job,)) as pool:
        try:
            results: list[Result] = []
            for future in [pool.submit(_work, item) for item in items]:
                while report and not future.done():
                    report(f"{len(results)} of {len(items)} files done")
                    wait([future], 0.2)
                results.append(future.result())
        except BrokenProcessPool:
            raise BudgetError("a worker process died, probably for lack of memory; use --jobs 1") from None
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise
    return results
