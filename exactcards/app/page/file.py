"""The text of a file that was dropped on the page."""

from typing import Any

from exactcards.runtime.files import decoded, known


def reply(name: str, data: list[int]) -> dict[str, Any]:
    """Return a file's text. All of it must be known, since the page shows it and gives it back as UTF-8."""
    return {"text": known(decoded(bytes(data), name).text, name)}
