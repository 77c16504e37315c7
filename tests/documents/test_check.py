import json
from pathlib import Path

import pytest
from marking import marked, verdicts

from exactcards import ExactCardsError, check

SPEC = 'for = "n"\nrows = [1, 2]\n[[column]]\nheading = "n"\nquery = "n"\n'
SPEC += '[[column]]\nheading = "share"\nquery = "1 / (n + 2)"\nformat = "0.0%"\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A **61.1%**@(19/33)@ chance.", "A **57.6%**@(19/33)@ chance."),
        ("- _0.916_ @(11/12)@\n- x", "- _0.917_ @(11/12)@\n- x"),
        ("| a | b |\n|-|-|\n| 3 | 1 in 5@(1/8)@ |", "| a | b |\n|-|-|\n| 3 | 1 in 8@(1/8)@ |"),
        ("| a | p (%) |\n|-|-|\n| 3 | 13.4@(.146)@ |", "| a | p (%) |\n|-|-|\n| 3 | 14.6@(.146)@ |"),
        (r"So $p = \frac{4}{57}$@(18/57)@.", r"So $p = \frac{18}{57}$@(18/57)@."),
        (r"So $\mathbf{0.53}$@(.6)@.", r"So $\mathbf{0.60}$@(.6)@."),
        ("five coins\n53.0%@(.5)@", "five coins\n50.0%@(.5)@"),
        ("> 53.0%@(.9)@ of hands", "> 90.0%@(.9)@ of hands"),
        ("Silver -> 53.0%@(.9)@", "Silver -> 90.0%@(.9)@"),
        ("Turn 3 – 53.0%@(.4)@, turn 4: 5%@(.4)@", "Turn 3 – 40.0%@(.4)@, turn 4: 40%@(.4)@"),
        ("A.[^1]\n\n[^1]: B.\n\n    43%@(1/2)@", "A.[^1]\n\n[^1]: B.\n\n    50%@(1/2)@"),
        ("On turn 3 100%@(.99)@", "On turn 3 99%@(.99)@"),
        ("30%@(.3)@–35%@(.36)@", "30%@(.3)@–36%@(.36)@"),
        ("one hand in 2,708@(1/40)@", "one hand in 40@(1/40)@"),
        ("2&nbsp;598&nbsp;961@(binomial(52, 5))@", "2&nbsp;598&nbsp;960@(binomial(52, 5))@"),
        ("4.2×10<sup>-8</sup>@(5.1e-9)@", "5.1×10<sup>-9</sup>@(5.1e-9)@"),
        ("確率は３３．７６％@(1/4)@", "確率は２５．００％@(1/4)@"),
    ],
)
def test_fix_changes_only_the_digits(folder, before, after):
    path = folder("post.md", marked(before))
    assert check(path).exit_code == (0 if "0.916" in before else 1)
    assert not check(path, strict=True).ok
    assert check(path, fix=True).ok
    assert path.read_text("utf-8") == marked(after)
    assert set(verdicts(path)) == {"right"}


@pytest.mark.parametrize(
    "text",
    [
        "It rose from 39.9% to 54.5%@(.445)@.",
        "53.0%@(100 * 35/66)@",
        "no number@(4)@",
        "twice 0.25@(.5)@",
        "5@(1/0)@",
        "5@(P(x)@",
    ],
)
def test_what_cannot_be_judged_is_unchecked_and_left(folder, text):
    path = folder("post.md", marked(text + "\n\nBut 2@(1 + 1)@."))
    report = check(path, fix=True)
    assert ([claim.verdict for claim in report.claims], report.exit_code) == (["unchecked", "right"], 2)
    assert path.read_text("utf-8").startswith(marked(text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_fix_keeps_every_other_byte(folder, encoding, newline):
    text = marked("Café ½\n\n@(x = 19/33)@\nIt’s 61.1%@(x)@  \nend").replace("\n", newline)
    text = "\ufeff" * encoding.endswith("be") + text
    path = folder("post.md", text.encode(encoding))
    path.chmod(0o640)
    assert [(claim.line, claim.fixed) for claim in check(path, fix=True).claims] == [(4, True)]
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (text.replace("61.1", "57.6").encode(encoding), 0o640)


def test_code_is_skipped(folder):
    wrong = marked("1@(2)@")
    text = f"```\n{wrong}\n```\n\n    {wrong}\n\n`{wrong}` and <code>{wrong}</code>, but 2" + marked("@(2)@")
    assert verdicts(folder("post.md", text)) == ["right"]
    page = f'<pre>{wrong}</pre><script>"{wrong}"</script><td>7</td><td><b>12,5&nbsp;%</b>' + marked("@(1/8)@</td>")
    assert verdicts(folder("post.html", page)) == ["right"]


def test_no_claim_vanishes(folder):
    assert verdicts(folder("a.md", marked("1<!-- exact: 1\n\n2@(2)@ <pre> 3@(3)@"))) == [
        "unchecked",
        "right",
        "unchecked",
    ]
    assert verdicts(folder("b.md", marked("@(x = 1)@\n\n@(x = 1/0)@\n\n1@(x)@"))) == ["unchecked", "unchecked"]


def test_latex(folder):
    text = (
        "\\newcommand{\\claim}[2]{#1}\n% exact: t = dominion.turn('1111111EEE22')\n"
        "5\\% of \\claim{\\textbf{53.9\\%}}{P(t.coins >= 5)}, \\claim{$\\frac{1}{3}$}{{'a': 2/3}['a']}\n"
        "% \\claim{1}{2}\n\\verb|\\claim{1}{2}| \\begin{verbatim}\\claim{1}{2}\\end{verbatim}\n"
    )
    path = folder("post.tex", text)
    assert [(c.line, c.correction) for c in check(path, fix=True).claims] == [(3, "53.0\\%"), (3, "\\frac{2}{3}")]
    assert path.read_text() == text.replace("53.9", "53.0").replace("{1}{3}", "{2}{3}")


def test_a_claim_file(folder):
    folder("post.txt", "Two Silvers.\nThat is a 53.0%\nchance.")
    folder("lists/burn.txt", "4 Opt\n56 Island")
    entries = [
        'quote = "a 53.0% chance"\nprinted = "53.0%"\nquery = "P(t.coins >= 5)"',
        'quote = "not there"\nprinted = "1"\nquery = "1"',
        'printed = "52.1%"\nquery = "P(t.coins >= 5)"\ntrials = 10000',
        'printed = "4.7"\nquery = "E(t.coins)"\ntrials = 1000\nvariance = "variance(t.coins)"',
        'printed = "50%"\nquery = "P(deal(burn, 7).count(\'Opt\') >= 1)"\nerratum = true',
    ]
    head = 'document = "post.txt"\nlet = \'t = dominion.turn("1111111EEE22")\'\ndecks = {burn = "lists/burn.txt"}\n'
    report = check(folder("claims.toml", head + "".join(f"[[claim]]\n{entry}\n" for entry in entries)))
    assert [claim.verdict for claim in report.claims] == ["right", "unchecked", "noise", "wrong", "wrong"]
    assert (Path(report.claims[0].file).name, report.claims[0].line) == ("post.txt", 2)


@pytest.mark.parametrize(("printed", "code"), [("1", 0), ("2", 1)])
def test_an_erratum_fails_only_if_it_is_right(folder, printed, code):
    assert check(folder("c.toml", f'[[claim]]\nprinted = "{printed}"\nquery = "2"\nerratum = true')).exit_code == code


@pytest.mark.parametrize(
    ("printed", "query", "verdict"),
    [
        ("x / (x + 1)", "P(race([[symbols('x')], [1]]).winner == 0)", "right"),
        ("1 - 1/(1 + x)", "P(race([[symbols('x')], [1]]).winner == 0)", "right"),
        ("x / (x + 2)", "P(race([[symbols('x')], [1]]).winner == 0)", "wrong"),
        ("5*c / (c + 3)", "E(dominion.turn({'Copper': symbols('c'), 'Estate': 3}).coins)", "right"),
        (
            "binomial(d + u, d) * 3^u * 6^(d - 1) - 0^d * binomial(d + u, d) * 3^u / 6",
            "set_formula(3).subs({symbols('b'): 0})",
            "right",
        ),
        ("binomial(n, 2)", "n = symbols('n'); n * (n - 1) / 2", "right"),
        ("1/binomial(52, 5)", "1/2598960", "right"),
        ("open(x)", "symbols('x')", "unchecked"),
    ],
)
def test_a_claim_may_state_a_formula(folder, printed, query, verdict):
    assert verdicts(folder("c.toml", f'[[claim]]\nprinted = "{printed}"\nquery = "{query}"')) == [verdict]
    assert verdicts(folder("c.md", marked(f"It is `{printed}`@({query})@."))) == [verdict]


@pytest.mark.parametrize(
    ("name", "begin", "end", "row"),
    [
        ("a.md", "<!-- exact-table: t.toml -->", "<!-- /exact-table -->", "| 33.3% |"),
        ("a.tex", "% exact-table: t.toml", "% /exact-table", "& 33.3\\% \\\\"),
    ],
)
def test_a_tied_table(folder, name, begin, end, row):
    folder("t.toml", SPEC)
    path = folder(name, f"Intro\r\n\r\n{begin}\r\nold\r\n{end}\r\nEnd")
    assert (check(path).exit_code, check(path, fix=True).exit_code, check(path).exit_code) == (1, 0, 0)
    data = path.read_bytes().decode()
    assert row in " ".join(data.split())
    assert (data.count("\n"), data.startswith(f"Intro\r\n\r\n{begin}\r\n")) == (data.count("\r\n"), True)


@pytest.mark.parametrize("cells", ["n,share\n1,33.3%\n2,26.0%", "Table 1\n\nSHARE (%);N\r\n33,3;1\r\n;\r\n26,0;2\r\n"])
def test_a_csv_of_printed_values(folder, cells):
    folder("printed.csv", cells)
    assert verdicts(folder("t.toml", 'printed = "printed.csv"\n' + SPEC)) == ["right", "wrong"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[claim]]\nprinted = "1"\nquerry = "1"', "did you mean 'query'"),
        ('[[claims]]\nprinted = "1"\nquery = "1"', r"\[\[claim\]\]"),
        ('[[claim]]\nprinted = 0.50\nquery = "1"', "printed must be text"),
        ('format = 2\n[[claim]]\nprinted = "1"\nquery = "1"', "upgrade"),
        ('document = "../secret.txt"\n[[claim]]\nprinted = "1"\nquery = "1"', "outside the folder"),
        ('decks = {a = "/etc/passwd"}\n[[claim]]\nprinted = "1"\nquery = "1"', "outside the folder"),
        ("[tool]\nx = 1", "no claims"),
    ],
)
def test_a_bad_claim_file_is_an_error(folder, text, message):
    with pytest.raises(ExactCardsError, match=message):
        check(folder("c.toml", text).parent)


def test_the_command(folder, run):
    folder("models.py", "import os\nfrom os import getcwd\n\ndef half(x):\n    return x / 2\n")
    folder("posts/a.md", marked("61.1%@(19/33)@ 2@(half(4))@ 1@(len(getcwd()))@"))
    folder("posts/b.html", marked("3@(3)@"))
    folder("posts/none.md", "nothing")
    done = run("check", "posts", "--with", "models.py", "--json", "--jobs", 2)
    claims = json.loads(done.out)["claims"]
    assert (done.code, [claim["verdict"] for claim in claims]) == (1, ["wrong", "right", "unchecked", "right"])
    assert claims[0].items() >= {"line": 1, "printed": "61.1%", "exact": "19/33", "correction": "57.6%"}.items()
    lines = run("check", "posts").out.splitlines()
    assert "a.md:1: wrong: printed 61.1%; exact 19/33" in lines[0]
    assert lines[-1] == "4 claims: 1 right, 1 wrong, 2 unchecked"
    assert [run("check", "posts/none.md", *flag).code for flag in ([], ["--allow-empty"])] == [2, 0]


def test_a_model_defined_once_is_solved_once(folder, monkeypatch):
    from exactcards.games.dominion.packed.turn_questions import PackedTurnModel as TurnModel

    calls, joint = [], TurnModel.joint
    monkeypatch.setattr(TurnModel, "joint", lambda *args: calls.append(1) or joint(*args))
    claims = "".join(f"\n\nat most 1@(P(t.coins >= {k}))@" for k in range(1, 50))
    assert check(folder("a.md", marked("@(t = dominion.turn('1111111EEE22SS'))@" + claims))).ok
    assert len(calls) == 1
