"""The LaTeX that we write, compiled."""

import os
import random
import shutil
import subprocess
from importlib.resources import files

import pytest

from exactcards import check
from exactcards.runtime.escaping import escape_heading

NAMES = [
    "A♠",
    "K♥️ ♦ ♣",
    "αβγ ΑΩ ήλιος ⅓ x′ ✓",
    "≥ 5 × ½ − 2⁻⁴ → …",
    "Lim-Dûl's Æther",
    r"50% & #1_{a} \relax ~^<>|",
    "[x]",
]
SPEC = rf"""
title = 'The chance $\Pr[X \ge \frac{{1}}{{2}}]$ of ♠'
for = "name"
rows = [{", ".join(f"'''{name}'''" for name in NAMES)}]
outputs = ["latex"]
[[column]]
heading = 'at $3 or $4, and $\undefined$, $x^1^2$, $\frac{{1}}$ or ${{$'
query = "name"
[[column]]
heading = '$p_{{α}}^2$ in $\%$'
query = "α, θ_1, n = symbols('α θ_1 n'); α**2 * θ_1 * binomial(n, 2) * P(deal({{'a': n, 'b': 1}}, 2).count('b') == 1)"
"""


def compiled(folder, preamble, body):
    """Return pdfLaTeX's errors and warnings of lost characters."""
    if not shutil.which("pdflatex") and not os.environ.get("EXACTCARDS_REQUIRE_EXTRAS"):
        pytest.skip("pdflatex is not installed")
    folder("exactcards.sty", files("exactcards").joinpath("exactcards.sty").read_bytes())
    head = rf"\documentclass{{article}}\usepackage{{exactcards}}{preamble}"
    folder("paper.tex", f"{head}\n\\begin{{document}}\n{body}\n\\end{{document}}")
    subprocess.run(["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"], capture_output=True)
    with open("paper.log", errors="replace") as log:
        lines = log.readlines()
    assert any(line.startswith("Output written") for line in lines)
    return [line for line in lines if line.startswith(("!", "Missing character"))]


def test_generated_tables_and_reports_compile(folder, run):
    folder("t.toml", SPEC)
    assert run("tables", "t.toml").code == 0
    assert r"$p_{{\alpha}}^2$ in $\%$" in folder.read("t.tex")
    reports = [
        run("eval", "distribution(race({'A♠': [1], 'Ω': [2]}).winner)", "--format", "latex"),
        run("dominion", "1111111EEE2S", "--format", "latex"),
        run("deal", folder("deck.txt", "4 Opt ♠\n56 Island"), "Opt ♠", "--format", "latex"),
        run("set", "--format", "latex"),
    ]
    assert [report.code for report in reports] == [0] * len(reports)
    claims = r"\section{\exactclaim{50\%}{1/2}} \claim{$\frac13$}{{'a': 1/3}['a']}"
    assert compiled(folder, "", "\n\n".join([r"\input{t}", claims, *(report.out for report in reports)])) == []
    assert [claim.verdict for claim in check("paper.tex").claims] == ["right", "right"]


def test_a_theorem_may_be_called_claim(folder):
    body = r"\begin{claim} It is \exactclaim{50\%}{1/2}. \end{claim}"
    assert compiled(folder, r"\newtheorem{claim}{Claim}", body) == []
    assert [claim.verdict for claim in check("paper.tex").claims] == ["right"]


def test_any_heading_compiles(folder):
    rng = random.Random(3)
    parts = [
        *"x1^_{}$ '%&#α♠₁⁴",
        r"\frac",
        r"\sqrt",
        r"\text",
        r"\ge ",
        r"\sum",
        "{x}",
        "{1}",
        "\\",
        r"\,",
        r"\input",
        "[",
    ]
    headings = [escape_heading(f"${''.join(rng.choices(parts, k=rng.randint(1, 6)))}$", "latex") for _ in range(4000)]
    assert sum(heading.startswith("$") for heading in headings) > 200
    assert compiled(folder, "", "\n\n".join(headings)) == []
