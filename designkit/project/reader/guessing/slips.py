"""What a spreadsheet strikes out, hides or turns into a date."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from designkit.project.model import column_letter
from designkit.project.reader.formats.grids import CellGrid, tidy_cell
from designkit.project.reader.guessing.notes import ReadingNotes, name_rows, row_ranges
from designkit.project.reader.guessing.tables import Table

_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?([/.-])\d\d?\1(19|20)\d\d|\d\d?(-|\. ?)[^\W\d]{3,4}\.?|[^\W\d]{3}[- ]\d\d", re.I
)
_MONTH = re.compile(r"jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|\d{4}", re.IGNORECASE)
_PAIR = re.compile(r"[+-]?[\dX*]{1,3} ?[/-] ?[+-]?[\dX*]{1,3}")


def without_struck(
    table: Table, grid: CellGrid, name: str | None, keep: set[int], remarks: ReadingNotes
) -> Table:
    """Struck-through text is deleted text, and a card whose name is struck through has been cut."""
    struck = grid.formatting.struck
    if not struck:
        return table
    rows, cut, places = [], [], []
    for row in table.rows:
        left = {h: struck[at] for h in row.filled if (at := (row.number, table.columns[h])) in struck}
        cells = row.filled | {header: tidy_cell(re.sub("  +", " ", text)) for header, text in left.items()}
        cells = {header: cell for header, cell in cells.items() if cell}
        if row.number in keep:
            rows.append(row)
        elif not cells or (name in left and name not in cells):
            cut.append(row.number)
        else:
            rows.append(replace(row, filled=cells))
            places += [f"{column_letter(table.columns[header])}{row.number}" for header in left]
    if cut:
        ranges = row_ranges(cut)
        said = f"Struck through, and so left out: {name_rows(cut)}."
        remarks.warn(f"{said} If that is wrong, say --keep-rows {ranges} (if right, --skip-rows).", 0)
    if places:
        remarks.other_left_out.append(
            f"struck-through text in {', '.join(places[:8])}{', …' * (len(places) > 8)}"
        )
    return replace(table, rows=rows)


def warn_of_slips(grid: CellGrid, rows: Iterable[int], remarks: ReadingNotes) -> None:
    """`rows` are those that were read as cards. A filter hides rows too, so a hidden row is still a card."""
    rows = set(rows)
    if hidden := rows & grid.formatting.hidden_rows:
        verb, them = ("is", "it") if len(hidden) == 1 else ("are", "them")
        said = f"{name_rows(hidden).capitalize()} {verb} hidden, and {verb} read all the same."
        remarks.warn(f"{said} To leave {them} out, say --skip-rows {row_ranges(hidden)}", 0)
    _warn_of_dates(grid, sorted(rows), remarks)


def _warn_of_dates(grid: CellGrid, rows: list[int], remarks: ReadingNotes) -> None:
    """A spreadsheet makes a date of `1/2` or `2-3`, and leaves `0/4` alone."""
    dates, pairs = defaultdict(list), {}
    for row in rows:
        for column, cell in enumerate(grid.rows[row - 1]):
            if 2 < len(cell) < 11 and (cell[0].isdecimal() or cell[-1].isdecimal()):
                if _PAIR.fullmatch(cell):
                    pairs[column] = cell
                elif _DATE.fullmatch(cell) and _MONTH.search(cell):
                    dates[column].append(row)
    for column in sorted(dates.keys() & pairs.keys()):
        first, *more = dates[column]
        also = f" So it is in {name_rows(more)}." if more else ""
        remarks.warn(
            f"'{grid.rows[first - 1][column]}' is a date among cells such as '{pairs[column]}'.{also} "
            "Spreadsheets make a date of 1/2: format the column as text, and type it again.",
            first,
            column,
        )
