"""Warnings about what a spreadsheet hides, strikes out or turns into a date."""

import re
from collections import defaultdict
from collections.abc import Iterable

from designkit.project.model import column_letter
from designkit.project.reader.formats.grids import CellGrid
from designkit.project.reader.guessing.notes import ReadingNotes, name_rows, row_ranges

_DATE = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?([/.-])\d\d?\1(19|20)\d\d|\d\d?(-|\. ?)[^\W\d]{3,4}\.?|[^\W\d]{3}[- ]\d\d", re.I
)
_MONTH = re.compile(r"jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|\d{4}", re.IGNORECASE)
_PAIR = re.compile(r"[+-]?[\dX*]{1,3} ?[/-] ?[+-]?[\dX*]{1,3}")


def warn_of_slips(
    grid: CellGrid, rows: Iterable[int], name_column: int | None, remarks: ReadingNotes
) -> None:
    """`rows` are those that were read as cards."""
    rows = set(rows)
    formatting = grid.formatting
    struck = sorted(
        at for at in formatting.struck if at[0] in rows and "".join(grid.rows[at[0] - 1][at[1] :][:1])
    )
    cut = {row for row, column in struck if column == name_column}
    for found, state in ((rows & formatting.hidden_rows, "hidden"), (cut, "struck through")):
        if found:
            verb, them = ("is", "it") if len(found) == 1 else ("are", "them")
            said = f"{name_rows(found).capitalize()} {verb} {state}, and {verb} read all the same."
            remarks.warn(f"{said} To leave {them} out, say --skip-rows {row_ranges(found)}", 0)
    if others := [f"{column_letter(column)}{row}" for row, column in struck if row not in cut]:
        cells = ", ".join(others[:8]) + ", …" * (len(others) > 8)
        remarks.warn(f"Struck-through text in {cells} prints as plain text. Delete what is not wanted.", 0)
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
