"""Reading and writing files so that nothing is lost, and every failure has a remedy."""

import errno
import hashlib
import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from designkit.errors import DesignError, UsageError, place
from designkit.project.limits import MEGABYTE
from designkit.project.model import Project

_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def read_bytes(path: Path, limit: int) -> bytes:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        raise DesignError("There is no such file.", place(path), "Check its name and its folder.")
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        remedy = "Close the program that holds it, or check its permissions."
        raise DesignError(f"It cannot be read: {error.strerror}.", place(path), remedy) from None
    if len(data) > limit:
        cause = f"The file is larger than the limit of {limit // MEGABYTE} MB."
        raise DesignError(cause, place(path), "Keep only the game's own data in it.")
    return data


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_atomic(path: Path, data: bytes) -> Path:
    """Write a whole file, or else leave the old one as it was."""
    target = Path(os.path.realpath(path))  # a link stays a link
    temporary = target.parent / f".designkit-{os.urandom(6).hex()}.tmp"
    try:
        if target.is_char_device() or target.is_fifo():  # renaming over /dev/null would replace it
            target.write_bytes(data)
            return path
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            if not os.access(target, os.W_OK):
                raise DesignError("The file is read-only.", place(path), "Make it writable, and try again.")
            with suppress(OSError):  # memory sticks and shared folders have no modes
                shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        cause, remedy = _why_unwritten(error, target, renaming=error.filename2 is not None)
        raise DesignError(cause, place(path), remedy) from None
    finally:
        with suppress(OSError):
            temporary.unlink()
    return path


def write_all(files: Mapping[Path, bytes]) -> list[Path]:
    """Where one file cannot be written, those before it are put back as they were."""
    earlier: dict[Path, bytes | None] = {}
    try:
        for path, data in files.items():
            old = None
            with suppress(OSError):
                old = path.read_bytes() if path.is_file() else None
            write_atomic(path, data)
            earlier[path] = old
    except BaseException:
        for path, old in earlier.items():
            with suppress(OSError, DesignError):
                if old is None:
                    path.unlink()
                else:
                    write_atomic(path, old)
        raise
    return list(earlier)


def _why_unwritten(error: OSError, path: Path, renaming: bool) -> tuple[str, str]:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "There is no room for it: the disk is full.", "Free some space, and try again."
    if isinstance(error, FileExistsError | NotADirectoryError):
        return "A file stands where its folder should be.", "Move that file, or write somewhere else."
    if error.errno != errno.ENAMETOOLONG and renaming and path.is_dir():
        return "This is a folder, so no file can take its name.", "Give a file's name."
    if renaming and error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY, errno.ETXTBSY):
        return (
            "Another program holds this file open.",
            "Close it in your viewer or spreadsheet, and try again.",
        )
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return "Its folder is read-only.", "Work in a folder that you may write to, or choose one with -o."
    return f"It cannot be written: {error.strerror}.", "Try another name or folder."


def safe_name(text: str) -> str:
    """A name that every system takes for one file or folder. Two texts may give the same name."""
    name = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", text))
    name = name.encode()[:120].decode(errors="ignore").strip("-") or "untitled"
    return f"{name}_" if _WINDOWS_DEVICES.fullmatch(name) else name


def output_folder(project: Project) -> Path:
    return Path.cwd() / "output" / project.name


def pdf_path(project: Project, output: str | Path | None, name: str) -> Path:
    """Where -o says to write. A slip of the hand must not replace a list or a template with a PDF."""
    path = Path(output or output_folder(project) / name)
    if output and (os.path.isdir(path) or str(output).endswith(("/", "\\"))):  # noqa: PTH112 (never raises)
        return path / name
    if path.suffix.lower() != ".pdf" and os.path.isfile(path):  # noqa: PTH113
        with suppress(OSError), path.open("rb") as file:
            if file.read(5) not in (b"", b"%PDF-"):
                cause = "This file is there already, and is no PDF: it may be one of the game's own files."
                raise UsageError(cause, place(path), "Give -o another name.")
    return path


def cache_folder() -> Path:
    if chosen := os.environ.get("DESIGNKIT_CACHE"):
        return Path(chosen)
    usual = {"win32": "AppData/Local", "darwin": "Library/Caches"}.get(sys.platform, ".cache")
    named = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(named or Path.home() / usual) / "designkit"
