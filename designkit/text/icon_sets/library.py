"""Finding a game's icon sets, and an icon among them."""

import io
import os
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import IO, Any

from designkit.errors import DesignError, place
from designkit.project.icon_files import icon_set_paths
from designkit.text.icon_sets.game_icons import read_game_icons
from designkit.text.icon_sets.iconify import read_iconify
from designkit.text.icon_sets.model import IconSet, Members, SetIcon, reading
from designkit.text.icons import icon_key

MAX_BYTES = 150_000_000  # of a file, and of what is unpacked from one
_SHORTEST_NAME = 3  # without its prefix: {1} and {X} are more likely the game's own notation


class IconLibrary:
    """The sets in some folders and in their `icons` folders. None is read until an icon is asked for."""

    def __init__(self, homes: Sequence[Path], admit: Callable[[Path], None]) -> None:
        """`admit` is given each path that holds a set, and may refuse it."""
        self._homes, self._admit = homes, admit
        self._found: dict[str, SetIcon | None] = {}

    @cached_property
    def sets(self) -> list[IconSet]:
        found = []
        for path in (path for home in self._homes for path in icon_set_paths(home)):
            with reading(path):
                status = path.stat()
                # A folder's own time says nothing of the files deep inside it.
                read = _read_sets if path.is_file() else _read_sets.__wrapped__
                if sets := read(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns):
                    self._admit(path)
                    found += sets
        return found

    def names(self, prefixed: bool) -> list[str]:
        return [f"{each.prefix}:" * prefixed + name for each in self.sets for name in each.icons]

    def find(self, name: str) -> SetIcon | None:
        """By its name, or by `prefix:name`."""
        if (key := icon_key(name)) not in self._found:
            prefix, _, own = key.rpartition(":")
            sets = [
                each
                for each in self.sets
                if (each.prefix == prefix if prefix else len(own) >= _SHORTEST_NAME)
            ]
            self._found[key] = next((_read_icon(each, own) for each in sets if own in each.icons), None)
        return self._found[key]


def _read_icon(icon_set: IconSet, name: str) -> SetIcon:
    with reading(icon_set.path / name):
        return icon_set.icons[name]()


@lru_cache(maxsize=8)
def _read_sets(path: Path, *status: int) -> list[IconSet]:
    is_json = path.suffix.lower() == ".json" and path.is_file()
    members = _folder(path.parent, False) if is_json else _members(path)
    names = [path.name] if is_json else [name for name in members if name.endswith("icons.json")]
    sets = [read_iconify(path, members, name) for name in names]
    return list(filter(None, sets if is_json or any(sets) else [read_game_icons(path, members)]))


def _members(path: Path) -> Members:
    """Without the hidden files that macOS adds to an archive."""
    members = (
        _folder(path, True) if path.is_dir() else _zip(path) if path.suffix.lower() == ".zip" else _tar(path)
    )
    return {name: read for name, read in members.items() if "/." not in f"/{name}"}


def _folder(path: Path, deep: bool) -> Members:
    found = {}
    for folder, _, names in os.walk(path):
        for file in (Path(folder, name) for name in names):
            found[file.relative_to(path).as_posix()] = partial(_read_file, file)
        if not deep:
            break
    return found


def _read_file(path: Path) -> bytes:
    return b"" if path.is_symlink() else _limited(path, partial(path.open, "rb"))


def _zip(path: Path) -> Members:
    import zipfile

    # Held in memory, since Windows could not replace a file that is held open.
    archive = zipfile.ZipFile(io.BytesIO(_limited(path, partial(path.open, "rb"))))
    return {name: partial(_limited, path, partial(archive.open, name)) for name in archive.namelist()}


def _tar(path: Path) -> Members:
    """The JSON files of an npm package."""
    import tarfile

    found, total = {}, 0
    with tarfile.open(path) as archive:
        for member in archive:
            _check_size(path, total := total + member.size)
            if member.isfile() and member.name.endswith(".json") and (file := archive.extractfile(member)):
                found[member.name] = partial(bytes, file.read())
    return found


def _limited(path: Path, open_file: Callable[[], IO[Any]]) -> bytes:
    data = bytearray()
    with open_file() as file:
        while part := file.read(2**20):
            data += part
            _check_size(path, len(data))
    return bytes(data)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        remedy = "Use a smaller set, such as one of SVG files, or take it out of the game's folder."
        raise DesignError(f"these icons are over the limit of {MAX_BYTES // 10**6} MB", place(path), remedy)
