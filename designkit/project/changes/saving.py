"""Writing changes into the designer's own files, and leaving every other byte as it was."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from operator import methodcaller
from pathlib import Path
from typing import Any

import tomlkit

from designkit.errors import DesignError, place
from designkit.project.changes.in_memory import Change, apply_changes
from designkit.project.changes.option_lines import played_options, with_options
from designkit.project.loading import read_back
from designkit.project.model import CardList, Project, column_letter
from designkit.project.numbers import count_value
from designkit.project.reader.formats import decoding, delimited
from designkit.project.settings.parsing import card_entries
from designkit.project.storage.user_files import read_unchanged, save_edits
from designkit.project.workspace import SETTINGS
from designkit.shell import command_line

Edits = dict[tuple[int, int], str]  # (row, column) -> the new cell


def write_changes(project: Project, changes: Iterable[Change], mode: str | None = None) -> list[Path]:
    """Save changes to a game as it was loaded."""
    return save_game(project, apply_changes(project, changes, mode))


def save_game(saved: Project, changed: Project) -> list[Path]:
    """Write the cells and options in which `changed` differs: all, if they read back rightly, or none."""
    edited = [(old, new) for old, new in zip(saved.lists, changed.lists, strict=True) if _edits(old, new)]
    if not edited and changed.modes == saved.modes:
        return []
    refuse_example(saved)
    _refuse_workbooks(edited, has_options=changed.modes != saved.modes)
    digests = {old.path: old.origin.digest for old, _ in edited}
    files = {path: read_unchanged(path, known) for path, known in digests.items()}
    for old, new in edited:
        files[old.path] = _with_cells(files[old.path], old, _edits(old, new))
    counted = [old for old, new in edited if saved.settings_path and _gains_refused_counts(old, new)]

    def edit_settings(text: str) -> str:
        text = with_options(text, saved, changed) if changed.modes != saved.modes else text
        for cards in counted:
            text = edited_entries([cards], methodcaller("update", count=_count_header(cards)), text)
        return text

    if counted or changed.modes != saved.modes:
        files |= edited_settings(saved, edit_settings)
    if saved.settings_path:
        digests[saved.settings_path] = saved.settings_digest
    _check_read_back(saved, changed, files)
    return save_edits(files, digests)


def _gains_refused_counts(old: CardList, new: CardList) -> bool:
    """Whether it gains a column of counts, which `count = "none"` would keep from being read."""
    has_none = (old.reading.count_column or "").lower() == "none"
    return has_none and any(a.count != b.count for a, b in zip(old.designs, new.designs, strict=True))


def _count_header(cards: CardList) -> str:
    return "Count" if cards.headers[0][0].isupper() else "count"


def _check_read_back(saved: Project, changed: Project, files: Mapping[Path, bytes]) -> None:
    cause = "With this change the game would be read differently, so nothing was written."
    try:
        again = read_back(saved, files)
    except DesignError as error:
        raise DesignError(f"{cause}\n{error.cause}", error.place, error.remedy) from None
    if list(map(played_options, again.modes)) != list(map(played_options, changed.modes)):
        raise DesignError(cause, place(again.settings_path or ""), "Change it by hand.")
    for old, new, read in zip(saved.lists, changed.lists, again.lists, strict=True):
        if not _reads_as(old, new, read):
            remedy = "Label any row of totals 'Total', name the column of counts 'count', and try again."
            if not _edits(old, new):
                remedy = f"The list '{old.id}' reads this file too. Change both, or give each its own file."
            raise DesignError(cause, place(old.path), remedy)


def _reads_as(old: CardList, new: CardList, read: CardList) -> bool:
    rows = {design.row: design for design in read.designs}
    for before, after in zip(old.designs, new.designs, strict=True):
        if (found := rows.pop(before.row, None)) is None:
            # Once every other card has a count, a row with only a name is known to be a heading.
            if before is after and list(filter(None, before.cells.values())) == [before.name]:
                continue
            return False
        kept = (h for h in old.layout_of(before).columns if after.cells.get(h) == before.cells.get(h))
        if found.count != after.count or any(found.cells.get(h) != before.cells.get(h) for h in kept):
            return False
    return not rows


def refuse_example(project: Project) -> None:
    if project.unpacked:
        kept = f"{place(project.unpacked.source)}@{project.version}"
        copy = command_line("new", f"{project.name}-again", "--from", kept)
        cause = f"Version {project.version} of {project.title} stays as it was kept."
        raise DesignError(cause, remedy=f"To go on from it, copy it out: {copy}")
    if project.bundled:
        remedy = f"Make it your own first: designkit new my-{project.name} --from {project.name}"
        raise DesignError(
            f"{project.title} is an example that comes with designkit, and stays as it is.", remedy=remedy
        )


def _edits(old: CardList, new: CardList) -> Edits:
    edits: Edits = {}
    for before, after in zip(old.designs, new.designs, strict=True):
        layout = old.layout_of(before)
        cells = {header: cell for header, cell in after.cells.items() if cell != before.cells[header]}
        if before.count != after.count and old.count_column not in layout.columns:
            cells.pop(old.count_column or "", None)  # in a new column, the other cards' blanks count as 1
            edits[before.row, layout.width] = str(after.count)
            edits[layout.header_row, layout.width] = _count_header(old)
        for header, cell in cells.items():
            if header not in layout.columns:
                cause = f"The table that holds {before.label} has no column '{header}'."
                raise DesignError(cause, old.place(before), "Add the column first.")
            edits[before.row, layout.columns[header]] = cell
    return edits


def _refuse_workbooks(edited: list[tuple[CardList, CardList]], has_options: bool) -> None:
    foreign = [(old, new) for old, new in edited if old.origin.sheet is not None or old.origin.address]
    if not foreign:
        return
    lines = []
    for old, new in foreign:
        sheet = f"sheet '{old.origin.sheet}', " if old.origin.sheet else ""
        names = {design.row: f" ({design.label})" for design in old.designs}
        for (row, column), cell in sorted(_edits(old, new).items()):
            if row:
                lines.append(f"  {sheet}cell {column_letter(column)}{row}{names.get(row, '')}: {cell}")
    others = [old.path.name for old, _ in edited if old.origin.sheet is None and not old.origin.address]
    if others := others + [SETTINGS] * has_options:
        lines.append(f"Nothing was written, so these are still to be changed too: {', '.join(others)}.")
    origin = foreign[0][0].origin
    if origin.address:
        cause, then = "A Google Sheet is never written.", "Change these in the sheet, then use --refresh:"
    else:
        cause, then = (
            "A workbook is never written, since it could lose its formatting.",
            "Change these in it:",
        )
    raise DesignError(cause, origin.address or place(origin.path), "\n".join([then, *lines]))


def _with_cells(data: bytes, cards: CardList, edits: Edits) -> bytes:
    if any(row == 0 for row, _ in edits):
        remedy = "Add a column of counts, and name it with --count-column."
        raise DesignError("The list has neither a header nor counts.", place(cards.path), remedy)
    text, encoding = decoding.decode(data, cards.path, cards.reading.encoding)
    separator = cards.origin.separator or ","
    records = list(delimited.records(text, separator))
    for (row, column), cell in edits.items():
        fields = records[row - 1].fields
        all_quoted = all(field.strip().startswith('"') for field in fields if field)
        fields += [""] * (column + 1 - len(fields))
        fields[column] = _field(fields[column], cell, separator, all_quoted)
    return _encoded(delimited.joined(text, records, separator), text, data, encoding, cards.path)


def _field(old: str, cell: str, separator: str, all_quoted: bool) -> str:
    """The new cell in the old one's style: its quotes, its padding, the `x` of `3x`."""
    if (
        cell.isdecimal()
        and count_value(delimited.unquote(old)) is not None
        and re.fullmatch(r"[^\d+-]*\d+([.,]0)?\D*", old)
    ):
        return re.sub(r"\d+", cell, old, count=1)
    body = old.strip(" ")
    quoted = delimited.quote(cell, separator, always=body.startswith('"') if body else all_quoted)
    return old.replace(body, quoted, 1) if body else old + quoted


def _encoded(edited: str, text: str, data: bytes, encoding: str, path: Path) -> bytes:
    with suppress(UnicodeError):
        if text.encode(encoding) == data:
            return edited.encode(encoding)
    raise DesignError(
        f"The change cannot be saved in the file's encoding, {encoding}.", place(path), "Save it as UTF-8."
    )


def edited_entries(lists: Sequence[CardList], edit: Callable[[Any], None], text: str) -> str:
    """After an edit of each table `[cards]` that names one of these lists."""
    document = tomlkit.parse(text)
    document.setdefault("cards", tomlkit.table())
    for index in {cards.entry for cards in lists}:
        edit(card_entries(document)[index])
    return document.as_string()


def edited_settings(project: Project, edit: Callable[[str], str], start: str = "") -> dict[Path, bytes]:
    """game.toml after an edit of its text, in its own encoding and line ends. A new one begins as `start`."""
    path = project.settings_path or project.folder / SETTINGS
    data = read_unchanged(path, project.settings_digest) if project.settings_path else start.encode()
    text, encoding = decoding.decode(data, path)
    body = text.lstrip(decoding.BOM)
    is_crlf = 0 < body.count("\r\n") == body.count("\n")
    try:
        edited = edit(body.replace("\r\n", "\n")).replace("\n", "\r\n") if is_crlf else edit(body)
    except ValueError as error:
        raise DesignError(f"It cannot be edited: {error}.", place(path), "Change it by hand.") from None
    return {path: _encoded(text[: len(text) - len(body)] + edited, text, data, encoding, path)}
