"""A chain in the language of the PRISM and Storm model checkers."""

import re
from collections.abc import Hashable, Sequence

import sympy

from exactcards.engine.graph import Rows
from exactcards.exact.conditions import branch
from exactcards.exact.digits import fraction_text
from exactcards.exact.field import expression
from exactcards.output.render import plain_text
from exactcards.runtime.escaping import escape

_RESERVED = re.compile(
    r"[ACEFGIPRSUWX]|[PR](max|min)|(end)?(init|invariant|module|observables|rewards|system)|bool|ceil|chain"
    r"|clock|const|ctmc|ctmdp|double|dtmc|false|filter|floor|formula|func|global|int|label|log|ma|max|mdp|min"
    r"|mod|nondeterministic|observable|of|pomdp|popta|pow|prob|probabilistic|pta|rate|round|smg|state"
    r"|stochastic|true|(exactly|atLeast|atMost)OneOf|(end)?player"
)
# Storm finds these keywords even within a longer name, so they are broken up: true_rate becomes t_rue_rate.
_KEYWORD_INSIDE = re.compile("^(?=true|false).|(?=endmodule).")


def _parameter_names(symbols: set[sympy.Symbol]) -> dict[sympy.Symbol, str]:
    names: dict[sympy.Symbol, str] = {}
    for symbol in sorted(symbols, key=str):
        name = re.sub(r"^\d|[^A-Za-z0-9_]", "_", symbol.name)
        name = _KEYWORD_INSIDE.sub(r"\g<0>_", name)
        while _RESERVED.fullmatch(name) or name in names.values():
            name += "_"
        names[symbol] = name
    return names


def _written(p: sympy.Expr, names: dict[sympy.Symbol, str]) -> str:
    if p.is_Integer:
        # Whole numbers have 32 bits in PRISM, while a decimal may be of any length.
        text = fraction_text(p) + ("" if abs(p) < 2**15 else ".0")
        return f"({text})" if p < 0 else text
    if p.is_Rational:
        return f"({_written(sympy.Integer(p.p), names)}/{_written(sympy.Integer(p.q), names)})"
    if p.is_Symbol:
        return names[p]
    if p.is_Pow:
        power = "*".join([_written(p.base, names)] * abs(int(p.exp)))
        return power if p.exp > 0 else f"(1/({power}))"
    parts = [_written(part, names) for part in p.args]
    return f"({' + '.join(parts)})" if p.is_Add else "*".join(parts)


def to_prism(states: Sequence[Hashable], rows: Rows) -> str:
    """Return a DTMC whose variable ``state`` numbers the states in order.

    The label "done" marks where it stops, "end_N" each such state, and the reward "steps" counts steps.
    """
    chances = [{j: branch(expression(p))[0] for j, p in row.items()} for row in rows]
    names = _parameter_names({symbol for row in chances for p in row.values() for symbol in p.free_symbols})
    ends = [i for i, row in enumerate(rows) if not row]
    lines = ["dtmc", "", *(f"const double {name};" for name in names.values())]
    lines += ["module chain", f"  state : [0..{max(len(states) - 1, 1)}] init 0;"]
    for i, row in enumerate(chances):
        moves = " + ".join(f"{_written(p, names)} : (state'={j})" for j, p in row.items()) or "true"
        comment = escape(plain_text(states[i]), "text")[:200].encode("ascii", "backslashreplace").decode()
        lines.append(f"  [] state={i} -> {moves}; // {comment}")
    lines += ["endmodule", "", f'label "done" = {_any_of(ends)};']
    lines += [f'label "end_{i}" = state={i};' for i in ends]
    lines += ["", 'rewards "steps"', f"  !({_any_of(ends)}) : 1;", "endrewards", ""]
    return "\n".join(lines)


def _any_of(states: list[int]) -> str:
    """Return a test for some states, bracketed as a balanced tree so that a parser does not recurse deeply."""
    if len(states) <= 8:
        return " | ".join(f"state={i}" for i in states) or "false"
    half = len(states) // 2
    return f"({_any_of(states[:half])}) | ({_any_of(states[half:])})"
