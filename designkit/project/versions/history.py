"""Listing, finding and keeping a game's versions."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path, PureWindowsPath

from designkit.errors import DesignError, UsageError, place, suggest
from designkit.project.files import file_digest, fold_name, relative_name, safe_name
from designkit.project.model import GameHome, Project
from designkit.project.storage import version_store
from designkit.project.storage.locks import locked
from designkit.project.storage.manifest import output_folder
from designkit.project.storage.version_store import Version
from designkit.project.versions.game_files import game_files

NOW = "now"  # what the working files are called among the versions
_NAME = re.compile(r"\w([\w .+-]{0,38}\w)?")
_BY_PRINT = "print-"


def game_home(project: Project) -> GameHome:
    """A bare list has no folder of its own. What it kept among its outputs is found once it has one."""
    if project.unpacked:
        return project.unpacked
    own = () if project.bundled or project.bare else (project.folder,)
    return GameHome(project.lists[0].path if project.bare else project.folder, (*own, output_folder(project)))


def read_versions(folders: Iterable[Path]) -> tuple[list[Version], list[str]]:
    """Oldest first, and a warning for each record that cannot be read."""
    versions, warnings = [], []
    for path in (path for folder in folders for path in version_store.record_paths(folder / "versions")):
        try:
            versions.append(version_store.read_version(path))
        except DesignError as error:
            warnings.append(" ".join(str(error).splitlines()))
    return sorted(versions, key=lambda version: (version.number, version.kept)), warnings


def versions_of(project: Project) -> list[Version]:
    return read_versions(game_home(project).history)[0]


def called(versions: Sequence[Version], name: str) -> Version | None:
    """By its name in any case, or else the latest that was printed with this revision."""
    named = [each for each in versions if fold_name(each.name) == fold_name(name)]
    printed = [each for each in versions if name.lower() in each.revisions]
    return next(reversed(named or printed), None)


def shared_names(versions: Sequence[Version]) -> dict[str, str]:
    """Versions that have the same files count as one, under the better name."""
    best = {repr(each.folders): each.name for each in sorted(versions, key=lambda each: not each.by_print)}
    return {each.name: best[repr(each.folders)] for each in versions}


def find_version(folders: Sequence[Path], name: str) -> Version:
    versions, _ = read_versions(folders)
    if found := called(versions, name):
        return found
    for path in (path for folder in folders for path in version_store.record_paths(folder / "versions")):
        if path == version_store.record_path(path.parent, name):
            version_store.read_version(path)  # which says what is wrong with it
    remedy = suggest(name, [each.name for each in versions]) or "Keep one with: designkit version GAME NAME"
    raise DesignError(f"This game has no version called '{name}'.", remedy=remedy)


def kept_files(version: Version, folder: Path) -> dict[str, str]:
    """Its files' digests, by their paths from a game's `folder`, which may have been renamed since."""
    was, now = (f"../../templates/{name}/" for name in (PureWindowsPath(version.origin).name, folder.name))
    return {name.replace(was, now): content for name, content in version.files.items()}


def current_version(project: Project, used: Iterable[Path] = ()) -> Version | None:
    """The version that has the files as they are. One that the designer named goes before a print's."""
    versions = versions_of(project)
    if project.unpacked or not versions:
        return called(versions, project.version)
    names = {relative_name(path, project.folder) for path in game_files(project, used)}
    on_disk = cache(lambda name: file_digest(Path(os.path.normpath(project.folder / name))))
    for version in sorted(versions, key=lambda each: (each.by_print, -each.number)):
        with suppress(DesignError):  # a damaged version is no copy of anything
            files = kept_files(version, project.folder)
            pairs = sorted(files.items(), key=lambda pair: not pair[0].endswith((".csv", ".toml")))
            if names <= files.keys() and all(on_disk(name) == content for name, content in pairs):
                return version
    return None


def checked_name(name: str) -> str:
    """A name that is a file's name on every system, and cannot be mistaken in GAME@NAME."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    letters = "".join("a" if unicodedata.category(each) in ("Mn", "Mc") else each for each in name)
    stem = name.partition(".")[0].strip()
    if not _NAME.fullmatch(letters) or safe_name(stem) == f"{stem}_" or name.lower() == NOW:
        remedy = "Give up to 40 letters and digits, with . - + or spaces between them, such as v2 or 1.3."
        if _NAME.fullmatch(letters):
            remedy = "This name is reserved, so choose another, such as v2."
        raise UsageError(f"'{name:.60}' cannot be a version's name.", remedy=remedy)
    return name


def keep_version(project: Project, name: str | None, note: str, used: Iterable[Path]) -> Version:
    """Without a name it is a print's. To keep the same files under the same name only adds to the note."""
    name = None if name is None else checked_name(name)
    digests = {relative_name(path, project.folder): file_digest(path) for path in game_files(project, used)}
    for cards in project.lists:
        if cards.origin.digest not in ("", digests.get(relative_name(cards.path, project.folder))):
            raise DesignError("The file changed while it was being kept.", place(cards.path), "Try again.")
    store = game_home(project).history[0] / "versions"
    with locked("versions"):
        versions = versions_of(project)
        print_number = None if name else _next_print_number(project)
        name = name or f"{_BY_PRINT}{print_number}"
        if old := next((each for each in versions if fold_name(each.name) == fold_name(name)), None):
            if kept_files(old, project.folder) != digests:
                cause = f"There is a version '{old.name}' already, and it stays as it is."
                raise UsageError(cause, remedy="The game has changed since then, so give it a new name.")
            version = replace(old, note=_joined(old.note, note))
            version_store.store_files(old.store, project.folder, digests)
        elif (printed := called(versions, name)) and kept_files(printed, project.folder) != digests:
            cause = f"'{name}' is the revision on the sheets of version {printed.name}, and stands for that."
            raise UsageError(cause, remedy="Choose another name, such as v2.")
        elif os.path.lexists(path := version_store.record_path(store, name)):
            raise UsageError("This exists already, and stays as it is.", place(path), "Choose another name.")
        else:
            alone = project.lists[0].path if project.bare else project.named_list
            version = Version(
                store=store,
                name=name,
                number=max((each.number for each in versions), default=0) + 1,
                kept=datetime.now().astimezone(),
                note=note,
                by_print=bool(re.fullmatch(rf"{_BY_PRINT}\d+", name)),
                revisions=(),
                origin=str(project.folder),
                named_list=relative_name(alone, project.folder) if alone else None,
                allowed=tuple(relative_name(each, project.folder) for each in project.allowed_folders),
                folders=version_store.store_files(store, project.folder, digests),
            )
        version_store.write_version(version)
        if print_number:
            version_store.write_last_print_number(store, print_number)
    return version


def _joined(old: str, new: str) -> str:
    return new if old in new else old if new in old else f"{old} · {new}"


def note_revision(version: Version, revision: str) -> None:
    with locked("versions"):
        version = version_store.read_version(version_store.record_path(version.store, version.name))
        if revision not in version.revisions:
            version_store.write_version(replace(version, revisions=(*version.revisions, revision)))


def _next_print_number(project: Project) -> int:
    stores = [home / "versions" for home in game_home(project).history]
    paths = (path for store in stores for path in version_store.record_paths(store))
    numbers = (re.match(rf"{_BY_PRINT}(\d+)\.", path.name.lower()) for path in paths)
    kept = [int(each[1]) for each in numbers if each]
    return max([0, *kept, *map(version_store.last_print_number, stores)]) + 1
