"""Slow results kept on disk between runs. Programs may share the folder, and its files may be damaged."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from designkit.errors import DesignError
from designkit.project import cache_folder, write_atomic


def remembered(kind: str, slot: str, source: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` gives for `source`. A slot holds only the latest, so edits do not fill the disk."""
    path = cache_folder() / kind / hashlib.sha256(slot.encode("utf-8", "replace")).hexdigest()[:32]
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:32] == hashlib.sha256(source + stored[32:]).digest():
            return stored[32:]
    result = make()
    with suppress(DesignError):  # without a cache we are only slower
        write_atomic(path, hashlib.sha256(source + result).digest() + result)
    return result
