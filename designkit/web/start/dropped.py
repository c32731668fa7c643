"""Making a game from files that were dropped on the start page."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from werkzeug.datastructures import FileStorage

from designkit.errors import DesignError, place
from designkit.graphics.images import art_from_bytes
from designkit.project import LIST_SUFFIXES, Reading
from designkit.project.files import ART_SUFFIXES, fold_name, upload_name
from designkit.project.prose import PROSE_SUFFIXES
from designkit.project.starter import start_game
from designkit.project.storage.user_files import save_edits

_KINDS = (
    "Drop one spreadsheet (.xlsx, .ods or .csv), and with it any pictures and your rules as .txt or .md. "
    "Numbers and Word can save those kinds under File > Export or Save As."
)


def game_from_files(name: str, uploads: Sequence[FileStorage], address: str, players: Sequence[int]) -> str:
    """Returns the name of the game's folder. `address` is that of a Google Sheet, in place of a list."""
    files: dict[Path, bytes] = {}
    taken: set[str] = set()
    for upload in uploads:
        path = Path(upload_name(upload.filename or ""))
        if path.suffix.lower() not in (*LIST_SUFFIXES, *PROSE_SUFFIXES, *ART_SUFFIXES):
            raise DesignError("A game cannot be started from this kind of file.", path.name, _KINDS)
        if (folded := fold_name(path.name)) in taken:
            raise DesignError("Two of the files have this name.", path.name, "Rename one, or leave it out.")
        taken.add(folded)
        files[path] = upload.read()
    pictures = [path for path in files if path.suffix.lower() in ART_SUFFIXES]
    for path in pictures:
        art_from_bytes(path, files[path])
    prose = [path for path in files if path.suffix.lower() in PROSE_SUFFIXES]
    lists = [path for path in files if path.suffix.lower() not in (*ART_SUFFIXES, *PROSE_SUFFIXES)]
    if not lists and not address and len(prose) == 1 and prose[0].suffix.lower() in LIST_SUFFIXES:
        lists, prose = prose, []
    if not lists and not address:
        raise DesignError("None of these files is a card list.", remedy=_KINDS)
    for names in ([*map(str, lists), *filter(None, [address])], list(map(str, prose))):
        if len(names) > 1:
            raise DesignError(f"Only one of these can be used: {', '.join(names)}.", remedy=_KINDS)

    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        save_edits({folder / path: files[path] for path in (*lists, *prose)}, {})
        source, rules = address or folder / lists[0], folder / prose[0] if prose else None
        try:
            game = start_game(name, source, Reading(), prose=rules, players=players)["game"]
        except DesignError as error:
            parts = (error.cause, error.place, error.remedy)
            raise DesignError(*(part.replace(place(folder) + os.sep, "") for part in parts)) from None
    save_edits({Path.cwd() / "cards" / game / "art" / path: files[path] for path in pictures}, {})
    return game
