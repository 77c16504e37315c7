"""A file that is not UTF-8 gets the verdicts of one that is, or a message that says how to save it."""

import random

import pytest
from marking import marked, verdicts

from exactcards import ExactCardsError, check

WESTERN = ["Café", "It’s", "2½", "13 × 4", "–5", "about\xa060%", "just\xa0under 60%", "1\xa0in\xa06", "5 ± 2", "4²"]
JAPANESE = ["確率は", "６１．１％", "約60%", "1", "チ", "表", "ポ", "13 × 4", "30～35%", "3分の1", "≦ 5"]


@pytest.mark.parametrize(("encoding", "words"), [("cp1252", WESTERN), ("cp932", JAPANESE), ("euc_jp", JAPANESE[:8])])
def test_no_verdict_or_correction_differs_from_that_in_utf8(folder, encoding, words):
    rng, checked = random.Random(0), 0
    for _ in range(150):
        phrases = [" ".join(rng.choices([*words, "is", "4", "57.6%", "60%", "6"], k=3)) for _ in range(2)]
        text = marked(" and ".join(f"{phrase}@({rng.choice(['4', '19/33', '1/6', '2'])})@" for phrase in phrases))
        clean, saved = folder("clean.md", text), folder("saved.md", text.encode(encoding))
        expected = check(clean, fix=True).claims
        try:
            found = check(saved, fix=True).claims
        except ExactCardsError as error:
            assert ("UTF-8" in str(error), saved.read_bytes()) == (True, text.encode(encoding))
            continue
        pairs = [pair for pair in zip(found, expected, strict=True) if "UTF-8" not in pair[0].note]
        assert all((a.verdict, a.printed, a.correction) == (b.verdict, b.printed, b.correction) for a, b in pairs), text
        assert len(pairs) < 2 or saved.read_bytes().decode(encoding) == folder.read("clean.md")
        checked += len(pairs)
    assert checked > 30


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Séance – “notes”\n\n| Probabilité |\n|-|\n| 0.576@(19/33)@ |"),
        ("a.txt", "Pokémon: it’s 57.6%@(19/33)@ – naïve."),
        ("a.tex", "\\section{Café}\\input{part}"),
        ("a.toml", '# Café\ndocument = "post.text"\n[[claim]]\nquote = "é: 5"\nnote = "é"\nprinted = "5"\nquery = "5"'),
    ],
)
def test_what_does_not_rest_on_the_unknown_bytes_is_checked(folder, name, text):
    folder("post.text", "Café: 5".encode("cp1252"))
    folder("part.tex", "\\textbf{Café} is \\claim{5}{5}".encode("cp1252") if name == "a.tex" else "")
    assert verdicts(folder(name, marked(text).encode("cp1252")).parent) == ["right"]


def test_a_quote_is_found_in_a_document_that_is_not_utf8(folder):
    folder("post.md", "It’s **57.6%**\xa0at the café.".encode("cp1252"))
    claim = '[[claim]]\nquote = "It’s 57.6% at the café"\nprinted = "57.6%"\nquery = "19/33"'
    assert verdicts(folder("a.toml", f'document = "post.md"\n{claim}')) == ["right"]


@pytest.mark.parametrize(
    ("name", "text", "encoding", "command"),
    [
        ("a.md", "@(x = 1)@\n\n@(x = len('é'))@\n\n1@(x)@", "cp1252", ["check"]),
        ("a.md", "1<!--\xa0exact: 2 -->", "cp1252", ["check"]),
        ("a.md", "| ‰ |\n|-|\n| 576@(19/33)@ |", "cp1252", ["check", "--fix"]),
        ("a.md", "チ is 1@(2)@ チ", "cp932", ["check", "--fix"]),
        ("a.tex", "表\\% \\claim{1}{2}", "cp932", ["check", "--fix"]),
        ("a.md", "1@(1)@ and ½", "cp1252", ["check", "--unmarked"]),
        ("a.md", "Café 5%", "cp1252", ["draft"]),
        ("a.toml", '[[claim]]\nprinted = "2½"\nquery = "2"', "cp1252", ["check"]),
        ("a.toml", '[[column]]\nheading = "é"\nquery = "2"', "cp1252", ["tables"]),
        ("a.txt", "4 Séance\n56 Island", "cp1252", ["deal"]),
    ],
)
def test_what_rests_on_them_says_how_to_save_the_file(run, folder, name, text, encoding, command):
    path = folder(name, marked(text).encode(encoding))
    done = run(*command, name)
    assert (done.code, "with the encoding UTF-8" in done.out + done.err, (done.out + done.err).isascii()) == (2, 1, 1)
    assert path.read_bytes() == marked(text).encode(encoding)
