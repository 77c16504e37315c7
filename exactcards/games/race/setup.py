"""The cards and options of one race, checked and copied from a user's arguments."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from exactcards.engine.counting.clocks import Kinds
from exactcards.exact.exact import amount, listed, outcome, whole
from exactcards.questions.domains import Choices
from exactcards.runtime.errors import ExactCardsError, shown


@dataclass(frozen=True)
class Group:
    """Cards of equal weight are one kind with a count. Those of weight 0 are never drawn, and left out."""

    name: Hashable
    kinds: Kinds
    need: int

    @property
    def size(self) -> int:
        return sum(self.kinds.values())


@dataclass(frozen=True)
class RaceSetup:
    groups: tuple[Group, ...]
    blanks: Kinds
    replace: bool
    repeats: bool

    def can_win(self, group: Group) -> bool:
        return group.size >= (1 if self.repeats else group.need)


def _kinds(weights: list[object], owner: str) -> Kinds:
    kinds = Counter(w if type(w) is int and w >= 0 else amount(w, f"a weight of {owner}") for w in weights)
    kinds.pop(0, None)
    return dict(kinds)


def _needs(need: object, sizes: dict[Hashable, int]) -> dict[Hashable, object]:
    if need is None:
        return dict(sizes)
    if isinstance(need, Mapping):
        names = Choices(sizes, "a group of this race")
        return {**sizes, **{names.check(name): count for name, count in need.items()}}
    if not isinstance(need, list | tuple):
        return dict.fromkeys(sizes, need)
    if len(need) != len(sizes):
        raise ExactCardsError(
            f"need={shown(need)} has {len(need)} entries for {len(sizes)} groups; give one each, or one number"
        )
    return dict(zip(sizes, need, strict=True))


def read_setup(groups: object, need: object, replace: bool, repeats: bool, blanks: object) -> RaceSetup:
    """Return the setup of a race, or raise at the first slip in them."""
    for name, flag in (("replace", replace), ("repeats", repeats)):
        if not isinstance(flag, bool):
            raise ExactCardsError(f"{name} must be True or False, not {shown(flag)}")
    if repeats and not replace:
        raise ExactCardsError("repeats=True needs cards that go back; add replace=True")
    named = groups.items() if isinstance(groups, Mapping) else enumerate(listed(groups, "groups"))
    weights = {outcome(name): listed(cards, f"the weights of group {shown(name)}") for name, cards in named}
    if not weights:
        raise ExactCardsError("a race needs at least one group, such as race({'a': [1, 2], 'b': [3]})")
    needs = _needs(need, {name: len(cards) for name, cards in weights.items()})
    built = []
    for name, cards in weights.items():
        owner = f"group {shown(name)}"
        if not cards:
            raise ExactCardsError(f"{owner} has no cards; give it a weight, or leave it out")
        count = whole(needs[name], f"the need of {owner}", 1)
        if count > len(cards) and not repeats:
            raise ExactCardsError(
                f"{owner} needs {count} cards but has {len(cards)}; lower need, "
                "or let a card count again with replace=True, repeats=True"
            )
        built.append(Group(name, _kinds(cards, owner), count))
    setup = RaceSetup(tuple(built), _kinds(listed(blanks, "blanks"), "the blanks"), replace, repeats)
    if not any(map(setup.can_win, built)):
        raise ExactCardsError("no group can win, since each needs a card of weight 0; give those cards weight")
    return setup
