"""What the package answers to the page. web/tests drives the page itself."""

import json
import subprocess
import sys
from fractions import Fraction

import pytest

from exactcards import E, P, chain, deal, evaluate
from exactcards.app.page import respond
from exactcards.engine import linear


def ask(kind, **arguments):
    return json.loads(respond(json.dumps({"kind": kind, **arguments})))


def odds(text, *groups, seen="3", word="and", labels=None):
    lines = [[dict(zip(("how", "count", "what"), line, strict=True)) for line in group] for group in groups]
    return ask("odds", text=text, labels=labels or {}, seen=seen, word=word, groups=lines)


def test_the_first_view_needs_none_of_the_libraries_that_the_page_loads_later():
    lines = [{"how": "at least", "count": "1", "what": name} for name in ("Opt", "Lands")]
    deck = {"text": "// Lands\n20 Island\n// Spells\n4 Opt\n36 Other", "labels": {"Island": "blue", "Opt": "blue"}}
    groups = [lines, [{"how": "exactly", "count": "2", "what": "blue"}]]
    requests = [
        {"kind": "file", "name": "deck.txt", "data": list(b"4 Opt")},
        {"kind": "deck", "text": deck["text"]},
        *({"kind": "odds", "seen": "7", "word": word, "groups": groups, **deck} for word in ("and", "or")),
    ]
    program = (
        "import sys; sys.modules.update(numpy=None, networkx=None)\n"
        "from exactcards.app.page import respond\n"
        "print(*map(respond, sys.argv[1:]), sep='\\n')"
    )
    replies = subprocess.check_output([sys.executable, "-c", program, *map(json.dumps, requests)], text=True)
    assert replies.splitlines() == [respond(json.dumps(request)) for request in requests]
    assert '"error"' not in replies


def test_a_deck_is_shown_with_its_categories_and_what_was_left_out():
    reply = ask("deck", text="// Lands\n2 Island\n// Spells\n1 Opt\n\nSideboard\n3 Negate")
    assert reply["cards"][0] == {"name": "Island", "copies": 2, "categories": ["Lands"]}
    assert (reply["size"], reply["leftOut"]) == (3, [{"part": "sideboard", "cards": [["Negate", 3]]}])


@pytest.mark.parametrize("name", ['Kongming, "Sleeping Dragon"', "Back\\slash", "Æther 🂡", 'A") >= 0 or ("'])
def test_any_name_comes_through_the_query(name):
    reply = odds(f"2 {name}\n6 Other", [("at least", "1", name)])
    assert evaluate(reply["query"]) == Fraction(reply["fraction"]) == Fraction(9, 14)


def test_own_labels_add_to_a_category_that_holds_only_some_copies():
    text = "1x Elf (aaa) 1 [Ramp]\n2x Elf (bbb) 2 [Body]\n1x Rock (aaa) 3 [Mana]\n4x Other (aaa) 4 [Body]"
    for labels, ramp in [({}, 1), ({"Rock": "stone, ramp"}, 2)]:
        reply = odds(text, [("at least", "1", "Ramp")], labels=labels)
        assert Fraction(reply["fraction"]) == P(deal({"ramp": ramp, "other": 8 - ramp}, 3).count("ramp") >= 1)


def test_a_name_of_both_a_card_and_a_category_is_refused():
    reply = odds("// Lands\n4 Steam Vents\n20 Lands\n// Spells\n36 Other", [("at least", "1", "Lands")])
    assert "both a card and a category" in reply["error"]


def test_the_chart_lies_around_the_cards_seen():
    chart = odds("4 Opt\n56 Other", [("exactly", "1", "Opt")], seen="55")["chart"]
    assert [point["label"] for point in chart["series"][0]["points"]] == list(map(str, range(45, 61)))


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        (("at least", "1", "Opt"), {"seen": "11"}, "only 10 cards"),
        (("at least", "1", "Opt"), {"seen": ""}, "the number of cards seen"),
        (("at least", "1.5", "Opt"), {}, "each count"),
        (("at least", "1) or (1", "Opt"), {}, "each count"),
        (("about", "1", "Opt"), {}, "build it again"),
        (("at least", "1", "Opt"), {"word": "+"}, "build it again"),
        (("at least", "1", "Shock"), {}, "'Shock' is not in this deck; choose another"),
        (("at least", "1", "Opt"), {"labels": {"Island": "Opt"}}, "both a card and a category"),
    ],
)
def test_mistakes_in_a_question(line, options, message):
    assert message in odds("4 Opt\n6 Island", [line], **options)["error"]


def test_values_of_queries():
    assert ask("query", text="1/8")["value"] == {"text": "1/8", "tex": r"\frac{1}{8}", "note": "≈ 0.125, or 12.50%"}
    assert ask("query", text="[]")["value"]["text"] == "[]"
    assert ask("query", text="{10**20: 1, 10**20 + 1: 2}")["chart"] is None
    assert ask("query", text="symbols('x') / 2")["markdown"] == r"$\frac{x}{2}$"
    assert ask("query", text="'*a*'")["markdown"] == r"\*a\*"
    assert "This is a guess" in ask("query", text="guess(lambda n: n, symbols('n'))")["value"]["note"]
    assert ask("query", text="[symbols('x')**2]")["tables"][0]["rows"] == [
        [{"text": "x**2", "kind": "formula", "tex": "x^{2}"}]
    ]
    assert ask("query", text="{1: 10**400, 2: 0}")["chart"]["series"][0]["points"][0]["y"] == 1e300
    assert "1,000 more rows" in ask("query", text="list(range(3000))")["tables"][0]["notes"][0]


def test_errors_name_no_flag():
    assert ask("query", text="deal('4 Opt', 1)")["error"].startswith("<a hand> has no value to show")
    assert ask("query", text="sum(range(10**12))")["error"].endswith("command, whose budget can be raised")


@pytest.mark.parametrize(
    ("form", "text", "marked"),
    [
        ("markdown", "🂡 **33%**<!-- exact: 1/2 --> and 7%.", [("33%", "wrong"), ("7%", "unmarked")]),
        ("html", "<p>1 in 2<!-- exact: 1/2 --></p>", [("1 in 2", "right")]),
        ("latex", r"It is \claim{33\%}{1/2}.", [(r"33\%", "wrong")]),
        ("markdown", "<!-- exact: x = -->\n\nText.", [("<!-- exact: x = -->", "unchecked")]),
    ],
)
def test_a_write_up_is_cut_at_its_numbers(form, text, marked):
    reply = ask("check", text=text, form=form, decimal="")
    assert "".join(piece["text"] for piece in reply["pieces"]) == text
    assert [(piece["text"], piece["verdict"]) for piece in reply["pieces"] if "verdict" in piece] == marked
    assert reply["fixed"] == (text.replace("33", "50") if "33" in text else None)


def test_large_cycles_need_no_scipy(monkeypatch):
    def steps():
        return E(chain(0, lambda s: {} if s == 70 else [((s + d) % 71, "1/4") for d in (1, 5, -2, -9)]).steps)

    expected = steps()
    monkeypatch.setattr(linear, "find_spec", lambda _: None)
    monkeypatch.delattr("exactcards.engine.refinement.Refinement")
    assert steps() == expected
