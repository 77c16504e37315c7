"""What the page in web/ asks of the package. It runs in a browser's worker, under Pyodide.

A request and its reply are JSON. The page only lays the reply out, so that it holds no card logic of its own.
"""

import json
import re
from importlib import import_module

from exactcards.runtime.errors import ExactCardsError
from exactcards.runtime.limits import budget

# Each is a module here with a function `reply`, and is imported on first use so that the page starts sooner.
_REQUESTS = ("deck", "odds", "query", "check", "file")
_SECONDS = 600  # longer than on the command line, since the page has a button to stop with
_RAISE_THE_BUDGET = re.compile(r"raise the budget with --max-\w+ \(in Python, [^)]*\)`\)")


def for_the_page(message: str) -> str:
    """Return a message without the advice to pass a flag, which the page has no place for."""
    return _RAISE_THE_BUDGET.sub("use the exactcards command, whose budget can be raised", message)


def respond(request: str) -> str:
    """Return the reply to a request, whose `kind` names the module to ask. A mistake gives ``{"error": message}``."""
    arguments = json.loads(request)
    if (kind := arguments.pop("kind")) not in _REQUESTS:
        raise ValueError(f"the page has no request of the kind {kind!r}")
    module = import_module(f"{__name__}.{kind}")
    try:
        with budget(seconds=_SECONDS):
            return json.dumps(module.reply(**arguments))
    except ExactCardsError as error:
        return json.dumps({"error": for_the_page(str(error))})
