"""`check --why`."""

import random

import pytest
from marking import marked

from exactcards import check

LET = "@(deck = {'A': 4, 'K': 4, 'x': 44}; n = 5)@\n@(h = deal(deck, n); aces = h.count('A'))@\n\n"


def hints(folder, *claims):
    path = folder("a.md", marked(LET + "\n\n".join(f"It is {printed}@({query})@." for printed, query in claims)))
    plain, explained = check(path).claims, check(path, why=True).claims
    assert [claim.verdict for claim in plain] == [claim.verdict for claim in explained]
    assert not any(claim.why for claim in plain)
    return [claim.why for claim in explained]


@pytest.mark.parametrize(
    ("printed", "query", "words"),
    [
        ("65.9%", "P(aces >= 1)", "complement"),
        ("4.17%", "P(aces >= 1)", "> for >="),
        ("29.9%", "P(aces >= 1)", "== for >="),
        ("39.7%", "P(aces >= 1)", "with 6 cards"),
        ("28.1%", "P(aces >= 1)", "with 4 cards"),
        ("33.55%", "P(aces >= 1)", "a deck of 53 cards"),
        ("33.0%", "P(aces >= 1)", "replacement"),
        ("$1 - (12/13)^5$", "P(aces >= 1)", "replacement"),
        ("38.3%", "P(deal('4 Opt, 56 Island', 7).count('Opt') >= 1)", "replacement"),
        ("4.17%", "P(aces >= 2, given=aces >= 1)", "without the condition aces >= 1"),
        ("34.1%", "P(aces >= 1 and h.count('K') >= 2)", "without the condition h.count('K') >= 2"),
        ("1 in 253.8", "10200/2598960", "odds"),
        ("1 in 4,164", "1/4165", "odds"),
        ("1 in 220", "1/221", "odds"),
        ("4,165 to 1", "1/4165", "odds"),
        ("0.00144%", "6/4165", "power of ten"),
        ("1 in 4,156", "1/4165", "swapped"),
        ("6/4156", "6/4165", "swapped"),
        ("5.50", "E(dominion.turn('1111111EEE22').coins)", "with 6 cards"),
    ],
)
def test_a_usual_slip_is_named(folder, printed, query, words):
    (hint,) = hints(folder, (printed, query))
    assert words in hint


@pytest.mark.parametrize(
    ("printed", "query"),
    [
        ("0.7", "P(aces >= 1)"),
        ("30%", "P(aces >= 1)"),
        ("33%", "P(aces >= 1)"),
        ("51.3%", "P(aces >= 1)"),
        ("45%", ".54"),
    ],
)
def test_a_match_that_could_be_chance_is_not_named(folder, printed, query):
    assert hints(folder, (printed, query)) == [""]


def test_random_wrong_numbers_seldom_get_a_hint(folder):
    rng = random.Random(1)
    numbers = [f"{34.1 + rng.choice([-1, 1]) * 30 ** rng.uniform(-0.5, 1):.{rng.randint(0, 2)}f}%" for _ in range(150)]
    assert sum(map(bool, hints(folder, *((number, "P(aces >= 1)") for number in numbers)))) <= 4


def test_claim_files_get_hints_too(folder, run):
    folder("c.toml", "let = 'h = deal({1: 4, 0: 56}, 7)'\n[[claim]]\nprinted = '44.5%'\nquery = 'P(h.count(1) >= 1)'")
    done = run("check", "--why", "c.toml")
    assert (done.code, done.out.splitlines()[1]) == (1, "    hint: this is the value with 8 cards, not 7")
