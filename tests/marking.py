"""What the tests of `check` share."""

import json
import re

from exactcards import check


def marked(text):
    """Return a text with each @(QUERY)@ as a marker."""
    return re.sub(r"@\((.*?)\)@", r"<!-- exact: \1 -->", text)


def verdicts(path, **options):
    return [claim.verdict for claim in check(path, **options).claims]


def notebook(*cells, **style):
    """Return the text of a notebook. A cell is Markdown text, or a pair of its type and its text."""
    pairs = [cell if isinstance(cell, tuple) else ("markdown", cell) for cell in cells]
    found = [{"cell_type": kind, "metadata": {}, "source": marked(text).splitlines(True)} for kind, text in pairs]
    return json.dumps({"cells": found, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, **{"indent": 1} | style)
