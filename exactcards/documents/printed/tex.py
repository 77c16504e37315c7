r"""Taking out of TeX what changes only its looks: type styles, spacing, alignment, and siunitx's commands."""

import re

from exactcards.documents.printed.visible import Visible

_FLAT = r"\{[^{}]*\}"
_NESTED = rf"\{{(?:[^{{}}]|{_FLAT})*\}}"
_END = r"(?![A-Za-z])"
# An option that rounds or rescales changes the digits that a reader sees, so such a command is left unreadable.
_OPTIONS = r"(?:\[(?![^\]]*(?:round|exponent|drop|digits|evaluate))[^\]]*\])?"
_STYLE = (
    r"text(?:rm|sf|tt|bf|it|sl|sc|up|md|normal)?|math(?:rm|sf|tt|bf|it|bb|cal|normal|op)|emph|mbox|hbox|ensuremath"
    rf"|boldsymbol|bm|(?<!\^\{{\\)underline|uline|hl|alert|boxed|fbox|operatorname|(?:textcolor|colorbox){_FLAT}"
)
_MARKUP = re.compile(
    rf"(?P<style>\\(?:{_STYLE})\s*\{{|\{{\\(?:bf|it|rm|em|tt|bfseries|itshape|color{_FLAT}){_END}\s*)"
    rf"|(?P<number>\\(?:num|numprint|tablenum){_OPTIONS}\{{)"
    rf"|(?P<quantity>\\(?:SI|qty){_OPTIONS}\{{)|(?P<range>\\(?:num|SI|qty)range{_OPTIONS}\{{)|(?P<unit>\\(?:si|unit)\{{)"
    rf"|(?P<percent>\\percent{_END}|\\\\%)|(?P<power>\\textsuperscript(?=\{{))"
    rf"|\\(?:[hv]?phantom|label|tag|sout|st|color|footnote){_NESTED}"
    rf"|\\(?:begin|end)\{{(?:align|aligned|equation|split|gather|multline|eqnarray)\*?\}}"
    rf"|\\(?:left|right|[Bb]igg?[lr]?|(?:display|text|script)style|limits|nonumber|notag|xspace){_END}|\\!"
    rf"|(?P<space>\\[;:> ]|\\q?quad{_END}|\\\\(?:\[[^\]]*\])?|(?<!\\)&)|(?P<thin>\\thinspace{_END}\s*)"
    r"|(?<!\\)(?:[{}]|(?P<comma>,))"
)
_SHOWN = {"percent": "%", "power": "^", "space": " ", "thin": "\u2009"}
_SHIFT = re.compile(r"(?<!\\)(?:\$+|\\[()\[\]])")
_COMMENT = r"(?<!\\)%[^\r\n]*[\r\n]\s*"
_TIE = re.compile(r"(?<=[^\\\s])~(?!\s)")
_OPENING = re.compile(rf"\s*(?:{_COMMENT})*\{{")
_BRACE = re.compile(r"\\.|[{}]")
_SPACES = re.compile(r"\s{2,}|[\t\r\n]")
# What stands for each brace after the opening one of a command, in turn. \SIrange{3}{4}{\percent} shows as 3–4%.
_BRACES = {"style": [""], "unit": [""], "number": [""], "quantity": ["", " ", ""], "range": ["", "–", "", " ", ""]}


def group_at(tex: str, at: int) -> tuple[int, int] | None:
    """Return the span inside the braces that open at a place, white space aside."""
    opening, depth = _OPENING.match(tex, at), 1
    for brace in _BRACE.finditer(tex, opening.end()) if opening else ():
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth and opening:
            return opening.end(), brace.start()
    return None


def has_mathematics(tex: str) -> bool:
    return bool(_SHIFT.search(tex)) or "\\ensuremath" in tex


def without_ties(tex: Visible) -> Visible:
    return tex.replacing(_TIE, lambda _: " ")


def typeset(tex: Visible) -> Visible:
    r"""Return what a piece of a LaTeX file shows, with any mathematics in it still as TeX.

    >>> typeset(Visible.of(r"\textbf{about~$\frac{1}{3}$}")).text
    'about \\frac{1}{3}'
    """
    tex = without_ties(tex.replacing(re.compile(_COMMENT), lambda _: ""))
    return without_styles(tex.replacing(_SHIFT, lambda _: "")).stripped()


def without_styles(tex: Visible) -> Visible:
    r"""Return TeX with only what says something about the numbers left in it.

    >>> without_styles(Visible.of(r"\mathbf{p} &\approx \left(\SI{0,144}{\percent}\right)")).text
    'p \\approx (0.144 %)'
    """
    # For each open group, what its coming braces show as. A plain group has None, and keeps its braces.
    groups: list[list[str] | None] = []
    following: list[str] = []  # the same for the command whose argument has just closed

    def shows(match: re.Match[str]) -> str:
        kind, text = match.lastgroup or "", match.string
        if kind in _BRACES:
            groups.append([kind, *_BRACES[kind]])
            return ""
        if match[0] == "{":
            groups.append([following[0], *following[2:]] if following else None)
            shown = following[1] if following else "{"
            following.clear()
            return shown
        if match[0] == "}":
            group = groups.pop() if groups else None
            if group and group[2:] and text.startswith("{", match.end()):
                following[:] = [group[0], *group[2:]]
            return group[1] if group else "}"
        if kind == "comma":  # to siunitx a lone comma is a decimal mark
            in_number = groups and groups[-1] and groups[-1][0] in ("number", "quantity", "range")
            lone = re.search(r"\{[-+ 0-9]*$", text[max(0, match.start() - 40) : match.start()])
            return "." if in_number and lone and not re.match(r"[0-9]*[.,]", text[match.end() :]) else ","
        return _SHOWN.get(kind, "")

    return (tex.replacing(_MARKUP, shows) if "\\" in tex.text else tex).replacing(_SPACES, lambda _: " ")
