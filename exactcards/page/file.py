"""The text of a file that was dropped on the page."""

from typing import Any

from exactcards.runtime.files import decoded


def reply(name: str, data: list[int]) -> dict[str, Any]:
    """Return a file's text, in whatever encoding the commands would read it."""
    return {"text": decoded(bytes(data), name).text}
