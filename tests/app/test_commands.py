import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
import time
from fractions import Fraction
from types import SimpleNamespace

import click
import pytest
from markdown_it import MarkdownIt

import exactcards

SPEC = 'title = "T"\nfor = "n"\nrows = [1, 2]\n[[column]]\nheading = "n"\nquery = "n"\n'
SPEC += '[[column]]\nheading = "p"\nquery = "1 / (n + 2)"\nformat = "0.0%"\n'
COMMAND = [sys.executable, "-m", "exactcards"]


def rows(done):
    return json.loads(done.out)["tables"][0]["rows"]


@pytest.mark.parametrize(
    ("arguments", "out"),
    [
        (["19/33"], "19/33 = 0.575757575757576"),
        (["19/33", "--json"], '{"exact": "19/33", "decimal": "0.575757575757576"}'),
        (["-1/8"], "-1/8 = -0.125"),
        (["2**0.5"], "sqrt(2) = 1.41421356237310"),
        (["x = symbols('x'); x / (x + 1)", "--format", "latex"], r"\frac{x}{x + 1}"),
        (
            ["E(dominion.turn({'Copper': symbols('c'), 'Estate': 1}).coins)", "--format", "python"],
            "5*c/(c + 1) if c >= 4 else None",
        ),
    ],
)
def test_eval(run, arguments, out):
    assert run("eval", *arguments).out == out + "\n"


def test_python_source_runs_exactly(run):
    source = run("set", "--formula", "--format", "python").out
    assert eval(source, {"Fraction": Fraction, "math": __import__("math"), "b": 7, "d": 3, "u": 2}) == 1571005579714560


def test_long_fractions_print_whole():
    done = subprocess.run([*COMMAND, "eval", "1/7**6000"], capture_output=True, text=True, check=True)
    script = "from exactcards import evaluate; print(evaluate('1/7**6000'))"
    direct = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split()[0] == direct.stdout.strip()
    assert len(direct.stdout) > 5000


@pytest.mark.parametrize(
    "text",
    [
        "group,weight\nA,1500\nA,0.5\nB,20\nTotal,1520.5",
        "\ufeffMy race\r\n\r\nWEIGHT;Group\r\n1.500;A\r\n;\r\n0,5;A\r\n20;B\r\n",
        'group,weight\nA,"1,500"\nA,1/2\nB,20',
    ],
)
def test_a_race_from_csv_is_the_race_from_words(run, folder, text):
    assert run("race", folder("r.csv", text)).out == run("race", "A=1500,0.5", "B=20").out != ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["race", "A=1,-2"], "-2"),
        (["race", "A=170,000"], "'000'"),
        (["race", "two.csv"], "line 2: the weight '1.500' reads two ways"),
        (["race", "missing.csv"], "missing.csv"),
        (["dominion", "7 Coper"], "Copper"),
        (["dominion", "--buy", "Gold"], "--turns"),
        (["deal", "4 Opt, 9 Island", "Otp"], "'Opt'"),
        (["set", "--cards", "82"], "82"),
        (["eval", "1 +"], "does not parse"),
        (["eval", "race([[1]]).draws"], "P(...)"),
        (["eval", "1", "--with", "bad.py"], "bad.py:1"),
        (["eval", "len(list(range(999)))", "--max-states", "200"], "--max-states"),
        (["tables"], "tables"),
    ],
)
def test_bad_input_is_exit_2_and_one_message(run, folder, arguments, message):
    folder("two.csv", "group;weight\nA;1.500\nB;2")
    folder("bad.py", "1 / 0")
    done = run(*arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def test_reports(run, folder):
    decks = rows(run("dominion", "1111111EEE22", "1111111EEE2S", "--format", "json"))
    assert [row["1111111EEE2S, exact"] for row in decks if row["quantity"] in ("mean coins", "5 or more")] == [
        "105/22",
        "19/33",
    ]
    assert "Play order: Village, Smithy." in run("dominion", "Smithy, Village, 7 Copper").out
    assert "475/792" in run("dominion", "--opening", "Smithy/Silver").out
    by_turn = rows(run("dominion", "--turns", 7, "--buy", "Province, Gold, Smithy:1, Silver", "--format", "json"))
    assert by_turn[-1]["mean coins, exact"] == "89957514685/14384418048"
    folder("deck.txt", "3 Opt\n1 Krenko, Mob Boss\n56 Island")
    assert (
        rows(run("deal", "deck.txt", "--tag", "t=Opt,Krenko, Mob Boss", "--seen", 7, "--format", "json"))[0]["exact"]
        == "38962/97527"
    )
    assert run("eval", "--deck", "d=deck.txt", "E(deal(d, 20).count('Opt'))").out == "1\n"
    assert ["BBBU", "diverse", "2592"] in [
        list(row.values())[:3] for row in rows(run("set", "--phasing", "--format", "json"))
    ]


def test_names_stay_text(run):
    name = "=a|b & <i>50%</i> *c*"
    done = {
        form: run("race", f"{name}=1", "x=1", "--format", form).out for form in ("markdown", "latex", "html", "csv")
    }
    shown = "=a|b &amp; &lt;i&gt;50%&lt;/i&gt; *c*"
    assert shown in MarkdownIt().enable("table").render(done["markdown"])
    assert shown in done["html"]
    assert r"=a\textbar{}b \& \textless{}i\textgreater{}50\%" in done["latex"]
    assert list(csv.reader(io.StringIO(done["csv"])))[1][0] == "'" + name


def test_tables_are_regenerated_and_checked(run, folder, tmp_path):
    folder("tables/t.toml", 'outputs = ["markdown", "csv"]\n' + SPEC)
    folder("tables/u.toml", SPEC)
    assert (run("tables", "--check").code, list(tmp_path.glob("tables/*.md"))) == (1, [])
    assert [run("tables", *flags).code for flags in (["--jobs", 2], ["--check"])] == [0, 0]
    assert (tmp_path / "tables/t.csv").read_text() == "n,p\n1,33.3%\n2,25.0%\n"
    folder("tables/t.toml", SPEC.replace("n + 2", "n + 3"))
    done = run("tables", "--check")
    assert (done.code, "+|   2 | 20.0% |" in done.out, "run exactcards tables" in done.out) == (1, True, True)
    assert exactcards.table("tables/t.toml").rows[1] == {"n": 2, "p": Fraction(1, 5)}


@pytest.mark.parametrize("trouble", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file(run, folder, tmp_path, monkeypatch, trouble):
    def fail(_):
        raise trouble

    post = folder("post.md", "3<!-- exact: 4 -->")
    monkeypatch.setattr(os, "fsync", fail)
    done = run("check", "--fix", post)
    assert (done.code in (2, 130), done.err.count("\n")) == (True, 1)
    assert (list(tmp_path.iterdir()), post.read_text()) == ([post], "3<!-- exact: 4 -->")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and signals")
def test_a_closed_pipe_a_full_disk_and_ctrl_c_leave_no_traceback(tmp_path):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "eval", "1"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "exactcards: the output: No space left on device\n")
    with subprocess.Popen([*COMMAND, "eval", "1"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    (tmp_path / "slow.py").write_text("import time\nopen('started', 'w').close()\ntime.sleep(60)")
    with subprocess.Popen(
        [*COMMAND, "eval", "1", "--with", "slow.py"], cwd=tmp_path, stderr=subprocess.PIPE
    ) as process:
        while not (tmp_path / "started").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)  # taken as Ctrl-C is, which a background job would ignore
        assert (process.stderr.read(), process.wait()) == (b"exactcards: interrupted\n", 130)


def test_version_and_public_names(run):
    assert run("--version").out == f"exactcards {exactcards.__version__}\n"
    assert all(getattr(exactcards, name) is not None for name in exactcards.__all__)


@pytest.mark.parametrize(
    "arguments",
    [
        ["race", "$a_=1,2", "b=3"],
        ["dominion", "111EES", "112EES"],
        ["dominion", "--turns", "3", "--buy", "Silver"],
        ["deal", "4 Opt, 9 Island"],
        ["set", "--properties", "2"],
        ["eval", "race([[1, 1], [2]], replace=True).chain()"],
        ["eval", "distribution(race([[1, 1], [2]], replace=True).draws, upto=4)"],
    ],
)
def test_plots(run, folder, tmp_path, arguments):
    assert run(*arguments, "--plot", "picture.png").code == 0
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")


def test_several_distributions_share_a_table(run):
    hands = 'd = lambda n: distribution(deal({"x": 2, "o": 2}, n).count("x")); '
    assert run("eval", hands + "{n: d(n) for n in (3, 1)}", "--format", "csv").out == (
        "outcome,3,1\n0,0,1/2\n1,1/2,1/2\n2,1/2,0\n"
    )
    lines = run("eval", hands + "(d(1), d(2), 1/3)").out.splitlines()
    assert (lines[0].split(), lines[2].split()) == (
        ["outcome", "[0]", "[1]"],
        ["0", "1/2", "=", "0.5", "1/6", "=", "0.166667"],
    )
    assert lines[-1].split()[:2] == ["[2]", "1/3"]


def test_an_outcome_past_a_cut_is_blank_and_not_impossible(run):
    query = "r = race([[1, 1], [2]], replace=True); [distribution(r.draws, upto=k) for k in (1, 2)]"
    assert run("eval", query, "--format", "csv").out == "outcome,[0],[1]\n1,1/2,1/2\n> 1,1/2,\n2,,3/8\n> 2,,1/8\n"


def test_an_opening_played_on_says_which_turn_is_its_first(run):
    note = "Turn 1 here is turn 3"
    assert [note in run("dominion", deck, "--turns", 1).out for deck in ("Silver/Silver", "111EE")] == [True, False]


@pytest.mark.parametrize("query", ["{n: n / 4 for n in range(4)}", 'distribution(deal("2 a, 2 b", 2).count("a"))'])
def test_a_plot_takes_labels(run, folder, tmp_path, query):
    labels = ["--title", "My title", "--xlabel", "cards seen", "--ylabel", "share", "--percent"]
    assert run("eval", query, "--plot", "picture.svg", *labels).code == 0
    texts = set(re.findall("<!-- (.*?) -->", (tmp_path / "picture.svg").read_text()))
    assert texts >= {"My title", "cards seen", "share", "50%"}
    assert "add --plot" in run("eval", query, *labels).err


def test_wildcards_are_expanded_on_windows_but_not_in_a_query(run, folder, monkeypatch):
    folder("a.md", "1<!-- exact: 1 -->")
    folder("2x3", "")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    assert (run("check", "*.md").out, run("eval", "2*3").out) == ("1 claim: 1 right\n", "6\n")


def test_whole_numbers_as_spreadsheets_save_them(run, folder):
    assert run("race", folder("r.csv", "group,weight\nA,4E+00\nB,7.0")).out == run("race", "A=4", "B=7").out
    folder("printed.csv", "n,p\n1.0,33.3%\n2E+00,25.0%")
    assert run("check", folder("t.toml", 'printed = "printed.csv"\n' + SPEC)).out == "2 claims: 2 right\n"
    assert run("check", folder("c.toml", '[[claim]]\nprinted = "51%"\nquery = "1/2"\ntrials = 1e3')).code == 0


def test_a_number_too_large_to_count_with_is_refused_at_once(run):
    done = run("eval", "--max-memory", 300, 'P(deal({"a": 10**9, "b": 10**9}, 10**8).count("a") >= 5)')
    assert (done.code, "needs a number of more than" in done.err) == (2, True)
