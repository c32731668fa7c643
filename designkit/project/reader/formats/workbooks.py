"""Excel and OpenDocument workbooks, read in a child process with limits of time and memory."""

import io
import json
import re
import zipfile
from datetime import datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from designkit.child_process import TooLarge, TooSlow, run_limited
from designkit.errors import DesignError, place
from designkit.project import limits
from designkit.project.reader.formats.formatting import Formatting, read_formatting


class Worksheet(NamedTuple):
    name: str
    hidden: bool
    rows: list[list[str]]
    too_wide: list[int]  # the rows that had cells past the limit of columns
    formatting: Formatting


_TOO_LARGE = "The workbook unpacks to more than the limits allow"
_TRIM = "Copy the cards into a new workbook, or save their sheet as CSV."
_READ_AS_BLANK = {
    re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'): (
        "Formulas, such as the one in cell {cell}, have no saved result and were read as blank. "
        "Open the workbook in your spreadsheet and save it."
    ),
    re.compile(rb'<c r="(\w+)"[^<>]* t="e"'): "Errors, such as the one in cell {cell}, were read as blank.",
}


def read_workbook(data: bytes, path: Path) -> tuple[list[Worksheet], list[str]]:
    """Its sheets, and warnings."""
    try:
        result = run_limited(
            _read_as_json, data, seconds=limits.WORKBOOK_SECONDS, memory=limits.WORKBOOK_MEMORY
        )
    except (TooSlow, TooLarge, ValueError):
        cause = f"{_TOO_LARGE}. A stray cell far from the cards can do this."
        raise DesignError(cause, place(path), _TRIM) from None
    answer = json.loads(result)
    if "cause" in answer:
        raise DesignError(answer["cause"], place(path), answer["remedy"])
    sheets = []
    for name, is_hidden, rows, too_wide in answer["sheets"]:
        shown, hidden_rows, struck = answer["formatting"].get(name, ((), (), ()))
        formatting = Formatting(
            {(row, column): text for (row, column), text in shown if text},
            set(hidden_rows),
            {(row, column): text for (row, column), text in struck},
        )
        sheets.append(Worksheet(name, is_hidden, rows, too_wide, formatting))
    return sheets, [f"{place(path)}: {warning}" for warning in answer["warnings"]]


def _read_as_json(data: bytes) -> bytes:
    """This runs in the child."""
    from python_calamine import PasswordError

    answer: dict[str, Any]
    try:
        answer = {"warnings": _inspect(data) if data.startswith(b"PK") else [], "sheets": _sheets(data)}
        answer["formatting"] = {
            name: (list(found.shown.items()), list(found.hidden_rows), list(found.struck.items()))
            for name, found in read_formatting(data).items()
        }
    except DesignError as error:
        answer = {"cause": error.cause, "remedy": error.remedy}
    except PasswordError:
        answer = {"cause": "The workbook has a password.", "remedy": "Save a copy without one."}
    except MemoryError:
        raise
    except BaseException as error:  # the reader's panics are not Exceptions
        if "limit exceeded" in str(error).lower():
            raise
        cause = f"This is damaged, or is not an Excel or OpenDocument workbook ({str(error)[:100]})."
        answer = {"cause": cause, "remedy": "Open it in your spreadsheet, and save it as xlsx or CSV."}
    return json.dumps(answer).encode()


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


def _sheets(data: bytes) -> list[tuple[str, bool, list[list[str]], list[int]]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets, cells, letters = [], 0, 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        height, width = (last + 1 for last in sheet.end or (0, 0))
        cells += height * min(width, limits.COLUMNS)
        if height > limits.ROWS or cells > limits.CELLS:
            cause = f"{_TOO_LARGE}: sheet '{about.name}' reaches row {height:,} and column {width:,}."
            raise DesignError(cause, remedy=_TRIM)
        whole = sheet.to_python(skip_empty_area=False)
        too_wide = [number for number, row in enumerate(whole, 1) if any(row[limits.COLUMNS :])]
        rows = [[_text(cell) for cell in row[: limits.COLUMNS]] for row in whole]
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            # A cell merged downwards belongs to every card beside it.
            for row in rows[top + 1 : bottom + 1] if left < min(width, limits.COLUMNS) else ():
                if any(row):
                    row[left] = rows[top][left]
        letters += sum(len(cell) for row in rows for cell in row)
        if letters > limits.TEXT_BYTES:
            raise DesignError(
                f"{_TOO_LARGE}: {limits.TEXT_BYTES // limits.MEGABYTE} MB of text.", remedy=_TRIM
            )
        sheets.append((about.name, about.visible != SheetVisibleEnum.Visible, rows, too_wide))
    return sheets


def _text(cell: object) -> str:
    """A cell as the spreadsheet shows it by default."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{Decimal(f'{cell:.15g}'):f}" if 1e-20 < abs(cell) < 1e20 else f"{cell:g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return str(cell)
