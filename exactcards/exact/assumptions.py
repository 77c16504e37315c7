"""The conditions on a formula that go without saying. They are not printed, but ``.subs`` keeps to them."""

from typing import ClassVar

import sympy
from sympy.logic.boolalg import Boolean, BooleanFunction

from exactcards.runtime.errors import ExactCardsError


class OutsideRange(ExactCardsError):
    """Values that break a condition of a formula."""

    @classmethod
    def of(cls, demand: str) -> "OutsideRange":
        return cls(f"the formula holds only if {demand}; pass other values, or put them into the question itself")


class Assumption(BooleanFunction):
    """A condition that turns true or false once it has numbers. `demand` words it, with {} for its first argument."""

    demand: ClassVar[str]


class NotNegative(Assumption):
    demand = "{} is not negative"

    @classmethod
    def eval(cls, value: sympy.Expr) -> Boolean | None:
        return sympy.S(bool(value.is_extended_nonnegative)) if value.is_number else None


class Weight(NotNegative):
    """The same for a weight or a probability. A formula that has one notes what it is divided by."""


class Whole(Assumption):
    demand = "the count {} is a whole number"

    @classmethod
    def eval(cls, value: sympy.Expr) -> Boolean | None:
        return sympy.S(bool(value.is_integer or value is sympy.oo)) if value.is_number else None


class NotZero(Assumption):
    demand = "{} is not 0"

    @classmethod
    def eval(cls, value: sympy.Expr) -> Boolean | None:
        return sympy.S(value is not sympy.nan and not value.is_zero) if value.is_number else None


class Possible(NotZero):
    """A second argument is the only case in which it matters."""

    demand = "the event in given= can happen, for which {} must not be 0"

    @classmethod
    def eval(cls, value: sympy.Expr, case: Boolean = sympy.true) -> Boolean | None:
        return sympy.true if case is sympy.false else super().eval(value) if case is sympy.true else None
