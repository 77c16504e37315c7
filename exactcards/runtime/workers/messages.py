"""What a supervisor and its worker tell each other, and the pipes that carry it."""

import os
import pickle
import sys
from typing import Any, BinaryIO, NamedTuple

from exactcards.runtime.limits import Limits, Meter

# The outcome of each slow step of a job, by the step's number: its result, or the error that refused it.
Journal = dict[int, Any]


class Job(NamedTuple):
    """A call for a worker to make. The function goes by name, since importing it would slow the supervisor down."""

    module: str
    function: str
    arguments: dict[str, Any]


class Order(NamedTuple):
    """From the supervisor: do this job. The journal is empty unless an earlier worker was stopped on it."""

    job: Job
    limits: Limits
    by_graph: bool
    journal: Journal


class Status(NamedTuple):
    """From the worker: the meter of the query in hand, and the step and places (such as ``file:line``) it is in."""

    pid: int
    meter: Meter | None
    step: int | None
    places: tuple[object, ...]


class StepDone(NamedTuple):
    """From the worker: an entry for the journal."""

    step: int
    outcome: Any


class JobDone(NamedTuple):
    """From the worker: what the job returned, or the error that it raised."""

    outcome: Any


def send(pipe: BinaryIO, message: Order | Status | StepDone | JobDone) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: BinaryIO) -> Order | Status | StepDone | JobDone | None:
    """Return the next message, or None when the other process has gone."""
    try:
        return pickle.load(pipe)
    except (EOFError, OSError, pickle.UnpicklingError):
        return None


def for_child(descriptor: int) -> str:
    """Let the next child process inherit one end of a pipe, and return the number by which it can open it."""
    os.set_inheritable(descriptor, True)
    if sys.platform == "win32":
        import msvcrt

        return str(msvcrt.get_osfhandle(descriptor))
    return str(descriptor)


def from_parent(number: str) -> int:
    """Return the file descriptor that `for_child` passed on."""
    descriptor = int(number)
    if sys.platform == "win32":
        import msvcrt

        descriptor = msvcrt.open_osfhandle(descriptor, 0)
    os.set_inheritable(descriptor, False)
    return descriptor
