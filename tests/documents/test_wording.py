"""The words around a number mean what a reader takes them to mean."""

import pytest
from marking import marked, verdicts

from exactcards import check


@pytest.mark.parametrize(
    ("printed", "right", "wrong"),
    [
        ("just under 60%", [".576", ".599"], [".001", ".53", ".6", ".602"]),
        ("just under 57.6%", ["19/33"], [".55"]),
        ("a little less than 25%", [".235"], [".2", ".251"]),
        ("just shy of 58%", [".572"], [".56"]),
        ("nearly 60%", [".576"], [".64", ".602", ".6", ".5"]),
        ("Almost 3 cards", ["2.6"], ["3.1", "2.4"]),
        ("not quite 1/2", [".48"], [".5", ".3"]),
        ("nearly -5%", ["-.048"], ["-.052"]),
        ("almost 0%", [".001"], [".02"]),
        ("nearly one in four", [".24"], [".26", ".1"]),
        ("just over 50%", [".53"], [".9", ".5", ".49"]),
        ("slightly more than 1 in 6", [".17"], [".16", ".5"]),
        ("a bit above $4", ["4.3"], ["5", "3.9"]),
        ("falls to nearly 10%", [".104"], [".2"]),
        ("nearly $1 - 1/3$", [".665"], [".668"]),
        ("just under a 90%", [".88"], [".5", ".902"]),
        ("more than a 50%", [".9"], [".4"]),
        ("well under 90%", [".001"], [".95"]),
        (r"$13\frac{4}{52}$", ["1", "13 + 1/13"], ["2"]),
        (r"$2\frac{1}{2}$", ["5/2"], ["3"]),
        (r"$3\frac{5}{4} = 3.75$", ["15/4"], ["4"]),
        (r"$0.\overline{57}$", ["19/33"], [".57", ".5757"]),
        (r"$57.\overline{57}\%$", ["19/33"], [".5"]),
        (r"$\frac16 = 0.1\bar6$", ["1/6"], [".16"]),
        (r"$0{,}\dot{1}4285\dot{7}$", ["1/7"], [".142857"]),
        (r"$1 - 0.\overline{3}$", ["2/3"], [".7"]),
        ("0.5\u03057\u0305", ["19/33"], [".57"]),
        ('0.<span style="text-decoration: overline">3</span>', ["1/3"], [".3"]),
    ],
)
def test_the_values_that_a_form_stands_for(folder, printed, right, wrong):
    text = "".join(f"It is {printed}@({value})@.\n\n" for value in right + wrong)
    assert verdicts(folder("a.md", marked(text))) == ["right"] * len(right) + ["wrong"] * len(wrong)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("You are a 2 to 1@(X)@ favourite.", ["2/3"]),
        ("You are a **2:1**@(X)@ betting favorite against him.", ["2/3"]),
        ("You are a 2-to-1 favourite@(X)@.", ["2/3"]),
        ("You are a 1 to 2@(X)@ favourite.", ["2/3"]),
        ("You are favoured by 2 to 1@(X)@.", ["2/3"]),
        ("It is 2 to 1@(X)@ in your favour.", ["2/3"]),
        ("It is 2 to 1@(X)@ odds-on.", ["2/3"]),
        ("It is 2 to 1@(X)@ on.", ["2/3"]),
        ("The odds in favour of a pair are about 2 to 1@(X)@.", ["2/3"]),
        ("You are a 2 to 1@(X)@ underdog.", ["1/3"]),
        ("You are the underdog, at 2 to 1@(X)@.", ["1/3"]),
        ("It is 2 to 1@(X)@ against.", ["1/3"]),
        ("The odds against it are 2 to 1@(X)@.", ["1/3"]),
        ("| hand | odds against |\n|-|-|\n| pair | 2:1@(X)@ |", ["1/3"]),
        ("It is 2 to 1@(X)@ on the flop.", ["1/3", "2/3"]),
        ("The odds against it are long. This is 2 to 1@(X)@.", ["1/3", "2/3"]),
    ],
)
@pytest.mark.parametrize("value", ["1/3", "2/3"])
def test_the_words_near_odds_give_their_direction(folder, text, right, value):
    path = folder("a.md", marked(text.replace("X", value)))
    assert [(c.verdict, c.fixed) for c in check(path, fix=True).claims] == [
        ("right" if value in right else "wrong", False)
    ]


def test_the_words_count_in_latex_and_in_a_quote(folder):
    text = r"a \claim{2 to 1}{1/3}~favourite, nearly \claim{60\%}{.602}, just under \claim{90\%}{.001}"
    assert verdicts(folder("a.tex", text)) == ["wrong"] * 3
    folder("post.md", "A 2 to 1 favourite wins nearly 60% of games.")
    claims = [("A 2 to 1 favourite", "2 to 1", "1/3"), ("nearly 60%", "60%", ".602")]
    text = "".join(f'[[claim]]\nquote = "{a}"\nprinted = "{b}"\nquery = "{c}"\n' for a, b, c in claims)
    assert verdicts(folder("a.toml", 'document = "post.md"\n' + text)) == ["wrong", "unchecked"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("nearly 60%@(.643)@", "nearly 65%@(.643)@"),
        ("just over 40%@(19/33)@", "just over 57%@(19/33)@"),
        ("just under 1 in 9@(.24)@", "just under 1 in 4@(.24)@"),
        ("a 5 to 1@(3/4)@ favourite", "a 3 to 1@(3/4)@ favourite"),
        ("nearly 60%@(.64)@", None),
        ("nearly 90%@(.9001)@", None),
        ("not nearly 60%@(.58)@", None),
        ("just under 90%@(.001)@", None),
        (r"$13\frac{4}{52}$@(2)@", None),
        (r"$4\frac{1}{13}$@(4/13)@", None),
        (r"$4\frac{1}{13}$@(5/13)@", None),
        (r"$0.\overline{3}$@(.3)@", None),
    ],
)
def test_fix_keeps_the_words_true_or_leaves_them(folder, before, after):
    assert check(folder("a.md", marked(before)), fix=True).ok == bool(after)
    assert folder.read("a.md") == marked(after or before)


PIPES = "| win | mean |\n|-|-|\n| 61.1@(19/33)@ | 0.50@(E(deal({'a': 1, 'b': 1}, 1).count('a')))@ |"
ROWS = "<tr><th>win</th></tr><tr><td>61.1@(19/33)@</td></tr>"
TABULAR = r"\begin{tabular}{r} win \\ \claim{61.1}{19/33} \end{tabular}"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"Table: Chances (%)\n\n{PIPES}"),
        ("a.md", f"**Table 1.** Chances,\nin percent.\n\n{PIPES}"),
        ("a.md", f"{PIPES}\n\n: Chances (%) {{#tbl-one}}\n"),
        ("a.md", f"```{{table}} Chances (%)\n:name: one\n\n{PIPES}\n```"),
        ("a.html", f"<table><caption>Chances (%)</caption>{ROWS}</table>"),
        ("a.html", f"<figure><table>{ROWS}</table><figcaption>Chances (%)</figcaption></figure>"),
        ("a.tex", rf"\begin{{table}}[h]\caption{{Chances of {{\bf it}} (\%)}}\centering{TABULAR}\end{{table}}"),
        ("a.tex", rf"\begin{{table*}}{TABULAR}\caption[Short]{{Chances in percent}}\end{{table*}}"),
        ("a.tex", r"\begin{longtable}{rr}\caption{Chances (\%)}\\ n & win \\ 1 & \claim{61.1}{19/33}\end{longtable}"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_caption_gives_its_unit_to_its_own_table(folder, name, text, newline):
    other = {"a.md": PIPES, "a.html": f"<table>{ROWS}</table>", "a.tex": TABULAR}[name].replace("61.1", "0.576")
    text = marked(f"{other}\n\nTable 1 has no percentages.\n\nText.\n\n{text}\n\n{other}").replace("\n", newline)
    assert check(folder(name, text), fix=True).ok
    assert folder.read(name) == text.replace("61.1", "57.6")


def test_the_title_of_a_csv_file_gives_its_unit(folder):
    folder("p.csv", "Chances (%)\n\nn,win\n1,57.6\n")
    columns = '[[column]]\nheading = "n"\nquery = "1"\n[[column]]\nheading = "win"\nquery = "19/33"\n'
    assert verdicts(folder("t.toml", 'printed = "p.csv"\n' + columns)) == ["right"]
