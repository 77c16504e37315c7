"""Reading text as people save it, and writing files so that none is ever left half written."""

import codecs
import io
import os
import re
import shutil
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from exactcards.runtime.errors import ExactCardsError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


@dataclass(frozen=True)
class Source:
    """A file's text, with its line ends as they are, and what it takes to write the same bytes again."""

    text: str
    encoding: str
    mark: bytes

    def encoded(self, text: str) -> bytes:
        """Return other text in this file's encoding."""
        return self.mark + text.encode(self.encoding, "surrogateescape")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ExactCardsError(f"{path}: cannot be read ({error.strerror}); check the path") from None


def read_source(path: Path) -> Source:
    return decoded(read_bytes(path), path)


def decoded(data: bytes, path: object) -> Source:
    """Return bytes that have a byte-order mark, or are UTF-8, or else Windows-1252. `path` is for messages."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    encoding = _MARKS.get(mark, "utf-8")
    try:
        source = Source(data[len(mark) :].decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        if mark:
            raise ExactCardsError(f"{path}: byte {error.start} is not {encoding}; save it again as UTF-8") from None
        source = Source(data.decode("cp1252", "surrogateescape"), "cp1252", b"")
    if "\0" in source.text:
        raise ExactCardsError(f"{path}: this is not a text file; save it as text or CSV, in UTF-8")
    return source


def read_text(path: Path) -> str:
    """Return a file's text, with plain line ends."""
    return read_source(path).text.replace("\r\n", "\n").replace("\r", "\n")


def line_starts(text: str) -> list[int]:
    """Return the place at which each line of a text starts."""
    return [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", text))]


def write_any_text() -> None:
    """Make standard output and error take any text: a file or pipe gets UTF-8, and a terminal what it can show."""
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # either may be closed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def version_of(path: Path) -> tuple[int, int] | None:
    """Return something that changes whenever an ordinary file does, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else None


def _copy_access(original: Path, copy: Path) -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):  # only an administrator may give a file away
            os.chown(copy, original.stat().st_uid, original.stat().st_gid)
    shutil.copymode(original, copy)


def write_atomically(path: Path, data: bytes, *, like: Path | None = None) -> None:
    """Replace a file all at once, keeping any symbolic link to it. A read-only file is refused.

    The new file has the owner and the permissions of the old one, or of the file `like`.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        if target.exists() and not target.is_file():  # such as /dev/stdout, which must not be replaced
            target.write_bytes(data)
            return
        # The permission bits are looked at as well, since `access` lets an administrator write anything.
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise ExactCardsError(f"{path}: the file is read-only, so it was left as it was; make it writable")
        with draft.open("xb") as out:
            out.write(data)
            out.flush()
            os.fsync(out.fileno())
        if like or target.exists():
            _copy_access(like or target, draft)
        draft.replace(target)
    except OSError as error:
        raise ExactCardsError(f"{path}: cannot be written ({error.strerror}); it was left as it was") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
