"""What ``exactcards check``, ``draft`` and ``tables`` work out for one file. They write nothing."""

from pathlib import Path
from typing import Any

from exactcards.claims.checking import check_file
from exactcards.claims.drafting import draft
from exactcards.claims.run import Outcome
from exactcards.claims.setting import Options
from exactcards.claims.tex_files import Task
from exactcards.query import given_names
from exactcards.reports.own_names import own_names
from exactcards.runtime.folders import Found
from exactcards.tables.outputs import Output
from exactcards.tables.regenerate import outputs_of


def checked(task: Task, models: tuple[str, ...], **options: Any) -> Outcome:
    return check_file(task, Options(given_names(own_names(models)), **options))


def drafted(document: Path, folder: Path, decimal: str | None) -> str:
    return draft(document, folder, decimal)


def generated(file: Found, models: tuple[str, ...]) -> list[Output] | None:
    return outputs_of(file, own_names(models))
