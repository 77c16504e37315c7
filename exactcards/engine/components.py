"""Finding the *components* of a graph: the groups of states that can all reach each other.

networkx does this too, but copying a graph into it takes several times as long as the search.
"""

from collections.abc import Collection, Sequence

from exactcards.runtime.limits import meter


def components(successors: Sequence[Collection[int]]) -> list[list[int]]:
    """Return the components, each before all that it leads to. This is Tarjan's search, without recursion.

    >>> components([[1], [2], [1, 3], []])
    [[0], [1, 2], [3]]
    """
    unseen, done = -1, len(successors)
    lowest = [unseen] * len(successors)  # the lowest place in `open_states` that each state is known to reach
    open_states: list[int] = []
    found, tick = [], meter().tick
    for root in range(len(successors)):
        path = [(root, 0, iter(successors[root]))] if lowest[root] == unseen else []
        while path:
            state, place, untried = path[-1]
            if lowest[state] == unseen:
                lowest[state] = place
                open_states.append(state)
            for other in untried:
                if lowest[other] == unseen:
                    path.append((other, len(open_states), iter(successors[other])))
                    break
                lowest[state] = min(lowest[state], lowest[other])
            else:
                path.pop()
                if lowest[state] < place:  # it belongs to a component that began earlier on the path
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[state])
                else:
                    tick()
                    found.append(sorted(open_states[place:]))
                    del open_states[place:]
                    for member in found[-1]:
                        lowest[member] = done
    return found[::-1]


def has_cycle(successors: Sequence[Collection[int]], component: list[int]) -> bool:
    """Return whether a state of a component can be visited twice."""
    return len(component) > 1 or component[0] in successors[component[0]]
