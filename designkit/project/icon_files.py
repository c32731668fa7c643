"""Which files and folders beside a game look like icon sets."""

import re
from collections.abc import Iterator
from pathlib import Path

from designkit.project.files import folder_entries

SET_SUFFIXES = (".zip", ".tgz", ".json")
_TELLING_NAME = re.compile(r"^icons\b|game-icons|iconify", re.IGNORECASE)
_TELLING_MEMBER = re.compile(rb"/1x1/[\w-]+/|\b(lorc|delapouite)/")
_TELLING_JSON = re.compile(
    rb'"body"\s*:\s*"(<|\\u003[cC])(path|g|defs|mask|circle|rect|ellipse|line|image|use|svg|poly\w+)\b'
)
_SAMPLE = 65_536  # bytes, from each end of a file


def icon_set_paths(home: Path) -> Iterator[Path]:
    """Here and in `icons`. A list may lie among thousands of downloads, so none is read whole."""
    icons = home / "icons"
    for folder in (home, icons):
        for path in folder_entries(folder):
            name = path.name.lower()
            if path.is_dir():
                is_package = folder == icons and (path / "icons.json").is_file()
                is_unpacked = name.startswith("game-icons") or (path == icons and any(path.glob("*/*/1x1")))
                if is_package or is_unpacked:
                    yield path
            elif name.endswith(SET_SUFFIXES) and path.is_file():
                if name.endswith(".json"):
                    is_set = _shows(path, _TELLING_JSON)
                else:
                    is_set = (
                        folder == icons or bool(_TELLING_NAME.search(name)) or _shows(path, _TELLING_MEMBER)
                    )
                yield from [path] * is_set


def _shows(path: Path, sign: re.Pattern[bytes]) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(_SAMPLE)
            file.seek(max(len(head), path.stat().st_size - _SAMPLE))
            return bool(sign.search((head + file.read(_SAMPLE)).replace(b"\0", b"")))  # UTF-16 too
    except OSError:
        return False
