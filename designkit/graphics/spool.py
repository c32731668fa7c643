"""Large blocks of bytes kept in temporary files, so that memory does not grow with the number of pictures."""

import os
import tempfile
import threading
import weakref
from contextlib import suppress

_SMALL = 16_000  # bytes: less than this stays in memory
_FILE_BYTES = 64_000_000
_lock = threading.Lock()


class _SpoolFile:
    """It disappears with the last block in it, or with the process."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.file.close)


_newest: list[_SpoolFile] = []  # none or one


class Spooled:
    def __init__(self, data: bytes) -> None:
        self.size = len(data)
        self._held: bytes | tuple[_SpoolFile, int] = data
        if self.size >= _SMALL:
            with _lock, suppress(OSError):  # without room on the disk, it stays in memory
                if not _newest or _newest[0].file.seek(0, os.SEEK_END) > _FILE_BYTES:
                    _newest[:] = [_SpoolFile()]
                file = _newest[0].file
                start = file.tell()
                file.write(data)
                file.flush()
                self._held = _newest[0], start

    def read(self) -> bytes:
        if isinstance(self._held, bytes):
            return self._held
        spool, start = self._held
        with _lock:
            spool.file.seek(start)
            return spool.file.read(self.size)
