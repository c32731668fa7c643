"""A digest of a file's contents, which is what tells whether art or a font has changed."""

import hashlib
import sys
import time
from functools import lru_cache
from pathlib import Path

_SETTLED = 3  # seconds: more than the coarsest file system's clock takes to tick


def content_digest(path: Path) -> str:
    """The file is read again unless its ctime, which no program can set, shows that it is the same."""
    status = path.stat()
    # Windows gives the time of creation instead.
    if sys.platform == "win32" or time.time() - status.st_ctime < _SETTLED:
        return _read(path)
    return _remembered(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=8192)
def _remembered(path: Path, *status: int) -> str:
    return _read(path)


def _read(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]
