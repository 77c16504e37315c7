"""The text of a file that was dropped on the page."""

from exactcards.runtime.files import text_of


def reply(name: str, data: list[int]) -> dict[str, str]:
    """Return a file's text. All of it must be known, since the page shows it and gives it back as UTF-8."""
    return {"text": text_of(bytes(data), name)}
