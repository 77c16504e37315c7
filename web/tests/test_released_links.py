"""A link that was copied from a release of the page still opens whole."""

from pathlib import Path

from playwright.sync_api import expect

LINKS = Path(__file__).parents[2] / "tests" / "released" / "page-links-1.txt"


def test_the_first_links(visit):
    deck, query, check = LINKS.read_text().split()
    page = visit(deck)
    expect(page.locator("#deck-size")).to_have_text("The deck has 10 cards.")
    expect(page.get_by_label("Your categories for Island")).to_have_value("land")
    expect(page.locator("#fraction")).to_have_text("8/15")  # of 120 hands, 8 have both Séances and 56 only lands
    expect(visit(query).locator("#query-result .value")).to_contain_text(r"\frac{1}{2}")
    page = visit(check)
    expect(page.locator("#check-result")).to_contain_text("2 claims: 1 right, 1 wrong")
