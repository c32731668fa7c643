"""Replacing files all or none. This module does not ask whose they are; its callers in `storage` do."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO

from designkit.errors import DesignError, place

Content = bytes | Callable[[IO[bytes]], None]  # a function writes what is too large to hold in memory

# Virus scanners and sync clients lock a new file for a moment. These add up to about a second.
_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)
_LOCKED = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.ETXTBSY)


class Transaction(ExitStack):
    """Files are written under temporary names, and take their own at `commit`. Use it in a `with`."""

    def __init__(self) -> None:
        super().__init__()
        self._staged: list[tuple[Path, Path, Path]] = []  # as the caller named it, real, and temporary
        self._stem = f".designkit-{os.urandom(6).hex()}"
        self._numbers = count()
        self._folders: set[Path] = set()

    def stage(self, path: Path, data: Content, *, follow_link: bool = True) -> Path:
        """Returns the temporary file."""
        target = Path(os.path.realpath(path)) if follow_link else path.absolute()
        with _explained(path):
            if target.is_dir():
                cause = "This is a folder, so no file can take its name."
                raise DesignError(cause, place(path), "Give a file's name.")
            if target.is_file() and not os.access(target, os.W_OK):
                raise DesignError("The file is read-only.", place(path), "Make it writable, and try again.")
            # Missing folders are made at the commit, so that a refusal leaves none behind.
            nearest = next(folder for folder in target.parents if folder.exists())
            if not nearest.is_dir():  # Windows would only say that there is no such file
                raise NotADirectoryError
            temporary = self._temporary_in(nearest)
            _write(temporary, "xb", data)
        self._staged.append((path, target, temporary))
        return temporary

    def commit(self, *, keep_identity: bool = False) -> None:
        """With `keep_identity`, a file keeps its owner and its hard links as well as its permissions."""
        with ExitStack() as undo:
            for path, target, temporary in self._staged:
                with _explained(path):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    if not target.is_file():
                        _patiently(temporary.replace, target)
                        undo.callback(remove, target)
                    elif _copy_identity(target, temporary) or not keep_identity:
                        backup = self._backup(target) if temporary != self._staged[-1][-1] else None
                        _patiently(temporary.replace, target)
                        if backup:
                            undo.callback(_if_possible, _patiently, backup.replace, target)
                    else:
                        undo.callback(_if_possible, _write, target, "r+b", target.read_bytes())
                        _write(target, "r+b", temporary.read_bytes())
            undo.pop_all()

    def _temporary_in(self, folder: Path) -> Path:
        if folder not in self._folders:
            self._folders.add(folder)
            for near in (folder, *(each for each in folder.parents if each.is_relative_to(Path.cwd()))):
                _remove_leftovers(near)
            with suppress(OSError, NotImplementedError):  # its disk has no locks, or it is read-only
                self.enter_context(_in_use(folder, self._stem))
        path = folder / f"{self._stem}-{next(self._numbers)}.tmp"
        self.callback(remove, path)
        return path

    def _backup(self, path: Path) -> Path:
        backup = self._temporary_in(path.parent)
        try:
            backup.hardlink_to(path)
        except (OSError, NotImplementedError):  # memory sticks have no hard links
            shutil.copy2(path, backup)
        return backup


def replace_file(path: Path, data: bytes) -> None:
    """Write a file whose name designkit chose. A link in its place is replaced, not followed."""
    with Transaction() as transaction:
        transaction.stage(path, data, follow_link=False)
        transaction.commit()


def write_to_device(path: Path, data: Content) -> None:
    with _explained(path), path.open("wb") as file:
        _fill(file, data)


def remove(path: Path) -> bool:
    """Whether the file is gone."""
    with suppress(OSError):
        if os.path.lexists(path):
            _patiently(path.unlink)
    return not os.path.lexists(path)


@contextmanager
def _in_use(folder: Path, stem: str) -> Iterator[None]:
    """A lock beside a command's temporary files, which the system lets go if the command is killed."""
    from filelock import FileLock

    lock = FileLock(folder / f"{stem}.lock", timeout=0)
    lock.acquire()
    try:
        yield
    finally:
        lock.release()
        remove(Path(lock.lock_file))


def _remove_leftovers(folder: Path) -> None:
    """Remove the temporary files of commands that were killed."""
    with suppress(OSError):
        for stem in {path.name[:23] for path in folder.glob(f".designkit-{'[0-9a-f]' * 12}[.-]*")}:
            with suppress(OSError, NotImplementedError), _in_use(folder, stem):
                for path in folder.glob(f"{stem}*.tmp"):
                    remove(path)


def _fill(file: IO[bytes], data: Content) -> None:
    if callable(data):
        data(file)
    else:
        file.write(data)


def _write(path: Path, mode: str, data: Content) -> None:
    with path.open(mode) as file:
        _fill(file, data)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())


def _patiently(action: Callable[..., object], *paths: Path) -> None:
    """Try again for a while, as long as another program holds the file."""
    for seconds in (*_RETRY_SECONDS, None):
        try:
            action(*paths)
            return
        except OSError as error:
            if error.errno not in _LOCKED or seconds is None:
                raise
            time.sleep(seconds)


def _copy_identity(old: Path, new: Path) -> bool:
    """Give `new` the permissions and owner of `old`. False if a rename would lose its owner or a link."""
    before = old.stat()
    with suppress(OSError):  # memory sticks and shared folders have no modes
        shutil.copymode(old, new)
    with suppress(OSError, AttributeError):  # Windows has no chown
        os.chown(new, before.st_uid, before.st_gid)
    after = new.stat()
    return before.st_nlink < 2 and (before.st_uid, before.st_gid) == (after.st_uid, after.st_gid)


def _if_possible(action: Callable[..., None], *arguments: object) -> None:
    with suppress(OSError):
        action(*arguments)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause, remedy = _why_unwritten(error, path)
        raise DesignError(cause, place(path), remedy) from None


def _why_unwritten(error: OSError | ValueError, path: Path) -> tuple[str, str]:
    if not isinstance(error, OSError):
        return "No file can have this name.", "Try another name."
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "There is no room for it: the disk is full.", "Free some space, and try again."
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "A file stands where its folder should be.", "Move that file, or write somewhere else."
    if error.errno in _LOCKED and os.path.isfile(error.filename or path):  # noqa: PTH113 (never raises)
        remedy = "Close it in your viewer or spreadsheet, and try again."
        return "Another program holds this file open.", remedy
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return "Its folder is read-only.", "Work in a folder that you may write to, or choose one with -o."
    return f"It cannot be written: {error.strerror}.", "Try another name or folder."
