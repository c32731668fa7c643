"""Finding the tables in a sheet: their headers, their columns, and the rows below them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from designkit.errors import DesignError
from designkit.project import limits
from designkit.project.model import Origin, Reading, column_key, column_letter
from designkit.project.numbers import is_number
from designkit.project.reader.formats.formatting import COLUMN_INDEXES
from designkit.project.reader.formats.grids import CellGrid, check_size
from designkit.project.reader.guessing.header_names import is_total, is_usual_header, name_rank, names_deck
from designkit.project.reader.guessing.headers import (
    Cells,
    Numbered,
    filled,
    first_header,
    is_comment,
    starts_table,
)
from designkit.project.reader.guessing.notes import ReadingNotes, name_columns, name_rows, runs

_MOST_SPILLED = 8  # cells past the header that unquoted commas in a text could explain


@dataclass(frozen=True)
class TableRow:
    number: int
    filled: dict[str, str]  # by header
    after_gap: bool

    def __getitem__(self, header: str | None) -> str:
        return self.filled.get(header or "", "")


@dataclass(frozen=True)
class Table:
    origin: Origin
    header_row: int  # 0 for none
    columns: dict[str, int]
    titled: set[str]  # the columns whose header was written, and not made up
    rows: list[TableRow]

    def column(self, header: str) -> list[str]:
        """Its filled cells."""
        return [row.filled[header] for row in self.rows if header in row.filled]


def find_tables(
    grid: CellGrid, reading: Reading, keep: set[int], skip: set[int], remarks: ReadingNotes
) -> Iterator[Table]:
    rows = [row for row in _within(grid, reading.columns) if any(row[1])]
    remarks.rows_left_out |= {number: "skipped as asked" for number, _ in rows if number in skip}
    rows = [row for row in rows if row[0] not in skip]
    if not rows:
        return
    start = first_header(rows, remarks) if reading.header is None else reading.header
    header = dict(rows).get(start, ())
    if start and not header:
        remedy = "Give the row that holds the columns' names, or 0 if there is none."
        raise DesignError(f"Row {start} is empty, so it cannot be the header.", grid.origin.place(), remedy)
    if (start or rows[0][0]) in grid.too_wide and reading.columns is None and all(header[-20:]):
        check_size(limits.COLUMNS + 1, limits.COLUMNS, "columns", grid.origin.place())
    remarks.rows_left_out |= {number: "above the header" for number, _ in rows if number < start}
    below = [row for row in rows if row[0] > start]
    for index, (head, body) in enumerate(_split((start, header), below, keep, remarks), 1):
        check_size(index, limits.TABLES, "tables", grid.origin.place(head[0]))
        if body:
            yield _table(grid, head, body, reading, remarks)
        else:
            remarks.rows_left_out[head[0]] = "a header with no cards under it"


def _within(grid: CellGrid, columns: str | None) -> Iterator[Numbered]:
    if columns is None:
        return enumerate(grid.rows, 1)
    ends = re.split(r":|\.\.|-", columns.upper().replace(" ", ""))
    if len(ends) != 2 or not set(ends) <= set(COLUMN_INDEXES):
        raise DesignError(
            f"'{columns}' is not a range of columns.", grid.origin.place(), "Write it like A:F."
        )
    first, last = sorted(COLUMN_INDEXES[end] for end in ends)
    return enumerate(
        ([""] * first + list(row[first : last + 1]) if row[first:] else () for row in grid.rows), 1
    )


def _split(
    header: Numbered, rows: list[Numbered], keep: set[int], remarks: ReadingNotes
) -> Iterator[tuple[Numbered, list[Numbered]]]:
    """Each header with the rows under it."""
    body: list[Numbered] = []
    last, first = header
    for number, cells in rows:
        apart = number > last + 1 or (bool(body) and filled(body[-1][1]) == 1)
        last = number
        if number in keep or not first:
            body.append((number, cells))
        elif len(cells) == len(header[1]) and list(map(str.casefold, cells)) == list(
            map(str.casefold, header[1])
        ):
            remarks.rows_left_out[number] = "the header again"
        elif starts_table(cells, first, apart):
            yield header, body
            header, body = (number, cells), []
        else:
            body.append((number, cells))
    yield header, body


def _table(
    grid: CellGrid, header: Numbered, body: list[Numbered], reading: Reading, remarks: ReadingNotes
) -> Table:
    start, typed = header
    used = {index for _, cells in (header, *body) for index, cell in enumerate(cells) if cell}
    titles = [" ".join(title.split()) for title in typed] + [""] * (max(used) + 1 - len(typed))
    if start and reading.columns is None:
        strays = _strays(used, titles, body)
        notes = _side_notes(runs(used - strays), titles, body)
        used -= strays | notes
        columns_of = {
            index: ["".join(cells[index : index + 1]) for _, cells in body] for index in sorted(used)
        }
        columns_of = {at: each for at, each in columns_of.items() if any(each) and titles[at]}
        _refuse_side_by_side(columns_of, titles, grid.origin.place(start))
        if ranges := _unequal_tables(runs(used), columns_of):
            remarks.warn(
                f"Columns {' and '.join(ranges)} stand apart and end in different rows, but each row was "
                "read as one card. If they are tables of their own, read one at a time: "
                f"--columns {ranges[0]} (if not, --columns A:{column_letter(max(used))}).",
                start,
            )
        left_out = {"notes beside the table": notes, "stray cells under no header": strays}
        remarks.other_left_out += [f"{name_columns(each)} ({why})" for why, each in left_out.items() if each]
    far = [number for number, _ in body if number in grid.too_wide]
    if far and reading.columns is None:
        limit = column_letter(limits.COLUMNS - 1)
        remarks.other_left_out.append(f"cells past column {limit} in {name_rows(far)}")
    above = grid.rows[start - 2] if start - 1 in remarks.rows_left_out else ()
    columns = _name_columns(sorted(used), titles, above)
    headers = {index: title for title, index in columns.items()}

    rows, last = [], start
    for number, cells in body:
        row = {headers[index]: cell for index, cell in enumerate(cells) if cell and index in headers}
        if row:
            rows.append(TableRow(number, row, after_gap=number > last + 1))
            last = number
        spills = start and grid.widths and len(cells) > grid.widths[start - 1] and len(cells) - 1 in used
        if spills and not is_comment(cells[0]):
            separator = grid.origin.separator
            remarks.warn(
                f"The row is longer than the header. If a cell holds {separator!r}, quote it.", number
            )
    return Table(
        grid.origin, start, columns, {title for index, title in headers.items() if titles[index]}, rows
    )


def _strays(used: set[int], titles: Cells, body: list[Numbered]) -> set[int]:
    """Columns past the last header that few rows reach, as when a cell is dragged or pasted across."""
    last = max(index for index, title in enumerate(titles) if title)
    beyond = {index for index in used if index > last}
    rows = [cells[last + 1 :] for _, cells in body if len(cells) > last + 1]
    is_dragged = len(beyond) > 2 and all(len(set(cells) - {""}) == 1 < filled(cells) for cells in rows)
    if is_dragged or (len(beyond) > _MOST_SPILLED and len(rows) <= max(1, len(body) // 5)):
        return beyond
    reached = Counter(index for cells in rows for index, cell in enumerate(cells, last + 1) if cell)
    return {index for index in beyond if index > last + _MOST_SPILLED and reached[index] * 2 <= len(body)}


def _refuse_side_by_side(columns: dict[int, list[str]], titles: Cells, where: str) -> None:
    """A row across several tables is no card. `columns` has the cells of each filled column."""
    tables = _repeated_tables(columns, titles) or _decks(columns, titles)
    if len(tables) > 1:
        ranges = list(map(_letters, tables))
        raise DesignError(
            f"Tables stand side by side, in columns {' and '.join(ranges)}.",
            where,
            f"Put each on a sheet of its own, or read one at a time: --columns {ranges[0]}\n"
            f'To read them all, give each a [[cards]] in game.toml, with columns = "{ranges[0]}" and so on.\n'
            "If each row is one card after all, say "
            f"--columns {_letters(list(columns))}",
        )


def _letters(columns: list[int]) -> str:
    return f"{column_letter(columns[0])}:{column_letter(columns[-1])}"


def _unequal_tables(blocks: list[list[int]], columns: dict[int, list[str]]) -> list[str]:
    """Blocks of columns that each start with a list of names, where those lists differ in length."""
    lengths = {}
    for block in (block for block in blocks if len(block) > 1 and block[0] in columns):
        names = list(takewhile(bool, columns[block[0]]))
        if 1 < len(set(names)) == filled(columns[block[0]]) and not any(map(is_number, names)):
            lengths[_letters(block)] = len(names)
    return list(lengths) if len(set(lengths.values())) > 1 else []


def _repeated_tables(columns: dict[int, list[str]], titles: Cells) -> list[list[int]]:
    """Tables that repeat their headers, though each may call its names by a word of its own."""
    order, heads = list(columns), [titles[index].casefold() for index in columns]
    repeated = [head for head, times in Counter(heads).items() if times > 1]
    if not repeated:
        return []
    anchor = next((head for head in repeated if name_rank(head) > 1), repeated[0])
    starts = [at - heads.index(anchor) for at, head in enumerate(heads) if head == anchor]
    spans = [slice(start, end) for start, end in pairwise([*starts, len(heads)])]
    tables, blocks = [order[span] for span in spans], [heads[span] for span in spans]
    if min(map(len, tables)) < 2:
        return []
    is_apart = all(after[0] - before[-1] > 1 for before, after in pairwise(tables))
    has_names = name_rank(anchor) > 1
    if all(block == blocks[0] for block in blocks):
        return tables if any(map(is_usual_header, heads)) else []
    if has_names:
        return tables if is_apart or all(len(set(block) & set(blocks[0])) > 2 for block in blocks) else []
    # `Hero, Power, Villain, Power`. In `Name, Cost, Upgrade, Cost` the second part belongs to the first.
    have_own_names = all(
        block[0] not in repeated
        and set(repeated) <= set(block)
        and (is_apart or name_rank(block[0]) < 2)
        and not any(map(is_number, columns[table[0]]))
        for block, table in zip(blocks, tables, strict=True)
    )
    return tables if have_own_names else []


def _decks(columns: dict[int, list[str]], titles: Cells) -> list[list[int]]:
    """Columns of words, each a deck: their headers say so, or they are lists of unequal length."""
    heads = [titles[index] for index in columns]
    if (
        len(heads) < 2
        or any(map(is_usual_header, heads))
        or any(all(map(is_number, filter(None, c))) for c in columns.values())
    ):
        return []
    lengths = [filled(cells) for cells in columns.values()]
    are_lists = all(all(cells[:length]) for cells, length in zip(columns.values(), lengths, strict=True))
    is_ragged = are_lists and 1 < min(lengths) < max(lengths)
    # An unfinished list is ragged too, but its first column is the longest, and its headers are singular.
    is_unfinished = lengths[0] == max(lengths) and not all(h.lower().endswith("s") for h in heads)
    has_blanks = any("___" in cell for cells in columns.values() for cell in cells)
    are_decks = all(map(names_deck, heads)) or (is_ragged and (has_blanks or not is_unfinished))
    return [[index] for index in columns] if are_decks else []


def _side_notes(blocks: list[list[int]], titles: Cells, body: list[Numbered]) -> set[int]:
    """The columns, set apart by an empty one, that lack headers or have rows of their own."""
    named = [block for block in blocks if any(name_rank(titles[index]) > 1 for index in block)]
    main = named[0] if named else max(blocks, key=lambda block: filled([titles[index] for index in block]))

    no_cards = [cells for _, cells in body if not any(cells[main[0] : main[-1] + 1])]

    def is_notes(block: list[int]) -> bool:
        heads = [titles[index] for index in block]
        if heads[:2] == [titles[index] for index in main[:2]]:  # a second table
            return False
        labels = [cells[block[0]] for cells in no_cards if main[0] < block[0] < len(cells)]
        runs_on = bool(named) and any(
            label and not is_number(label) and not is_total(label) for label in labels
        )
        return not any(heads) or (len(heads) == 2 and is_number(heads[1])) or (runs_on and len(block) <= 4)

    return {index for block in blocks if block is not main and is_notes(block) for index in block}


def _name_columns(used: list[int], titles: Cells, above: Cells) -> dict[str, int]:
    """A header of its own for each column. A repeated one takes the label above it, or else a number."""
    times = Counter(titles)
    labels = [index for index, label in enumerate(above) if label]
    columns: dict[str, int] = {}
    for index in used:
        title = titles[index] or f"Column {column_letter(index)}"
        label = next((above[at] for at in reversed(labels) if at <= index), "")
        if titles[index] and times[title] > 1 and len(labels) > 1 and column_key(label):
            title = f"{' '.join(label.split())} {title}"
        unique, number = title, 1
        while unique in columns or (unique != titles[index] and unique in times):
            number += 1
            unique = f"{title} {number}"
        columns[unique] = index
    return columns
