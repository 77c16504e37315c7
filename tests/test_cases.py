"""Queries whose values were computed independently. A value with a point must agree to its digits."""

import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from exactcards import evaluate

FILES = sorted((Path(__file__).parent / "cases").glob("*.toml"))
CASES = [case for file in FILES for case in tomllib.loads(file.read_text("utf-8"))["case"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    answer = evaluate(case["query"])
    for value, expected in zip(answer if isinstance(answer, list) else [answer], case["expect"], strict=True):
        if expected == "oo":
            assert value is sympy.oo
        else:
            assert not value.has(sympy.Float)
            value = value if value.is_Rational or "." not in expected else sympy.Rational(value.evalf(60))
            allowed = Fraction(1, 2 * 10 ** len(expected.split(".")[1])) if "." in expected else 0
            assert abs(Fraction(value.p, value.q) - Fraction(expected)) <= allowed
