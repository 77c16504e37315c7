"""Finding files in folders, without following a link or a name out of them."""

import os
import stat
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from exactcards.runtime.errors import ExactCardsError


class Found(NamedTuple):
    """A file, and whether the user named it rather than its folder."""

    path: Path
    named: bool


def is_inside(path: Path, folder: Path) -> bool:
    """Return whether a path lies in or below a folder, once all links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def below(folder: Path, name: str) -> Path:
    """Return the file that a spec or document names, which must lie in or below `folder`."""
    path = folder / name.replace("\\", "/")
    if "\0" in name or not is_inside(path, folder):
        raise ExactCardsError(f"the path {name!r} leads outside the folder {folder}; move the file below it")
    return path


def _is_passed_over(folder: Path) -> bool:
    installed = folder.name in ("node_modules", "site-packages") or os.path.exists(folder / "pyvenv.cfg")
    return installed or folder.name.startswith(".")


def _holds_any(folder: Path, suffixes: Collection[str]) -> bool:
    return any(Path(name).suffix.lower() in suffixes for _, _, names in os.walk(folder) for name in names)


def _files_below(
    top: Path, suffixes: Collection[str], optional: Collection[str], problems: list[str]
) -> Iterable[Path]:
    def unreadable(error: OSError) -> None:
        problems.append(f"{error.filename}: cannot be read ({error.strerror}), so it was passed over")

    def leads_away(path: Path) -> bool:
        return path.is_symlink() and not is_inside(path, top) and not is_inside(path, Path.cwd())

    def pass_over_link(path: Path) -> None:
        problems.append(f"{path}: this link leads outside {top}, so it was passed over; name it to use it")

    for folder, inner, names in os.walk(top, onerror=unreadable):
        inner[:] = sorted(name for name in inner if not _is_passed_over(Path(folder, name)))
        for path in (Path(folder, name) for name in inner):
            if path.is_symlink() and not is_inside(path, top) and _holds_any(path, suffixes):
                pass_over_link(path)
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if path.suffix.lower() in optional and os.path.isfile(path) and not leads_away(path):
                yield path
            elif path.suffix.lower() in suffixes:
                try:
                    if leads_away(path):
                        pass_over_link(path)
                    elif stat.S_ISREG(path.stat().st_mode):
                        yield path
                except OSError as error:
                    unreadable(error)


def search(
    paths: Iterable[str | os.PathLike[str]], suffixes: Collection[str], optional: Collection[str] = ()
) -> tuple[list[Found], list[str]]:
    """Return the files at or below some paths, each once, and a message for whatever could not be looked at.

    Hidden folders, virtual environments and installed packages are passed over in silence. So is a file with one of
    the `optional` suffixes that cannot be looked at.
    """
    found: dict[str, Found] = {}
    problems: list[str] = []
    for path in map(Path, paths):
        try:
            path.stat()
        except PermissionError as error:
            raise ExactCardsError(
                f"{path}: cannot be read ({error.strerror}); check its folder's permissions"
            ) from None
        except (OSError, ValueError):
            raise ExactCardsError(f"{path}: there is no such file or folder; check the path") from None
        if path.is_dir():
            for file in _files_below(path, suffixes, optional, problems):
                found.setdefault(os.path.realpath(file), Found(file, named=False))
        else:
            found[os.path.realpath(path)] = Found(path, named=True)
    return list(found.values()), problems
