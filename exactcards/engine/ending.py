"""Ways of playing that surely end. No other counts, even if it would put off a loss for ever.

A way of playing is given by its *picks*: the number of the move that is taken at each choice.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeAlias

from exactcards.engine.decisions import DecisionGraph
from exactcards.exact.field import Scalar
from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import meter

Picks: TypeAlias = dict[int, int]
Values: TypeAlias = list[Any]  # the best mean from each state on, as a scalar; None where no play surely ends
Gain: TypeAlias = Callable[[Any], Scalar]  # what an event adds to the goal


def no_best_play() -> ExactCardsError:
    return ExactCardsError(
        "there is no best play, since going round a loop more often always adds to the goal; "
        "give the loop a limit or a cost, or check the sign of the goal (goal= or --goal)"
    )


def ways_out(
    graph: DecisionGraph[Any],
    members: Collection[int],
    can_end: Callable[[int], bool],
    allowed: Mapping[int, Iterable[int]],
) -> Picks:
    """Return a move for each of some states from which they can surely be left, for a state that `can_end`.

    If each choice takes its move, they are. A choice that is in `allowed` has only those moves.
    """
    gauge, inside = meter(), set(members)
    exits = {j for i in members for j in graph.targets[i] if j not in inside and can_end(j)}
    while True:
        gauge.tick()
        entering: dict[int, list[tuple[int, int]]] = defaultdict(list)
        usable = inside | exits
        picks: Picks = {}
        for i in filter(inside.__contains__, members):
            targets = graph.targets[i]
            if i in graph.options or usable.issuperset(targets):
                for move in allowed.get(i, range(len(targets))):
                    if targets[move] in exits:
                        picks.setdefault(i, move)
                    else:
                        entering[targets[move]].append((i, move))
        for j in (found := list(picks)):
            for i, move in entering[j]:
                if i not in picks:
                    picks[i] = move
                    found.append(i)
        if len(picks) == len(inside):
            return picks
        inside = set(picks)  # a chance that may lead to one of the others is not safe either


def move_values(graph: DecisionGraph[Any], choice: int, values: Values, gain: Gain) -> dict[int, Any]:
    """Return the mean goal after each move of a choice that can surely end."""
    moves = enumerate(zip(graph.targets[choice], graph.events[choice], strict=True))
    return {
        move: values[j] + gain(event) if event else values[j] for move, (j, event) in moves if values[j] is not None
    }


def best_moves(graph: DecisionGraph[Any], choice: int, values: Values, gain: Gain) -> list[int]:
    return [move for move, value in move_values(graph, choice, values, gain).items() if value == values[choice]]


def first_best_picks(graph: DecisionGraph[Any], components: list[list[int]], values: Values, gain: Gain) -> Picks:
    """Return the first of the best moves at each choice; or a later one, where the game would else never end."""
    gauge, picks = meter(), {}
    for component in components:
        gauge.tick()
        best = {
            i: best_moves(graph, i, values, gain) for i in component if i in graph.options and values[i] is not None
        }
        if any(len(moves) > 1 for moves in best.values()):
            members = [i for i in component if values[i] is not None]
            picks.update(_first_that_end(graph, members, best))
        else:
            picks.update({i: moves[0] for i, moves in best.items()})
    return picks


def _first_that_end(graph: DecisionGraph[Any], members: list[int], best: dict[int, list[int]]) -> Picks:
    """Begin with best moves that surely end, and change each for an earlier one for as long as they still do."""
    inside, firsts = set(members), {i: moves[:1] for i, moves in best.items()}
    if len(ways_out(graph, members, lambda _: True, firsts)) == len(members):
        return {i: moves[0] for i, moves in best.items()}
    picks = {i: move for i, move in ways_out(graph, members, lambda _: True, best).items() if i in best}

    def still_ends(choice: int, move: int) -> bool:
        meter().tick()
        waiting, seen = [graph.targets[choice][move]], {choice}
        while waiting and waiting[-1] in inside:
            if (i := waiting.pop()) not in seen:
                seen.add(i)
                waiting += [graph.targets[i][picks[i]]] if i in picks else graph.targets[i]
        return bool(waiting)

    while True:
        before = dict(picks)
        for i, moves in best.items():
            picks[i] = next(move for move in moves if move == picks[i] or still_ends(i, move))
        if picks == before:
            return picks
