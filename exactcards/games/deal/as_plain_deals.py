"""Shortcuts that restate a deal as fair hands of fixed sizes, which `by_kinds` counts quickly."""

from collections.abc import Callable

from exactcards.cards.deck import Deck
from exactcards.exact.exact import is_rational
from exactcards.exact.field import Scalar, add_up, divide
from exactcards.games.deal import branches, by_kinds
from exactcards.games.deal.draws import Call, Draw, Last, Shape, Total, names_asked, total_of
from exactcards.questions import terms
from exactcards.questions.model import Law, gather
from exactcards.questions.substitution import substitute
from exactcards.questions.terms import Node, Term


def is_fair_line(deck: Deck, calls: list[Call]) -> bool:
    """Return whether some calls deal fair hands one after another, with no card put back."""
    is_fair = not deck.biased and not any(call.back for call in calls)
    return is_fair and (branches.is_line(calls) or branches.has_cards_for_all(deck, calls))


def _moved(node: Node, parts: dict[Draw, list[Draw]], deck: Deck) -> Node:
    """Return a node about other draws, each of which is now made of some parts."""

    def moved(quantity: Term) -> Node:
        key = quantity.key
        if type(key) is Shape:
            return terms.leaf(quantity.model, Shape(tuple(part for draw in key.draws for part in parts[draw])))
        rows = {part: row for draw, row in zip(key.draws, key.values, strict=True) for part in parts[draw]}
        return total_of(quantity.model, deck, rows)

    return substitute(
        node, {q: moved(q) for q in terms.leaves(node) if q.model is not None and q.key.draws[0] in parts}
    )


def by_sizes(deck: Deck, question: Term, calls: list[Call], law: Callable[[Node], Law]) -> Law | None:
    """Return a law by cases: for each size that a hand may have, deal that many and keep the deals that call for it.

    This applies to a fair line of hands, if the first size that varies is always a possible one.
    """
    draws = [draw for call in calls for draw in call.draws]
    if not is_fair_line(deck, calls) or draws[0].size is None:
        return None
    varying = next(draw for draw in draws if isinstance(draw.size, Term))
    sizes, room = law(varying.size).weights, deck.size - sum(draw.size for draw in draws if type(draw.size) is int)
    if not all(type(size) is int and 0 <= size <= room for size in sizes):
        return None
    found, other_case = [], object()  # a new mark each time, since a case may have cases of its own
    for size in sizes:
        copies: dict[Draw, list[Draw]] = {}
        call = None
        for draw in draws:
            call = Call(call)
            call.draws = copies[draw] = [Draw(call, size if draw is varying else _moved(draw.size, copies, deck))]
        case = terms.choice(terms.compare("==", varying.size, size), question, other_case)
        weights, denominator = law(_moved(case, copies, deck))
        found += [(value, divide(weight, denominator)) for value, weight in weights.items() if value is not other_case]
    return Law(gather(found))


def _direction(node: Node) -> int | None:
    """Return 1 if more cards can only raise a node, -1 if only lower it, 0 if it is fixed, or else None."""
    if not isinstance(node, Term):
        return 0
    if node.op == "leaf":
        return 1 if type(node.key) is Total and min(node.key.values[0]) >= 0 else None
    if node.op == "sum" and all(is_rational(factor) for _, factor in node.args[1]):
        parts = [(part, 1 if factor > 0 else -1) for part, factor in node.args[1]]
    elif node.op in ("<", "<="):
        parts = [(node.args[0], -1), (node.args[1], 1)]
    elif node.op == "==" and is_rational(node.args[1]) and node.args[1] in terms.bounds(node.args[0]):
        parts = [(node.args[0], 1 if node.args[1] == node.args[0].high else -1)]
    elif node.op in ("and", "or", "min", "max", "not"):
        parts = [(part, -1 if node.op == "not" else 1) for part in node.args]
    else:
        return None
    directions = {None if (inner := _direction(part)) is None else inner * sign for part, sign in parts} - {0}
    return directions.pop() if len(directions) == 1 else None if directions else 0


def in_counts(stop: Node, deck: Deck) -> Node:
    """Return a stopping event with "the last card is a king" as "a king has come". They first hold together."""
    if isinstance(stop, Term) and stop.op == "or":
        return terms.connect("or", [in_counts(part, deck) for part in stop.args])
    match stop:
        case Term(op="==", args=(Term(op="leaf") as last, name)) if type(last.key) is Last and name in deck.names:
            row = [int(other == name) for other in deck.names]
            return terms.compare("<=", 1, total_of(last.model, deck, {last.key.draws[0]: row}))
    return stop


def by_last_card(deck: Deck, question: Term, calls: list[Call]) -> Law | None:
    """Return a law for `deal_until`, as one for a hand that does not stop the deal and one more card that does.

    This applies to a lone fair draw, if its event comes in the end and more cards cannot undo it.
    """
    draw = calls[0].draws[0]
    stop = in_counts(draw.stop, deck)
    if len(calls) > 1 or deck.biased or draw.size is not None or _direction(stop) != 1:
        return None
    with_all = {q: sum(v * n for v, n in zip(q.key.values[0], deck.counts, strict=True)) for q in terms.leaves(stop)}
    if substitute(stop, dict.fromkeys(with_all, 0)) != 0 or substitute(stop, with_all) != 1:
        return None
    most = 8  # cards before the last. Counting is dearer for a longer deal, so short ones are tried first.
    while True:
        most = min(most, deck.size - 1)
        chances = _ending_within(deck, question, stop, draw, most)
        if add_up(chances.values()) == 1 or most == deck.size - 1:
            return Law(chances)
        most *= 3


def _ending_within(deck: Deck, question: Term, stop: Node, draw: Draw, most: int) -> dict[Node, Scalar]:
    """Return the chance of each answer, in the deals that have at most so many cards before their last."""
    call, other_case = Call(None), object()
    before, last = call.draws = [Draw(call, most), Draw(call, 1)]
    earlier = terms.leaf(None, "cards before the last", 0)  # left open, since the count of hands gives it for nothing

    def restated(node: Node, parts: list[Draw]) -> Node:
        special: dict[Term, Node] = {}
        for quantity in terms.leaves(node):
            if type(quantity.key) is Last:
                named = names_asked(deck, node)
                names = [next((name for name in deck.names if name not in named), None), *named]
                row = [names.index(name) if name in named else 0 for name in deck.names]
                special[quantity] = terms.apply(names.__getitem__, total_of(quantity.model, deck, {last: row}))
            elif type(quantity.key) is Total and len(each := set(quantity.key.values[0])) == 1:
                special[quantity] = terms.linear(min(each) * (last in parts), [(earlier, min(each))])
        return _moved(substitute(node, special), {draw: parts}, deck)

    ends = terms.connect("and", [terms.negate(restated(stop, [before])), restated(stop, [before, last])])
    case = terms.choice(ends, restated(question, [before, last]), other_case)
    counted = by_kinds.by_size_of_first(deck, case, call, ignored=other_case)
    answers = ((substitute(rest, {earlier: size}), chance) for rest, size, chance in counted)
    return gather((value, chance) for value, chance in answers if value is not other_case)
