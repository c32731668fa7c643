"""The draft on disk, beside its game, so that it outlasts the program and the cache."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from designkit.errors import DesignError, place
from designkit.project import Project, cache_folder, output_folder, read_record, write_record
from designkit.project.reader.formats.google import is_address
from designkit.project.storage.atomic import remove
from designkit.project.workspace import locate
from designkit.web.preview.draft.edits import DraftEdit, SavedEdit, Step, UnsavedChanges
from designkit.web.preview.draft.rows import ListVersion, RowIndex, Sighting
from designkit.web.preview.watching import Stamp, stamp_of

VERSION = 2


@dataclass
class _Stored:
    lists: list[ListVersion]
    rows: dict[str, tuple[int, int, int | None]]  # a `Sighting`, with its version's place in `lists`
    edits: dict[str, DraftEdit]
    history: list[Step]
    saves: dict[str, SavedEdit]


@cache
def _adapter() -> TypeAdapter[_Stored]:
    return TypeAdapter(_Stored)


class DraftFile:
    """Several previews of a game share it: each reads it again when another has written it."""

    def __init__(self, game: str) -> None:
        """Raises if there is no such game."""
        name = game if is_address(game) else os.path.normcase(locate(game)[0].resolve())
        self._hashed = f"{hashlib.sha256(os.fsencode(name)).hexdigest()[:32]}.json"
        self._is_address = is_address(game)
        self._paths: list[Path] = []  # where it belongs, and then where it may still be
        self._last: tuple[Path | None, Stamp] = None, None  # as we read or wrote it
        self._is_sound = False  # a damaged file stays until there is a new draft

    def place_beside(self, project: Project) -> None:
        by_list = project.folder / f".{project.lists[0].path.name}.draft.json"
        if project.bundled or self._is_address:  # these have no folder that we may write to
            self._paths = [output_folder(project) / f".draft-{self._hashed}"]
        elif project.settings_path:
            self._paths = [project.folder / ".draft.json", by_list]
        else:
            self._paths = [by_list]
        self._paths.append(cache_folder() / "drafts" / self._hashed)  # release 2's place

    def has_news(self) -> bool:
        return self._found() not in ((None, None), self._last)

    def _found(self) -> tuple[Path | None, Stamp]:
        return next(((path, stamp) for path in self._paths if (stamp := stamp_of(path))), (None, None))

    def read(self) -> UnsavedChanges:
        self._last, self._is_sound = self._found(), False
        path = self._last[0]
        if not path or not (record := read_record(path, VERSION)):
            return UnsavedChanges()
        try:
            stored = _adapter().validate_python(_from_version_1(record) if record["version"] == 1 else record)
            rows = {key: Sighting(stored.lists[n], *rest) for key, (n, *rest) in stored.rows.items()}  # type: ignore[arg-type]
            for seen in rows.values():
                if seen.at < 0 or any(len(row.cells) != len(seen.cells) for row in seen.version.rows):
                    raise ValueError
        except (LookupError, TypeError, ValueError, AttributeError):
            raise DesignError("This file is damaged.", place(path)) from None
        self._is_sound = True
        return UnsavedChanges(RowIndex(rows), stored.edits, stored.history, stored.saves)

    def write(self, draft: UnsavedChanges) -> None:
        path, earlier = self._paths[0], self._last[0]
        if not (draft.history or draft.keys or self._is_sound):
            return
        seen = {key: draft.rows.sightings[key] for key in draft.keys if key in draft.rows.sightings}
        lists = list(dict.fromkeys(each.version for each in seen.values()))
        rows = {key: (lists.index(each.version), each.at, each.successors) for key, each in seen.items()}
        stored = _Stored(lists, rows, draft.edits, draft.history, draft.saves)
        write_record(path, VERSION, _adapter().dump_python(stored, mode="json"))
        self._last, self._is_sound = (path, stamp_of(path)), True
        if earlier and earlier != path:
            remove(earlier)


def _from_version_1(record: dict[str, Any]) -> dict[str, Any]:
    """It had every row of each list, and the drafted rows that had gone."""
    lists: dict[str, dict[str, Any]] = {}
    rows = {}
    for key, row in (record["rows"] | record["missing_rows"]).items():
        cells = {header: cell for header, cell in row["cells"].items() if header != row["count_column"]}
        is_lost = key in record["missing_rows"]
        name = key if is_lost else row["list_id"]
        version = lists.setdefault(name, {"id": row["list_id"], "headers": list(cells), "rows": []})
        rows[key] = list(lists).index(name), len(version["rows"]), 0 if is_lost else None
        version["rows"].append((0, row["name"], row["count"], [cells[each] for each in version["headers"]]))
    return record | {"lists": list(lists.values()), "rows": rows}
