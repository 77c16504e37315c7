"""Finding the variables that only count towards the result, so that their values need be no part of a state.

In ``won += 1; ...; return 2 * won``, each unit of `won` adds 2 to the result and changes nothing else. So 2 can be
paid out at once, and `won` set back to 0. Histories with different scores then merge, and a score may be unbounded.

The analysis works backwards from each `return`. It gives every variable at every instruction a *rate*: what one unit
adds to each part of the result. A variable that is used in any other way, or at two rates on two paths, has none.
"""

import ast
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from exactcards.machine.needs import assigns, reads
from exactcards.numbers import arithmetic
from exactcards.numbers.exact import Number
from exactcards.query.instructions import Instruction, Kind, reachable
from exactcards.query.scopes import Local, Scopes

Part: TypeAlias = int | None  # a place in a result that is a tuple, or None for all of a result that is a number
Rate: TypeAlias = tuple[tuple[Part, Number], ...]
Rates: TypeAlias = dict[Local, Rate | None]  # a variable that is left out adds nothing, and has the rate ()

MOST_PARTS = 64  # of a result, that can be counted


class Use(NamedTuple):
    """How a value counts towards the result: at some `rate` if it is a number, or by its `items` if it is a tuple."""

    rate: Rate | None = None
    items: tuple["Use", ...] = ()

    def times(self, factor: Number) -> "Use":
        if self.rate is None:
            return Use()
        return Use(tuple((part, arithmetic.multiply(amount, factor)) for part, amount in self.rate))


def use_of_result(in_state: frozenset[Part]) -> Use:
    """Return the use of what the game's own function returns. The parts `in_state` are not counted."""
    rates = {part: None if part in in_state else ((part, 1),) for part in [None, *range(MOST_PARTS)]}
    return Use(rates.pop(None), tuple(map(Use, rates.values())))


def _sum(a: Rate | None, b: Rate | None) -> Rate | None:
    if a is None or b is None:
        return None
    total = dict(a)
    for part, amount in b:
        total[part] = arithmetic.add(total.get(part, 0), amount)
    return tuple(sorted(((part, amount) for part, amount in total.items() if amount != 0), key=str))


def _agreed(first: Rates, *others: Rates) -> Rates:
    """Return the rates that hold on all of some paths."""
    return {
        local: first.get(local, ()) if all(other.get(local, ()) == first.get(local, ()) for other in others) else None
        for local in set(first).union(*others)
    }


class Counters:
    """The `rates` at each instruction of one function. `constant` gives an expression's value, if it is fixed."""

    def __init__(
        self, entry: Instruction, scopes: Scopes, returned: Use, constant: Callable[[ast.expr], Number | None]
    ) -> None:
        self._scopes, self._returned, self._constant = scopes, returned, constant
        self.rates: dict[Instruction, Rates] = {}
        instructions = list(reachable(entry))[::-1]
        is_changing = True
        while is_changing:  # a rate can only turn into None, so this ends
            is_changing = False
            for instruction in instructions:
                paths = [self.rates[other] for other in instruction.following if other in self.rates]
                if paths or instruction.kind is Kind.RETURN:
                    rates = self._before(instruction, _agreed(*paths or [{}]))
                    rates = _agreed(rates, self.rates.get(instruction, rates))
                    is_changing |= rates != self.rates.get(instruction)
                    self.rates[instruction] = rates

    def use_of(self, target: ast.expr, after: Rates) -> Use:
        """Return the use of a value that is assigned to a target."""
        local = self._scopes.local.get(target)
        if local and not local.captured:
            return Use(after.get(local, ()))
        if isinstance(target, ast.Tuple | ast.List):
            names = [self._scopes.local.get(part) for part in target.elts]
            if None not in names and len(set(names)) == len(names):
                return Use(None, tuple(self.use_of(part, after) for part in target.elts))
        return Use()

    def _before(self, instruction: Instruction, after: Rates) -> Rates:
        node = instruction.node
        if isinstance(node, ast.AugAssign) and node.target in self._scopes.local:
            node = ast.Assign([node.target], ast.BinOp(node.target, node.op, node.value))
        assigned = assigns(node, self._scopes)
        rates = {local: rate for local, rate in after.items() if local not in assigned}
        if instruction.kind is Kind.RETURN:
            self._spread(node, self._returned, rates)
        elif isinstance(node, ast.Assign) and len(node.targets) == 1:
            self._spread(node.value, self.use_of(node.targets[0], after), rates)
            rates.update(dict.fromkeys(reads(node.targets[0], self._scopes)))
        else:
            rates.update(dict.fromkeys(reads(node, self._scopes)))
        return rates

    def _spread(self, node: ast.AST, use: Use, rates: Rates) -> None:
        """Add to the rates of the variables in an expression, given how its value is used."""
        shares: list[tuple[ast.expr, Use]] = []
        match node:
            case ast.Name() if local := self._scopes.local.get(node):
                rates[local] = None if local.captured else _sum(rates.get(local, ()), use.rate)
            case ast.Tuple(parts) | ast.List(parts) if not any(isinstance(part, ast.Starred) for part in parts):
                shares = list(zip(parts, [*use.items, *[Use()] * len(parts)], strict=False))
            case ast.UnaryOp(ast.USub(), operand):
                shares = [(operand, use.times(-1))]
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                shares = [(left, use.times(1)), (right, use.times(1 if isinstance(op, ast.Add) else -1))]
            case ast.BinOp(left, ast.Mult(), right) if factor := self._constant(left):
                shares = [(left, Use()), (right, use.times(factor))]
            case ast.BinOp(left, ast.Mult() | ast.Div() as op, right) if factor := self._constant(right):
                factor = factor if isinstance(op, ast.Mult) else arithmetic.divide(1, factor)
                shares = [(left, use.times(factor)), (right, Use())]
            case ast.IfExp(test, body, otherwise):
                shares, paths = [(test, Use())], [dict(rates), dict(rates)]
                self._spread(body, use, paths[0])
                self._spread(otherwise, use, paths[1])
                rates.update(_agreed(*paths))
            case _:
                rates.update(dict.fromkeys(reads(node, self._scopes)))
        for part, share in shares:
            self._spread(part, share, rates)
