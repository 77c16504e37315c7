"""The real command, with its worker processes: limits are hard, and one claim past its limit leaves the rest."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from exactcards import budget, check

COMMAND = [sys.executable, "-m", "exactcards"]
# None of these ever looks at the meter, as a long call into FLINT does not.
MODELS = """
import os, time

def stuck():
    open("pid", "w").write(str(os.getpid()))
    time.sleep(600)

def greedy():
    kept = []
    for _ in range(60):
        kept.append(b"x" * 10**7)
        time.sleep(0.01)
    time.sleep(600)

def slow(value):
    with open("calls", "a") as calls:
        calls.write("x")
    time.sleep(0.1)
    return value

def crash():
    os.kill(os.getpid(), 9)
"""


@pytest.fixture
def command(folder):
    folder("models.py", MODELS)

    def run(*arguments, **options):
        whole = [*COMMAND, *arguments, "--with", "models.py"]
        return subprocess.run(whole, capture_output=True, encoding="utf-8", timeout=120, **options)

    return run


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["stuck()", "--max-seconds", "0.3"], "takes more than 0.3 s; raise the budget with --max-seconds"),
        (["greedy()", "--max-memory", "50"], "needs more than 50 MB; raise the budget with --max-memory"),
        (["crash()"], "the process that worked on this"),
    ],
)
def test_a_query_that_never_looks_at_its_meter_is_stopped(command, arguments, message):
    done = command("eval", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_a_stopped_cell_is_named(command, folder, tmp_path):
    folder("t.toml", 'for = "n"\nrows = [1, 2]\n[[column]]\nheading = "a"\nquery = "n if n < 2 else stuck()"')
    done = command("tables", "t.toml", "--max-seconds", "1")
    assert done.stderr.startswith("exactcards: t.toml:3: row 2: this takes more than 1 s")
    assert (done.returncode, (tmp_path / "t.md").exists()) == (2, False)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_claims_around_a_stopped_one_go_on(command, folder, tmp_path, jobs):
    lines = ["@x = 2", "3@slow(x)", "1@stuck()", "2@x", "@x = crash()", "2@x", "5@5"]
    folder("a.md", "\n\n".join(line.replace("@", "<!-- exact: ") + " -->" for line in lines))
    folder("b.toml", '[[claim]]\nprinted = "1"\nquery = "stuck()"\n[[claim]]\nprinted = "1"\nquery = "1"')
    done = command("check", "a.md", "b.toml", "--fix", "--json", "--max-seconds", "1", "--jobs", jobs)
    claims = json.loads(done.stdout)["claims"]
    verdicts = " ".join(claim["verdict"] for claim in claims)
    assert verdicts == "wrong unchecked right unchecked unchecked right unchecked right"
    assert "takes more than 1 s" in claims[1]["note"]
    assert "2<!-- exact: slow(x)" in (tmp_path / "a.md").read_text()
    assert (tmp_path / "calls").read_text() == "x", "a slow claim is not worked out again after a restart"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux kills a child with its parent")
def test_a_worker_does_not_outlive_its_command(command, tmp_path):
    pid = tmp_path / "pid"
    with subprocess.Popen([*COMMAND, "eval", "stuck()", "--with", "models.py"]) as process:
        while not (pid.exists() and pid.read_text()) and process.poll() is None:
            time.sleep(0.02)
        worker = psutil.Process(int(pid.read_text()))
        process.kill()

    def has_ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert any(has_ended() or time.sleep(0.05) for _ in range(600))


@pytest.mark.skipif(sys.platform == "win32", reason="it has no process groups")
def test_ctrl_c_ends_a_command_and_its_worker(command, tmp_path):
    pid, arguments = tmp_path / "pid", [*COMMAND, "eval", "stuck()", "--with", "models.py"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        while not (pid.exists() and pid.read_text()) and process.poll() is None:
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate()[1] == "exactcards: interrupted\n"
    assert process.returncode in (130, -signal.SIGINT)  # which a shell shows alike
    assert not psutil.pid_exists(int(pid.read_text()))


def test_a_users_own_python_has_its_input_and_loses_no_output(command, folder):
    folder("models.py", 'log = open("log", "w")\ndef ask():\n    return log.write(input())')
    assert (command("eval", "ask()", input="abc\n").stdout, folder.read("log")) == ("3\n", "abc")


def test_workers_that_are_not_forked_get_the_budget(folder):
    program = (
        "import multiprocessing, exactcards.app.cli as cli\n"
        "multiprocessing.get_all_start_methods = lambda: ['spawn']\ncli.main()"
    )
    arguments = [sys.executable, "-c", program, "eval", "sum(range(10**6))", "--max-states", "7"]
    assert "more than 7 items" in subprocess.run(arguments, capture_output=True, text=True).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot fork")
def test_the_workers_of_a_python_caller_have_its_names_and_hard_limits(folder):
    paths = folder("a.md", "1<!-- exact: nap(600) -->\n\n1<!-- exact: nap(0) -->"), folder("b.md", "1<!-- exact: 2 -->")
    with budget(seconds=1):
        report = check(*paths, jobs=2, names={"nap": lambda seconds: time.sleep(int(seconds)) or 1})
    assert [claim.verdict for claim in report.claims] == ["unchecked", "right", "wrong"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_query_on_standard_input_is_read_as_a_file_is(encoding):
    locale = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "latin-1"}
    query = '("Jötun", len("Jötun"))[1]'.encode(encoding)
    assert subprocess.run([*COMMAND, "eval", "-"], input=query, capture_output=True, env=locale).stdout == b"5\n"


@pytest.mark.parametrize("arguments", [["--help"], ["eval", "1"], ["check", "post.md"], ["tables", "t.toml"]])
def test_the_main_process_imports_nothing_heavy(folder, arguments):
    folder("post.md", "1<!-- exact: 1 -->")
    folder("t.toml", '[[column]]\nheading = "a"\nquery = "1"')
    program = "import sys, exactcards.app.cli as cli\ntry: cli.main()\nfinally: print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
    assert (done.returncode, "click" in done.stderr) == (0, True)
    assert not [name for name in ("sympy", "flint", "networkx", "numpy") if name in done.stderr]


def test_the_shell_can_complete_a_command():
    asking = {"_EXACTCARDS_COMPLETE": "bash_complete", "COMP_WORDS": "exactcards ch", "COMP_CWORD": "1"}
    assert subprocess.run(COMMAND, env=os.environ | asking, capture_output=True, text=True).stdout == "plain,check\n"
