"""Reading, comparing and naming files. All writing is in `storage`."""

import hashlib
import os
import re
import unicodedata
from pathlib import Path, PureWindowsPath

from designkit.errors import DesignError, place
from designkit.project.limits import MEGABYTE

ART_SUFFIXES = (".png", ".svg", ".jpg", ".jpeg", ".webp", ".jfif", ".gif", ".bmp", ".tif", ".tiff")
# With those that cannot be read, so that a card whose picture is one of them is told so.
PICTURE_SUFFIXES = (*ART_SUFFIXES, ".heic", ".avif", ".psd", ".xcf", ".kra")
_JOINER = re.compile(r"(?<=\w)[\s_.,:'’-]+(?=[^\W\d])|(?<=\D)[\s_]+|[!?]")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def typed_path(text: str | Path) -> Path:
    """With `~` as the home folder, which Windows' shells and quotes leave as it is."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises on "~$cards.xlsx")


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on a name that is too long)


def folder_entries(folder: Path, hidden: bool = False) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if hidden or not path.name.startswith((".", "~")))
    except (OSError, ValueError):
        return []


def read_bytes(path: Path, limit: int) -> bytes:
    if not is_file(path):
        raise DesignError("There is no such file.", place(path), "Check its name and its folder.")
    try:
        with path.open("rb") as file:
            # Windows allocates all that is asked for.
            data = file.read(min(limit, os.fstat(file.fileno()).st_size) + 1)
    except OSError as error:
        remedy = "Close the program that holds it, or check its permissions."
        raise DesignError(f"It cannot be read: {error.strerror}.", place(path), remedy) from None
    if len(data) > limit:
        cause = f"The file is larger than the limit of {limit // MEGABYTE} MB."
        raise DesignError(cause, place(path), "Keep only the game's own data in it.")
    return data


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str:
    """The digest of a file's content; "" if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def file_id(path: Path) -> tuple[int, int] | str:
    """Equal for all names of one file: through links, and in any case on a disk that ignores case."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return str(path)
    # Some network drives number every file 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path).casefold()


def same_file(one: Path, other: Path) -> bool:
    return file_id(one) == file_id(other)


def relative_name(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def fold_name(name: str) -> str:
    """Equal for names that differ only in case, or in how their accents are encoded."""
    return unicodedata.normalize("NFC", name).casefold()


def joined_name(name: str) -> str:
    """Equal for `Ice Wall`, `ice_wall` and `IceWall`."""
    return _JOINER.sub("", fold_name(name))


def meant_stem(path: Path) -> str:
    """`Otter`, of a browser's `Otter (1).png` or of `Otter.png.png`, as Windows hides the last ending."""
    stem = re.sub(r" ?\(\d+\)$", "", path.stem)
    start, dot, ending = stem.rpartition(".")
    return start if dot + ending.lower() in PICTURE_SUFFIXES else stem


class NameIndex:
    """Finds files by `fold_name`, so that a game finds its art on every system. Folders are listed once."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, str]] = {}

    def on_disk(self, folder: Path, relative: str) -> str | None:
        """The path as the disk spells it, or None if there is no such file or folder."""
        names = []
        for part in relative.split("/"):
            if not (name := part if part in (".", "..") else self._listing(folder).get(fold_name(part))):
                return None
            names.append(name)
            folder /= name
        return "/".join(names)

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            names = (path.name for path in folder_entries(folder, hidden=True))
            self._listings[folder] = {fold_name(name): name for name in names}
        return self._listings[folder]


def safe_name(text: str, marks: bool = True) -> str:
    """A name that every system takes for one file or folder. Two texts may give the same name.

    Without `marks` it loses the vowel signs of scripts such as Hindi, as the names of releases 1 and 2 did.
    """
    text = unicodedata.normalize("NFC", text)
    kept = "".join(
        {each for each in text if marks and unicodedata.category(each) in ("Mn", "Mc")} - {"\ufe0f"}
    )
    name = re.sub(rf"[^\w{kept}-]+", "-", text)
    name = name.encode()[:120].decode(errors="ignore").strip("-") or "untitled"
    return f"{name}_" if _WINDOWS_DEVICES.fullmatch(name) else name


def upload_name(text: str) -> str:
    """The name of a file that a browser sent, without any folder, and changed only as some system needs."""
    path = PureWindowsPath(unicodedata.normalize("NFC", text))
    stem = re.sub(r'[<>:"|?*\0-\x1f]', "-", path.stem).strip(". ")
    is_usable = 0 < len(stem.encode(errors="replace")) <= 120 and not _WINDOWS_DEVICES.fullmatch(
        stem.split(".")[0]
    )
    return (stem if is_usable else safe_name(stem)) + re.sub(r"[^\w.]", "", path.suffix)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    chosen = os.environ.get("DESIGNKIT_CACHE")
    return Path(chosen) if chosen else user_cache_path("designkit", appauthor=False, opinion=False)
