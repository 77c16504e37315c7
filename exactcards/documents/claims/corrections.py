"""Making sure that ``--fix`` changes the digits of the wrong claims, and nothing else that a reader sees."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from exactcards.documents.claims.claim_text import Printed
from exactcards.documents.claims.prose import printed_at
from exactcards.documents.claims.reading.files import Part
from exactcards.documents.claims.reading.markers import Mark
from exactcards.documents.printed import Edit, apply_edits


class ClaimInText(NamedTuple):
    """A claim's marker and text. If it is to be fixed, `edits` of the source should make it read as `corrected`."""

    mark: Mark
    printed: Printed
    place: int  # in the report
    corrected: str = ""
    edits: Sequence[Edit] = ()


def _misread(part: Part, claims: list[ClaimInText], decimal: str | None) -> set[int]:
    """Make the claims' edits, read the result, and return the places of the claims that do not read as they should."""
    page = part.read(apply_edits(part.text, [edit for claim in claims for edit in claim.edits]))
    if [(mark.kind, mark.text) for mark in page.marks] != [(mark.kind, mark.text) for mark in part.page.marks]:
        return set(range(len(claims)))
    moved = dict(zip(part.page.marks, page.marks, strict=True))
    marks = [moved[claim.mark] for claim in claims]
    return {
        place
        for place, (claim, before, mark) in enumerate(zip(claims, [None, *marks], marks, strict=False))
        if printed_at(page, mark, before, decimal) != replace(claim.printed, text=claim.corrected or claim.printed.text)
    }


def safe_to_fix(part: Part, claims: list[ClaimInText], decimal: str | None) -> list[ClaimInText]:
    """Return the claims whose edits were read back as they should be, with all other claims as they were."""
    while any(claim.edits for claim in claims):
        misread = _misread(part, claims, decimal)
        if not misread:
            return [claim for claim in claims if claim.edits]
        if not any(claims[place].edits for place in misread):  # some edit spoils another claim
            break
        claims = [ClaimInText(c.mark, c.printed, c.place) if place in misread else c for place, c in enumerate(claims)]
    return []
