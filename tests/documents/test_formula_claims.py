"""Claims about formulas in sizes, limits and roots."""

import pytest

from exactcards import check

DEFINITIONS = """<!-- exact: n, a, k, j, p, x, z = symbols("n a k j p x z")
held = deal({"hit": a, "miss": n - a}, k).count("hit")
size = deal_until({"hit": a, "miss": n - a}, lambda h: h.count("hit") >= 1).size
steps = chain(0, lambda heads: {} if heads == 2 else {heads + 1: 1/2, 0: 1/2}).steps
spins = branching(10, {10: p, 0: 1 - p}).total -->
"""
CLAIMS = r"""
$\frac{\binom{k}{j}\binom{n-k}{a-j}}{\binom{n}{a}}$ ¦ P(held == j) ¦ right
$\frac{\binom{k}{j}\binom{n-k}{a-j}}{\binom{n}{k}}$ ¦ P(held == j) ¦ wrong: j = 2, k = 3, n = 3 it gives 3, and not 1
$1 - \frac{(n-a)!(n-k)!}{n!(n-a-k)!}$ ¦ P(held >= 1) ¦ right
$\sum_{m=j}^{k} \frac{\binom{a}{m}\binom{n-a}{k-m}}{\binom{n}{k}}$ ¦ P(held >= j) ¦ right
`summation(binomial(a, x)*binomial(n - a, k - x), x, j + 1, k)/binomial(n, k)` ¦ P(held >= j) ¦ wrong: at a =
$\frac{n+1}{a+1}$ ¦ E(size) ¦ right
$\frac{n}{a}$ ¦ E(size) ¦ wrong: at a = 2, n = 3 it gives 3/2, and not 4/3
$n H_n$ ¦ summation(n / k, k, 1, n) ¦ right
$n \sum_{i=1}^n \frac{1}{i}$ ¦ guess(lambda m: m * harmonic(m), n) ¦ right
`n*H(n - 1) + 1` ¦ n * harmonic(n) ¦ right
$nH_{n-1}$ ¦ n * harmonic(n) ¦ wrong: at n = 3 it gives 9/2, and not 11/2
$n^2 H_n^{(2)}$ ¦ n**2 * harmonic(n, 2) ¦ right
$n \ln n + \gamma n + \frac12$ ¦ series(n * harmonic(n), n, oo, 1) ¦ right
$\ln 2n$ ¦ log(2 * n) ¦ unchecked
$\frac{(1+\sqrt5)^{n-1} - (1-\sqrt5)^{n-1}}{2^{2n-1}\sqrt5}$ ¦ P(steps == n) ¦ right
$\frac{(1+\sqrt5)^{n-1}}{2^{2n-1}\sqrt5}$ ¦ P(steps == n) ¦ wrong: at n = 3
$\frac{z^2}{4-2z-z^2}$ ¦ generating_function(steps, z) ¦ right
$\frac{10}{1-10p}$ ¦ E(spins) ¦ right
$\frac{10}{1-p}$ ¦ E(spins) ¦ wrong: at p = 1/1000 it gives
`sqrt((1 - p)**2)` ¦ P(chain(0, lambda s: {} if s else {1: p, 2: 1 - p}).end == 2) ¦ unchecked: no values in range
$\frac{3+\sqrt{17}}{4}$ ¦ solve(2*x**2 - 3*x - 1, x)[1] ¦ right
1.167 ¦ solve(x**5 - x - 1, x)[0] ¦ right
1.168 ¦ solve(x**5 - x - 1, x)[0] ¦ wrong
15.83% ¦ P(branching(10, {10: 1/5, 0: 4/5}).total < oo) ¦ right
$1/e$ ¦ limit((1 - 1/n)**n, n, oo) ¦ right
$\sum_{i=0}^\infty \frac{1}{2^i}$ ¦ 2 ¦ right
"""


@pytest.mark.parametrize("line", CLAIMS.strip().splitlines())
def test_verdicts(line, folder):
    printed, query, expected = line.split(" ¦ ")
    verdict, _, note = expected.partition(": ")
    (claim,) = check(folder("post.md", f"{DEFINITIONS}\nIt is {printed}<!-- exact: {query} -->.\n")).claims
    assert claim.verdict == verdict and note in claim.note, claim.note


def test_a_difference_that_is_0_all_through_the_range_is_not_wrong(folder):
    query = 'n = symbols("n"); E(deal({"a": n, "b": 6 - n}, 1).count("a")) + P(deal({"a": n}, 5).count("a") == 5)'
    (claim,) = check(folder("post.md", f"It is `n/6 + 1 + (n - 5)*(n - 6)`<!-- exact: {query} -->.\n")).claims
    assert claim.verdict == "unchecked"
