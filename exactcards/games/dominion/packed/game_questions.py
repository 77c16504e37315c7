"""Questions about a game. Those about one turn, or about one goal, share a single pass through the turns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from flint import fmpq

from exactcards.games.dominion.cards import Card, treasure_value
from exactcards.games.dominion.packed.turns import Course, Front, Relabel, Rules, Seen
from exactcards.numbers.digits import decimal
from exactcards.numbers.exact import from_fraction
from exactcards.questions import terms
from exactcards.questions.model import Law, Model, gather, push_forward, settled_from
from exactcards.questions.substitution import Substituter, substitute
from exactcards.questions.terms import Node, Term
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter

_OPEN = terms.leaf(None, "open")  # the remainder of a game that is followed whatever happens


class Key(NamedTuple):
    """A leaf. `number` is the turn, counted from 1, or for "turns_to" the copies to reach."""

    what: str
    number: int
    card: Any = None


@dataclass
class _Pass:
    """A course, with the fronts after each turn, what each turn showed, and the progress toward goals."""

    course: Course
    owned: tuple[Card, ...]
    played: tuple[Card, ...]
    fronts: list[Front] = field(default_factory=list)
    shown: dict[int, Law] = field(default_factory=dict)
    goals: dict[Key, tuple[Front, list[fmpq]]] = field(default_factory=dict)

    def value(self, key: Key, seen: Seen, owned: Callable[[Card], int]) -> int:
        if key.what == "owned":
            return owned(key.card)
        return seen.coins if key.what == "coins" else seen.played[self.played.index(key.card)]


class GameModel(Model):
    def __init__(self, rules: Rules, first_turn: int) -> None:
        super().__init__()
        self.rules, self.first_turn = rules, first_turn
        self._passes: dict[tuple[Any, ...], _Pass] = {}

    def _pass(self, keys: list[Key]) -> _Pass:
        # Where only one card of a value can change in number, counting it tells no more games apart.
        changing = self.rules.changing
        values = [treasure_value(card) for card in changing if card not in self.rules.order]
        free = [card for card in changing if card in self.rules.order or values.count(treasure_value(card)) == 1]
        owned = tuple(dict.fromkeys([*free, *(key.card for key in keys if key.what in ("owned", "turns_to"))]))
        played = tuple(dict.fromkeys(key.card for key in keys if key.what == "played"))
        if (owned, played) not in self._passes:
            course = Course(self.rules, owned, played)
            self._passes[owned, played] = _Pass(course, owned, played, [course.start(_OPEN)])
        return self._passes[owned, played]

    def _play(self, run: _Pass, front: Front, turn: int, relabel: Relabel, observed: bool) -> tuple[Front, Any]:
        with meter().task(f"playing turn {turn + self.first_turn - 1}", "ask about earlier turns or fewer cards"):
            return run.course.advance(front, relabel, observed=observed)

    def _front(self, run: _Pass, turns: int) -> Front:
        while len(run.fronts) <= turns:
            run.fronts.append(self._play(run, run.fronts[-1], len(run.fronts), lambda *_: _OPEN, False)[0])
        return run.fronts[turns]

    def solve(self, question: Term) -> Law:
        asked = terms.leaves(question)
        keys = [quantity.key for quantity in asked]
        run = self._pass(keys)
        if all(key.what != "turns_to" and key.number == keys[0].number for key in keys):
            return push_forward(question, asked, self._one_turn(run, keys))
        return self._goal(run, question, asked[0]) if len(asked) == 1 else self._follow(run, question)

    def _one_turn(self, run: _Pass, keys: list[Key]) -> Law:
        turn = keys[0].number
        if turn not in run.shown:
            front, weights = self._play(
                run, self._front(run, turn - 1), turn, lambda _, seen, holding: (seen, holding), True
            )
            run.shown[turn] = Law(weights, front.total)
        pairs = (
            (tuple(run.value(key, seen, partial(run.course.owned, holding)) for key in keys), weight)
            for (seen, holding), weight in run.shown[turn].weights.items()
        )
        return Law(gather(pairs), run.shown[turn].total)

    def _unfinished(self, share: fmpq) -> ExactCardsError:
        percent, last = decimal(from_fraction(share * 100), 3), self.rules.turns + self.first_turn - 1
        return ExactCardsError(
            f"this depends on turns after the last one, {last}, when {percent}% of games are unfinished; "
            f"play more turns, or ask about min(x, {last}), x <= {last} or distribution(x, upto={last})"
        )

    def _goal(self, run: _Pass, question: Term, goal: Term) -> Law:
        """Answer a question about one goal alone, from the chance of reaching it on each turn."""
        key = goal.key
        settled = settled_from(question, goal)
        last = self.rules.turns if settled is None else min(self.rules.turns, settled - 1)
        front, chances = run.goals.get(key, (run.fronts[0], []))

        one_buy = not any(card.buys for card in self.rules.order)

        def relabel(_: Node, __: Any, holding: int) -> Node:
            lacking, turns_left = key.number - run.course.owned(holding, key.card), self.rules.turns - len(chances) - 1
            if lacking <= 0:
                return "reached"
            return "too late" if not turns_left or (one_buy and lacking > turns_left) else _OPEN

        while len(chances) < last and front.games:
            front, reached = self._play(run, front, len(chances) + 1, relabel, False)
            chances = [*chances, fmpq(reached["reached"], front.total)]
            run.goals[key] = front, chances
        pairs = [(substitute(question, {goal: turn}), p) for turn, p in enumerate(chances[: max(last, 0)], 1)]
        if rest := 1 - sum(p for _, p in pairs):
            if settled is None or settled - 1 > last:
                raise self._unfinished(fmpq(rest))
            pairs.append((substitute(question, {goal: settled}), rest))
        return Law(gather(pairs))

    def _follow(self, run: _Pass, question: Term) -> Law:
        """Answer any question, by following each game with the remainder until that is settled."""
        asked = terms.leaves(question)
        goals = [quantity for quantity in asked if quantity.key.what == "turns_to"]
        first = 1 if goals else min(quantity.key.number for quantity in asked)
        games, total = self._front(run, first - 1)
        front = Front({(question, holding): piles for (_, holding), piles in games.items()}, total)
        found: list[tuple[Any, fmpq]] = []
        for turn in range(first, self.rules.turns + 1):
            now = [q for q in asked if q.key.what != "turns_to" and q.key.number == turn]
            relabel = partial(_relabel, run, now, goals, Substituter([*now, *goals]))
            front, settled = self._play(run, front, turn, relabel, any(q.key.what != "owned" for q in now))
            found += [(value, fmpq(weight, front.total)) for value, weight in settled.items()]
            if not front.games:
                return Law(gather(found))
        raise self._unfinished(1 - sum((p for _, p in found), fmpq(0)))


def _relabel(
    run: _Pass, now: list[Term], goals: list[Term], fold: Substituter, remainder: Node, seen: Seen, holding: int
) -> Node:
    """Put one turn's values into a remainder. There, a goal stands for the turns still to be played for it."""
    owned = partial(run.course.owned, holding)
    values: list[Node] = [run.value(quantity.key, seen, owned) for quantity in now]
    values += [1 if owned(goal.key.card) >= goal.key.number else terms.linear(1, [(goal, 1)]) for goal in goals]
    return fold(remainder, tuple(values))
