"""Reading a document that is not UTF-8, without guessing what it is.

Its ASCII is known, and that is all that most claims need. Each other byte might be anything, so the text is read
again with each kind of character that could matter in its place. A claim is checked if it reads alike every time.
With ? for such a byte, "It?s 57.6%" does, but "2? cards", "13 ? 4" and "just?under 60%" do not.
"""

import re

from exactcards.runtime.files import UNKNOWN_BYTE

_ANY = r"[^\x00-\x7f]"
_OUTSIDE_A_WORD = rf"(?<![A-Za-z]{{2}}){_ANY}|{_ANY}(?=\d)"
_WITH_A_SECOND_BYTE = rf"{_ANY}[@-~]?"  # in Shift-JIS and its like, a character may end in the byte of ` or \ or |


def possible_texts(text: str) -> list[str]:
    """Return what a text with unknown bytes might say, each as long as it is. For any other text there are none."""
    if not UNKNOWN_BYTE.search(text):
        return []
    return [
        *(re.sub(_ANY, mark, text) for mark in " ’–"),
        *(re.sub(_OUTSIDE_A_WORD, sign, text) for sign in "×½1%"),
        re.sub(_WITH_A_SECOND_BYTE, lambda found: "字" * len(found[0]), text),
    ]
