"""The hidden file in a folder of outputs that says which game each was made for.

It lies beside the outputs and holds only relative paths, so it moves with them and needs no cache.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from designkit.errors import DesignError
from designkit.project.files import is_file, same_file
from designkit.project.model import Project
from designkit.project.storage.records import DamagedRecordError, read_record, write_record

MANIFEST = ".designkit.json"
VERSION = 1


class Entry(NamedTuple):
    """One output, as it was written."""

    name: str  # its path from the manifest's folder, with /
    digest: str
    game: str
    source: str  # the game's folder or list, from the manifest's folder; "" if it has no fixed place
    export: str  # the kind of export that it is part of; "" for a file that stands alone


def read_manifest(folder: Path) -> list[Entry]:
    """A damaged manifest lists nothing, so it allows nothing to be replaced."""
    try:
        record = read_record(folder / MANIFEST, VERSION) or {"files": []}
        entries = [Entry(*(listed[field] for field in Entry._fields)) for listed in record["files"]]
    except (DamagedRecordError, KeyError, TypeError):
        return []
    return [entry for entry in entries if all(isinstance(value, str) for value in entry)]


def write_manifest(folder: Path, entries: Iterable[Entry]) -> None:
    # Without it the outputs are still good, and the next command refuses what it does not recognise.
    with suppress(DesignError):
        files = [entry._asdict() for entry in sorted(set(entries))]
        write_record(folder / MANIFEST, VERSION, {"files": files})


def game_identity(project: Project, folder: Path) -> tuple[str, str]:
    """The `game` and `source` of this game's entries in a folder."""
    first = project.lists[0]
    if project.bare and first.origin.address:
        return first.path.stem, ""
    if project.bundled:
        return project.name, ""
    source = first.path if project.bare else project.folder
    try:
        return project.name, Path(os.path.relpath(source, folder)).as_posix()
    except ValueError:  # on another drive
        return project.name, source.as_posix()


def same_game(entry: Entry, identity: tuple[str, str], folder: Path) -> bool:
    """Games of one name are the same unless both still exist, in different places. A game may be moved."""
    game, source = identity
    if entry.game.casefold() != game.casefold():
        return False
    if not (entry.source and source) or entry.source == source:
        return True
    recorded = folder / entry.source
    return not os.path.lexists(recorded) or same_file(recorded, folder / source)


def existing(entries: Iterable[Entry], folder: Path) -> list[Entry]:
    return [entry for entry in entries if is_file(folder / entry.name)]
