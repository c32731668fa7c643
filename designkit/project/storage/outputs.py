"""The guard for all that a command makes: it replaces only what designkit made for the same game."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from designkit.errors import DesignError, UsageError, place
from designkit.project.files import digest, file_digest, file_id, is_file, typed_path
from designkit.project.model import Project
from designkit.project.storage import atomic, manifest, release1
from designkit.project.storage.atomic import Content
from designkit.project.storage.locks import locked
from designkit.project.storage.manifest import Entry, output_folder


def output_path(project: Project, output: str | Path | None, name: str) -> Path:
    """Where to write one file: at -o, or under `name` in the folder of -o or in output/GAME.

    A file there that may not be replaced is refused now, before the work of making the new one.
    """
    path = typed_path(output or output_folder(project) / name)
    if output and (os.path.isdir(path) or str(output).endswith(("/", "\\"))):  # noqa: PTH112 (never raises)
        path /= name
    ending = Path(name).suffix
    # A report may be `.htm` or `.txt`, but a PDF opens only under its own ending.
    if (path.suffix.lower() != ending if ending == ".pdf" else not path.suffix) and not os.path.lexists(path):
        path = Path(f"{path}{ending}")
    folder, real_name = _real_place(path)
    _Guard(project, folder).check(real_name, path)
    return path


def write_output(project: Project, path: Path, data: Content) -> Path:
    """Write one file for a game."""
    if _is_device(path):  # renaming over /dev/null would replace it
        atomic.write_to_device(path, data)
        return path
    folder, name = _real_place(path)
    _write(_Guard(project, folder), [(name, path, data)], remove_stale=False)
    return path


def write_outputs(
    project: Project,
    folder: Path,
    files: Iterable[tuple[str, Content]],
    *,
    export: str = "",
    partial: bool = False,
    sources: Iterable[Path] = (),
) -> list[Path]:
    """Write files for a game, by their paths from `folder`: all or none, with one in memory at a time.

    `export` names a kind of export. What this game's last export of that kind left in the folder is
    removed, unless this one is `partial`. `sources` are files that were read, such as art, and stay.
    """
    guard = _Guard(project, Path(os.path.realpath(folder)), export, sources)
    named = ((name, folder / name, data) for name, data in files)
    return _write(guard, named, remove_stale=bool(export) and not partial)


class _Guard:
    """Decides which files in one folder a game may replace or remove."""

    def __init__(self, project: Project, folder: Path, export: str = "", sources: Iterable[Path] = ()):
        self.project, self.folder, self.export = project, folder, export
        self.identity = manifest.game_identity(project, folder)
        usual = output_folder(project)
        own = Path(os.path.realpath(usual))
        self._in_own_folder = folder.is_relative_to(own) and own.parts[-2:] == usual.parts[-2:]
        self._sources = {file_id(path) for path in (*project.files, project.rules_path, *sources) if path}
        self.reload()

    def reload(self) -> None:
        self._listed = manifest.existing(manifest.read_manifest(self.folder), self.folder)
        self._by_digest: dict[str, list[Entry]] = {}
        for entry in self.entries:
            self._by_digest.setdefault(entry.digest, []).append(entry)

    @property
    def entries(self) -> list[Entry]:
        names = {entry.name for entry in self._listed}
        return [*self._listed, *(entry for entry in self._from_release1 if entry.name not in names)]

    def entry(self, name: str, content_digest: str) -> Entry:
        return Entry(name, content_digest, *self.identity, self.export)

    def check(self, name: str, shown: Path, new_digest: str | None = None) -> None:
        if cause := self._objection(self.folder / name, new_digest):
            remedy = "It stays as it is. Write somewhere else with -o, or move it away first."
            raise (DesignError if self._in_own_folder else UsageError)(cause, place(shown), remedy)

    def stale(self, written: Iterable[Entry]) -> Iterator[Path]:
        """The files of this game's earlier export that are not in this one, and are as they were made."""
        shared = (entry for entry in self._listed if not self._is_ours(entry))
        keep = self._sources | {file_id(self.folder / entry.name) for entry in (*written, *shared)}
        for entry in self.entries:
            path = self.folder / entry.name
            if entry.export == self.export and file_id(path) not in keep:
                is_inside = Path(os.path.realpath(path)).is_relative_to(self.folder) and not path.is_symlink()
                if is_inside and file_digest(path) == entry.digest:
                    yield path

    @cached_property
    def _from_release1(self) -> list[Entry]:
        listed = {entry.name for entry in self._listed}
        if any(entry.export == self.export and self._is_ours(entry) for entry in self._listed):
            return []
        paths = release1.exported_files(self.folder, self.export, self.project, self._in_own_folder)
        names = (path.relative_to(self.folder).as_posix() for path in paths)
        return [self.entry(name, file_digest(self.folder / name)) for name in names if name not in listed]

    def _is_ours(self, entry: Entry) -> bool:
        return manifest.same_game(entry, self.identity, self.folder)

    def _objection(self, path: Path, new_digest: str | None) -> str | None:
        if path.name.casefold() == manifest.MANIFEST:
            return "designkit keeps its list of outputs under this name."
        if not is_file(path):
            return None
        if (identity := file_id(path)) in self._sources:
            return "This is one of the game's own files."
        # Files are known by their content, so neither a link nor the case of a name can mislead.
        content = file_digest(path)
        makers = self._by_digest.get(content, [])
        # Games of one name shared output/NAME in release 2, so either's files may be replaced there.
        if content == digest(b"") or any(self._in_own_folder or self._is_ours(entry) for entry in makers):
            return None
        if content == new_digest:
            return None
        if makers:
            return f"This file was made for another game, {_game_name(makers[0], self.folder)}."
        if any(file_id(self.folder / entry.name) == identity for entry in self._listed):
            return "This file has been changed since designkit made it."
        if release1.is_output(path, self.project, self._in_own_folder):
            return None
        # An image names no game, so only its folder can tell whose it is.
        if self._in_own_folder and self.export == "images" and release1.is_image(path):
            return None
        return "This file is there already, and designkit did not make it for this game."


def _write(guard: _Guard, files: Iterable[tuple[str, Path, Content]], remove_stale: bool) -> list[Path]:
    folder = guard.folder
    written: dict[Path, Entry] = {}
    with atomic.Transaction() as transaction:
        for name, path, data in files:
            written[path] = guard.entry(name, file_digest(transaction.stage(path, data)))
            guard.check(name, path, written[path].digest)
        with locked("outputs"):
            guard.reload()  # making the files takes a while, and another command may have written
            for path, entry in written.items():
                guard.check(entry.name, path, entry.digest)
            before = guard.entries
            if before:  # if the command is killed now, both the old files and the new are known
                manifest.write_manifest(folder, [*before, *written.values()])
            transaction.commit()
            for path in list(guard.stale(written.values())) if remove_stale else ():
                _remove_with_empty_folders(path, folder)
            digests = {file_id(folder / entry.name): entry.digest for entry in written.values()}
            kept = [
                entry
                for entry in manifest.existing(before, folder)
                if (new := digests.get(file_id(folder / entry.name))) is None
                or (new == entry.digest and not manifest.same_game(entry, guard.identity, folder))
            ]
            manifest.write_manifest(folder, [*kept, *written.values()])
    return list(written)


def _remove_with_empty_folders(path: Path, root: Path) -> None:
    atomic.remove(path)
    with suppress(OSError):
        for folder in path.parents[: path.parents.index(root)]:
            folder.rmdir()


def _game_name(entry: Entry, folder: Path) -> str:
    return place(os.path.normpath(folder / entry.source)) if entry.source else entry.game


def _real_place(path: Path) -> tuple[Path, str]:
    try:
        real = Path(os.path.realpath(path))
    except ValueError:
        raise UsageError("No file can have this name.", "-o", "Try another name.") from None
    return real.parent, real.name


def _is_device(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return stat.S_IFMT(path.stat().st_mode) in (stat.S_IFCHR, stat.S_IFIFO)
    return False
