"""The match that users hold."""

from exactcards.engine.process_model import ProcessModel
from exactcards.exact.exact import whole
from exactcards.games.dominion.game import Game
from exactcards.games.dominion.match_rules import TIE, UNFINISHED, MatchByWholeTurns, MatchRules, refuse_attacks
from exactcards.games.dominion.packed.known_cards import NeedsPlainRules
from exactcards.games.dominion.standings import ContestedPiles, law_of_winner
from exactcards.games.dominion.supply import Supply, supply_beside
from exactcards.questions.domains import Choices
from exactcards.questions.game_object import GameObject, in_queries
from exactcards.questions.model import Law, Origin
from exactcards.questions.terms import Term
from exactcards.questions.variables import quantity
from exactcards.runtime.errors import ExactCardsError, shown
from exactcards.runtime.limits import meter


class MatchModel(ProcessModel):
    """Its only quantity is the winner."""

    task = "playing the match", "play fewer turns"

    def __init__(self, first: Game, second: Game, supply: Supply) -> None:
        super().__init__()
        self._games, self._setups, self._supply = (first, second), (first._setup, second._setup), supply
        self.origin = Origin(
            (first._model, second._model),
            "a match plays its games anew on a shared supply, so one question cannot join it with one of them, or "
            "with another match of one of them; ask about each alone, or make a separate game with dominion.game",
        )

    def process(self, question: Term) -> MatchRules:
        return MatchRules(self._setups, self._supply)

    def shortcut(self, question: Term) -> Law:
        if question.op != "leaf":
            return self.through_part(question)
        first, second = (game._standings(self._supply) for game in self._games)
        try:
            return law_of_winner(first, second, self._setups[0].turns)
        except ContestedPiles as contested:
            cause = f"the players may use up the {' and '.join(contested.piles)} cards"
        except NeedsPlainRules:
            cause = "a Poacher may find an empty pile"
        advice = 'play fewer turns, or buy fewer of a card, as with ("Duchy", 4)'
        with meter().task(f"following both decks of the match together, since {cause}", advice):
            meter().states(first.games_followed * second.games_followed)
            return self.played(MatchByWholeTurns(self._setups, self._supply), question)


@in_queries("winner")
class Match(GameObject):
    """Two players who share the supply. Make one with `match`. `.winner` is 0, 1, "tie" or "unfinished"."""

    _hint = ".winner"

    def __init__(self, model: MatchModel) -> None:
        self.winner = quantity(model, lambda result: result, Choices([0, 1, TIE, UNFINISHED], "a result of a match"))

    def __repr__(self) -> str:
        return "<a Dominion match>"


def match(first: Game, second: Game, *, provinces: int | None = None) -> Match:
    """Return the match of two games of equal length, which ends when the Provinces or any three piles run out.

    The most points win, and with equal points the player who had fewer turns. `provinces` are those left to gain:
    by default 8, less any in the two decks.

    >>> from exactcards import P, dominion
    >>> rich = dominion.game(2, deck="3 Gold, 7 Estate", buy=["Province"])
    >>> P(match(rich, rich, provinces=1).winner == 0)
    23/144
    """
    for game in (first, second):
        if not isinstance(game, Game):
            raise ExactCardsError(
                f"a match takes two games, not {shown(game)}; make each with dominion.game(turns, ...)"
            )
        refuse_attacks(game._setup.kingdom, game.order)
    if len({(game._setup.first_turn, game._setup.turns) for game in (first, second)}) > 1:
        raise ExactCardsError(f"a match needs games of equal length, not {first!r} and {second!r}")
    supply = supply_beside([first._setup.deck, second._setup.deck])
    if provinces is not None:
        supply = supply.leaving({"Province": whole(provinces, "provinces", 1)})
    if supply.ends_game:
        raise ExactCardsError(
            f"the two decks hold every {' and '.join(supply.empty_piles)} of the supply, so the match is already "
            "over; start with fewer, or say how many Provinces are left with provinces="
        )
    return Match(MatchModel(first, second, supply))
