"""Deck lists in XML: MTGO's .dek, and Cockatrice's .cod."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from exactcards.cards.lists.deck_list import Entry
from exactcards.cards.lists.entries import read_count
from exactcards.runtime.csv_input import tidy
from exactcards.runtime.errors import ExactCardsError, shown

_COCKATRICE_ZONES = {"main": "", "side": "sideboard", "maybeboard": "maybeboard", "tokens": "tokens"}
_MTGO_SIDEBOARD = {"false": "", "true": "sideboard"}


def recognises(text: str) -> bool:
    return bool(re.match(r"[\s\ufeff]*<[?!A-Za-z]", text))


def read(text: str) -> Iterator[Entry]:
    if "<!DOCTYPE" in text.upper():  # its entities could expand without bound, and no deck list has one
        raise ExactCardsError("this is a web page or XML with a DOCTYPE, not a deck list; export the deck as text")
    try:
        root = ElementTree.fromstring(re.sub(r"^[\s\ufeff]*(<\?xml[^>]*>)?", "", text))
    except (ElementTree.ParseError, UnicodeError) as error:
        raise ExactCardsError(f"this XML is damaged ({error}); export the deck again") from None
    if root.tag == "cockatrice_deck":
        for zone in root.iter("zone"):
            part = _part(zone.get("name", ""), _COCKATRICE_ZONES)
            yield from (_entry(card, "name", "number", part) for card in zone.iter("card"))
    elif root.tag == "Deck" and root.find("Cards") is not None:
        for card in root.iter("Cards"):
            yield _entry(card, "Name", "Quantity", _part(card.get("Sideboard", "false"), _MTGO_SIDEBOARD))
    else:
        raise ExactCardsError("this XML is neither an MTGO .dek nor a Cockatrice .cod; export the deck as text")


def _part(written: str, parts: dict[str, str]) -> str:
    if written.lower() not in parts:
        raise ExactCardsError(f"cannot tell whether cards marked {shown(written)} are in the deck; export it as text")
    return parts[written.lower()]


def _entry(card: ElementTree.Element, name_key: str, count_key: str, part: str) -> Entry:
    name, copies = tidy(card.get(name_key, "")), read_count(card.get(count_key, ""))
    if not name or copies is None:
        raise ExactCardsError(f"the card {shown(card.attrib)} needs a {name_key} and a whole {count_key}")
    return Entry(name, copies, left_out=part)
