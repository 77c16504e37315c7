"""The program of a worker process: it does jobs one by one, and keeps its supervisor informed."""

import gc
import os
import signal
import sys
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import Any, BinaryIO

from exactcards.runtime import limits
from exactcards.runtime.errors import BudgetError, ExactCardsError, open_places
from exactcards.runtime.files import write_any_text
from exactcards.runtime.method import by_graph
from exactcards.runtime.workers.messages import Job, JobDone, Order, Status, from_parent, receive, send
from exactcards.runtime.workers.steps import Steps, steps_of_job

_PR_SET_PDEATHSIG = 1


def outcome_of(job: Job) -> Any:
    """Return what a job returns, or the error to tell the user of."""
    try:
        return getattr(import_module(job.module), job.function)(**job.arguments)
    except ExactCardsError as error:
        return (BudgetError if isinstance(error, BudgetError) else ExactCardsError)(str(error))
    except (MemoryError, RecursionError):
        return ExactCardsError("the result is too large or too deeply nested to show; ask for a part of it")
    except OSError as error:
        return ExactCardsError(f"{error.filename or 'the output'}: {error.strerror or error}")


@cache
def _load(module: str) -> None:
    """Import a module, and keep the garbage collector away from all that it brings.

    sympy makes very many objects that live for good. Never looking at them saves as much time as a worker costs.
    """
    gc.disable()
    import_module(module)
    gc.freeze()
    gc.set_threshold(20_000)  # queries make many objects, and few cycles
    gc.enable()


def _carry_out(order: Order, reports: BinaryIO) -> None:
    _load(order.job.module)
    steps = Steps(order.journal, partial(send, reports))
    steps_of_job.set(steps)
    limits.limits.set(order.limits)
    by_graph.set(order.by_graph)
    limits.observer.set(lambda meter: send(reports, Status(os.getpid(), meter, steps.current, open_places.get())))
    outcome = outcome_of(order.job)
    with suppress(OSError):
        sys.stdout.flush()  # what a user's own Python printed comes before the result
    send(reports, JobDone(outcome))


def _die_with_parent() -> None:
    """Have Linux kill this process if its supervisor is killed. Elsewhere its next report fails, which ends it."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def serve(orders_pipe: str, reports_pipe: str) -> None:
    """Do the jobs that come through one pipe until it is closed, and report through the other."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the supervisor to handle
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # leaving in good order removes a half-written picture
    _die_with_parent()
    sys.set_int_max_str_digits(0)
    write_any_text()
    with open(from_parent(orders_pipe), "rb") as orders, open(from_parent(reports_pipe), "wb") as reports:
        while isinstance(order := receive(orders), Order):
            _carry_out(order, reports)
