"""What a marker is about, and the verdict on it: numbers in sentences, expressions and equations."""

import random
from fractions import Fraction
from math import comb, factorial

import pytest
from marking import marked, verdicts

from exactcards import check

ACE = "P(deal({'A': 4, 'x': 48}, 5).count('A') >= 1)"


def cases(table):
    return [tuple(map(str.strip, line.split("   ¦ "))) for line in table.strip().splitlines()]


IN_TEX = r"""
1 - \frac{1}{3}   ¦ 2/3   ¦ right
1 - \frac{1}{3}   ¦ 1/2   ¦ wrong
1 - \frac13   ¦ 2/3   ¦ right
2 \cdot 3   ¦ 3   ¦ wrong
13 \cdot 48   ¦ 624   ¦ right
1-\binom{48}{5}/\binom{52}{5}   ¦ ACE   ¦ right
1 - \frac{{48 \choose 5}}{{52 \choose 5}}   ¦ ACE   ¦ right
1 - \left(\frac{12}{13}\right)^5   ¦ ACE   ¦ wrong
1 - \prod_{i=0}^{4} \frac{48-i}{52-i}   ¦ ACE   ¦ right
\sum_{k=1}^4 \frac{\binom4k \binom{48}{5-k}}{\binom{52}5}   ¦ ACE   ¦ right
{}_{52}C_5   ¦ 2598960   ¦ right
\frac{52!}{5!\,47!}   ¦ 2598960   ¦ right
2^{10}   ¦ 1024   ¦ right
2^10   ¦ 1024   ¦ unchecked
5!   ¦ 121   ¦ wrong
\frac{\sqrt{5}-1}{2}   ¦ (5**0.5 - 1) / 2   ¦ right
\sqrt[3]{8}   ¦ 2   ¦ right
\sqrt2   ¦ 1.414   ¦ wrong
0.001\,440\,576   ¦ 6/4165   ¦ right
0.001\,440\,577   ¦ 6/4165   ¦ wrong
2\,598\,960   ¦ 2598960   ¦ right
2{,}598{,}960   ¦ 2598960   ¦ right
\num{2598960}   ¦ 2598960   ¦ right
\SI{0.144}{\percent}   ¦ 6/4165   ¦ right
\qty{0,144}{\percent}   ¦ 6/4165   ¦ right
\num[round-precision=1]{0.144}   ¦ .144   ¦ unchecked
1.44 \times 10^{-3}   ¦ 6/4165   ¦ right
\binom{52}{5} \text{ hands}   ¦ 2598960   ¦ right
6/4165 \approx 0.00144   ¦ 6/4165   ¦ right
6/4164 \approx 0.00144   ¦ 6/4165   ¦ wrong
6/4165 \approx 0.00154   ¦ 6/4165   ¦ wrong
P(\text{pair}) = \frac{3}{51} = \frac{1}{17} \approx 5.9\%.   ¦ 1/17   ¦ right
P(\text{pair}) = \frac{3}{52} = \frac{1}{17} \approx 5.9\%   ¦ 1/17   ¦ wrong
\Pr[X \ge 1] = 1 - P(X = 0) \approx 0.341   ¦ ACE   ¦ right
P(A) \cdot \frac{3}{51} = 0.0045   ¦ 1/221   ¦ unchecked
C(52, 4) = 2598960   ¦ 2598960   ¦ wrong
P(52, 4) = 2598960   ¦ 2598960   ¦ unchecked
\log_2(16) = 3   ¦ 3   ¦ unchecked
\sigma^2 = 3.5   ¦ 7/2   ¦ right
\mathbb P\{X=2\}=\frac{1}{17}   ¦ 1/17   ¦ right
P(X \ne 2) = 0.5   ¦ 1/2   ¦ right
p \not= 0.5   ¦ 1/2   ¦ unchecked
52^{\underline{2}}   ¦ 2704   ¦ unchecked
p_1 = 0.25   ¦ 1/4   ¦ right
0.25 = p   ¦ 1/4   ¦ right
p   ¦ 1/4   ¦ unchecked
p = q   ¦ 1/4   ¦ unchecked
p < 0.01   ¦ 1/200   ¦ right
p < 0.01   ¦ 1/50   ¦ wrong
0.4 < p \le \frac12   ¦ 1/2   ¦ right
0.4 < p < \frac12   ¦ 1/2   ¦ wrong
p < 1/100 = 0.01   ¦ 1/200   ¦ unchecked
p < 2^{-10}   ¦ 1/2000   ¦ right
1/694 \approx 6/4165   ¦ 6/4165   ¦ right
p \approx 1 - 1/e   ¦ 0.6321   ¦ right
p \approx 1 - 1/e   ¦ 0.66   ¦ unchecked
p \approx 1 - 1/e   ¦ 0.9   ¦ wrong
1 - 0.659 = 0.341   ¦ ACE   ¦ right
1 - 0.669 = 0.341   ¦ ACE   ¦ wrong
0.5 \times 0.5   ¦ 0.27   ¦ unchecked
3 - 4   ¦ -1   ¦ right
3 - 4   ¦ 3.5   ¦ unchecked
n = 52, \quad p = 0.5   ¦ 1/2   ¦ unchecked
1/2 3   ¦ 3   ¦ unchecked
\frac{12}{n(n-1)}   ¦ 4/n * 3/(n-1)   ¦ right
\frac{12}{n^2}   ¦ 4/n * 3/(n-1)   ¦ wrong
f(n) = \frac{\binom{4}{2}}{\binom{n}{2}} = \frac{12}{n^2-n}   ¦ 4/n * 3/(n-1)   ¦ right
\frac{12}{n(n-1)} = \frac{1}{221}   ¦ 4/n * 3/(n-1)   ¦ unchecked
\frac{12}{m(m-1)}   ¦ 4/n * 3/(n-1)   ¦ unchecked
f(n) = n   ¦ n + 1   ¦ wrong
\frac{\alpha}{\alpha + n}   ¦ a = symbols('alpha'); a / (a + n)   ¦ right
E = \infty   ¦ oo   ¦ right
9^{9^{9^9}}   ¦ 1   ¦ unchecked
\frac{1}{0}   ¦ 1   ¦ unchecked
"""


@pytest.mark.parametrize(("printed", "query", "verdict"), cases(IN_TEX))
def test_mathematics_gets_one_verdict_wherever_it_stands(folder, printed, query, verdict):
    query, let = query.replace("ACE", ACE), "n = symbols('n')"
    paths = [
        folder(
            "a.tex", f"% exact: {let}\n\\claim{{${printed}$}}{{{query}}} and \\[ \\claim{{{printed}}}{{{query}}} \\]"
        ),
        folder("a.md", marked(f"@({let})@\n\nSo ${printed}$@({query})@.\n\n$$\n{printed}\n$$\n@({query})@")),
        folder("a.html", marked(f"@({let})@<p>So \\({printed.replace('<', '&lt;')}\\)@({query})@</p>")),
        folder("a.toml", f'let = "{let}"\n[[claim]]\nprinted = \'${printed}$\'\nquery = "{query}"'),
    ]
    assert [claim.verdict for claim in check(*paths).claims] == [verdict] * 6


IN_A_SENTENCE = r"""
It is 1 − 1/3   ¦ 2/3   ¦ right
It is 1 − 1/3   ¦ 1/3   ¦ unchecked
It is 1 - 0.47   ¦ .53   ¦ right
There are 2^10 hands   ¦ 1024   ¦ right
There are 2<sup>10</sup>   ¦ 1024   ¦ right
There are 2¹⁰   ¦ 1024   ¦ right
There are 13 × 48   ¦ 624   ¦ right
There are 13 x 48   ¦ 624   ¦ right
There are 13 * 48   ¦ 48   ¦ unchecked
There are C(52, 5)   ¦ 2598960   ¦ right
It is 1 in C(52,5)   ¦ 1/2598960   ¦ right
It is about 2^21   ¦ 2100000   ¦ right
It is at least 2^10   ¦ 1024   ¦ unchecked
So 4/52 × 3/51 = 1/221 ≈ 0.45%   ¦ 1/221   ¦ right
So 4/52 × 3/52 = 1/221 ≈ 0.45%   ¦ 1/221   ¦ wrong
So $1/3$ = 25%   ¦ 1/4   ¦ wrong
So 625 = 13 × 48   ¦ 624   ¦ wrong
So P(X >= 1) = 34.1%   ¦ ACE   ¦ right
So f(2/3) = 0.5   ¦ 1/2   ¦ right
So 9 outs / 46 cards = 19.1%   ¦ 9/47   ¦ unchecked
So 4/52 × 4/51 ~ 0.45%   ¦ 1/221   ¦ wrong
So 4/52 × 3/51 ~ 0.45%   ¦ 1/221   ¦ right
It exceeds 50%   ¦ .496   ¦ unchecked
It is in excess of 50%   ¦ .6   ¦ right
It is better than 1 in 100   ¦ 1/50   ¦ unchecked
It isn't over 50%   ¦ .6   ¦ unchecked
It rises by 10% to 55%   ¦ .5   ¦ unchecked
It is 4/52 (7.7%)   ¦ 1/13   ¦ right
It was ~~5.9%~~   ¦ 1/7   ¦ unchecked
Turn 3 = 53%   ¦ .53   ¦ right
With 20 = 53%   ¦ .53   ¦ right
With 4 aces = 53%   ¦ .53   ¦ right
It is x + 3   ¦ 3   ¦ unchecked
It is half of 0.5   ¦ .5   ¦ unchecked
That is 624 of 2,598,960   ¦ 2598960   ¦ right
It is about $0.53$   ¦ .531   ¦ right
It is 1 in $46$   ¦ 1/46   ¦ right
It is $53.0$%   ¦ .53   ¦ right
It costs $3 and gives $9.17   ¦ 9.17   ¦ right
It is `1 - 1/3`   ¦ 1/3   ¦ wrong
Lands 20 - 99.9%   ¦ 19/33   ¦ wrong
Lands 20 - 57.6%   ¦ 19/33   ¦ right
Lands 40 - 59.9%   ¦ 19/33   ¦ unchecked
It is 40 - 60%   ¦ 19/33   ¦ right
It is 50–60%   ¦ 19/33   ¦ right
It adds up to 61.1%   ¦ 19/33   ¦ wrong
It adds up to 57.6%   ¦ 19/33   ¦ right
It goes up to 61.1%   ¦ 19/33   ¦ unchecked
It is up to 61.1%   ¦ 19/33   ¦ right
It rose from 3 to 4   ¦ 4   ¦ right
It rose from 3 to 4   ¦ 7   ¦ wrong
It rose from 40% to 55%   ¦ .45   ¦ unchecked
about 100%   ¦ .51   ¦ wrong
roughly 70%   ¦ .672   ¦ right
53,644,737,765,488,799,999,999,999,999   ¦ factorial(52)/factorial(13)**4   ¦ wrong
0.41666666666666663   ¦ 5/12   ¦ right
0.41666666666666666999   ¦ 5/12   ¦ wrong
It is one in six   ¦ 1/6   ¦ right
It is one in six   ¦ 1/8   ¦ wrong
It is two in 57   ¦ 2/57   ¦ right
It comes once every 46 games   ¦ 1/46   ¦ right
It pays 1.5x   ¦ 3/2   ¦ right
It gains +9.4pp   ¦ .094   ¦ right
It wins 40% of the time   ¦ 2/5   ¦ right
確率は658,008回に1回   ¦ 1/658008   ¦ right
"""


@pytest.mark.parametrize(("sentence", "query", "verdict"), cases(IN_A_SENTENCE))
def test_a_verdict_is_about_all_that_the_reader_sees(folder, sentence, query, verdict):
    assert verdicts(folder("a.md", marked(f"{sentence}@({query.replace('ACE', ACE)})@."))) == [verdict]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("5@(5)@7", "unchecked"), ("1@(1)@.5", "unchecked"), ("0.53@(.53)@%", "unchecked"), ("53@(.53)@ %", "right")],
)
def test_what_follows_a_marker_counts_too(folder, text, verdict):
    assert verdicts(folder("a.md", marked(text))) == [verdict]


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.md", "| deck | chance (%) |\n|--|--|\n" + "| a | 50@(1/2)@ |\n" * 300 + "| b | CELL@(QUERY)@ |"),
        ("a.md", "deck | chance (%)\n--|--\nb | **CELL**@(QUERY)@"),
        ("a.md", "| turn | 1 |\n|--|--|\n| chance in % | CELL@(QUERY)@ |"),
        ("a.html", "<table><tr><th rowspan=2>deck<th colspan=2>%<tr><th>a<th>b<tr><td>x<td>1<td>CELL@(QUERY)@</table>"),
        ("a.tex", r"\begin{tabular}{lr} deck & chance (\%) \\ \hline b & \claim{CELL}{QUERY} \end{tabular}"),
    ],
)
@pytest.mark.parametrize(
    ("cell", "query", "verdict"),
    [
        ("57.6", "19/33", "right"),
        ("57.6", "1900/33", "right"),
        ("0.58", "19/33", "unchecked"),
        ("0.58", "100 * 19/3300", "right"),
        ("0", "4/10", "wrong"),
        ("1", "1", "unchecked"),
        ("61.1", "19/33", "wrong"),
    ],
)
def test_a_percent_heading_holds_for_its_cells(folder, name, layout, cell, query, verdict):
    assert verdicts(folder(name, marked(layout.replace("CELL", cell).replace("QUERY", query))))[-1] == verdict


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.tex", r"$\frac{4}{52}\cdot\frac{4}{51} = \claim{0.45\%}{1/221}$", ["unchecked"]),
        ("a.tex", r"$\frac{4}{52}\cdot\frac{3}{51} = \claim{0.45\%}{1/221}$", ["right"]),
        ("a.tex", r"$\frac{\claim{6}{6}}{4165} = \claim{0.144\%}{6/4165}$", ["right", "right"]),
        ("a.tex", r"less than \claim{5\%}{.052}", ["unchecked"]),
        ("a.tex", r"1~in~\claim{17}{1/17}, 1 in \claim{17}{17}, 1 in \claim{18}{1/17}", ["right", "right", "wrong"]),
        ("a.tex", r"$1-\claim{\frac{1}{3}}{2/3}$ and \claim{2.6}{2598960} million", ["right", "right"]),
        ("a.tex", "\\claim{5.9\\%}%\n{1/17}", ["right"]),
        ("a.md", "2.6@(2598960)@ million, 2.7@(2598960)@ million, 1@(1/6)@ in 6", ["right", "wrong", "right"]),
        ("a.md", "6@(6)@ × 3/4 = 4.5@(9/2)@", ["right", "right"]),
    ],
)
def test_a_marker_on_a_part_of_a_number_is_read_with_the_whole_and_never_fixed(folder, name, text, expected):
    assert verdicts(folder(name, marked(text)), fix=True) == expected
    assert folder.read(name) == marked(text)


def test_an_equation_gets_a_correction_only_if_that_makes_it_right(folder):
    path = folder("a.md", marked(r"$1/5 \approx 0.25$@(1/4)@ and $1/5 \approx 0.20$@(1/4)@"))
    assert [claim.correction for claim in check(path).claims] == [r"1/4 \approx 0.25", None]


def random_expression(rng, depth):
    """Return the value of a random expression, worked out with Fraction, and its text in TeX and plainly."""
    n = rng.randint(2, 12)
    if not depth:
        k = rng.randint(0, n)
        return rng.choice(
            [
                (Fraction(n), f"{n}", f"{n}"),
                (Fraction(factorial(n)), f"{n}!", f"{n}!"),
                (Fraction(comb(n, k)), rf"\binom{{{n}}}{{{k}}}", f"C({n}, {k})"),
                (Fraction(n), rf"\sqrt{{{n * n}}}", f"√({n * n})"),
                (Fraction(n**k), f"{n}^{{{k}}}", f"{n}^{k}"),
            ]
        )
    (a, a_tex, a_text), (b, b_tex, b_text), (c, c_tex, c_text) = (
        random_expression(rng, rng.randrange(depth)) for _ in range(3)
    )
    a_tex, b_tex, c_tex = (rf"\left({tex}\right)" if " " in tex else tex for tex in (a_tex, b_tex, c_tex))
    a_text, b_text, c_text = (f"({text})" if " " in text else text for text in (a_text, b_text, c_text))
    return rng.choice(
        [
            (a + b * c, rf"{a_tex} + {b_tex} \cdot {c_tex}", f"{a_text} + {b_text} × {c_text}"),
            (a - b - c, f"{a_tex} - {b_tex} - {c_tex}", f"{a_text} − {b_text} − {c_text}"),
            (a / n * c, rf"\frac{{{a_tex}}}{{{n}}} \times {c_tex}", f"{a_text} / {n} · {c_text}"),
            (-((a + b) ** 2), f"-({a_tex} + {b_tex})^2", f"−({a_text} + {b_text})²"),
        ]
    )


def test_random_expressions_agree_with_fractions(folder):
    rng, lines = random.Random(12), []
    for _ in range(150):
        value, tex, text = random_expression(rng, 3)
        lines += [f"So {shown}@({value + off})@." for shown in (f"${tex}$", f"`{text}`") for off in (0, 1)]
    assert verdicts(folder("a.md", marked("\n\n".join(lines)))) == ["right", "wrong"] * 300
