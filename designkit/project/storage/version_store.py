"""A game's `versions` folder: a record for each version, and each content once, under its digest.

A record lists folders, and the files of each folder are a content too, so unchanged art costs one line.
Contents are written before the record that needs them, so a kill leaves a version whole or not at all.
"""

import json
import os
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import IO, Any

from designkit.errors import DesignError, place
from designkit.project.files import (
    ART_SUFFIXES,
    cache_folder,
    digest,
    file_digest,
    is_file,
    read_bytes,
    relative_name,
)
from designkit.project.limits import OUTPUT_BYTES
from designkit.project.storage.atomic import Transaction, remove, replace_file
from designkit.project.storage.records import DamagedRecordError, read_record, write_record

FORMAT = 1
_ENDING = ".version.json"
_PRINTS = "prints.json"
_BACKUP = "Restore the folder from a backup. Other versions may still be whole."


@dataclass(frozen=True)
class Version:
    """Its paths start from the game's folder, and have / between their parts."""

    store: Path
    name: str
    number: int  # in the order of keeping
    kept: datetime
    note: str
    by_print: bool
    revisions: tuple[str, ...]  # of the decks that were printed from it
    origin: str  # where the game's folder was, for the full paths that its files may hold
    named_list: str | None  # for a list that stands by itself
    allowed: tuple[str, ...]  # the folders from which it might take files
    folders: dict[str, str]  # the digest of each folder's listing

    @property
    def files(self) -> dict[str, str]:
        """The digest of each."""
        return {
            posixpath.normpath(f"{folder}/{name}"): content
            for folder, listing in self.folders.items()
            for name, content in _listing(self.store, listing).items()
        }


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def record_path(store: Path, name: str) -> Path:
    return store / f"{name}{_ENDING}"


def record_paths(store: Path) -> list[Path]:
    return sorted(store.glob(f"[!.]*{_ENDING}"))


def read_version(path: Path) -> Version:
    with suppress(DamagedRecordError, ValueError, OverflowError):
        own = {"store": path.parent, "name": path.name.removesuffix(_ENDING)}
        version: Version = _adapter(Version).validate_python((read_record(path, FORMAT) or {}) | own)
        return replace(version, kept=version.kept.astimezone())
    raise _damaged(path)


def _damaged(path: Path) -> DamagedRecordError:
    return DamagedRecordError("The record of this version is damaged.", place(path), _BACKUP)


def write_version(version: Version) -> None:
    record = _adapter(Version).dump_python(version, mode="json", exclude={"store", "name"})
    write_record(record_path(version.store, version.name), FORMAT, record)


def last_print_number(store: Path) -> int:
    """It outlasts the version, whose name may still be on a deck."""
    with suppress(DamagedRecordError, KeyError, TypeError, ValueError, OverflowError):
        return int((read_record(store / _PRINTS, FORMAT) or {})["last"])
    return 0


def write_last_print_number(store: Path, number: int) -> None:
    write_record(store / _PRINTS, FORMAT, {"last": number})


def store_files(store: Path, folder: Path, digests: Mapping[str, str]) -> dict[str, str]:
    """Store those contents that are not there yet. Returns the `folders` of a version."""
    listings: dict[str, dict[str, str]] = {}
    for name, content in sorted(digests.items()):
        listings.setdefault(posixpath.dirname(name) or ".", {})[posixpath.basename(name)] = content
    texts = {name: json.dumps(listing).encode() for name, listing in listings.items()}
    with Transaction() as transaction:
        for content, name in {content: name for name, content in digests.items()}.items():
            source, target = Path(os.path.normpath(folder / name)), _content_path(store, content)
            if not _holds(target, content, source):
                transaction.stage(target, partial(_copy, source, content), follow_link=False)
        for content, text in {digest(text): text for text in texts.values()}.items():
            if file_digest(target := _content_path(store, content)) != content:
                transaction.stage(target, text, follow_link=False)
        transaction.commit()
    return {name: digest(text) for name, text in texts.items()}


def unpack(version: Version) -> Path:
    """Lay the version out in the cache, as its files lay. Returns its game's folder there."""
    files = version.files
    root = _cache() / f"{version.name}-{digest(ascii((version.origin, version.folders)).encode())[:8]}"
    # As much of the old path as its files reach up to, and enough to show the game's name and workspace.
    above = max(name.split("/").count("..") for name in (*files, *version.allowed, "../.."))
    folder = root.joinpath(*(part for part in re.split(r"[/\\:]+", version.origin)[-above:] if part))
    names = (*files, *version.allowed, version.named_list or ".")
    if not all(unpacked_path(folder, name).is_relative_to(root) for name in names):
        raise _damaged(record_path(version.store, version.name))
    for name, content in files.items():
        target = unpacked_path(folder, name)
        if not _holds(target, content, _content_path(version.store, content), target):
            _lay_out(target, version.store, content, _cache() / "art" / content)
    return folder


def unpacked_path(folder: Path, name: str) -> Path:
    """A file of another drive goes into a hidden folder."""
    return Path(os.path.normpath(folder / re.sub(r"^(//|(\w):)", r".drives/\2/", name)))


def moved_path(path: Path, origin: Path, folder: Path) -> Path:
    """Where a full path that a version's files hold now leads. `folder` is the unpacked `origin`."""
    if not path.is_absolute() or path.is_relative_to(_cache()):
        return path
    return unpacked_path(folder, relative_name(path, origin))


def _cache() -> Path:
    return Path(os.path.realpath(cache_folder() / "versions"))


def _lay_out(target: Path, store: Path, content: str, shared: Path) -> None:
    """Versions share their pictures, where the disk has hard links."""
    if target.suffix.lower() in ART_SUFFIXES:
        if file_digest(shared) != content:
            replace_file(shared, _content(store, content))
        with suppress(OSError, NotImplementedError):
            target.parent.mkdir(parents=True, exist_ok=True)
            remove(target)
            target.hardlink_to(shared)
            return
    replace_file(target, _content(store, content))


def _holds(path: Path, content: str, original: Path, named: Path | None = None) -> bool:
    """Pictures are judged by their size, since they are many and large."""
    if (named or original).suffix.lower() in ART_SUFFIXES and is_file(path) and is_file(original):
        return path.stat().st_size == original.stat().st_size
    return file_digest(path) == content


def _copy(source: Path, content: str, file: IO[bytes]) -> None:
    if digest(data := read_bytes(source, OUTPUT_BYTES)) != content:
        raise DesignError("The file changed while it was being kept.", place(source), "Try again.")
    file.write(data)


def _content_path(store: Path, content: str) -> Path:
    return store / "contents" / re.sub("[^0-9a-f]", "", content)


def _content(store: Path, content: str) -> bytes:
    path = _content_path(store, content)
    if not is_file(path) or digest(data := read_bytes(path, OUTPUT_BYTES)) != content:
        raise DamagedRecordError("This part of a kept version is missing or damaged.", place(path), _BACKUP)
    return data


@lru_cache(maxsize=256)
def _listing(store: Path, content: str) -> dict[str, str]:
    try:
        return dict(_adapter(dict[str, str]).validate_json(_content(store, content)))
    except ValueError:
        raise DamagedRecordError("A version's list of files is damaged.", place(store), _BACKUP) from None
