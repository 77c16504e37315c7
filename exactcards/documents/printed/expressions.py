"""The value of a printed expression. The text is parsed by the grammar in mathematics.lark, and is never run."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, reduce
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import sympy
from flint import fmpq

from exactcards.documents.printed.numerals import PLAIN, REPEATING, Digits, Quotient, read_numeral
from exactcards.documents.printed.tex import group_at
from exactcards.exact import arithmetic, elementary
from exactcards.exact.exact import Number, exact, from_fraction, is_symbolic, whole
from exactcards.exact.sums import unused_symbol
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import meter

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

_CONSTANTS = {"e": sympy.E, "pi": sympy.pi, "gamma": sympy.EulerGamma, "infty": sympy.oo}
_VULGAR = re.compile("(?<![0-9])(?<![0-9] )[¼½¾⅐-⅞]")
_LETTER_AS_TIMES = re.compile(r"(?<=[0-9)!%] )x(?= [0-9(C.])|(?<=[0-9)!])x(?=[0-9])")
_COMMAND = re.compile(r"\\(?:(?P<two>(?:[dtsc]|nice)?frac|[dt]?binom)|sqrt(?:\[[^\]]*\])?|(?:sum|prod)_\{[^{}]*\}\^)")
_ONE_CHARACTER = re.compile(r"\A\s*([0-9A-Za-z]|\\infty)")
_HARMONIC = re.compile(r"H(?:_(\w)(?!\w)|_\{([^{}]*)\}|\(([^()]*)\))(?:\^\{\((\d)\)\})?")
_TWO_ARGUMENTS = re.compile(r"(?<=[A-Za-z]\()([^(),]*),(?=[^(),]*\))")


class Unreadable(ExactCardsError):
    """A text that is no expression, or has a name with no value."""


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(files(__package__).joinpath("mathematics.lark").read_text("utf-8"), start="grouped", parser="lalr")


def _with_braces(text: str) -> str:
    r"""Return TeX with braces around each argument of one character: \frac1{52} becomes \frac{1}{52}."""
    for command in reversed(list(_COMMAND.finditer(text))):
        at = command.end()
        for _ in range(2 if command["two"] else 1):
            text = text[:at] + _ONE_CHARACTER.sub(r"{\1}", text[at:])
            at = (group_at(text, at) or (at, at))[1] + 1
    return text


@lru_cache(maxsize=64)
def parsed(text: str) -> "Tree[Token] | None":
    """Return the syntax tree of an expression, or None if the text is not one."""
    from lark import UnexpectedInput

    text = _VULGAR.sub(lambda match: f"({unicodedata.normalize('NFKC', match[0])})", text.translate(PLAIN))
    text = REPEATING.sub(lambda match: f"{match['sign']}({abs(Quotient(match, hedged=False).value)})", text)
    text = _TWO_ARGUMENTS.sub(r"\1;", text)  # the comma of C(200,100) parts no thousands
    try:
        return _parser().parse(_with_braces(text))
    except UnexpectedInput:
        return None


def _with_harmonic_numbers(text: str) -> str:
    r"""Return a text with H_n, H_{n}^{(2)} and H(n) in the one spelling that the grammar knows."""
    return _HARMONIC.sub(lambda h: rf" \harmonic{{{h[1] or h[2] or h[3]}}}{{{h[4] or 1}}}", text)


def with_times_signs(text: str) -> str:
    """Return a text with the x of "13 x 48" as a multiplication sign."""
    return _LETTER_AS_TIMES.sub("×", text)


def _spellings(name: str) -> Iterator[str]:
    r"""Yield the names that a printed one may stand for: x_{1} is x_1 or x1, and \alpha is alpha or α."""
    name = re.sub(r"[\\{}]", "", name)
    stem, _, index = name.partition("_")
    stems = [stem]
    if len(stem) == 1 and unicodedata.name(stem).startswith("GREEK SMALL"):
        stems.append(unicodedata.name(stem).split()[-1].lower().replace("lamda", "lambda"))
    elif len(stem) > 1:
        stems += [chr(code) for code in range(0x3B1, 0x3CA) if list(_spellings(chr(code)))[1] == stem]
    for stem in stems:
        yield from [f"{stem}_{index}", stem + index] if index else [stem]


def _outer(tree: "Tree[Token]", side: int) -> "Tree[Token]":
    """Return the first (side 0) or the last (side -1) factor of a run, as it stands on the line."""
    while tree.data == "side_by_side" or (side == 0 and tree.data in ("raised", "factorial", "percent")):
        tree = _subtrees(tree)[side]
    return tree


def _subtrees(tree: "Tree[Token]") -> list[Any]:
    return [child for child in tree.children if not isinstance(child, str)]


class Evaluator:
    """Works out syntax trees. Each rule of the grammar has a method here, or a function in `_OPERATIONS`.

    `decimals` collects the numbers that may have been rounded. With `nudges`, the i-th of them is moved by so many
    halves of its last place.
    """

    def __init__(self, names: Mapping[str, Number], decimal: str | None, nudges: Sequence[int] = ()) -> None:
        self._names, self._decimal, self._nudges = dict(names), decimal, nudges
        self.decimals: list[Digits] = []

    def value_of(self, text: str) -> Number:
        """Return the value of an expression, or raise Unreadable."""
        if "x" not in self._names:
            text = with_times_signs(text)
        if not any(name == "H" or name.startswith("H_") for name in self._names):
            text = _with_harmonic_numbers(text)
        if "!!" in text:
            raise Unreadable(f"{shown(text)} has a double factorial, which is not read")
        tree = parsed(re.sub(r"(?<![\\\w])[^\W\d_]{2,}(?![^\W_])|(?<=\d)[^\W\d_]{2,}", self._as_factors, text))
        if tree is None:
            raise Unreadable(f"{shown(text)} is no number or expression that can be read; write it in digits")
        return self._value(tree)

    def _as_factors(self, word: re.Match[str]) -> str:
        """Return xy as x y, unless it is a name of its own."""
        known = word[0] in self._names or word[0] in _CONSTANTS or not all(letter in self._names for letter in word[0])
        return word[0] if known else " ".join(word[0])

    def _value(self, tree: Any) -> Number:
        meter().tick()
        if isinstance(tree, str):  # a superscript
            return int(unicodedata.normalize("NFKC", tree).replace("−", "-"))
        if tree.data in _OPERATIONS:
            return _OPERATIONS[tree.data](*map(self._value, tree.children))
        return getattr(self, f"_{tree.data}")(*tree.children)

    def _number(self, text: str, *, may_be_rounded: bool = False) -> Number:
        comma, settled = self._decimal == "comma", self._decimal is not None
        numeral = read_numeral(text, 0, len(text), comma=comma, settled=settled, hedged=False)
        if not isinstance(numeral, Digits):
            raise Unreadable(f"{shown(str(text))} is not a number that can be read")
        if not (numeral.point or may_be_rounded):
            return from_fraction(numeral.value)
        nudge = self._nudges[len(self.decimals)] if self._nudges else 0
        self.decimals.append(numeral)
        return from_fraction(numeral.value + numeral.unit * fmpq(nudge, 2))

    def _percent(self, part: "Tree[Token]") -> Number:
        lone = part.data == "number" and part.children[0] != "100"
        return arithmetic.divide(
            self._number(str(part.children[0]), may_be_rounded=True) if lone else self._value(part), 100
        )

    def _name(self, name: str) -> Number:
        for known in (self._names, _CONSTANTS):
            for spelling in _spellings(name):
                if spelling in known:
                    return known[spelling]
        raise Unreadable(f"{shown(str(name))} has no value here; define it in a comment, or write a number")

    def _divide(self, top: "Tree[Token]", bottom: "Tree[Token]") -> Number:
        if bottom.data == "side_by_side":
            raise Unreadable("a division such as a/bc reads two ways; add brackets")
        return arithmetic.divide(self._value(top), self._value(bottom))

    def _side_by_side(self, left: "Tree[Token]", right: "Tree[Token]") -> Number:
        last, first = _outer(left, -1), _outer(right, 0)
        plain_fraction = first.data == "fraction" and all(
            part.data in ("fraction", "bracket", "number") for part in first.iter_subtrees()
        )
        if last.data == "number" and (first.data == "number" or plain_fraction):
            raise Unreadable("two numbers stand side by side; put a sign between them")
        return arithmetic.multiply(self._value(left), self._value(right))

    def _n_c_k(self, text: str) -> Number:
        sizes = [int(digits) for digits in re.findall(r"\d+", text)]
        return arithmetic.binomial(*(sorted(sizes, reverse=True) if text.startswith("C") else sizes))

    def _function(self, name: str, argument: "Tree[Token]") -> Number:
        return _OPERATIONS[name.strip("\\(")](self._value(argument))

    def _summation(self, index: str, term: "Tree[Token]", low: Number, high: Number) -> Number:
        from exactcards.exact.calculus.summation import summation

        outer, symbol = self._names, unused_symbol(index[0], *self._names.values())
        self._names = {**outer, index: symbol}
        formula = self._value(term)
        self._names = outer
        return exact(summation(formula, symbol, low, high))

    def _series(self, kind: str, index: str, low: object, high: object, term: "Tree[Token]") -> Number:
        ends = [self._value(limit) for limit in (low, high)]
        if kind == "\\sum" and (any(map(is_symbolic, ends)) or ends[1] is sympy.oo):
            return self._summation(str(index), term, *ends)
        first, last = (whole(end, f"a limit of {kind}", None) for end in ends)
        meter().states(last - first, "terms")
        outer, terms = self._names, []
        for value in range(first, last + 1):
            self._names = {**outer, str(index): value}
            terms.append(self._value(term))
        self._names = outer
        return reduce(arithmetic.add, terms, 0) if kind == "\\sum" else reduce(arithmetic.multiply, terms, 1)


def _root(value: Number, degree: Number = 2) -> Number:
    return arithmetic.power(value, arithmetic.divide(1, degree))


_OPERATIONS: dict[str, Callable[..., Number]] = {
    "add": arithmetic.add,
    "subtract": lambda a, b: arithmetic.add(a, -b),
    "multiply": arithmetic.multiply,
    "fraction": arithmetic.divide,
    "negate": lambda a: -a,
    "bracket": lambda a: a,
    "raised": arithmetic.power,
    "factorial": arithmetic.factorial,
    "binomial": arithmetic.binomial,
    "root": _root,
    "sqrt": _root,
    "nth_root": lambda degree, value: _root(value, degree),
    "floor": elementary.floor,
    "ceiling": elementary.ceil,
    "exp": elementary.exp,
    "ln": elementary.log,
    "harmonic": elementary.harmonic,
}
