"""Whatever our readers are given, the only error is ExactCardsError."""

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from exactcards import ExactCardsError, budget, check, dominion, evaluate
from exactcards.cards.lists import read_deck
from exactcards.documents.printed import apply_edits, judge

MANY = settings(max_examples=400)


def texts(pieces):
    return st.lists(st.sampled_from(pieces.split("¦")) | st.text(max_size=2), max_size=9).map("".join)


ATOMS = st.sampled_from(
    ["0", "1", "-2", "1/3", "oo", "None", "'a'", "x", "v", "v > 1", "h", "[]", "[1, 2]", "{'a': 2}", "lambda s: s"]
)
SHAPES = st.sampled_from(
    [
        *(f"(@) {op} (@)" for op in ["+", "-", "*", "/", "//", "%", "**", "==", "<", "in", "and", "&"]),
        *(
            f"{name}(@)"
            for name in ["P", "E", "variance", "distribution", "ways", "sum", "max", "factor", "race", "lottery"]
        ),
        *(f"{name}(@, @)" for name in ["deal", "chain", "binomial", "set_pack", "deal_until", "guess", "range", "min"]),
        *(
            "(@)[@]",
            "(@).map(@)",
            "(@).subs(@)",
            "[k for k in @]",
            "(@) if (@) else (@)",
            "h.then(@)",
            "dominion.turn(@)",
        ),
    ]
)
QUERIES = st.recursive(
    ATOMS,
    lambda inner: st.builds(
        lambda shape, parts: shape.replace("@", "{}").format(*parts), SHAPES, st.tuples(inner, inner, inner)
    ),
    max_leaves=9,
)
PRINTED = texts("0¦1¦25¦000¦.¦,¦ ¦%¦/¦:¦ in ¦ to ¦e¦-¦–¦~¦<¦±¦(¦)¦\\frac¦{¦}¦×10^¦⁻⁶¦½¦ billion¦…¦$¦ against¦３¦ times")


def survives(read):
    try:
        with budget(seconds=2, states=20_000):
            return read() is not NotImplemented
    except ExactCardsError as error:
        return bool(str(error))


@MANY
@given(QUERIES | texts("1¦x¦(¦)¦[¦]¦=¦;¦\n¦.¦'¦f'{¦lambda ¦:¦*¦,¦\0"))
def test_queries(query):
    assert survives(lambda: evaluate("x = symbols('x'); h = deal({'a': 2, 'b': 2}, 2); v = h.count('a')\n" + query))


@MANY
@given(PRINTED, st.sampled_from([fmpq(0), fmpq(1), fmpq(2, 7), fmpq(-5, 2), fmpq(10**9)]), st.sampled_from([None, 100]))
def test_printed_numbers(text, value, trials):
    found = judge(text, value, trials=trials)
    assert found.verdict in ("right", "truncated", "noise", "wrong", "unchecked")
    if found.edits:
        assert judge(apply_edits(text, found.edits), value, trials=trials).verdict == "right"


@MANY
@given(texts('4¦0¦ ¦x¦Copper¦,¦;¦"¦\n¦\r¦Sideboard¦Deck¦#¦#main¦//¦(¦)¦[¦]¦Count,Name\n¦# 2x (1) ¦:¦/¦Lands¦²'))
def test_deck_lists(text):
    assert survives(lambda: read_deck(text))
    assert survives(lambda: dominion.turn(text))


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.tex", "a.toml"])
@settings(max_examples=120)
@given(
    text=texts(
        "5¦%¦\n¦<!-- exact: ¦1/3¦ -->¦5<!-- exact: 1/3 -->¦`¦$¦|¦<![¦<pre>¦\\claim{¦}{¦}¦% exact: ¦[[claim]]\n¦query=¦'"
    )
)
def test_documents(folder, name, text):
    assert survives(lambda: check(folder(name, text.encode("utf-8", "replace")), fix=True))
