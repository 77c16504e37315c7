"""Time `exactcards check` on long documents: python benchmarks/documents.py

The time is that of the whole command, the best of three runs. The memory is the peak of its two processes together.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from math import comb
from pathlib import Path

import psutil

CLAIMS = 10_000
LET = 'h = deal({"A": 4, "x": 48}, 5)'
FILLER = "The *deck* has 52 cards, [a link](b.md), some `code` and $x^2$; and 12.5% of **hands** won in 2024.\n"


def claims(off: int = 0) -> Iterator[tuple[str, str]]:
    """Yield percentages with their queries. No two queries have the same text, so each is read afresh."""
    for number in range(CLAIMS):
        aces = number % 5
        share = 100 * comb(4, aces) * comb(48, 5 - aces) / comb(52, 5)
        yield f"{share + off:.3f}", f'P(h.count("A") == {aces}) + 0 * {number}'


def documents() -> Iterator[tuple[str, str, str, list[str]]]:
    """Yield the name of each workload, the name and the text of its file, and the command's flags."""
    top = f"<!-- exact: {LET} -->\n\n"
    sentence = "In a long series of hands, the chance is **{}%**<!-- exact: {} --> in all.\n\n"
    yield "claims in sentences", "a.md", top + "".join(sentence.format(*claim) for claim in claims()), []
    rows = "".join(f"| a | {printed}<!-- exact: {query} --> |\n" for printed, query in claims())
    yield "claims in one table", "a.md", top + "| deck | chance (%) |\n|-|-|\n" + rows, []
    lines = "".join(f"It is \\claim{{{printed}\\%}}{{{query}}}.\n" for printed, query in claims())
    yield "claims in LaTeX", "a.tex", f"% exact: {LET}\n{lines}", []
    equation = "So $P = \\frac{{{0}}}{{52}} \\cdot \\frac{{3}}{{51}} \\approx {1:.4f}$<!-- exact: {0} / 884 -->.\n\n"
    yield "equations", "a.md", "".join(equation.format(n, n / 884) for n in range(1, CLAIMS + 1)), []
    yield "wrong claims, fixed", "a.md", top + "".join(sentence.format(*claim) for claim in claims(1)), ["--fix"]
    section = f"## A heading\n\n{FILLER * 3}\n- one\n- two\n\n"
    text = section * (5_000_000 // len(section)) + "1<!-- exact: 1 -->\n"
    yield "5 MB", "a.md", text, []
    yield "5 MB, with its figures", "a.md", text, ["--unmarked"]


def measure(path: Path, flags: list[str]) -> tuple[float, int]:
    started, peak = time.perf_counter(), 0
    command = psutil.Popen([sys.executable, "-m", "exactcards", "check", *flags, path], stdout=subprocess.DEVNULL)
    while command.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(process.memory_info().rss for process in [command, *command.children()]))
        time.sleep(0.05)
    if command.returncode != ("--unmarked" in flags):
        sys.exit(f"the check ended with status {command.returncode}")
    return time.perf_counter() - started, peak >> 20


def main() -> None:
    print("| document | time | MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, file, text, flags in documents():
            runs = []
            for _ in range(3):
                Path(folder, file).write_text(text, "utf-8")
                runs.append(measure(Path(folder, file), flags))
            print(f"| {name} | {min(runs)[0]:.1f} s | {max(peak for _, peak in runs)} |", flush=True)


if __name__ == "__main__":
    main()
