"""Any list file as sheets of rows of text, with nothing yet known of headers or cards."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.project import limits
from designkit.project.files import digest, read_bytes
from designkit.project.model import Origin, Reading
from designkit.project.reader.formats import decoding, delimited
from designkit.project.reader.formats.formatting import Formatting

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
LIST_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES, ".txt")

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORMATS = {
    "a web page or XML": re.compile(r"\s*<(!doctype|html|\?xml|table|head|meta)", re.IGNORECASE),
    "JSON": re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    "formatted text (RTF)": re.compile(r"\{\\rtf"),
}
_ACCENTED = re.compile(r"\w{0,12}[^\0-\x7f]\w{0,12}")
_INVISIBLE = "\ufeff\u200b\x1a"


@dataclass(frozen=True)
class CellGrid:
    origin: Origin
    rows: Sequence[Sequence[str]]  # without the blank cells at their ends
    widths: Sequence[int] = ()  # in a text file, how many cells each row has, blank ones too
    hidden: bool = False
    guesses: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    too_wide: Sequence[int] = ()  # the rows that were cut off at the limit of columns
    formatting: Formatting = field(default_factory=Formatting)


def read_grids(path: Path, reading: Reading) -> list[CellGrid]:
    named_workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
    data = read_bytes(path, limits.WORKBOOK_BYTES if named_workbook else limits.TEXT_BYTES)
    if not data.startswith(_WORKBOOK_STARTS):
        return [text_grid(read_bytes(path, limits.TEXT_BYTES) if named_workbook else data, path, reading)]

    from designkit.project.reader.formats.workbooks import read_workbook

    return read_workbook(data, path)


def text_grid(data: bytes, path: Path, reading: Reading) -> CellGrid:
    text, encoding = decoding.decode(data, path, reading.encoding)
    for name, start in _OTHER_FORMATS.items():
        if start.match(text[:1000].lstrip(decoding.BOM)):
            raise DesignError(f"This is {name}, not a card list.", place(path), "Save it as CSV or xlsx.")
    separator = delimited.pick_separator(text, path, reading.separator)

    rows: list[Sequence[str]] = []
    lines, widths, too_wide, cells, where = [], [], [], 0, place(path)
    for record in delimited.records(text, separator):
        # Google Sheets writes tab-separated files without quoting, so there a lone quote is text.
        if record.open_quote and separator != "\t" and not record.fields[0].startswith(("#", "//")):
            remedy = 'Close it, and write a quotation mark inside a quoted cell twice: "a 6"" ruler".'
            raise DesignError("A cell opens a quote that is never closed.", place(path, record.line), remedy)
        filled = len(record.fields)
        while filled and not record.fields[filled - 1]:
            filled -= 1
        if filled > limits.COLUMNS:
            too_wide.append(len(rows) + 1)
            filled = limits.COLUMNS
        cells += filled
        check_size(len(rows) + 1, limits.ROWS if filled else limits.BLANK_ROWS, "rows", where)
        check_size(cells, limits.CELLS, "cells", where)
        rows.append(tidy_row(map(delimited.unquote, record.fields[:filled])))
        lines.append(record.line)
        widths.append(len(record.fields))
    origin = Origin(path, digest(data), encoding=encoding, separator=separator, lines=lines)
    shown = encoding.upper().replace("CP125", "Windows-125").removesuffix("-LE").removesuffix("-BE")
    warnings = []
    # Code pages are told apart by statistics, so show a word by which the designer can judge.
    if not encoding.startswith("utf") and (word := _ACCENTED.search(text)):
        shown += f" (as in '{word[0]}')"
        is_usual = encoding == "cp1252" and data.decode("utf-8", "ignore").isascii()  # no part is UTF-8
        if not (reading.encoding or is_usual):
            warnings.append(
                f"{where}: The file does not say its encoding, and was read as {shown}. Save it as "
                "CSV UTF-8, or name its encoding: --encoding cp1252 is Western European."
            )
    guesses = [shown, f"{delimited.SEPARATORS.get(separator, repr(separator))}-separated"]
    return CellGrid(origin, rows, widths, guesses=guesses, warnings=warnings, too_wide=too_wide)


def check_size(size: int, limit: int, what: str, where: str) -> None:
    if size > limit:
        raise DesignError(f"The list is past the limit of {limit:,} {what}.", where, "Split it, or trim it.")


def tidy_row(cells: Iterable[str]) -> Sequence[str]:
    row = [tidy_cell(cell) for cell in cells]
    while row and not row[-1]:
        row.pop()
    return row or ()


def tidy_cell(cell: str) -> str:
    """Strip padding and invisible characters, and normalise line ends and accents."""
    if "\r" in cell:
        cell = re.sub(r"\r{0,2}\n|\r", "\n", cell)
    return unicodedata.normalize("NFC", cell.replace("\0", "").strip().strip(_INVISIBLE).strip())
