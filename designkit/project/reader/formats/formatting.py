"""What a workbook's formatting says beyond its values: number formats, hidden rows, struck-through text."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from posixpath import join, normpath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from designkit.project import limits
from designkit.project.model import column_letter

Cell = tuple[int, int]  # its row from 1, and its column from 0

COLUMN_INDEXES = {column_letter(index): index for index in range(limits.COLUMNS)}

# Excel's numbered formats. Those for currencies and short dates depend on the reader's country.
_BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?",
    13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM",
    20: "h:mm", 21: "h:mm:ss", 37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss",
}  # fmt: skip
_HIDDEN = re.compile(rb'<(?:\w+:)?row [^<>]*hidden="(?:1|true)"')
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:%s:1.0}%s"


@dataclass
class Formatting:
    """Of one sheet."""

    shown: dict[Cell, str] = field(default_factory=dict)  # numbers and dates, as the sheet shows them
    hidden_rows: set[int] = field(default_factory=set)
    struck: dict[Cell, str] = field(default_factory=dict)  # with the text that is not struck through


def read_formatting(data: bytes) -> dict[str, Formatting]:
    """By sheet. Formatting that cannot be read is passed over, since the values are whole without it."""
    try:
        if not data.startswith(b"PK"):
            return dict(_of_xls(data))
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.namelist()
            return dict(_of_ods(archive) if "content.xml" in parts else _of_xlsx(archive))
    except MemoryError:
        raise
    except Exception:
        return {}


def _formatted(number: float, code: str, from_1904: bool) -> str:
    """Without the padding by which accounts line up; "" for a format that cannot be applied."""
    from xlfmt import format_value  # type: ignore[import-untyped]

    try:
        return " ".join(str(format_value(number, code, date1904=from_1904)).split())
    except (ValueError, ArithmeticError):
        return ""


def _is_struck(font: Element | None) -> bool:
    strike = None if font is None else font.find("{*}strike")
    return strike is not None and strike.get("val") not in ("0", "false")


def _unstruck(text: Element, in_struck_cell: bool) -> str | None:
    """What is left of a text in several fonts; None if nothing is struck."""
    runs = [
        (
            run.findtext("{*}t", ""),
            in_struck_cell if (font := run.find("{*}rPr")) is None else _is_struck(font),
        )
        for run in text.iterfind("{*}r")
    ] or [("", in_struck_cell)]
    return "".join(words for words, cut in runs if not cut) if any(cut for _, cut in runs) else None


def _of_xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[str, Formatting]]:
    def part(name: str) -> bytes:
        return archive.read(name) if name in archive.namelist() else b"<none/>"

    styles, book = (ElementTree.fromstring(part(f"xl/{name}.xml")) for name in ("styles", "workbook"))
    codes = _BUILT_IN | {
        int(own.attrib["numFmtId"]): own.attrib["formatCode"]
        for own in styles.iterfind("{*}numFmts/{*}numFmt")
        if own.attrib["formatCode"].lower() not in ("general", "@")
    }
    fonts = list(map(_is_struck, styles.iterfind("{*}fonts/{*}font")))
    formats, struck = {}, set()
    for number, xf in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        if code := codes.get(int(xf.get("numFmtId", 0))):
            formats[str(number)] = code
        if any(fonts[int(xf.get("fontId", 0)) :][:1]):
            struck.add(str(number))
    texts = part("xl/sharedStrings.xml")
    shared = ElementTree.fromstring(texts).findall("{*}si") if struck or b"strike" in texts else []
    from_1904 = any(each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr"))
    links = {
        e.get("Id"): e.get("Target", "") for e in ElementTree.fromstring(part("xl/_rels/workbook.xml.rels"))
    }

    for tab in book.iterfind("{*}sheets/{*}sheet"):
        link = next(value for key, value in tab.attrib.items() if key.endswith("}id"))
        sheet, found = part(normpath(join("/xl", links[link])).lstrip("/")), Formatting()
        if not (formats or struck or shared or b"strike" in sheet or _HIDDEN.search(sheet)):
            continue
        for at, cell in _xlsx_cells(sheet, found.hidden_rows):
            style, kind, value = cell.get("s", "0"), cell.get("t", "n"), cell.findtext("{*}v")
            if kind == "n" and value and style in formats:
                found.shown[at] = _formatted(float(value), formats[style], from_1904)
            text = (
                shared[int(value)] if kind == "s" and value and shared else next(cell.iterfind("{*}is"), cell)
            )
            if (left := _unstruck(text, style in struck)) is not None:
                found.struck[at] = left
        yield tab.attrib["name"], found


def _xlsx_cells(sheet: bytes, hidden_rows: set[int]) -> Iterator[tuple[Cell, Element]]:
    """The cells that hold something. Hidden rows are added to the set on the way."""
    number = 0
    for _, row in ElementTree.iterparse(io.BytesIO(sheet)):
        if row.tag.endswith("}row"):
            number, column = int(row.get("r", number + 1)), -1
            if row.get("hidden") in ("1", "true"):
                hidden_rows.add(number)
            for cell in row:
                letters = cell.get("r", "").rstrip("0123456789")
                column = COLUMN_INDEXES.get(letters, limits.COLUMNS) if letters else column + 1
                if len(cell):
                    yield (number, column), cell
            row.clear()


def _of_ods(archive: zipfile.ZipFile) -> Iterator[tuple[str, Formatting]]:
    """OpenDocument stores each number with the text that it shows."""
    content = ElementTree.fromstring(archive.read("content.xml"))
    struck = {
        style.get(_ODF % ("style", "name"))
        for style in content.iterfind(".//{*}style")
        if any(each.get(_ODF % ("style", "text-line-through-style"), "none") != "none" for each in style)
    }

    def repeats(element: Element, what: str) -> int:
        return int(element.get(_ODF % ("table", f"number-{what}-repeated"), 1))

    def is_struck(element: Element) -> bool:
        return any(key.endswith("}style-name") and name in struck for key, name in element.attrib.items())

    def unstruck(text: Element) -> str:
        inner = "".join(unstruck(each) + (each.tail or "") for each in text)
        return "" if is_struck(text) else (text.text or " " * text.tag.endswith("}s")) + inner

    for table in content.iterfind(".//{*}spreadsheet/{*}table"):
        found, top = Formatting(), 1
        for row in table.iterfind(".//{*}table-row"):
            rows = range(top, min(top + repeats(row, "rows"), limits.ROWS + 1))
            top, left = top + repeats(row, "rows"), 0
            if row.get(_ODF % ("table", "visibility"), "visible") != "visible":
                found.hidden_rows.update(rows)
            for cell in row:
                columns = range(left, min(left + repeats(cell, "columns"), limits.COLUMNS))
                left += repeats(cell, "columns")
                if (text := cell.find("{*}p")) is None:
                    continue
                places = [(number, column) for number in rows for column in columns]
                if cell.get(_ODF % ("office", "value-type")) not in ("string", "boolean", None):
                    found.shown |= dict.fromkeys(places, " ".join("".join(text.itertext()).split()))
                if any(map(is_struck, cell.iter())):
                    lines = () if is_struck(cell) else cell.iterfind("{*}p")
                    found.struck |= dict.fromkeys(places, "\n".join(map(unstruck, lines)))
        yield table.get(_ODF % ("table", "name"), ""), found


def _of_xls(data: bytes) -> Iterator[tuple[str, Formatting]]:
    import xlrd  # type: ignore[import-untyped]

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, logfile=io.StringIO(), ragged_rows=True
    )
    codes: dict[int, str] = defaultdict(str, _BUILT_IN)
    codes |= {key: each.format_str for key, each in book.format_map.items() if key >= 164}
    for sheet in book.sheets():
        found = Formatting(hidden_rows={row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden})
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                style = book.xf_list[cell.xf_index]
                code = codes[style.format_key]
                is_number = cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE)
                if is_number and code.lower() not in ("", "general", "@"):
                    found.shown[row + 1, column] = _formatted(cell.value, code, bool(book.datemode))
                fonts = {0: style.font_index, **dict(sheet.rich_text_runlist_map.get((row, column), ()))}
                runs = [
                    (a, b) for a, b in pairwise([*fonts, None]) if not book.font_list[fonts[a]].struck_out
                ]
                if len(runs) < len(fonts):
                    found.struck[row + 1, column] = "".join(cell.value[start:end] for start, end in runs)
        yield sheet.name, found
