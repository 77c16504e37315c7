r"""The links of a printed equation such as ``P(\text{pair}) = 6/4165 \approx 0.00144``."""

import re
from typing import NamedTuple

_SPELLINGS = {
    "≤": r"<=|≤|≦|⩽|\\le(?:q|qslant)?",
    "≥": r">=|≥|≧|⩾|\\ge(?:q|qslant)?",
    "≈": r"≈|≃|≒|≅|≐|~=|=~|(?<=[\d)%] )~|\\(?:approx|simeq|sim|cong|doteq|fallingdotseq|approxeq)",
    "=": r":=|==?|＝|\\coloneqq",
    "<": r"<|\\lt",
    ">": r">|\\gt",
}
_RELATIONS = {re.compile(spelling): relation for relation, spelling in _SPELLINGS.items()}
_PIECE = re.compile(
    r"(?P<open>[(\[{])|(?P<close>[)\]}])"
    rf"|(?P<relation>(?:{'|'.join(_SPELLINGS.values())})(?!(?<=[a-z])[A-Za-z]))"
)
BOUNDS = ("<", ">", "≤", "≥")
RELATION_AT_END = re.compile(rf"(?<![-=<>!])(?:{_SPELLINGS['≈']}|{_SPELLINGS['=']})\s?\Z")
_LABEL = re.compile(r"[^\W\d][^\d:=]*:(?!=)")
_FLIPPED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}
_INNERMOST_ARGUMENTS = re.compile(r"(?<=[^\W\d])\s?(?:\([^()]*\)|\[[^\[\]]*\])|_(?:\{[^{}]*\}|\w+)|(?<=[^\W\d])\d+")
_FUNCTION_OF_NUMBERS = re.compile(
    r"\b(?:[CP]|n[CP]r|(?i:comb(?:in)?|binom(?:ial)?|choose|perm))\s?\(\s?\d+\s?[,;]\s?\d+\s?\)"
    r"|\b(?:sqrt|factorial|exp|ln|log)(?:_\{?\d+\}?)?\s?[({]\s?[-\d]"
)
DENIAL = re.compile(r"≠|\\(?:not|neq?)(?![A-Za-z])")


class Link(NamedTuple):
    """One side of an equation, from `start` of its text. `relation` stands before it, and is "=" for the first."""

    relation: str
    start: int
    text: str

    def flipped(self, relation: str) -> "Link":
        """Return this link with the relation that follows it, as seen from the other side."""
        return self._replace(relation=_FLIPPED.get(relation, relation))


def links(text: str) -> list[Link]:
    """Return the links of an equation, after any label such as "Pair:". A relation in brackets parts none.

    >>> [(link.relation, link.text) for link in links("P(X >= 1) = 1 - 2/3 ≈ 33%")]
    [('=', 'P(X >= 1)'), ('=', '1 - 2/3'), ('≈', '33%')]
    """
    label = _LABEL.match(text)
    found, relation, start, depth = [], "=", label.end() if label else 0, 0

    def link(end: int) -> Link:
        return Link(relation, end - len(text[start:end].lstrip()), text[start:end].strip())

    for piece in _PIECE.finditer(text, start):
        depth += bool(piece["open"]) - bool(piece["close"])
        if piece["relation"] and not depth:
            found.append(link(piece.start()))
            relation = next(name for spelling, name in _RELATIONS.items() if spelling.fullmatch(text, *piece.span()))
            start = piece.end()
    return [*found, link(len(text))]


def is_name(text: str) -> bool:
    r"""Return whether a link only names a quantity, and so states no number.

    >>> [is_name(text) for text in (r"\Pr[X \ge 2]", "p_1", "1 - P(no ace)", "P(A) * 3/51", "C(52, 5)")]
    [True, True, True, False, False]
    """
    if _FUNCTION_OF_NUMBERS.search(text):
        return False
    shorter = re.sub(r"^1\s*[-−]|(?<=[^\W\d]|\])\^(?:\d|\{\d\})", "", re.sub(r"\\\{(.*?)\\\}", r"(\1)", text))
    while (fewer := _INNERMOST_ARGUMENTS.sub("", shorter)) != shorter:
        shorter = fewer
    return not re.search(r"\d|[¼-¾⅐-⅞∞]|\\infty", shorter)
