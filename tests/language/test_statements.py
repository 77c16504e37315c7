"""Statements and functions in queries: they do what Python's do, cannot run Python, and keep to the budget."""

from textwrap import dedent

import pytest
from sympy import Rational

from exactcards import ExactCardsError, budget, check, evaluate, table

AS_IN_PYTHON = [
    "k = 1\ndef f(): return k\nk = 2\nfound = f()",
    "def f():\n    return [g() for g in [lambda: i for i in range(3)]]\nfound = f()",
    "def f():\n    gs = []\n    for i in range(3): gs.append(lambda: i)\n    return [g() for g in gs]\nfound = f()",
    "def f():\n    gs = [[lambda: i for i in range(n)] for n in (1, 2)]\n    return gs[0][0]()\nfound = f()",
    "def f():\n    i = 7\n    xs = [i for i in range(i)]\n    return i, xs\nfound = f()",
    "def make():\n    n = 0\n    def g():\n        nonlocal n\n        n += 1\n        return n\n    return g\n"
    "a, b = make(), make()\nfound = [a(), a(), b()]",
    "def f(a, b=2, *c, d, e=5): return [a, b, c, d, e]\nfound = f(1, d=4), f(1, 3, 4, 5, d=0), f(d=1, **{'a': 2})",
    "def sum(x): return 1\ndef f(): return sum([5, 6])\nfound = f()",
    "xs = [1, 2]\nsum = sum(xs)\nfound = sum",
    "f = lambda xs: max(xs)\nfirst = f([1, 2])\nmax = lambda xs: 0\nfound = first, f([1, 2])",
    "sum = lambda xs: xs[0] - sum(xs[1:]) if xs else 0\nfound = sum([5, 3, 1])",
    "def deal(hand): hand.append(1)\ndef f(hand): deal(hand)\nfound = []\ndeal(found)\nf(found)",
    "def any(xs): return list(xs)\ndef f(): return any(x for x in [1, 2])\nfound = f()",
    "f = lambda self, b=2, *c: [self, b, c]\nfound = f(self=1), f(1, b=3), f(1, 3, 4, 5)",
    "def even(n): return n == 0 or odd(n - 1)\ndef odd(n): return n != 0 and even(n - 1)\nfound = even(10)",
    "xs = ys = [1]\nxs += (2,)\nxs *= 2\nzs = xs + [3]\nt = (1,)\nu = t\nt += (2,)\nfound = ys, zs, u",
    "d = e = {1: 2}\nd |= {3: 4}\nd[1] += 1\ndel d[3]\nfound = e, d | {0: 0}, d.setdefault(5, []), d.pop(9, 0)",
    "xs = [3, 1, 2]\nxs.sort(key=lambda x: -x)\nxs.insert(1, 9)\nxs.remove(2)\nxs[1:2] = 'ab'\n"
    "found = xs.pop(), xs.index('b'), xs.count(3), xs",
    "found = '-'.join(['a', 'b']).upper().replace('-', ' ').split(), 'abc'.index('c'), int('-12'), int(-7/2), str(12)",
    "xs = [1, 2]\nfor x in xs:\n    if len(xs) < 5: xs.append(x * 2)\nfound = xs",
    "xs = [1, 2, 3, 4]\nfor i, x in enumerate(xs):\n    xs[(i + 1) % 4] += x\nfound = xs",
    "xs = [1, 2, 3, 4]\nfor x in reversed(xs):\n    xs[0] += x\nfound = xs",
    "d = {1: 1, 2: 2}\nfor k, v in d.items():\n    d[2] += v\nfound = d",
    "found = []\nfor a, (b, *c) in zip('xy', [(1, 2), (3,), (4,)]):\n    found += [a, b, c]",
    "found = []\nfor i in range(5):\n    if i == 1: continue\n    elif i == 3: break\n    found.append(i)\n"
    "else:\n    found = 0\nwhile i: i -= 1\nelse: found.append('done')",
    "def f(xs): return all(xs[i] > 0 for i in range(9)), any(xs.pop() for _ in range(9)), xs\nfound = f([1, 0, 2, 0])",
    "def f():\n    s = {3}\n    s.add(1)\n    s |= {2}\n    return sorted(s - {2}), {1} <= s\nfound = f()",
    "def f(x):\n    if (y := x * 2) > 3: return y, divmod(y, 3), bool([]), x is None\nfound = f(2), f(1)",
]


@pytest.mark.parametrize("text", AS_IN_PYTHON)
def test_statements_do_what_they_do_in_python(text):
    names = {}
    exec(text, names)
    assert evaluate(f"{text}\nfound") == names["found"]


def test_a_def_works_on_random_variables_and_is_frozen_by_map():
    query = """
        def both(h):
            return h.count("a") >= 1 and h.count("b") >= 1
        def above(size):
            return size > k
        h, events = deal({"a": 2, "b": 2}, 2), []
        for k in [0, 5]:
            events.append(h.shape().map(len).map(above))
        [P(both(h)), *[P(event) for event in events]]"""
    assert evaluate(query) == [Rational(2, 3), 1, 0]


@pytest.mark.parametrize(
    "text",
    [
        "def f():\n        return 3\n    x = f()\n    x",
        "\n\tdef f():\n\t\treturn 3\n\tf()\n",
        "def f():\r\n  return 3\r\n\r\nf()",
        "x = 1\n      y = 2\n  x + y",
        "choose = lambda n, k: choose(n - 1, k - 1) * n / k if k else 1; choose(3, 2)",
        "f = lambda: roll + play; roll = 1; play = 2; f()",
    ],
)
def test_indentation_and_names_that_stored_queries_rely_on(text):
    assert evaluate(text) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def f():\n    x = 1\n  y = 2\nf()", "line 3.*unindent"),
        ("def f():\n    return (1 +)\nf()", "does not parse at line 2"),
        ("x = 1\ndef f():\n    x += 1\nf()", "line 3, in f: 'x' is used before it has a value"),
        ("def f(x):\n    x == 1\nf(1)", "line 2, in f: the value of 'x == 1' is not used"),
        ("def f(x):\n    sorted(x)\nf([])", "is not used"),
        ("(lambda x, y: x)(1)", r"a lambda\(x, y\) was called without y"),
        ("(lambda x: x)(1, x=2)", "was given x twice"),
        ("(lambda size: 1)(sise=2)", "has no parameter sise; did you mean 'size'"),
        ("def f(x): return x\nf()", r"f\(x\) was called without x"),
        ("def f(x): return x\nf(1, 2)", "too many"),
        ("def f(size): return size\nf(sise=2)", "did you mean 'size'"),
        ("{'a': 1}.keys() == {'a'}", "a list never equals a set"),
        ("return 1", "belongs in a function"),
        ("for i in [1]:\n    def f(): break\n1", "belongs in a loop"),
        ("t = (1, 2)\nt[0] = 1\nt", "a tuple that cannot be changed"),
        ("xs = [1]\nxs[3] = 1\nxs", "no index into 1 items"),
        ("d = {1: 1}\nfor k in d: d[k + 1] = 1\nd", "changed its size"),
        ("d = distribution(deal({'a': 1}, 1).size)\nd[1] = 0\nd", "cannot be changed"),
        ("h = deal({'a': 1}, 1)\nif h.size > 0: x = 1\nx", "neither true nor false"),
        ("[deal({'a': 1}, 1).size].count(1)", "cannot compare random variables"),
        ("xs = []\nxs.append(1)", "no value"),
    ],
)
def test_a_slip_is_an_error(text, message):
    with pytest.raises(ExactCardsError, match=message):
        evaluate(text)


ATTACK = '''"__import__('pathlib').Path('touched').touch()"'''


@pytest.mark.parametrize("call", ["f()", "play(f)"])
@pytest.mark.parametrize(
    "body",
    [
        "import os",
        "global P",
        "class A: pass",
        "yield 1",
        "with x: pass",
        "return open('touched', 'w')",
        "return __builtins__",
        "return f.__globals__",
        "return f.definition",
        "return f.names",
        "return [].append.owner",
        "return [].__class__",
        "return bag().held",
        "x.name = 1",
        "return '{0.__class__}'.format(x)",
        "return play(lambda: choose([0, 1], seeing=0)).strategy.plot('touched.png')",
        "return play(lambda: 1)._explored",
        *(
            template.replace("$", ATTACK)
            for template in [
                *("y = x; y += $", "y = $; y *= x", "return int($)", "return divmod(x, $)", "return roll({1: $})"),
                *("ys = [x, $]; ys.sort(); return ys", "return play(lambda: choose([0, 1]), goal=lambda r: $)"),
                *("return E(play(lambda: roll([x, $])).result)", "return shuffled({1: $})", "return bag({1: $})"),
            ]
        ),
    ],
)
def test_a_function_cannot_run_python(folder, tmp_path, body, call):
    with pytest.raises(ExactCardsError):
        evaluate(f"x = symbols('x')\ndef f():\n    {body}\n{call}")
    assert not list(tmp_path.iterdir())


def test_text_among_formulas_is_only_compared(folder, tmp_path):
    assert evaluate(f"x = symbols('x'); len(list(bag([x, {ATTACK}, 1]))), len(list(set([x, {ATTACK}])))") == (3, 2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("call", ["f()", "play(f)"])
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("n = 0\nwhile n >= 0: n += 1", "--max-seconds"),
        ("for i in range(10**15): last = i", "--max-seconds"),
        ("xs = [1]\nwhile True: xs += xs", "--max-(states|seconds)"),
        ("xs = [1]\nwhile True: xs.extend(xs)", "--max-(states|seconds)"),
        ("s = 'a'\nwhile True: s = s.replace('a', 'aa')", "--max-states"),
        ("s = 'ab'\nwhile True: s = s.join([s] * 9)", "--max-states"),
        ("n = 3\nwhile True: n *= n", "--max-(memory|seconds)"),
        ("t = ()\nfor _ in range(99): t = t, t\nreturn {t: 1}", "--max-seconds"),
        ("t = ()\nfor _ in range(2000): t = (t,)\nreturn {t}", "nested too deeply|--max-seconds"),
        ("return list(bag({1: 10**12}))", "--max-states"),
        ("return f() + 1", "calls itself"),
    ],
)
def test_runaway_work_is_refused(body, call, message):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    seconds = 0.3 if "seconds" in message else 60
    with budget(seconds=seconds, states=100_000), pytest.raises(ExactCardsError, match=message):
        evaluate(f"def f():\n{lines}{call}")


DIE = "def die():\n    n = roll(range(1, 7))\n    return n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"<!-- exact:\n{DIE}\n\ngame = play(die)\n-->\n\nIt is 3.5<!-- exact: E(game.result) -->."),
        ("a.md", f"<!-- exact: {DIE} -->\nIt is 3.5<!-- exact: E(play(die).result) -->."),
        ("a.md", f"- <!-- exact: {DIE} -->\nIt is 3.5<!-- exact: E(play(die).result) -->.".replace("\n", "\n  ")),
        ("a.md", f"> <!-- exact: {DIE} -->\nIt is 3.5<!-- exact: E(play(die).result) -->.".replace("\n", "\n> ")),
        ("a.html", f"<p>It is 3.5<!-- exact: {DIE}\nE(play(die).result) -->.</p>"),
        ("a.tex", f"% exact: {DIE}".replace("\n", "\n%") + "\n% a remark\n\\claim{3.5}{E(play(die).result)}"),
        ("a.tex", f"% exact: {DIE}".replace("\n", "\n% exact: ") + "\n\\claim{3.5}{E(play(die).result)}"),
        ("a.tex", "% exact: t = 0\r\n% exact: for i in [1]:\r\n%  t += 1\r\n%\r\n%  t += 2.5\r\n%\r\n\\claim{3.5}{t}"),
        ("a.toml", f"let = '''\n{DIE}'''\n[[claim]]\nprinted = '3.5'\nquery = 'E(play(die).result)'"),
    ],
)
def test_a_game_in_a_document(folder, name, text):
    assert [claim.verdict for claim in check(folder(name, text)).claims] == ["right"]


def test_one_claim_cannot_change_what_the_next_sees(folder):
    text = """\
        <!-- exact:
        xs = [1, 2]
        def grow():
            xs.append(k)
            return sum(xs)
        -->
        <!-- exact: xs.append(3) -->

        16<!-- exact: k = 10; grow() -->, 3<!-- exact: xs.pop() --> and 6<!-- exact: sum(xs) -->."""
    assert [claim.verdict for claim in check(folder("a.md", dedent(text))).claims] == ["right"] * 3


def test_a_def_in_a_spec_sees_its_own_row(folder):
    spec = """\
        let = '''
        seen = []
        def double():
            seen.append(n)
            return 2 * n, len(seen)
        '''
        for = "n"
        rows = [1, 2]
        each = "first = double()"
        [[column]]
        heading = "both"
        query = "first + double()"
        """
    assert [row["both"] for row in table(folder("a.toml", dedent(spec))).rows] == [(2, 1, 2, 2), (4, 1, 4, 2)]


def test_why_finds_a_slip_inside_a_def(folder, run):
    text = "<!-- exact:\ndef high():\n    return roll(range(1, 7)) >= least\nleast = 4\n-->\n\n"
    folder("a.md", text + "It is 33.3%<!-- exact: P(play(high).result) -->.")
    assert "with > for >=" in run("check", "--why", "a.md").out
