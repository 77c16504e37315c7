"""Errors and progress, on standard error."""

import os
import shutil
import sys
import time
from contextlib import suppress
from typing import TextIO

_QUIET_SECONDS = 1


class ProgressLine:
    """One line on a terminal, once work has lasted a second."""

    def __init__(self) -> None:
        self._started, self._drawn = time.monotonic(), ""

    def show(self, doing: str) -> None:
        if (seconds := time.monotonic() - self._started) > _QUIET_SECONDS and sys.stderr.isatty():
            line = f"{seconds:.0f} s: {doing or 'working'}..."[: shutil.get_terminal_size().columns - 1]
            if line != self._drawn:
                print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
                self._drawn = line

    def close(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def abandon(stream: TextIO) -> None:
    """Drop what a broken stream still holds. Python flushes it again on leaving, which must not fail."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def complain(message: str) -> None:
    """Print an error."""
    try:
        print(f"exactcards: {message}", file=sys.stderr, flush=True)
    except OSError:
        abandon(sys.stderr)
