"""Writing text into LaTeX so that pdfLaTeX compiles it, with no package but amsmath."""

import re
from unicodedata import normalize

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon "
    "varphi chi psi omega"
)
_GREEK_CAPITALS = "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P - Sigma T Upsilon Phi X Psi Omega"
_SIGNS = (
    "♠spadesuit ♤spadesuit ♥heartsuit ♡heartsuit ♦diamondsuit ♢diamondsuit ♣clubsuit ♧clubsuit ≥ge ≤le ≠ne ≈approx "
    "∞infty √surd ∑sum ∏prod ∈in ∩cap ∪cup ∅emptyset ⇒Rightarrow ↔leftrightarrow ⋅cdot ★star "
    "✓surd ϕphi ϵepsilon ϑvartheta"
)


def _command(name: str) -> str:
    return f"\\{name}" if len(name) > 1 else rf"\mathrm{{{name}}}"


# The characters that pdfLaTeX knows only by their commands in mathematics.
_IN_MATH = {
    **{chr(code): _command(name) for code, name in enumerate(_GREEK.split(), ord("α"))},
    **{chr(code): _command(name) for code, name in enumerate(_GREEK_CAPITALS.split(), ord("Α")) if name != "-"},
    **{sign[0]: _command(sign[1:]) for sign in _SIGNS.split()},
    **{char: f"{{}}^{{{digit}}}" for digit, char in zip("0456789-", "⁰⁴⁵⁶⁷⁸⁹⁻", strict=True)},
    **{chr(ord("₀") + digit): f"{{}}_{{{digit}}}" for digit in range(10)},
    "−": "-",
    "′": r"{}^{\prime}",
    **{char: r"\frac{{{}}}{{{}}}".format(*normalize("NFKC", char).split("⁄")) for char in "⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"},
}
_IN_MATH |= {char: _IN_MATH[normalize("NFD", char)[0]] for char in "ΆΈΉΊΌΎΏΐΪΫάέήίΰϊϋόύώ"}  # without the accent
_AS_TEXT = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {char: "{" + char + "}" for char in "[]*"}
    | {char: rf"\ensuremath{{{command}}}" for char, command in _IN_MATH.items()}
    | {char: rf"\rule{{{eighths / 16}em}}{{1.2ex}}" for eighths, char in enumerate("▏▎▍▌▋▊▉█", 1)}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\u2009": r"\,",
        "\u202f": r"\,",
        "\ufe0e": "",  # this and the next choose how a suit is drawn
        "\ufe0f": "",
    }
)
_AS_MATH = str.maketrans({char: f"{{{command}}}" for char, command in _IN_MATH.items()})

# A dollar sign before a space or after a digit is a coin, as in "$3 or $4" and "5$".
_DOLLARS = re.compile(r"(?<![\d$\\])\$(?=\S)([^$]+)(?<=\S)\$(?![\d$])")
_SYMBOLS = {command[1:] for command in _IN_MATH.values() if command[1:].isalpha()}
_SYMBOLS |= {"geq", "leq", "neq", "sim", "pm", "times", "mid", "to", "ldots", "dots", "Pr", "log", "ln", "min", "max"}
_SYMBOL = re.compile(r"\\([A-Za-z]+)|\\[%,;{}#$ ]")
_WORDS = re.compile(r"\\(?:text|mathrm|operatorname)\{[A-Za-z0-9 ,.'-]*\}")
_ATOM = r"[-A-Za-z0-9+=<>()\[\]|/.,:;!*]"
_SCRIPT = "[-+*A-Za-z0-9]"
_ROW = rf"(?:{_ATOM}(?:_{_SCRIPT}(?:\^{_SCRIPT})?|\^{_SCRIPT}(?:_{_SCRIPT})?|'+)?| )*"
_GROUP = re.compile(
    rf"\\(?:[dt]?frac|binom)\{{{_ROW}\}}\{{{_ROW}\}}|\\(?:sqrt|bar|hat|overline|mathbf|mathrm)\{{{_ROW}\}}"
    rf"|(?<![a-z}}])\{{{_ROW}\}}"
)


def as_text(text: str) -> str:
    return text.translate(_AS_TEXT)


def with_commands(mathematics: str) -> str:
    """Return TeX mathematics with a command for each character that needs one."""
    return mathematics.translate(_AS_MATH)


def _is_harmless(mathematics: str) -> bool:
    """Return whether some TeX is plain, well-formed mathematics.

    Each part that is gets replaced by one character: 0 if it can follow ^ or _ without braces, and else =.
    """

    def symbol(found: re.Match[str]) -> str:
        return found[0] if found[1] and found[1] not in _SYMBOLS else "0" if found[1] in _GREEK.split() else "="

    rest = re.sub(f"[{''.join(_IN_MATH)}]", "0", _WORDS.sub("0", mathematics))
    rest = _SYMBOL.sub(symbol, rest)
    while (shorter := _GROUP.sub(lambda group: "0" if group[0][0] == "{" else "=", rest)) != rest:
        rest = shorter
    return bool(re.fullmatch(_ROW, rest))


def as_heading(text: str) -> str:
    r"""Return a heading, in which mathematics between dollar signs is typeset if that can do no harm.

    >>> print(as_heading(r"$P(X \ge 1)$ at $3, and $\input{x}$"))
    $P(X \ge 1)$ at \$3, and \$\textbackslash{}input\{x\}\$
    """
    pieces, done = [], 0
    for found in _DOLLARS.finditer(text):
        if _is_harmless(found[1]):
            pieces += [as_text(text[done : found.start()]), with_commands(found[0])]
            done = found.end()
    return "".join([*pieces, as_text(text[done:])])
