"""Reading text as people save it, and writing files so that none is ever left half written."""

import codecs
import os
import secrets
import shutil
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from exactcards.errors import ExactCardsError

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


def read_source(path: Path) -> Source:
    """Return a file that has a byte-order mark, or is UTF-8, or else Windows-1252."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ExactCardsError(f"{path}: cannot be read ({error.strerror}); check the path") from None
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


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file all at once, keeping its permissions and any link to it."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        if target.exists() and not target.is_file():  # such as /dev/stdout, which must not be replaced
            target.write_bytes(data)
            return
        with draft.open("xb") as out:
            out.write(data)
            out.flush()
            os.fsync(out.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise ExactCardsError(f"{path}: cannot be written ({error.strerror}); it was left as it was") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def below(folder: Path, name: str) -> Path:
    """Return the file that a spec or document names, which must lie in or below `folder`."""
    path = folder / name.replace("\\", "/")
    if "\0" in name or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise ExactCardsError(f"the path {name!r} leads outside the folder {folder}; move the file below it")
    return path


def search(paths: Iterable[str | os.PathLike[str]], suffixes: Collection[str]) -> dict[Path, bool]:
    """Return the files at or below some paths, each with whether it was named rather than found.

    Hidden folders, virtual environments and installed packages are passed over.
    """
    found: dict[str, tuple[Path, bool]] = {}
    for path in map(Path, paths):
        if not os.path.exists(path):
            raise ExactCardsError(f"{path}: there is no such file or folder; check the path")
        if not path.is_dir():
            found[os.path.realpath(path)] = path, True
        for folder, inner, names in os.walk(path):
            inner[:] = sorted(
                name
                for name in inner
                if not name.startswith(".")
                and name not in ("node_modules", "site-packages")
                and not os.path.exists(os.path.join(folder, name, "pyvenv.cfg"))
            )
            for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
                if file.suffix.lower() in suffixes and file.is_file():
                    found.setdefault(os.path.realpath(file), (file, False))
    return dict(found.values())
