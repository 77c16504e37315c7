"""The questions that a writer may have answered by mistake: a claim's query, each time with one usual slip in it."""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from exactcards.cards.lists import DeckList, read_deck
from exactcards.language import Program, names_changed
from exactcards.language.library import look_up
from exactcards.language.scopes import names_in

# Cards that are put back are as good as a deck with this many copies of each: the difference is in the 40th digit.
_ENDLESS = 10**40
_SIGNS = {ast.GtE: ">=", ast.Gt: ">", ast.LtE: "<=", ast.Lt: "<", ast.Eq: "=="}
_MISTAKEN_FOR: dict[type[ast.cmpop], list[type[ast.cmpop]]] = {
    ast.GtE: [ast.Gt, ast.Eq],
    ast.Gt: [ast.GtE],
    ast.LtE: [ast.Lt, ast.Eq],
    ast.Lt: [ast.LtE],
    ast.Eq: [ast.GtE, ast.LtE],
}


class Variant(NamedTuple):
    """A value that a slip gives, with words that finish the sentence "This is the value ..."."""

    words: str
    value: object


Attempt = Callable[[], Variant]


def _needed(program: list[str]) -> list[ast.stmt]:
    """Return the statements that the last one may depend on, and itself."""
    *earlier, last = [statement for text in program for statement in Program(text).statements]
    found, wanted = [last], names_in(last)
    # A def looks its globals up when it is called, so they may be assigned after it.
    late = set().union(*(names_in(statement) for statement in earlier if isinstance(statement, ast.FunctionDef)))
    for statement in reversed(earlier):
        if (changed := set(names_changed([statement]))) & (wanted | late):
            found.append(statement)
            if isinstance(statement, ast.Assign) and all(isinstance(t, ast.Name) for t in statement.targets):
                wanted = wanted - changed | names_in(statement.value)
            else:
                wanted |= names_in(statement)
    return found[::-1]


@contextmanager
def _changed(node: ast.AST, **fields: object) -> Iterator[None]:
    before = {name: getattr(node, name) for name in fields}
    vars(node).update(fields)
    try:
        yield
    finally:
        vars(node).update(before)


def _slips_in(node: ast.AST) -> Iterator[tuple[str, dict[str, object]]]:
    """Yield the slips that can be made in one node of a query: words for each, and the node's new fields."""
    if isinstance(node, ast.Compare):
        for place, sign in enumerate(type(op) for op in node.ops):
            for other in _MISTAKEN_FOR.get(sign, []):
                signs = [*node.ops[:place], other(), *node.ops[place + 1 :]]
                yield f"with {_SIGNS[other]} for {_SIGNS[sign]} in {ast.unparse(node)}", {"ops": signs}
    elif isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for part in node.values:
            rest = [other for other in node.values if other is not part]
            yield f"without the condition {ast.unparse(part)}", {"values": rest}
    elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd):
        yield f"without the condition {ast.unparse(node.left)}", {"left": node.right}
        yield f"without the condition {ast.unparse(node.right)}", {"right": node.left}
    elif isinstance(node, ast.Call):
        for given in (keyword for keyword in node.keywords if keyword.arg == "given"):
            rest_of_call, condition = [other for other in node.keywords if other is not given], ast.unparse(given.value)
            yield f"without the condition {condition}", {"keywords": rest_of_call}
            if ast.unparse(node.func) == "P" and node.args:
                both = ast.BoolOp(ast.And(), [node.args[0], given.value])
                yield f"with the condition {condition} joined by `and`", {"args": [both], "keywords": rest_of_call}
        match node:
            case ast.Call(ast.Attribute(attr="then"), [ast.Constant(int(count))]):
                for other_count in (count + 1, count - 1):
                    yield f"with {other_count} cards for the {count} of .then", {"args": [ast.Constant(other_count)]}


def _with_counts(deck: Any, count: Callable[[Any, int], int]) -> dict[Any, Any]:
    """Return a deck in which each card has another count, worked out from its name and its present one."""
    cards = read_deck(deck) if isinstance(deck, str) else deck
    if isinstance(cards, DeckList):
        return DeckList(entry._replace(copies=count(entry.name, entry.copies)) for entry in cards._entries())
    return {name: count(name, copies) for name, copies in cards.items()}


class _OtherRules:
    """Stands in for the functions that make games, and makes them with one rule changed. `words` then says which."""

    def __init__(self) -> None:
        self.words = ""

    def hand_size(self, change: int) -> dict[str, object]:
        def deal(deck: object, size: int, *more: int, **options: object) -> object:
            self.words = f"with {size + change} cards, not {size}"
            return look_up("deal")(deck, size + change, *more, **options)

        def turn(*deck: object, size: int = 5, **options: object) -> object:
            self.words = f"with {size + change} cards, not {size}"
            return look_up("dominion").turn(*deck, size=size + change, **options)

        return {"deal": deal, "turn_": turn}

    def deck_size(self, change: int) -> dict[str, object]:
        def deal(deck: object, *sizes: int, **options: object) -> object:
            cards = _with_counts(deck, lambda _, copies: copies)
            filler, size = max(cards, key=cards.__getitem__), sum(cards.values())
            self.words = f"with a deck of {size + change} cards, not {size}"
            return look_up("deal")(_with_counts(deck, lambda name, n: n + change * (name == filler)), *sizes, **options)

        return {"deal": deal}

    def replacement(self) -> dict[str, object]:
        self.words = "when cards are drawn with replacement"

        def deal(deck: object, *sizes: int, **options: object) -> object:
            return look_up("deal")(_with_counts(deck, lambda _, copies: copies * _ENDLESS), *sizes, **options)

        return {
            "deal": deal,
            "race": lambda *groups, **options: look_up("race")(*groups, **options | {"replace": True}),
        }


def _text(statements: list[ast.stmt]) -> str:
    return "\n".join(map(ast.unparse, statements))


def _by_text(words: str, text: str, scope: Mapping[str, object]) -> Variant:
    return Variant(words, Program(text).value(scope))


def _by_rules(change: Callable[[_OtherRules], dict[str, object]], text: str, scope: Mapping[str, object]) -> Variant:
    rules = _OtherRules()
    # Only a plain name can be given another meaning in a scope, so dominion.turn is called as turn_.
    names = {**scope, "turn_": look_up("dominion").turn, **change(rules)}
    value = Program(text.replace("dominion.turn(", "turn_(")).value(names)
    return Variant(rules.words, value)


def attempts(program: list[str], scope: Mapping[str, object]) -> Iterator[Attempt]:
    """Yield a function for each variant of a query, which is the last text of `program`. Any of them may fail."""
    statements = _needed(program)
    # A slip in the query alone leaves the definitions as they are, so their models need not be solved again.
    in_query = statements[-1:] if len(Program(program[-1]).statements) == 1 else statements
    for statement in reversed(statements):
        for node in ast.walk(statement):
            for words, fields in list(_slips_in(node)):
                with _changed(node, **fields):
                    text = _text(in_query if statement is statements[-1] else statements)
                yield partial(_by_text, words, text, scope)
    text = _text(statements)
    if any(names_in(statement) & {"deal", "race", "dominion"} for statement in statements):
        yield partial(_by_rules, _OtherRules.replacement, text, scope)
        for rule in (_OtherRules.hand_size, _OtherRules.deck_size):
            yield from (partial(_by_rules, partial(rule, change=change), text, scope) for change in (1, -1))
