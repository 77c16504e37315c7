"""The program of a worker process: it does jobs one by one, and keeps its supervisor informed."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import Connection
from pkgutil import resolve_name
from typing import NamedTuple

from exactcards.runtime.errors import BudgetError, ExactCardsError, open_places
from exactcards.runtime.files import write_any_text
from exactcards.runtime.limits import Limits, Meter, limits, observer
from exactcards.runtime.method import by_graph
from exactcards.runtime.workers.steps import Journal, Steps, steps_of_job

# What a worker calls for each job. A name such as "module:function" spares the supervisor the time to import it.
Work = Callable[..., object] | str
Job = Mapping[str, object]  # the arguments of one call

_PR_SET_PDEATHSIG = 1


class Status(NamedTuple):
    """The meter of the query in hand, if there is one, and the step and places (such as ``file:line``) it is in."""

    meter: Meter | None = None
    step: int | None = None
    places: tuple[object, ...] = ()


class JobDone(NamedTuple):
    outcome: object


def outcome_of(function: Callable[..., object], job: Job) -> object:
    """Return what a call returns, or the error to tell the user of."""
    try:
        return function(**job)
    except ExactCardsError as error:
        return (BudgetError if isinstance(error, BudgetError) else ExactCardsError)(str(error))
    except (MemoryError, RecursionError):
        return ExactCardsError("the result is too large or too deeply nested to show; ask for a part of it")
    except OSError as error:
        return ExactCardsError(f"{error.filename or 'the output'}: {error.strerror or error}")


def _set_up_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the supervisor to handle
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # leaving in good order removes a half-written picture
    if sys.platform == "linux":  # Die with the supervisor. Elsewhere the next report fails, which ends a worker too.
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on our small arrays, threads only cost time and address space
    with suppress(OSError):
        sys.stdin = os.fdopen(0, closefd=False)  # multiprocessing takes it away, but a user's own Python may read it
    sys.set_int_max_str_digits(0)
    write_any_text()


def _load(work: Work) -> Callable[..., object]:
    """Return the function to call, and keep the garbage collector away from all that is imported with it.

    sympy makes very many objects that live for good. Never looking at them saves as much time as a worker costs.
    """
    gc.disable()
    function = resolve_name(work) if isinstance(work, str) else work
    gc.freeze()
    gc.set_threshold(20_000)  # queries make many objects, and few cycles
    gc.enable()
    return function


def _do(function: Callable[..., object], job: Job, journal: Journal, pipe: Connection) -> None:
    steps = Steps(journal, pipe.send)
    steps_of_job.set(steps)
    observer.set(lambda meter: pipe.send(Status(meter, steps.current, open_places.get())))
    outcome = outcome_of(function, job)
    with suppress(OSError):
        sys.stdout.flush()  # what a user's own Python printed comes before the result
    pipe.send(JobDone(outcome))


def serve(work: Work, budget: Limits, is_by_graph: bool, pipe: Connection, other_end: Connection) -> None:
    """Do each job that comes through a pipe with its journal, until None comes."""
    other_end.close()  # or else the pipe would stay open when the supervisor has gone
    _set_up_process()
    limits.set(budget)
    by_graph.set(is_by_graph)
    function = _load(work)
    with suppress(EOFError, ConnectionError):
        for job, journal in iter(pipe.recv, None):
            _do(function, job, journal, pipe)
    for file in gc.get_objects():  # a forked process does not flush the files that a user's own Python left open
        if type(file) in (io.TextIOWrapper, io.BufferedWriter):
            with suppress(OSError, ValueError):
                file.flush()
