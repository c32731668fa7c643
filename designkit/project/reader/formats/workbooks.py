"""Excel and OpenDocument workbooks, read in a child process with limits of time and memory."""

import io
import pickle
import re
import zipfile
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

from designkit.child_process import TooLarge, TooSlow, run_limited
from designkit.errors import DesignError, place
from designkit.project import limits
from designkit.project.files import digest
from designkit.project.model import Origin
from designkit.project.reader.formats.formatting import Formatting, read_formatting
from designkit.project.reader.formats.grids import CellGrid, tidy_row

_TOO_LARGE = "The workbook unpacks to more than the limits allow"
_TRIM = "Copy the cards into a new workbook, or save their sheet as CSV."
_READ_AS_BLANK = {
    re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'): (
        "Formulas, such as the one in cell {cell}, have no saved result and were read as blank. "
        "Open the workbook in your spreadsheet and save it."
    ),
    re.compile(rb'<c r="(\w+)"[^<>]* t="e"'): "Errors, such as the one in cell {cell}, were read as blank.",
}


def read_workbook(data: bytes, path: Path) -> list[CellGrid]:
    try:
        result = _read_once(data, str(path), place(path), limits.WORKBOOK_SECONDS, limits.WORKBOOK_MEMORY)
    except (TooSlow, TooLarge, ValueError):
        cause = f"{_TOO_LARGE}. A stray cell far from the cards can do this."
        raise DesignError(cause, place(path), _TRIM) from None
    answer: list[CellGrid] | DesignError = pickle.loads(result)
    if isinstance(answer, DesignError):
        raise DesignError(answer.cause, place(path), answer.remedy)
    return answer


@lru_cache(maxsize=2)
def _read_once(data: bytes, path: str, shown: str, seconds: float, memory: int) -> bytes:
    """Saving a setting loads the game several times, and starting a child costs more than all the rest."""
    return run_limited(_read_in_child, data, path, shown, seconds=seconds, memory=memory)


def _read_in_child(data: bytes, path: str, shown: str) -> bytes:
    """The sheets, or the error, pickled."""
    from python_calamine import PasswordError

    try:
        warnings = [f"{shown}: {text}" for text in _inspect(data)] if data.startswith(b"PK") else []
        return pickle.dumps(_sheets(data, Origin(Path(path), digest(data)), warnings))
    except DesignError as error:
        return pickle.dumps(error)
    except PasswordError:
        cause, remedy = "The workbook has a password.", "Save a copy without one."
    except BaseException as error:  # the reader's panics are not Exceptions
        if isinstance(error, MemoryError) or "limit exceeded" in str(error).lower():
            raise
        cause = f"This is damaged, or is not an Excel or OpenDocument workbook ({str(error)[:100]})."
        remedy = "Open it in your spreadsheet, and save it as xlsx or CSV."
    return pickle.dumps(DesignError(cause, remedy=remedy))


def _inspect(data: bytes) -> list[str]:
    """Warnings about what the reader passes over in silence."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
            raise DesignError(f"{_TOO_LARGE}: {limits.UNPACKED_BYTES // limits.MEGABYTE} MB.", remedy=_TRIM)
        warnings = {}
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            sheet = archive.read(name)
            for pattern, warning in _READ_AS_BLANK.items():
                if found := pattern.search(sheet):
                    warnings[pattern] = warning.format(cell=found[1].decode())
    return list(warnings.values())


def _sheets(data: bytes, origin: Origin, warnings: list[str]) -> list[CellGrid]:
    from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets, cells, letters = [], 0, 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        try:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except MergedCellsNotSupported:  # in OpenDocument
            sheet, merged = workbook.get_sheet_by_name(about.name, load_merged_cells=False), []
        height, width = (last + 1 for last in sheet.end or (0, 0))
        cells += height * min(width, limits.COLUMNS)
        if height > limits.ROWS or cells > limits.CELLS:
            cause = f"{_TOO_LARGE}: sheet '{about.name}' reaches row {height:,} and column {width:,}."
            raise DesignError(cause, remedy=_TRIM)
        whole = sheet.to_python(skip_empty_area=False)
        too_wide = [number for number, row in enumerate(whole, 1) if any(row[limits.COLUMNS :])]
        rows = [[_text(cell) for cell in row[: limits.COLUMNS]] for row in whole]
        for (top, left), (bottom, _) in merged:
            # A cell merged downwards belongs to every card beside it.
            for row in rows[top + 1 : bottom + 1] if left < min(width, limits.COLUMNS) else ():
                if any(row):
                    row[left] = rows[top][left]
        letters += sum(len(cell) for row in rows for cell in row)
        if letters > limits.TEXT_BYTES:
            raise DesignError(
                f"{_TOO_LARGE}: {limits.TEXT_BYTES // limits.MEGABYTE} MB of text.", remedy=_TRIM
            )
        own, is_hidden = replace(origin, sheet=about.name), about.visible != SheetVisibleEnum.Visible
        tidied = list(map(tidy_row, rows))
        sheets.append(CellGrid(own, tidied, hidden=is_hidden, warnings=warnings, too_wide=too_wide))
    formats = read_formatting(data)  # last, so that a workbook past the limits is refused first
    return [replace(grid, formatting=formats.get(grid.origin.sheet or "", Formatting())) for grid in sheets]


def _text(cell: object) -> str:
    """A cell as the spreadsheet shows it by default."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{Decimal(f'{cell:.15g}'):f}" if 1e-20 < abs(cell) < 1e20 else f"{cell:g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)
