"""Exact card-game probability: regenerate tables, derive formulas, and check the numbers in a write-up.

The names in `__all__` are the public interface. Each is imported on first use, so the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exactcards import dominion
    from exactcards.claims.checking import check
    from exactcards.core.graph.chain import chain
    from exactcards.core.graph.chain_model import never
    from exactcards.core.guessing import guess
    from exactcards.core.questions import E, P, distribution, variance, ways
    from exactcards.core.variables import where
    from exactcards.errors import ExactCardsError
    from exactcards.limits import budget
    from exactcards.models.deal import deal, deal_until
    from exactcards.models.lottery import lottery
    from exactcards.models.race import race
    from exactcards.models.setgame import set_formula, set_pack
    from exactcards.query import evaluate
    from exactcards.tables.build import table

__version__ = "0.1.0"

__all__ = [
    "E",
    "ExactCardsError",
    "P",
    "budget",
    "chain",
    "check",
    "deal",
    "deal_until",
    "distribution",
    "dominion",
    "evaluate",
    "guess",
    "lottery",
    "never",
    "race",
    "set_formula",
    "set_pack",
    "table",
    "variance",
    "ways",
    "where",
]

_HOMES = {
    "claims.checking": ["check"],
    "core.graph.chain": ["chain"],
    "core.graph.chain_model": ["never"],
    "core.guessing": ["guess"],
    "core.questions": ["E", "P", "distribution", "variance", "ways"],
    "core.variables": ["where"],
    "errors": ["ExactCardsError"],
    "limits": ["budget"],
    "models.deal": ["deal", "deal_until"],
    "models.lottery": ["lottery"],
    "models.race": ["race"],
    "models.setgame": ["set_formula", "set_pack"],
    "query": ["evaluate"],
    "tables.build": ["table"],
}


def __getattr__(name: str) -> Any:
    if name == "dominion":
        return import_module("exactcards.dominion")
    for home, names in _HOMES.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f"exactcards.{home}"), name))
    raise AttributeError(f"module 'exactcards' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
