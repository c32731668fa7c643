"""Writing changes into the designer's own files, and leaving every other byte as it was."""

import re
import tomllib
from collections.abc import Callable, Iterable, MutableMapping
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, place
from designkit.project.changes.in_memory import Change, apply_changes, inline_toml, modes_with, option_target
from designkit.project.model import CardList, Design, Project, by_players, column_letter
from designkit.project.numbers import count_value
from designkit.project.reader.formats import decoding, delimited
from designkit.project.reader.formats.grids import text_grid
from designkit.project.reader.lists import read_list
from designkit.project.storage.user_files import read_unchanged, save_edits

Edits = dict[tuple[int, int], str]  # (row, column) -> the new cell


def write_changes(project: Project, changes: Iterable[Change], mode: str | None = None) -> list[Path]:
    """Save changes to a game as it was loaded. Nothing is written unless all of them can be."""
    changes = list(changes)
    after = apply_changes(project, changes, mode)
    edited = [(old, new) for old, new in zip(project.lists, after.lists, strict=True) if _edits(old, new)]
    if edited or after.modes != project.modes:
        refuse_example(project)
    _refuse_workbooks(edited)

    digests = {old.path: old.origin.digest for old, _ in edited}
    files = {path: read_unchanged(path, known) for path, known in digests.items()}
    for old, new in edited:
        files[old.path] = _edited_list(files[old.path], old, new)
    if after.modes != project.modes and (path := project.settings_path):
        digests[path] = project.settings_digest
        options = [change for change in changes if change.kind == "option"]
        files[path] = _edited_settings(read_unchanged(path, digests[path]), path, after, options, mode)
    return save_edits(files, digests)


def refuse_example(project: Project) -> None:
    if project.bundled:
        remedy = f"Make it your own first: designkit new my-{project.name} --from {project.name}"
        raise DesignError(
            f"{project.title} is an example that comes with designkit, and stays as it is.", remedy=remedy
        )


def _edits(old: CardList, new: CardList, spell_out: bool = False) -> Edits:
    """The cells to write. With `spell_out`, every blank count becomes a 1."""
    edits: Edits = {}
    pairs = list(zip(old.designs, new.designs, strict=True))
    recounted = any(before.count != after.count for before, after in pairs)
    for before, after in pairs:
        layout = old.layout_of(before)
        cells = {header: cell for header, cell in after.cells.items() if cell != before.cells[header]}
        if old.count_column and old.count_column in layout.columns:
            if spell_out and not after.cells[old.count_column]:
                cells[old.count_column] = "1"
        elif recounted:
            cells.pop(old.count_column or "", None)
            edits[before.row, layout.width] = str(after.count)
            edits[layout.header_row, layout.width] = "Count" if old.headers[0][0].isupper() else "count"
        for header, cell in cells.items():
            if header not in layout.columns:
                cause = f"The table that holds {before.label} has no column '{header}'."
                raise DesignError(cause, old.place(before), "Add the column first.")
            edits[before.row, layout.columns[header]] = cell
    return edits


def _refuse_workbooks(edited: list[tuple[CardList, CardList]]) -> None:
    foreign = [(old, new) for old, new in edited if old.origin.sheet is not None or old.origin.address]
    if not foreign:
        return
    lines = []
    for old, new in foreign:
        sheet = f"sheet '{old.origin.sheet}', " if old.origin.sheet else ""
        names = {design.row: f" ({design.label})" for design in old.designs}
        for (row, column), cell in sorted(_edits(old, new).items()):
            # A new column's blanks count as 1, so there is no need to type those.
            if row and (old.count_column or cell != "1"):
                lines.append(f"  {sheet}cell {column_letter(column)}{row}{names.get(row, '')}: {cell}")
    origin = foreign[0][0].origin
    if origin.address:
        cause, then = "A Google Sheet is never written.", "Change these in the sheet, then use --refresh:"
    else:
        cause, then = (
            "A workbook is never written, since it could lose its formatting.",
            "Change these in it:",
        )
    raise DesignError(cause, origin.address or place(origin.path), "\n".join([then, *lines]))


def _edited_list(data: bytes, old: CardList, new: CardList) -> bytes:
    """The file with its new cells, once it is proved to read back as the changed list."""
    if any(row == 0 for row, _ in _edits(old, new)):
        remedy = "Add a column of counts, and name it with --count-column."
        raise DesignError("The list has neither a header nor counts.", place(old.path), remedy)
    # Filling the last blank count would turn cards that have only a name into headings.
    for spell_out in (False, True):
        edited = _with_cells(data, old, _edits(old, new, spell_out))
        try:
            again = read_list(text_grid(edited, old.path, old.reading), old.reading, old.id)
        except DesignError:
            continue
        if _rows_and_counts(again.designs) == _rows_and_counts(new.designs):
            return edited
    raise DesignError(
        "With this change the list would be read differently, so nothing was written.",
        place(old.path),
        "Label any row of totals 'Total', name the column of counts 'count', and try again.",
    )


def _rows_and_counts(designs: Iterable[Design]) -> list[tuple[int, int]]:
    return [(design.row, design.count) for design in designs]


def _with_cells(data: bytes, cards: CardList, edits: Edits) -> bytes:
    text, encoding = decoding.decode(data, cards.path, cards.reading.encoding)
    separator = cards.origin.separator or ","
    records = list(delimited.records(text, separator))
    for (row, column), cell in edits.items():
        fields = records[row - 1].fields
        all_quoted = all(field.strip().startswith('"') for field in fields if field)
        fields += [""] * (column + 1 - len(fields))
        fields[column] = _field(fields[column], cell, separator, all_quoted)
    edited = delimited.preamble(text)[0] + "".join(
        separator.join(record.fields) + record.end for record in records
    )
    return _encoded(edited, text, data, encoding, cards.path)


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
    try:
        if decoding.encode(text, encoding) == data:
            return decoding.encode(edited, encoding)
    except UnicodeError:
        pass
    raise DesignError(
        f"The change cannot be saved in the file's encoding, {encoding}.", place(path), "Save it as UTF-8."
    )


def edited_toml(data: bytes, path: Path, edit: Callable[[str], str]) -> bytes:
    """The file after an edit of its text, in its own encoding."""
    text, encoding = decoding.decode(data, path)
    body = text.lstrip(decoding.BOM)
    try:
        edited = edit(body)
        tomllib.loads(edited)
    except ValueError as error:
        raise DesignError(f"It cannot be edited: {error}.", place(path), "Change it by hand.") from None
    return _encoded(text[: len(text) - len(body)] + edited, text, data, encoding, path)


def _edited_settings(
    data: bytes, path: Path, after: Project, changes: list[Change], mode: str | None
) -> bytes:
    import tomlkit

    def edit(text: str) -> str:
        document: Any = tomlkit.parse(text)
        for key in dict.fromkeys(option_target(change)[0] for change in changes):
            for each in modes_with(after, key, mode):
                own = document.get("modes", {}).get(each.name, {}).get("options", {})
                _set_option(own if key in own else document["options"], key, each.options[key])
        return str(document.as_string())

    return edited_toml(data, path, edit)


def _set_option(table: MutableMapping[str, Any], key: str, value: Any) -> None:
    import tomlkit

    old = table.get(key)
    if by_players(value) and isinstance(old, dict) and set(old) <= set(map(str, value)):
        for players, each in value.items():
            _set_option(old, str(players), each)
    elif old != value:
        table[key] = tomlkit.value(inline_toml(value))
