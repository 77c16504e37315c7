"""The query language: a subset of Python, interpreted from its syntax tree.

A query is data. It can reach only the functions in `library` and the attributes in `access`, and no text
from it is ever handed to eval, exec or sympy's parser.
"""

from exactcards.language.functions import separate
from exactcards.language.program import Program, evaluate, given_names, names_changed

__all__ = ["Program", "evaluate", "given_names", "names_changed", "separate"]
