"""Claims that are listed apart from their write-up: in a claim file, or in a spec's CSV of printed values."""

import re
from decimal import Decimal
from functools import partial
from typing import Any

from exactcards.claims.judging import Options, judgement, settle
from exactcards.claims.report import Claim
from exactcards.errors import ExactCardsError, located, shown
from exactcards.exact import whole
from exactcards.files import read_text
from exactcards.folders import below
from exactcards.printed import Judgement
from exactcards.query import Program
from exactcards.tables.build import Worked
from exactcards.tables.printed_cells import printed_path
from exactcards.tables.spec import spec_of
from exactcards.tables.stored import Stored, define
from exactcards.workers.steps import step

_KEYS = {
    "printed": (str, int),
    "query": str,
    "quote": str,
    "trials": (int, Decimal),
    "variance": str,
    "erratum": bool,
    "note": str,
}


def _quote_line(document: str, quote: str) -> int | None:
    found = re.search(r"\s+".join(map(re.escape, quote.split())), document)
    return document.count("\n", 0, found.start()) + 1 if found else None


def _judged(entry: dict[str, Any], scope: dict[str, Any], decimal: str | None, value: Any) -> Judgement:
    printed = str(entry["printed"])
    trials = whole(entry["trials"], "trials", 1) if "trials" in entry else None
    with located("variance"):
        spread = Program(entry["variance"]).value(scope) if "variance" in entry else None
    if mathematics := re.fullmatch(r"\s*\$(.+)\$\s*", printed):  # spaces keep the places of the digits
        printed = " " * mathematics.start(1) + mathematics[1]
    found = judgement(printed, value, scope, decimal, trials, spread)
    if (
        found.verdict == "wrong"
        and trials
        and spread is None
        and re.match(r"[^;]*\bE\(", entry["query"].split(";")[-1])
    ):
        return Judgement("unchecked", 'a simulated mean needs its spread; add variance = "QUERY"')
    return found


def _value(query: str, scope: dict[str, Any], problem: str) -> Any:
    if problem:
        raise ExactCardsError(problem)
    return Program(query).value(scope)


def claim_file(stored: Stored, options: Options) -> list[Claim]:
    """Return the verdicts of a claim file."""
    settings, entries = stored.settings({"document": str}), stored.entries(_KEYS, ("printed", "query"))
    scope, failure, claims = {**options.names, **stored.decks()}, "", []
    with located(stored.path):
        path = below(stored.path.parent, settings["document"]) if "document" in settings else None
        document = read_text(path) if path else ""
    try:
        step(partial(define, settings.get("let", ""), scope, "let"))
    except ExactCardsError as error:
        failure = str(error)
    for line, entry in entries:
        file, problem = stored.path, failure
        if path and "quote" in entry:
            if found := _quote_line(document, entry["quote"]):
                file, line = path, found
            else:
                problem = f"the quote {shown(entry['quote'])} is not in {path}; copy it from there"
        quoted = {re.sub(r"\D", "", share) for share in re.findall(r"[\d.,]+\s?\\?%", entry.get("quote", ""))}
        if (
            quoted
            and (share := re.search(r"[\d.,]+\s?\\?%", str(entry["printed"])))
            and re.sub(r"\D", "", share[0]) not in quoted
        ):
            problem = f"the quote {shown(entry['quote'])} has another percentage; copy the printed one from it"
        claim = Claim(str(file), line, str(entry["printed"]), "unchecked", erratum=entry.get("erratum", False))
        decide = partial(_judged, entry, scope, settings.get("decimal", options.decimal))
        claims.append(settle(claim, partial(_value, entry["query"], scope, problem), decide)[0])
    return claims


def printed_table(stored: Stored, options: Options) -> list[Claim]:
    """Return a verdict for each printed cell that a spec names, if it names any."""
    spec = spec_of(stored)
    if "printed" not in spec.settings:
        return []
    worked, claims = Worked(spec, options.names), []
    file = str(printed_path(spec))
    for line, row, column, text in worked._printed:
        erratum = worked._labels[row] in spec.columns[column].errata
        claim = Claim(file, line, text, "unchecked", erratum=erratum)
        decide = partial(judgement, text, scope={}, mark=spec.settings.get("decimal", options.decimal))
        claims.append(settle(claim, partial(worked._value, row, column), decide)[0])
    return claims
