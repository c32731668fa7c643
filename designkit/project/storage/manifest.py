"""The hidden file in a folder of outputs that says which game each was made for.

It lies beside the outputs and holds only relative paths, so it moves with them and needs no cache.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from designkit.errors import DesignError
from designkit.project.files import is_file, relative_name, safe_name, same_file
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
    source = project.unpacked.source if project.unpacked else first.path if project.bare else project.folder
    return project.name, relative_name(source, folder)


def same_game(entry: Entry, identity: tuple[str, str], folder: Path) -> bool:
    """Games in one place are the same. So are games of one name, unless both exist: a game may be moved."""
    game, source = identity
    recorded, has_places = folder / entry.source, bool(entry.source and source)
    if has_places and same_file(recorded, folder / source):
        return True
    if entry.game.casefold() != game.casefold():
        return False
    # A list becomes part of its folder's game once there is a game.toml beside it.
    is_its_list = is_file(recorded) and same_file(recorded.parent, folder / source)
    return not has_places or is_its_list or not os.path.lexists(recorded)


def output_folder(project: Project) -> Path:
    """output/GAME, unless another game of that name has it. Then it is output/FOLDER-GAME."""
    if project.unpacked:
        return Path(f"{project.unpacked.history[-1]}@{project.version}")
    usual, holder = _usual_folder(project), project.folder if project.named_list else project.folder.parent
    own = usual.with_name(safe_name(f"{holder.name}-{project.name}"))
    # Named by its folder or by its list, a game has one folder, and so one record of its last print.
    names = () if project.bare else (project.folder.name, project.lists[0].path.stem)
    for folder in (own, usual, *(usual.with_name(safe_name(name)) for name in names)):
        if _has_outputs(project, folder):
            return folder
    # A game that was made from a list of its name takes over that list's folder.
    is_list = project.bare or project.named_list
    holders = [each for each in read_manifest(usual) if is_list or not is_file(usual / each.source)]
    return own if holders else usual


def with_stored_name(project: Project, text: str) -> Project:
    """A game whose outputs and print record lie under the name that an earlier release gave it keeps it."""
    former = replace(project, name=safe_name(text, marks=False))
    folder = _usual_folder(former)
    if former.name == project.name or not folder.is_dir() or _usual_folder(project).exists():
        return project
    return project if _has_outputs(former, folder) is False else former


def _usual_folder(project: Project) -> Path:
    return Path.cwd() / "output" / project.name


def _has_outputs(project: Project, folder: Path) -> bool | None:
    """Whether some of those in the folder are this game's; None if it lists none."""
    entries, identity = read_manifest(folder), game_identity(project, folder)
    return any(same_game(entry, identity, folder) for entry in entries) if entries else None


def existing(entries: Iterable[Entry], folder: Path) -> list[Entry]:
    return [entry for entry in entries if is_file(folder / entry.name)]
