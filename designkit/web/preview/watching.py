"""Noticing that a file was saved, by its time and size."""

import hashlib
import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from designkit.auditing.acceptances import acceptances_path, read_acceptances
from designkit.errors import DesignError
from designkit.project import LIST_SUFFIXES, Project, template_folders
from designkit.project.files import ART_SUFFIXES
from designkit.project.icon_files import SET_SUFFIXES
from designkit.simulation.rules.data_files import find_data
from designkit.simulation.rules.loading import read_rules
from designkit.text.fontfiles import FONT_SUFFIXES

Stamp = tuple[int, int] | None

MOST_ENTRIES = 500  # a bare list may lie in a folder of thousands of downloads
IGNORED = (".", "~$", "__pycache__", "output")  # spreadsheets' locks, editors' backups, and what we write
SUFFIXES = {
    "",
    ".toml",
    ".py",
    ".j2",
    ".md",
    ".txt",
    *ART_SUFFIXES,
    *FONT_SUFFIXES,
    *SET_SUFFIXES,
    *LIST_SUFFIXES,
}  # "" is a folder
WRITES_FILES = re.compile(r"\.(write\w*|touch|dump|save\w*|to_csv)\(|\bfile *=|\blogging\b")


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class FileWatcher:
    """The files that a game was made from, and their folders, where a missing file may appear."""

    def __init__(self) -> None:
        self.changes = 0
        self._files: dict[Path, Stamp] = {}
        self._folders: dict[Path, dict[Path, Stamp]] = {}
        self._checked_at = 0
        self._data: dict[Path, bytes] = {}
        self._logs: set[Path] = set()

    def add_game(self, project: Project) -> None:
        self.add(project.files)
        for folder in (*template_folders(project), project.workspace / "templates"):
            if folder not in self._folders:
                self._folders[folder] = _entries(folder)

    def add_rules(self, project: Project, playing: bool) -> str:
        """Watch the rules, their modules and data files, and accepted problems. Returns a digest of them all.

        If the rules write files, one that changes during play is taken for their own log, and left out.
        Otherwise each playtest would start the next.
        """
        try:
            rules = read_rules(project)
        except DesignError as error:
            self.add([Path(error.place.partition(", line ")[0])] if project.rules_path else [])
            return str(error)
        texts, found = [script.text for script in rules.values()], find_data(project, rules)
        data = {
            found.folder / name: hashlib.sha256(content).digest() for name, content in found.contents.items()
        }
        if playing and any(map(WRITES_FILES.search, texts)):
            self._logs |= {path for path in data if data[path] != self._data.get(path)}
        self._data = {path: digest for path, digest in data.items() if path not in self._logs}
        self.add([*(Path(script.place) for script in rules.values()), *self._data, acceptances_path(project)])
        return hashlib.sha256(ascii((texts, self._data, read_acceptances(project))).encode()).hexdigest()

    def add(self, files: Iterable[Path]) -> None:
        for path in set(files) - self._files.keys():
            stamp = stamp_of(path)
            # It may have been saved again between our reading it and now.
            self._files[path] = None if stamp and self._checked_at < stamp[0] <= time.time_ns() else stamp

    def changed(self) -> bool:
        self._checked_at = time.time_ns()
        before = self._files, self._folders
        self._files = {path: stamp_of(path) for path in self._files}
        self._folders = {folder: _entries(folder) for folder in self._folders}
        changed = before != (self._files, self._folders)
        self.changes += changed
        return changed


def _entries(folder: Path) -> dict[Path, Stamp]:
    with suppress(OSError), os.scandir(folder) as entries:
        paths = [Path(entry) for entry in islice(entries, MOST_ENTRIES) if not entry.name.startswith(IGNORED)]
        return {path: stamp_of(path) for path in paths if path.suffix.lower() in SUFFIXES}
    return {}
