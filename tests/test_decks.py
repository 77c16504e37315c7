import pytest

from exactcards import ExactCardsError
from exactcards.decks import read_deck, read_deck_file

BURN = {"Shock": 4, "Mountain": 20}


@pytest.mark.parametrize(
    "text",
    [
        "4 Shock, 20 Mountain",
        "Shock x4, Mountain x20",
        "Shock 4\nMountain 20",
        "Deck\n4 Shock (M21) 159\n20 Mountain (M21) 269\n\nSideboard\n2 Abrade (AKR) 136",
        "About\nName Burn\n\nCommander\n1 Krenko, Mob Boss\n\nDeck\n2 Shock\n20 Mountain\n2 shock",
        "4 Shock\n20 Mountain\n\n2 Abrade\n\n",
        "// Burn\n4x Shock\n\n// Lands\n20x Mountain\nSB: 2 Abrade",
        "// Commander\n1 Krenko\n\n// Burn\n4 Shock\n20 Mountain\n// --- Sideboard ---\n2 Abrade",
        "[metadata]\nName=Burn\n[main]\n4 Shock\n20 Mountain\n[sideboard]\n2 Abrade",
        "1x Shock (M21) 159a *F* [Removal]\n3 [M21:159] Shock\n20 Mountain [M21]\n1x Abrade (AKR) 136 [Sideboard]",
        "4 Spells\n4 Shock\n20 Lands\n20 Mountain\n24 Cards",
        "Pokémon: 1\n4 Shock SSP 57\n\nEnergy: 20\n20 Mountain\n\nTotal Cards: 24",
        "### Pings\n# Klasse: Magier\n# 4x (1) Shock\n#   1x (3) Extra\n# 20x (0) Mountain\n#\nAAEBAf0EAA+KAbsC",
        "Tradelist Count,Count,Name\n9,4,Shock\n9,20,Mountain",
        "My deck\n\nNAME;Quantity;Board\nShock;4;main\n;;\nMountain;20;\nAbrade;2;Sideboard",
    ],
)
def test_formats(text):
    assert read_deck(text) == BURN


@pytest.mark.parametrize(
    ("text", "deck"),
    [
        ("#created by me\n#main\n12345678\n12345678\n#extra\n23456789\n!side\n34567890", {"12345678": 2}),
        ('Count,Name\n1,"Krenko, Mob Boss"', {"Krenko, Mob Boss": 1}),
        (
            "1 Krenko, Mob Boss\n2 Fire // Ice\n1 Borrowing 100,000 Arrows",
            {"Krenko, Mob Boss": 1, "Fire // Ice": 2, "Borrowing 100,000 Arrows": 1},
        ),
        ("Energy: 1\n52 Basic {L} Energy SVE 4", {"Basic {L} Energy": 52}),
        ("Land: 17\nCommander: 1\nSpell: 22", {"Land": 17, "Commander": 1, "Spell": 22}),
        ("24 Lands\n24 Spells", {"Lands": 24, "Spells": 24}),
        ("7 Copper, 3 Estates and a Smithy", {"Copper": 7, "Estates": 3, "Smithy": 1}),
        ("Sol Ring\nOpt", {"Sol Ring": 1, "Opt": 1}),
    ],
)
def test_names(text, deck):
    assert read_deck(text) == deck


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("4 Shock\nfour Opt\n20 Mountain", 2),
        ("4 Shock\n-2 Opt", 2),
        ("4 Shock\n2.5 Opt", 2),
        ("4 Shock\n\n20 Mountain", 3),
        ("4 Shock\n\n2 Opt\n\n2 Abrade", 3),
        ("Commander\n1 Krenko\n\n99 Mountain", 4),
        ("4 Shock\nTotal Cards: 60", 2),
        ("#main\n123\nShock", 3),
        ("Count,Name\n4,Shock\nmany,Opt", 3),
        ("Count,Name\n1,Krenko, Mob Boss", 2),
        ('Count,Name\n1,"Krenko\n4,Shock', 2),
    ],
)
def test_a_line_that_cannot_be_read_is_an_error_with_its_number(text, line):
    with pytest.raises(ExactCardsError, match=f"line {line}:"):
        read_deck(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_files_as_people_save_them(folder, encoding):
    assert read_deck_file(folder("deck.txt", "4\xa0Séance \r\n20 Mountain\r\n".encode(encoding))) == {
        "Séance": 4,
        "Mountain": 20,
    }
