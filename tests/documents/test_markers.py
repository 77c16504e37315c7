"""No marker is passed over, and `--fix` changes nothing but digits."""

import json
import random
from bisect import bisect_right

import pytest
from marking import marked, notebook, verdicts

from exactcards import ExactCardsError, check


@pytest.mark.parametrize(
    "text",
    [
        "12.3%<!-- exakt: 1/2 -->",
        "12.3%<!-- exact 1/2 -->",
        "12.3%<!-- claim: 1/2 -->",
        "12.3%<!-- excat: 1/2 -->",
        "12.3%<!— exact: 1/2 —>",
        "12.3%‹!— exact: 1/2 —>",
        "12.3%<! -- exact: 1/2 -->",
        "12.3%<!-- exact: 1/2 ->",
        "12.3%&lt;!-- exact: 1/2 --&gt;",
        "12.3%{/* exact: 1/2 */}",
        r"\claim{12.3%}{1/2}",
        "12.3%@(p = 1/2)@",
        "It is 12.3% @(p = 1/2)@",
        "![12.3%@(1/2)@](a.png)",
        '<img alt="12.3%@(1/2)@">',
        "```math\n0.123 @(1/2)@\n```",
        "```{note}\n12.3%@(1/2)@\n```",
        '=== "Tab"\n\n    12.3%@(1/2)@',
        "!!! note\n\n    12.3%@(1/2)@",
        "Term\n:   A definition.\n\n    12.3%@(1/2)@",
        "<div>\n\n    12.3%@(1/2)@\n\n</div>",
        "---\ntitle: 12.3%@(1/2)@\n---",
        '[a]: b "12.3%@(1/2)@"',
        "$$ 0.123 @(1/2)@ $$",
    ],
)
def test_a_near_miss_or_a_marker_in_an_odd_place_fails(folder, text):
    assert verdicts(folder("a.md", marked(f"{text}\n\nHalf is 50%@(1/2)@."))) in (
        ["wrong", "right"],
        ["unchecked", "right"],
    )


@pytest.mark.parametrize(
    "text",
    [r"\path{a%b} \claim{1}{2}", r"5% \claim{1}{2}", r"\clam{1}{2}", "% exakt: p = 1", "% exact: 1/2", r"\claim{1}"],
)
def test_a_near_miss_in_latex_fails(folder, text):
    assert verdicts(folder("a.tex", text + "\n\n\\claim{1}{1}")) in (["wrong", "right"], ["unchecked", "right"])


@pytest.mark.parametrize(
    "text",
    ["<!-- exactly right -->", "Deal 5\n@(n = 5)@", "## Part 2\n\n@(n = 5)@", "```html\n1<!-- exakt: 2 -->\n```"],
)
def test_what_is_no_claim_stays_silent(folder, text):
    report = check(folder("a.md", marked(f"{text}\n\n1@(1)@")))
    assert (len(report.claims), report.ok, report.warnings) == (1, True, [])


@pytest.mark.parametrize(
    ("text", "generator"),
    [
        ("It is 1@(len([1 | 2]))@.", "Jekyll"),
        ("@(n = 5)@ We deal 5@(n)@.", "Hugo"),
        ("<pre>1@(2)@</pre>\n\n1@(1)@", "<pre>"),
        ("1@(len({{1: 2}[1]}))@", "Jekyll"),
    ],
)
def test_a_marker_that_damages_its_page_is_warned_of(folder, text, generator):
    (warning,) = check(folder("a.md", marked("Intro\n\n" + text))).warnings
    assert (warning.line, generator in warning.note) == (3, True)


NUMBERS = ["50%", "**50%**", "$\\frac12$", "`1/2`", "1 in 2", "0.7", "none", "", "[50%](a)", "<b>0.5</b>", "$5", "*"]
SHOWN = [
    "Text {}.",
    "- {}",
    "> {}",
    "# {}",
    "| a |\n|-|\n| {} |",
    "<div>{}</div>",
    "![{}](a.png)",
    "<a title='{}'>b</a>",
]
SHOWN += [
    "$$\n{}\n$$",
    "```math\n{}\n```",
    '=== "T"\n\n    {}',
    "T\n:   {}",
    "[^1]: {}",
    "1. a\n\n   {}",
    "~~{}~~",
    "\\({}",
]
EXAMPLES = ["```\n{}\n```", "~~~md\n{}\n~~~", "<pre>\n{}\n</pre>", "Write `` {} ``."]
MARKERS = ["<!-- exact: 1/2 -->"] * 4 + ["<!--exact:1/2-->", " <!-- Exact: 1/2 -->", "<!-- exact: -->"]
MARKERS += ["<!-- exakt: 1/2 -->", "<!— exact: 1/2 —>", "<!-- exact: 1/ -->", "<!-- exact: p -->"]


@pytest.mark.parametrize("seed", range(40))
def test_no_claim_in_a_generated_document_goes_without_a_verdict(folder, seed):
    rng, text, first_lines, expected = random.Random(seed), "", [], []
    for _ in range(25):
        layout = rng.choice(SHOWN + EXAMPLES)
        claims = [rng.choice(NUMBERS) + rng.choice(MARKERS) for _ in range(rng.randint(1, 3))]
        first_lines.append(text.count("\n") + 1)
        expected += [len(first_lines)] * len(claims) * (layout in SHOWN)
        text += layout.replace("{}", " and ".join(claims)) + "\n\n"
    path = folder("a.md", text.replace("\n", rng.choice(["\n", "\r\n"])))
    before = check(path, fix=True).claims
    assert [bisect_right(first_lines, claim.line) for claim in before] == expected
    assert verdicts(path) == ["right" if claim.fixed else claim.verdict for claim in before]
    assert [c for c in path.read_text() if not c.isdigit()] == [c for c in text if not c.isdigit()]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.md", "the chance--61.1%@(19/33)@", "the chance--57.6%@(19/33)@"),
        ("a.md", "Silver –61.1%@(19/33)@", None),
        ("a.md", "Decks with 4 611@(576)@", None),
        ("a.md", "2 598 961@(2598960)@", "2 598 960@(2598960)@"),
        ("a.md", "<del>5</del><ins>7</ins>@(8)@", "<del>5</del><ins>8</ins>@(8)@"),
        ("a.md", "~~61%~~ 60%@(19/33)@", "~~61%~~ 58%@(19/33)@"),
        ("a.md", "$2 \\cdot 3$@(5)@ and 2^10@(1000)@ and `x`@(symbols('x') + 1)@", None),
        ("a.md", "$6/4164 \\approx 0.00144$@(6/4165)@", None),
        ("a.md", "$6/4164 \\approx 0.00154$@(6/4165)@", None),
        ("a.md", "$p = 6/4165 \\approx 0.00154$@(6/4165)@", "$p = 6/4165 \\approx 0.00144$@(6/4165)@"),
        ("a.md", "one in six@(1/8)@", None),
        ("a.md", "Lands 20 - 99.9%@(.3)@", "Lands 20 - 30.0%@(.3)@"),
        ("a.md", "It is 3 - 900@(4)@", None),
        ("a.tex", r"\lstinline{\claim{1}{2}} \lstinline|\claim{1}{2}| \claim{1}{1}", None),
        ("a.tex", r"\claim{$0.001\,440\,999$}{6/4165}", r"\claim{$0.001\,440\,576$}{6/4165}"),
        ("a.tex", r"\exactclaim{\SI{0.2}{\percent}}{6/4165}", r"\exactclaim{\SI{0.1}{\percent}}{6/4165}"),
    ],
)
def test_fix_changes_a_lone_number_or_nothing(folder, name, before, after):
    path = folder(name, marked(before))
    report = check(path, fix=True)
    assert path.read_text("utf-8") == marked(after or before)
    assert any(claim.fixed for claim in report.claims) == bool(after)


def test_fix_reads_its_result_back(folder, monkeypatch):
    from exactcards.documents.printed import Edit
    from exactcards.documents.printed.visible import Visible

    monkeypatch.setattr(Visible, "in_source", lambda seen, *_: [Edit(seen.spans[0][0], seen.spans[0][1], "9")])
    path = folder("a.md", marked("It is 40%@(.5)@ and 40%@(.9)@."))
    assert [claim.fixed for claim in check(path, fix=True).claims] == [False, True]
    assert path.read_text() == marked("It is 40%@(.5)@ and 90%@(.9)@.")


@pytest.mark.parametrize("style", [{}, {"indent": None}, {"ensure_ascii": False}, {"indent": "\t"}])
def test_a_notebook_is_fixed_with_every_other_byte_kept(folder, style):
    cells = ['@(p = {"♠": 19/33})@', ("code", "'1@(2)@'"), '# 𝒜 "x"\n\nIt is $61.1\\%$@(p["♠"])@.\n', ("raw", "1@(1)@")]
    text = notebook(*cells, **style)
    report = check(folder("posts/a.ipynb", text).parent, fix=True)
    assert [(claim.part, claim.verdict) for claim in report.claims] == [("cell 3", "wrong"), ("cell 4", "unchecked")]
    assert "61.1" in text.split("\n")[report.claims[0].line - 1]
    assert folder.read("posts/a.ipynb") == text.replace("61.1", "57.6")


def test_a_table_in_a_notebook_is_regenerated(folder):
    folder("t.toml", '[[column]]\nheading = "a"\nquery = "1/3"')
    path = folder("a.ipynb", notebook("<!-- exact-table: t.toml -->\n<!-- /exact-table -->"))
    assert [check(path, fix=fix).exit_code for fix in (False, True, False)] == [1, 0, 0]
    assert "| 1/3 |\n" in json.loads(path.read_text())["cells"][0]["source"]


def test_a_broken_notebook_is_an_error(folder):
    with pytest.raises(ExactCardsError, match=r"a\.ipynb: this is not a notebook"):
        check(folder("a.ipynb", '{"cells": ['))


def test_a_text_file_in_a_folder_is_read_if_it_has_a_marker(folder):
    folder("burn.txt", "4 Opt")
    assert verdicts(folder("post.txt", marked("1@(2)@")).parent) == ["wrong"]


@pytest.mark.parametrize(("named", "printed"), [(".", 3), ("paper.tex", 3), ("parts/one.tex", 1)])
def test_latex_definitions_reach_inputs_and_come_back(folder, named, printed):
    folder(
        "paper.tex", "% exact: p = 1/4\n\\input{names}\\include{parts/one}\n% \\input{old}\n\\claim{2}{r} \\claim{1}{1}"
    )
    folder("names.tex", "% exact: q = 2 * p\n\\input{names}\\input{missing}")
    folder("parts/one.tex", "\\claim{40\\%}{q}\n% exact: r = 2")
    report = check(named, fix=True)
    assert (len(report.claims), report.ok) == (printed, True)
    assert folder.read("parts/one.tex").startswith("\\claim{50\\%}")


def test_a_file_that_two_papers_share_is_fixed_only_if_they_agree(folder):
    folder("part.tex", "\\claim{3}{p}")
    folder("a.tex", "% exact: p = 1\n\\input{part}")
    folder("b.tex", "% exact: p = 2\n\\input{part}")
    with pytest.raises(ExactCardsError, match="differing definitions"):
        check(".", fix=True)
    assert folder.read("part.tex") == "\\claim{3}{p}"
    folder("b.tex", "% exact: p = 1\n\\input{part}")
    assert [claim.fixed for claim in check(".", fix=True).claims] == [True]
