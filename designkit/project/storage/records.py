"""JSON files that designkit writes and reads again. Each states the version of its format."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, place
from designkit.project.files import read_bytes
from designkit.project.limits import RECORD_BYTES
from designkit.project.storage.atomic import replace_file


class DamagedRecordError(DesignError):
    """The file is not a record at all. Its owner may write it anew."""


def later_release(found: int, supported: int, where: str, more_remedy: str = "") -> DesignError:
    return DesignError(
        f"This file is from a later release of designkit: its format is version {found}, "
        f"and this release reads up to {supported}.",
        where,
        f"Update designkit. {more_remedy}".strip(),
    )


def read_record(path: Path, version: int) -> dict[str, Any] | None:
    """The record, or None if there is none. Its "version" is at most `version`, and 1 if it states none."""
    try:
        path.stat()
    except (OSError, ValueError):
        return None
    record = None
    with suppress(ValueError, RecursionError, DesignError):
        record = json.loads(read_bytes(path, RECORD_BYTES))
    if not isinstance(record, dict) or type(found := record.setdefault("version", 1)) is not int or found < 1:
        raise DamagedRecordError("This file is damaged, or cannot be read.", place(path), "Delete it.")
    if found > version:
        raise later_release(found, version, place(path))
    return record


def write_record(path: Path, version: int, record: Mapping[str, Any]) -> Path:
    """Write a record at a path that designkit chose, never at an -o. One from a later release stays."""
    with suppress(DamagedRecordError):
        read_record(path, version)
    replace_file(path, json.dumps({"version": version, **record}, indent=1).encode())
    return path
