"""Finding the tables in a sheet: their headers, their columns, and the rows below them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from designkit.errors import DesignError
from designkit.source.grids import Grid
from designkit.source.model import Origin, Reading, column_key, column_letter
from designkit.source.numbers import count_value, is_number
from designkit.source.vocabulary import count_rank, is_key_header, is_usual_header, name_rank

Cells = Sequence[str]
Numbered = tuple[int, Cells]

_LOOK_AHEAD = 60  # rows in which to look for the first header
_FILE = re.compile(r"\.(png|jpe?g|svg|gif|webp)$|^https?://", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]
    after_gap: bool

    @property
    def filled(self) -> dict[str, str]:
        return {header: cell for header, cell in self.cells.items() if cell}


@dataclass
class Table:
    origin: Origin
    header_row: int  # 0 for none
    columns: dict[str, int]
    rows: list[Row]

    def column(self, header: str) -> list[str]:
        """Its filled cells."""
        return [row.cells[header] for row in self.rows if row.cells[header]]


@dataclass
class Remarks:
    """What the designer should know of how a sheet was read."""

    guesses: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    rows_left_out: dict[int, str] = field(default_factory=dict)
    columns_left_out: list[str] = field(default_factory=list)


def is_file(cell: str) -> bool:
    return bool(_FILE.search(cell))


def is_comment(cell: str) -> bool:
    """It starts with `//` or `#`, and is no number, colour or spreadsheet's error."""
    return cell.startswith(("#", "//")) and not re.fullmatch(r"# ?\d*|#[\da-fA-F]{3,8}|#[A-Z/0]+[!?]?", cell)


def find_tables(
    grid: Grid, reading: Reading, keep: set[int], skip: set[int], remarks: Remarks
) -> list[Table]:
    rows = [row for row in _within(grid, reading.columns) if any(row[1])]
    remarks.rows_left_out |= {number: "skipped as asked" for number, _ in rows if number in skip}
    rows = [row for row in rows if row[0] not in skip]
    if not rows:
        return []
    start = (
        _first_header(rows[:_LOOK_AHEAD], grid.origin, remarks) if reading.header is None else reading.header
    )
    header = dict(rows).get(start, ())
    if start and not header:
        remedy = "Give the row that holds the columns' names, or 0 if there is none."
        raise DesignError(f"Row {start} is empty, so it cannot be the header.", grid.origin.place(), remedy)
    remarks.rows_left_out |= {number: "above the header" for number, _ in rows if number < start}
    below = [row for row in rows if row[0] > start]
    return [_table(grid, *part, reading, remarks) for part in _split((start, header), below, keep, remarks)]


def _within(grid: Grid, columns: str | None) -> Iterator[Numbered]:
    if columns is None:
        return enumerate(grid.rows, 1)
    letters = [column_letter(index) for index in range(26 * 27)]
    ends = re.split(r":|\.\.|-", columns.upper().replace(" ", ""))
    if len(ends) != 2 or not set(ends) <= set(letters):
        raise DesignError(
            f"'{columns}' is not a range of columns.", grid.origin.place(), "Write it like A:F."
        )
    first, last = sorted(map(letters.index, ends))
    return enumerate(([""] * first + list(row[first : last + 1]) for row in grid.rows), 1)


def _filled(cells: Cells) -> int:
    return sum(map(bool, cells))


def _is_sure_header(cells: Cells) -> bool:
    known = sum(map(is_usual_header, set(cells)))
    return (
        known >= 2
        and any(map(is_key_header, cells))
        and not any(cell.endswith(":") for cell in cells[:1] if any(map(is_number, cells)))
    )


def _first_header(rows: list[Numbered], origin: Origin, remarks: Remarks) -> int:
    for index, (number, cells) in enumerate(rows):
        if _is_sure_header(cells) and not (
            is_comment(cells[0]) and not is_usual_header(cells[0].lstrip("#/ "))
        ):
            # A row of labels over groups of columns has fewer cells than the header under it.
            under = rows[index + 1][1] if index + 1 < len(rows) else ()
            if not (_is_sure_header(under) and _filled(under) > _filled(cells)):
                return number

    plain = [row for row in rows if not is_comment(row[1][0])] or rows
    sizes = sorted(_filled(cells) for _, cells in plain)
    usual = sizes[len(sizes) * 2 // 3]
    wide = [row for row in plain if _filled(row[1]) * 2 > usual]
    named = (row for row in wide[:5] if any(map(is_key_header, row[1])) and _filled(row[1]) >= usual)
    number, cells = next(named, wide[0])
    down = [row[1][0] for row in wide]
    if len(cells) > 2 and any(map(name_rank, down[:2])) and any(map(count_rank, down)):
        remedy = "Give each card a row: copy the table, then Paste Special with Transpose."
        raise DesignError("The cards run across the sheet, one to a column.", origin.place(number), remedy)
    if any(map(is_key_header, cells)) or sum(map(is_usual_header, cells)) * 2 > _filled(cells):
        return number
    if _is_like_cards(cells, [row[1] for row in wide if row[0] > number]):
        counts = next((index for index, cell in enumerate(cells) if cell.isdecimal()), None)
        names = next(
            (i for i, cell in enumerate(cells) if cell and not is_number(cell) and not is_file(cell)), 0
        )
        flags = f"--header 0 --name-column {column_letter(names)}"
        flags += "" if counts is None else f" --count-column {column_letter(counts)}"
        remedy = (
            f"Add a row that names the columns, or say which is which, such as: {flags}\n"
            f"If this row is the header after all, say --header {number}."
        )
        raise DesignError(
            "The list has no header: its first row looks like a card.", origin.place(number), remedy
        )
    if not any(map(is_usual_header, cells)):
        remarks.warnings.append(
            f"{origin.place(number)}: This row was taken for the header. "
            f"If it is a card, say --header 0; if not, --header {number}."
        )
    return number


def _is_like_cards(cells: Cells, below: list[Cells]) -> bool:
    for index, cell in enumerate(cells):
        column = [row[index] for row in below if index < len(row)]
        if cell and (is_number(cell) or is_file(cell) or column.count(cell) > 1):
            return True
    return False


def _split(
    header: Numbered, rows: list[Numbered], keep: set[int], remarks: Remarks
) -> Iterator[tuple[Numbered, list[Numbered]]]:
    """Each header with the rows under it."""
    body: list[Numbered] = []
    last, keys = header[0], [cell.casefold() for cell in header[1]]
    for number, cells in rows:
        apart = number > last + 1 or (bool(body) and _filled(body[-1][1]) == 1)
        last = number
        if number in keep:
            body.append((number, cells))
        elif len(cells) == len(keys) and [cell.casefold() for cell in cells] == keys:
            remarks.rows_left_out[number] = "the header again"
        elif _starts_table(cells, header[1], apart):
            yield header, body
            header, body, keys = (number, cells), [], [cell.casefold() for cell in cells]
        else:
            body.append((number, cells))
    yield header, body


def _starts_table(cells: Cells, header: Cells, apart: bool) -> bool:
    if _filled(cells) < 2 or any(count_value(cell) is not None for cell in cells):
        return False
    pairs = [(cell.casefold(), above.casefold()) for cell, above in zip(cells, header, strict=False)]
    if not apart:
        same = sum(cell == above and is_key_header(cell) for cell, above in pairs)
        return same > 1 or (any(map(name_rank, cells)) and any(map(count_rank, cells)))
    echoes = sum(len(above) > 2 and above in cell and len(cell) <= len(above) + 2 for cell, above in pairs)
    return echoes > 1 or _is_sure_header(cells) or (_is_echo(cells, header))


def _is_echo(cells: Cells, header: Cells) -> bool:
    """Short one-word cells, one of which is the name's header with a letter or two added."""
    names = [above.casefold() for above in header if name_rank(above) > 1]
    return all(len(cell.split()) == 1 for cell in cells) and any(
        cell.casefold() in (name, cell[0].casefold() + name, name + cell[-1])
        for cell in cells
        for name in names
    )


def _table(grid: Grid, header: Numbered, body: list[Numbered], reading: Reading, remarks: Remarks) -> Table:
    start, titles = header
    used = {index for _, cells in (header, *body) for index, cell in enumerate(cells) if cell}
    titles = [" ".join(title.split()) for title in titles] + [""] * (max(used, default=0) + 1 - len(titles))
    if start and reading.columns is None:
        used -= _side_notes(sorted(used), titles, grid.origin, start, remarks)
    above = grid.rows[start - 2] if start > 1 and remarks.rows_left_out.get(start - 1) else ()
    columns = _name_columns(sorted(used), titles, above)

    rows, last = [], start
    for number, cells in body:
        if start and grid.widths and len(cells) > grid.widths[start - 1] and len(cells) - 1 in used:
            if not is_comment(cells[0]):
                remarks.warnings.append(
                    f"{grid.origin.place(number)}: The row has more cells than the header. "
                    f"If a cell holds a '{grid.origin.separator}', put it in quotes."
                )
        row = {title: cells[index] if index < len(cells) else "" for title, index in columns.items()}
        if any(row.values()):
            rows.append(Row(number, row, after_gap=number > last + 1))
            last = number
    return Table(grid.origin, start, columns, rows)


def _side_notes(used: list[int], titles: Cells, origin: Origin, row: int, remarks: Remarks) -> set[int]:
    """The columns that an empty one sets apart from the cards, and that have no headers of their own."""
    blocks = [[index for _, index in run] for _, run in groupby(enumerate(used), lambda at: at[1] - at[0])]
    named = [block for block in blocks if any(name_rank(titles[index]) > 1 for index in block)]
    if len(named) > 1 and len({tuple(titles[index] for index in block[:2]) for block in named}) == 1:
        spans = [f"{column_letter(block[0])}:{column_letter(block[-1])}" for block in named]
        remedy = f"Put one under the other, or choose one: --columns {spans[0]}, or a [[cards]] with columns for each."
        raise DesignError(
            f"Tables stand side by side, in columns {' and '.join(spans)}.", origin.place(row), remedy
        )
    main = named[0] if named else max(blocks, key=lambda block: _filled([titles[index] for index in block]))
    notes: set[int] = set()
    for block in blocks:
        heads = [titles[index] for index in block]
        if block is not main and (not any(heads) or is_number(heads[-1]) and len(heads) == 2):
            notes.update(block)
    remarks.columns_left_out += map(column_letter, sorted(notes))
    return notes


def _name_columns(used: list[int], titles: Cells, above: Cells) -> dict[str, int]:
    """A header of its own for each column. A repeated one takes the label above it, or else a number."""
    times = Counter(titles)
    labels = [index for index, label in enumerate(above) if label]
    columns: dict[str, int] = {}
    for index in used:
        title = titles[index] or f"Column {column_letter(index)}"
        label = next((above[at] for at in reversed(labels) if at <= index), "")
        if titles[index] and times[title] > 1 and len(labels) > 1 and column_key(label):
            title = f"{label} {title}"
        unique, number = title, 1
        while unique in columns or (number > 1 and unique in times):
            number += 1
            unique = f"{title} {number}"
        columns[unique] = index
    return columns
