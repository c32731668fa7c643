"""The draft on disk, so that it outlasts the program."""

import hashlib
import os
from dataclasses import asdict
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.project import cache_folder, read_record, write_record
from designkit.project.reader.formats.google import is_address
from designkit.project.workspace import locate
from designkit.web.preview.draft.edits import DraftEdit, SavedEdit, UnsavedChanges
from designkit.web.preview.draft.rows import RowIndex, RowRecord

VERSION = 1


def draft_path(game: str) -> Path:
    """One file for each game, however its name is typed. Raises if there is no such game."""
    name = game if is_address(game) else os.path.normcase(locate(game)[0].resolve())
    return cache_folder() / "drafts" / f"{hashlib.sha256(os.fsencode(name)).hexdigest()[:32]}.json"


def write_draft(path: Path, draft: UnsavedChanges) -> None:
    if not (draft.edits or draft.history or draft.saves or path.exists()):
        return
    record = {
        "rows": {key: vars(row) for key, row in draft.rows.present.items()},
        "missing_rows": {key: vars(row) for key, row in draft.rows.missing.items()},
        "edits": {key: vars(edit) for key, edit in draft.edits.items()},
        "history": [{key: edit and vars(edit) for key, edit in step.items()} for step in draft.history],
        "saves": {key: asdict(saved) for key, saved in draft.saves.items()},
    }
    write_record(path, VERSION, record)


def read_draft(path: Path) -> UnsavedChanges:
    if (record := read_record(path, VERSION)) is None:
        return UnsavedChanges()
    try:
        rows = ({key: RowRecord(**row) for key, row in record[n].items()} for n in ("rows", "missing_rows"))
        return UnsavedChanges(
            RowIndex(*rows),
            {key: DraftEdit(**edit) for key, edit in record["edits"].items()},
            [{key: edit and DraftEdit(**edit) for key, edit in step.items()} for step in record["history"]],
            {key: SavedEdit(DraftEdit(**s["edit"]), s["replaced"]) for key, s in record["saves"].items()},
        )
    except (LookupError, TypeError, AttributeError):
        raise DesignError("This file is damaged.", place(path)) from None
