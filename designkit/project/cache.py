"""Slow results kept on disk between runs. Programs may share the folder, and its files may be damaged."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from designkit.errors import DesignError
from designkit.project.files import cache_folder
from designkit.project.storage.atomic import remove, replace_file

_VERSION = b"1:"  # of the format; a file of another version is only a miss
MOST_BYTES = 200_000_000  # of each kind that is bounded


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


def read_cache(kind: str, name: str) -> bytes:
    """Empty if there is no such file. One that is read counts as new, and so is the last to be dropped."""
    path, data = cache_folder() / kind / name, b""
    with suppress(OSError):
        data = path.read_bytes()
        os.utime(path)
    return data


def write_cache(kind: str, name: str, data: bytes, most_kept: int | None = None) -> None:
    """Store `cache_folder() / kind / name`. With `most_kept`, the oldest files of its kind make room.

    A failure is ignored, since without a cache designkit is only slower.
    """
    folder = cache_folder() / kind
    with suppress(DesignError, OSError):
        replace_file(folder / name, data)
        if most_kept:
            files = {file: file.stat() for file in folder.glob("[!.]*") if file.name != name}
            size = len(data)
            for newer, file in enumerate(sorted(files, key=lambda file: -files[file].st_mtime), 1):
                size += files[file].st_size
                if newer >= most_kept or size > MOST_BYTES:
                    remove(file)


@cache
def code_digest(*packages: str) -> str:
    """For results that only the code which made them may use."""
    root = Path(__file__).parents[1]
    files = [file for package in packages for file in sorted((root / package).rglob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
