"""What ``exactcards check`` and ``tables`` work out for one file. They write nothing."""

from typing import Any

from exactcards.app.reports.own_names import own_names
from exactcards.documents.claims.checking import check_file
from exactcards.documents.claims.run import Outcome
from exactcards.documents.claims.setting import Options
from exactcards.documents.claims.tex_files import Task
from exactcards.documents.tables.outputs import Output
from exactcards.documents.tables.regenerate import outputs_of
from exactcards.language import given_names
from exactcards.runtime.folders import Found


def checked(task: Task, models: tuple[str, ...], **options: Any) -> Outcome:
    return check_file(task, Options(given_names(own_names(models)), **options))


def generated(file: Found, models: tuple[str, ...]) -> list[Output] | None:
    return outputs_of(file, own_names(models))
