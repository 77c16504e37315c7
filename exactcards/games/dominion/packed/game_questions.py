"""Questions about a game. Those about one turn, or about one goal, share a single pass through the turns."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from flint import fmpq

from exactcards.games.dominion.cards import POINTS, Card, treasure_value
from exactcards.games.dominion.model import GameModel, GameSetup, Key
from exactcards.games.dominion.packed.known_cards import NeedsPlainRules
from exactcards.games.dominion.packed.turns import GamesInProgress, Relabel, TurnByTurn, TurnResult, changing_cards
from exactcards.questions import terms
from exactcards.questions.model import Law, gather, push_forward, settled_from
from exactcards.questions.substitution import Substituter, substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.limits import meter

_OPEN = terms.leaf(None, "open")  # the remainder of a game that is followed whatever happens
_OF_THE_DECK = ("owned", "points")


@dataclass
class _Playthrough:
    """What is kept for later questions: the games after each turn, what each turn showed, and those short of a goal."""

    player: TurnByTurn
    owned: tuple[Card, ...]
    played: tuple[Card, ...]
    after_turn: list[GamesInProgress] = field(default_factory=list)
    shown: dict[int, Law] = field(default_factory=dict)
    goals: dict[Key, tuple[GamesInProgress, list[fmpq]]] = field(default_factory=dict)

    def value(self, key: Key, result: TurnResult, holding: int) -> int:
        if key.what in _OF_THE_DECK:
            return self.player.points(holding) if key.what == "points" else self.player.owned(holding, key.card)
        return result.coins if key.what == "coins" else result.played[self.played.index(key.card)]


class PackedGameModel(GameModel):
    """The shortcut applies if `can_play` the order."""

    def __init__(self, setup: GameSetup) -> None:
        super().__init__(setup)
        self._playthroughs: dict[tuple[Any, ...], _Playthrough] = {}

    def _playthrough(self, keys: list[Key]) -> _Playthrough:
        # Where only one card of a value can change in number, counting it tells no more games apart.
        changing = changing_cards(self.setup)
        values = [treasure_value(card) for card in changing if card not in self.setup.order]
        free = [card for card in changing if card in self.setup.order or values.count(treasure_value(card)) == 1]
        asked = [key.card for key in keys if key.what in ("owned", "turns_to")]
        owned = tuple(
            dict.fromkeys([*free, *asked, *(card for key in keys if key.what == "points" for card in POINTS)])
        )
        played = tuple(dict.fromkeys(key.card for key in keys if key.what == "played"))
        if (owned, played) not in self._playthroughs:
            player = TurnByTurn(self.setup, owned, played, self.setup.start.supply)
            self._playthroughs[owned, played] = _Playthrough(player, owned, played, [player.start(_OPEN)])
        return self._playthroughs[owned, played]

    def _play(
        self, run: _Playthrough, progress: GamesInProgress, turn: int, relabel: Relabel, observed: bool
    ) -> tuple[GamesInProgress, Any]:
        with meter().task(f"playing turn {turn + self.setup.first_turn - 1}", "ask about earlier turns or fewer cards"):
            return run.player.advance(progress, relabel, observed=observed)

    def _progress(self, run: _Playthrough, turns: int) -> GamesInProgress:
        while len(run.after_turn) <= turns:
            run.after_turn.append(self._play(run, run.after_turn[-1], len(run.after_turn), lambda *_: _OPEN, False)[0])
        return run.after_turn[turns]

    def shortcut(self, question: Term) -> Law:
        asked = terms.leaves(question)
        keys = [quantity.key for quantity in asked]
        run = self._playthrough(keys)
        try:
            if all(key.what != "turns_to" and key.number == keys[0].number for key in keys):
                return push_forward(question, asked, self._one_turn(run, keys))
            return self._goal(run, question, asked[0]) if len(asked) == 1 else self._follow(run, question)
        except NeedsPlainRules:
            return super().shortcut(question)

    def _one_turn(self, run: _Playthrough, keys: list[Key]) -> Law:
        turn = keys[0].number
        if turn not in run.shown:
            progress, weights = self._play(
                run, self._progress(run, turn - 1), turn, lambda _, result, holding: (result, holding), True
            )
            run.shown[turn] = Law(weights, progress.denominator)
        pairs = (
            (tuple(run.value(key, result, holding) for key in keys), weight)
            for (result, holding), weight in run.shown[turn].weights.items()
        )
        return Law(gather(pairs), run.shown[turn].denominator)

    def _goal(self, run: _Playthrough, question: Term, goal: Term) -> Law:
        """Answer a question about one goal alone, from the chance of reaching it on each turn."""
        key = goal.key
        settled = settled_from(question, goal)
        last = self.setup.turns if settled is None else min(self.setup.turns, settled - 1)
        progress, chances = run.goals.get(key, (run.after_turn[0], []))

        one_buy = not any(card.buys for card in self.setup.order)

        def relabel(_: Node, __: Any, holding: int) -> Node:
            lacking, turns_left = key.number - run.player.owned(holding, key.card), self.setup.turns - len(chances) - 1
            if lacking <= 0:
                return "reached"
            return "too late" if not turns_left or (one_buy and lacking > turns_left) else _OPEN

        while len(chances) < last and progress.games:
            progress, reached = self._play(run, progress, len(chances) + 1, relabel, False)
            chances = [*chances, fmpq(reached["reached"], progress.denominator)]
            run.goals[key] = progress, chances
        pairs = [(substitute(question, {goal: turn}), p) for turn, p in enumerate(chances[: max(last, 0)], 1)]
        if rest := 1 - sum(p for _, p in pairs):
            if settled is None or settled - 1 > last:
                raise self.setup.unfinished(fmpq(rest))
            pairs.append((substitute(question, {goal: settled}), rest))
        return Law(gather(pairs))

    def _follow(self, run: _Playthrough, question: Term) -> Law:
        """Answer any question, by following each game with the remainder until that is settled."""
        asked = terms.leaves(question)
        goals = [quantity for quantity in asked if quantity.key.what == "turns_to"]
        first = 1 if goals else min(quantity.key.number for quantity in asked)
        games, total = self._progress(run, first - 1)
        progress = GamesInProgress({(question, holding): piles for (_, holding), piles in games.items()}, total)
        found: list[tuple[Any, fmpq]] = []
        for turn in range(first, self.setup.turns + 1):
            now = [q for q in asked if q.key.what != "turns_to" and q.key.number == turn]
            relabel = partial(_relabel, run, now, goals, Substituter([*now, *goals]))
            progress, settled = self._play(
                run, progress, turn, relabel, any(q.key.what not in _OF_THE_DECK for q in now)
            )
            found += [(value, fmpq(weight, progress.denominator)) for value, weight in settled.items()]
            if not progress.games:
                return Law(gather(found))
        raise self.setup.unfinished(1 - sum((p for _, p in found), fmpq(0)))


def _relabel(
    run: _Playthrough,
    now: list[Term],
    goals: list[Term],
    fold: Substituter,
    remainder: Node,
    result: TurnResult,
    holding: int,
) -> Node:
    """Put one turn's values into a remainder. There, a goal stands for the turns still to be played for it."""
    owned = partial(run.player.owned, holding)
    values: list[Node] = [run.value(quantity.key, result, holding) for quantity in now]
    values += [1 if owned(goal.key.card) >= goal.key.number else terms.linear(1, [(goal, 1)]) for goal in goals]
    return fold(remainder, tuple(values))
