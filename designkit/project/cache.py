"""Slow results kept on disk between runs. Programs may share the folder, and its files may be damaged."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from designkit.errors import DesignError
from designkit.project.files import cache_folder
from designkit.project.storage.atomic import remove, replace_file

_VERSION = b"1:"  # of the format; a file of another version is only a miss


def remembered(kind: str, slot: str, source: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` gives for `source`. A slot holds only the latest, so edits do not fill the disk."""
    path = cache_folder() / kind / hashlib.sha256(slot.encode("utf-8", "replace")).hexdigest()[:32]
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:32] == hashlib.sha256(_VERSION + source + stored[32:]).digest():
            return stored[32:]
    result = make()
    write_cache(kind, path.name, hashlib.sha256(_VERSION + source + result).digest() + result)
    return result


def write_cache(kind: str, name: str, data: bytes, most_kept: int | None = None) -> None:
    """Store `cache_folder() / kind / name`, and drop the oldest files of its kind beyond `most_kept`.

    A failure is ignored, since without a cache designkit is only slower.
    """
    folder = cache_folder() / kind
    with suppress(DesignError, OSError):
        replace_file(folder / name, data)
        if most_kept:
            for old in sorted(folder.glob("[!.]*"), key=lambda file: file.stat().st_mtime)[:-most_kept]:
                remove(old)
