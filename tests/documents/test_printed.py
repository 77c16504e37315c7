import csv
from pathlib import Path

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from exactcards import evaluate
from exactcards.documents.printed import apply_edits, formatted, judge
from exactcards.exact.digits import as_fraction

with (Path(__file__).parents[1] / "cases" / "printed.tsv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

ANY_NUMBER = [
    *(
        "0.00",
        ".000",
        "1",
        "1,000",
        "1,000.00",
        "1.000.000",
        "1 000 000,0",
        "1'000",
        r"1\,000",
        "0,000",
        "0{,}00",
        "0.0…",
    ),
    *("0.0%", "0,0 %", "%0.00", r"0.0\%", "0.0 percent", "３３．７６％", "$9.17", "4.5 cards", "~0.46%", "roughly 70%"),
    *(
        "2e-05",
        "4.249·10^{-8}",
        r"7.07 \times 10^{13}",
        "1.42 * 10^-6 %",
        "1.5×10⁻⁶",
        "1.5 x 10^6",
        "0.41666666666666663",
    ),
    *("1/3", "2890/7776", r"\frac{1}{3}", r"\dfrac7{31}", r"{1\over 3}", "2 1/3", "2½", "about 2/3", "5.3 billion"),
]
CHANCES_ONLY = [
    *("1 in 5", "1 in 649,740", "one in 3.5 billion", "1 in 2 1/3", "4 in 2,598,960", "649,739 : 1", ".995 : 1"),
    *("~33:1", "7.50 to 1 against", "2-to-1 in favour", "3:2", "1:4.0"),
]
SIZES = st.integers(1, 30) | st.integers(1, 10**12)
NUMBERS = st.builds(fmpq, SIZES | st.integers(-1000, 0), SIZES)
CHANCES = st.builds(lambda a, b: fmpq(a, a + b), SIZES, SIZES)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["printed"])
def test_each_form_gets_its_verdict_and_correction(row):
    found = judge(row["printed"], as_fraction(evaluate(row["query"])), trials=int(row["trials"] or 0))
    assert found.verdict == row["verdict"]
    if row["correction"]:
        assert apply_edits(row["printed"], found.edits) == row["correction"]


@pytest.mark.parametrize("form", ANY_NUMBER + CHANCES_ONLY)
@settings(max_examples=40)
@given(st.data())
def test_a_value_in_any_form_reads_back_as_right(form, data):
    value = data.draw(CHANCES if form in CHANCES_ONLY else NUMBERS | CHANCES)
    assert judge(formatted(value, form), value).verdict == "right"
    if edits := judge(form, value).edits:
        assert judge(apply_edits(form, edits), value).verdict == "right"


@pytest.mark.parametrize(
    ("printed", "value", "verdict"),
    [
        ("between 14:1 and 13:1", fmpq(2, 29), "right"),
        ("between 14:1 and 13:1", fmpq(1, 10), "wrong"),
        ("42.4% +/- 0.3", fmpq(426, 1000), "right"),
        ("0.424(3)", fmpq(428, 1000), "wrong"),
        ("0.1(6)", fmpq(1, 6), "unchecked"),
        (">99.9%", fmpq(999, 1000), "wrong"),
        ("no more than 1 in 100", fmpq(1, 200), "right"),
        ("–", fmpq(0), "right"),
        ("0.00", fmpq(1, 1000), "right"),
        ("13.4", fmpq(134, 1000), "unchecked"),
        ("1:496", fmpq(1, 496), "unchecked"),
        ("1 in 3,5 Billion", fmpq(1, 35 * 10**11), "unchecked"),
        ("1 in 3,5 Milliarden", fmpq(1, 35 * 10**8), "unchecked"),
        ("約2,708回に1回", fmpq(1, 2708), "right"),
        ("65万8008分の1", fmpq(1, 658008), "unchecked"),
        ("995 times", fmpq(99, 100), "unchecked"),
    ],
)
def test_risky_forms_are_never_misread(printed, value, verdict):
    assert judge(printed, value).verdict == verdict


def test_options_settle_what_reads_two_ways():
    assert [judge("2,708", fmpq(2708, 1000), decimal=mark).verdict for mark in ("comma", "point")] == ["right", "wrong"]
    assert [judge(text, fmpq(99, 100), trials=1000).verdict for text in ("995 times", "970 times")] == [
        "noise",
        "wrong",
    ]
    assert judge("9.3", fmpq(55, 6), trials=100, variance=fmpq(1)).verdict == "noise"
