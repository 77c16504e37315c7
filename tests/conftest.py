import contextlib
import io
import os
import signal
import sys
from importlib import import_module
from pkgutil import resolve_name
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from exactcards.app import cli
from exactcards.app.reports.own_names import own_names
from exactcards.runtime.workers import supervisor, worker

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def extra(name):
    """Return an optional package. Without it a test is skipped, except under .ci/run, where it fails."""
    return import_module(name) if os.environ.get("EXACTCARDS_REQUIRE_EXTRAS") else pytest.importorskip(name)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder. Calling it writes a file there, and `.read` reads one."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    write.read = lambda name: (tmp_path / name).read_bytes().decode()
    return write


@pytest.fixture
def run(monkeypatch):
    """Runs the command line in this process, with no workers. tests/test_workers.py runs the real thing."""

    def outcomes(work, jobs, *_):
        own_names.cache_clear()
        return (worker.outcome_of(resolve_name(work), job) for job in jobs)

    monkeypatch.setattr(supervisor, "outcomes", outcomes)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["exactcards", *map(str, arguments)])
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as stop:
            cli.main()
        return SimpleNamespace(code=stop.value.code, out=out.getvalue(), err=err.getvalue())

    return command
