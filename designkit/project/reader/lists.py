"""One sheet as a card list."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from textwrap import shorten

from designkit.errors import DesignError
from designkit.project import limits
from designkit.project.model import CardList, Design, Reading, TableLayout, column_names
from designkit.project.numbers import (
    ShownNumber,
    cell_value,
    decimal_marks,
    is_ambiguous,
    is_series,
    parse_range,
)
from designkit.project.reader.counts import read_count
from designkit.project.reader.formats.grids import CellGrid, check_size
from designkit.project.reader.guessing.cells import (
    is_file,
    is_formula_error,
    is_machine_text,
    is_no_text,
    is_sentence,
)
from designkit.project.reader.guessing.key_columns import key_columns
from designkit.project.reader.guessing.notes import ReadingNotes, name_rows
from designkit.project.reader.guessing.rows import card_rows
from designkit.project.reader.guessing.slips import warn_of_slips, without_struck
from designkit.project.reader.guessing.tables import find_tables
from designkit.project.roles import ROLES, headers_named


class NoCardsError(DesignError):
    @classmethod
    def at(cls, where: str) -> "NoCardsError":
        remedy = "It needs a row of headers, such as name, count and text, and then a row for each card."
        return cls("There are no cards in it.", where, remedy)


@dataclass(frozen=True)
class _Entry:
    """A card's row, before its cells are parsed."""

    row: int
    cells: Mapping[str, str]
    section: str
    layout: TableLayout


def read_list(grid: CellGrid, reading: Reading, list_id: str) -> CardList:
    where = grid.origin.place()
    check_size(sum(map(bool, grid.rows)) * max(map(len, grid.rows), default=0), limits.CELLS, "cells", where)
    remarks = ReadingNotes(grid.origin, list(grid.guesses), list(grid.warnings))
    entries, layouts, name, count = _joined_tables(grid, reading, remarks)
    if not entries:
        raise NoCardsError.at(where)
    headers = tuple(dict.fromkeys(header for layout in layouts for header in layout.columns))
    check_size(len(headers) * len(entries), limits.CELLS, "cells", where)

    starts = [layout.header_row for layout in layouts if layout.header_row]
    remarks.guesses += [
        f"header{'s' * (len(starts) > 1)} in {name_rows(starts)}" if starts else "no header",
        f"names in '{name}'" if name else "no column of names",
        f"counts in '{count}'" if count else "no counts, so one of each",
    ]
    decimal, is_sure = _decimal_mark(entries, reading, remarks)
    counts = [_count(entry, count, decimal if is_sure else None, remarks) for entry in entries]
    _warn_of_errors(entries, count, remarks)
    warn_of_slips(grid, (entry.row for entry in entries), remarks)
    cards = CardList(
        id=list_id,
        origin=grid.origin,
        headers=headers,
        designs=(),
        name_column=name,
        count_column=count,
        guesses=tuple(remarks.guesses),
        left_out=tuple(remarks.left_out()),
        warnings=remarks.told_once(),
        layouts=tuple(layouts),
        decimal=decimal,
        reading=reading,
    )
    return replace(cards, designs=tuple(_designs(cards, grid, entries, counts)))


def _joined_tables(
    grid: CellGrid, reading: Reading, remarks: ReadingNotes
) -> tuple[list[_Entry], list[TableLayout], str | None, str | None]:
    """The cards of all the sheet's tables, and the headers of their names and counts."""
    keep, skip = (_row_numbers(text, len(grid.rows)) for text in (reading.keep_rows, reading.skip_rows))
    entries: list[_Entry] = []
    layouts: list[TableLayout] = []
    name = count = None
    for table in find_tables(grid, reading, keep, skip, remarks):
        own_name, own_count = key_columns(table, reading, not layouts, remarks)
        table = without_struck(table, grid, own_name, keep, remarks)
        rows = list(card_rows(table, own_name, own_count, keep, remarks))
        if not rows:
            continue
        name, count = name or own_name, count or own_count
        # A later table's names and counts go under the first one's headers.
        swaps = {own: first for own, first in ((own_name, name), (own_count, count)) if own and first}
        swaps |= {first: own for own, first in swaps.items() if first not in swaps}
        kept = {*table.titled, *swaps, *(header for row, _ in rows for header in row.filled)}
        columns = {swaps.get(header, header): at for header, at in table.columns.items() if header in kept}
        width = max(map(len, grid.rows[max(table.header_row - 1, 0) : table.rows[-1].number]))
        layouts.append(TableLayout(table.header_row, columns, width))
        for row, section in rows:
            cells = {swaps.get(header, header): cell for header, cell in row.filled.items()}
            entries.append(_Entry(row.number, cells, section, layouts[-1]))
    return entries, layouts, name, count


def _row_numbers(text: str | None, last: int) -> set[int]:
    numbers: set[int] = set()
    for part in str(text).split(",") if text else ():
        span = parse_range(part.replace("-", "..").replace("–", ".."))
        numbers.update(range(int(span.low or 1), int(min(span.high or last, last)) + 1))
    return numbers


def _decimal_mark(entries: Sequence[_Entry], reading: Reading, remarks: ReadingNotes) -> tuple[str, bool]:
    """The list's decimal mark, and whether it is certain."""
    origin = remarks.origin
    if reading.decimal is not None:
        mark = {"comma": ",", "point": ".", "dot": "."}.get(reading.decimal, reading.decimal)
        if mark not in (",", "."):
            raise DesignError(f"'{mark}' is not a decimal mark.", origin.place(), "Give comma or point.")
        return mark, True
    marks = decimal_marks({cell for entry in entries for cell in entry.cells.values()})
    is_sure = len(marks) == 1
    mark = marks.pop() if is_sure else "," if origin.separator == ";" else "."
    doubts = ((entry, h, cell) for entry in entries for h, cell in entry.cells.items() if is_ambiguous(cell))
    # A workbook's own numbers always come with a point.
    if not is_sure and (doubt := next((d for d in doubts if origin.sheet is None or "," in d[2]), None)):
        entry, header, cell = doubt
        other = "comma" if mark == "." else "point"
        text = f"Rules see '{cell}' as {cell_value(cell, mark)}. If that is wrong, say --decimal {other}."
        remarks.warn(text, entry.row, entry.layout.columns[header])
    if mark == "," and is_sure:
        remarks.guesses.append("decimal comma")
    return mark, is_sure


def _count(entry: _Entry, header: str | None, decimal: str | None, remarks: ReadingNotes) -> int:
    if header is None or header not in entry.cells:
        return 1
    cell, column = entry.cells[header], entry.layout.columns[header]
    try:
        count = read_count(cell, decimal)
    except DesignError as error:
        raise DesignError(error.cause, remarks.origin.place(entry.row, column), error.remedy) from None
    if count is None:
        remarks.warn(f"The count '{cell[:60]}' is not a number, so it counts as 1.", entry.row, column)
    return 1 if count is None else count


def _warn_of_errors(entries: Sequence[_Entry], count: str | None, remarks: ReadingNotes) -> None:
    remedy = (
        "Mend the formula. For text that starts with + or -, format the column as text, and type it again."
    )
    for entry in entries:
        for header, cell in entry.cells.items():
            if header != count and is_formula_error(cell):
                text = f"'{cell}' is a spreadsheet's error. {remedy}"
                remarks.warn(text, entry.row, entry.layout.columns[header])


def _designs(cards: CardList, grid: CellGrid, entries: list[_Entry], counts: list[int]) -> Iterator[Design]:
    headers, name, count = cards.headers, cards.name_column, cards.count_column
    names = column_names(headers)
    has_sections = "section" not in names and any(entry.section for entry in entries)
    # Beside 2,3,4 a cell of 3,4 is a series too, and no decimal.
    series = {header for entry in entries for header, cell in entry.cells.items() if is_series(cell)}
    prose = {header for entry in entries[:200] for header, cell in entry.cells.items() if is_sentence(cell)}
    prose = prose.union(headers_named(f"{ROLES['text']} {ROLES['flavour']}", headers)) - {name}
    for entry, copies in zip(entries, counts, strict=True):
        cells = {header: entry.cells.get(header, "") for header in headers}
        for header, cell in entry.cells.items() if grid.formatting.shown else ():
            shown = grid.formatting.shown.get((entry.row, entry.layout.columns[header])) or cell
            if shown != cell and header != count:
                cells[header] = ShownNumber(shown, cell)
        parsed = {
            header: cell if header in series and "," in cell else cell_value(cell, cards.decimal)
            for header, cell in entry.cells.items()
        }
        texts = {key: "" if h in prose and is_no_text(cells[h]) else cells[h] for key, h in names.items()}
        values = {key: parsed.get(header) for key, header in names.items()}
        if has_sections:
            texts["section"], values["section"] = entry.section, entry.section or None
        title = cells[name] if name else _stand_in_name(cells, count)
        yield Design(title, copies, entry.row, cards.id, cells, texts, values)


def _stand_in_name(cells: Mapping[str, str], count: str | None) -> str:
    """Reports and selectors need a name even where the cards have none."""
    own = [cell[:200] for header, cell in cells.items() if cell and header != count]
    stems = [PurePosixPath(cell.replace("\\", "/")).stem for cell in own if is_file(cell)]
    words = " ".join([*(cell for cell in own if not is_machine_text(cell)), *stems[:1]] or own)
    short = shorten(words, 40, placeholder="…")
    return short if short != "…" else words[:39] + "…"
