"""What ``exactcards check`` and ``exactcards tables`` work out for one file. They write nothing."""

from exactcards.claims.checking import check_file
from exactcards.claims.judging import Options
from exactcards.claims.run import Checked
from exactcards.errors import ExactCardsError
from exactcards.folders import Found
from exactcards.query import given_names
from exactcards.reports.own_names import own_names
from exactcards.tables.outputs import Output
from exactcards.tables.regenerate import outputs_of


def checked(file: Found, models: tuple[str, ...], decimal: str | None, fix: bool) -> Checked | ExactCardsError:
    return check_file(file, Options(given_names(own_names(models)), decimal, fix))


def generated(file: Found, models: tuple[str, ...]) -> list[Output] | None:
    return outputs_of(file, own_names(models))
