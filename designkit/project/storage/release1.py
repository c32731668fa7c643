"""Recognising by their content the outputs that no manifest lists, as release 1 wrote them.

`in_own_folder` is true under output/GAME, where the path already tells which game a file was made for.
"""

import csv
import html
import io
import re
from contextlib import suppress
from pathlib import Path

from designkit.errors import DesignError
from designkit.project.files import read_bytes, safe_name
from designkit.project.limits import OUTPUT_BYTES
from designkit.project.model import Project

QUANTITIES = "quantities.csv"
# The chunks that release 1 wrote: 8-bit colour, 300 dpi, and the data at once, compressed at level 1.
_PNG_START = re.compile(
    rb"\x89PNG\r\n\x1a\n\0\0\0\rIHDR.{8}\x08[\x02\x06]\0\0\0.{4}"
    rb"\0\0\0\tpHYs\0\0\.#\0\0\.#\x01.{4}(.{4})IDATx\x01",
    re.DOTALL,
)
_PNG_FRAME = 78  # bytes of such a file that are not its data


def is_output(path: Path, project: Project, in_own_folder: bool) -> bool:
    """Whether this is a PDF or a report of this game."""
    data = _content(path)
    title = _pdf_title(data) if data.startswith(b"%PDF-") else _report_title(data)
    if title is None:
        return False
    titles = {project.title, *(words.get(project.title, project.title) for words in project.words.values())}
    starts = tuple(f"{title}{end}" for title in titles for end in (": ", " ("))
    return in_own_folder or title == "Calibration" or title.startswith(starts)


def exported_files(folder: Path, export: str, project: Project, in_own_folder: bool) -> list[Path]:
    """The files of this game's whole export of this kind."""
    if export == "tts":
        saved = folder / f"{project.name}.json"
        if not re.match(rb'\{\n "SaveName": .*,\n "ObjectStates": \[', _content(saved)):
            return []
        sheets = [
            path for side in ("faces", "backs") for path in folder.glob(f"{project.name}-[0-9]*-{side}.png")
        ]
        return [saved, *filter(_is_image, [saved.with_suffix(".png"), *sheets])]
    names = {safe_name(design.label).casefold() for design in project.designs}
    files = []
    for table in (folder / QUANTITIES, *folder.glob(f"*/{QUANTITIES}")) if export == "images" else ():
        rows = _quantities(table)
        images = [table.parent / name for name in dict.fromkeys(name for row in rows for name in row if name)]
        # The table names no game. It is taken as this game's if at least half of its cards still are.
        fronts = [front.casefold().removesuffix(".png") for front, _ in rows]
        known = sum(front in names or front.rpartition("-")[0] in names for front in fronts)
        is_deck = table.parent == folder or table.parent.name in (safe_name(c.id) for c in project.lists)
        if in_own_folder or (is_deck and 2 * known >= len(fronts)):
            images = list(filter(_is_image, images))
            files += [table, *images] if images or (rows and in_own_folder) else []
    return files


def is_loose_image(path: Path) -> bool:
    """Whether this is an image of an export with --only, which wrote no table of quantities."""
    home = path.parent.parent if path.parent.name == "backs" else path.parent
    listed = {(home / name).as_posix().casefold() for row in _quantities(home / QUANTITIES) for name in row}
    return _is_image(path) and path.as_posix().casefold() not in listed


def _content(path: Path) -> bytes:
    try:
        return read_bytes(path, OUTPUT_BYTES)
    except DesignError:
        return b""


def _is_image(path: Path) -> bool:
    data = _content(path)
    found = _PNG_START.match(data)
    return found is not None and int.from_bytes(found[1]) + _PNG_FRAME == len(data)


def _quantities(path: Path) -> list[tuple[str, str]]:
    """The front and the back in each row."""
    with suppress(ValueError, csv.Error):
        header, *rows = csv.reader(_content(path).decode("utf-8-sig").splitlines())
        if header == ["front", "back", "count"]:
            return [(front, back) for front, back, _ in rows]
    return []


def _pdf_title(data: bytes) -> str | None:
    from pypdf import PdfReader

    # A viewer that saves notes adds a second table of objects, or writes its own name as the producer.
    if data.count(b"startxref") != 1 or not data.rstrip().endswith(b"%%EOF"):
        return None
    with suppress(Exception):  # a foreign PDF can fail in any way
        about = PdfReader(io.BytesIO(data), strict=True).metadata
        if about and about.title:
            undated = "ReportLab" in (about.producer or "") and "20000101" in (about.creation_date_raw or "")
            joined = about.producer == "pypdf" and ": " in about.title and len(about) == 2
            # A later PDF is known too, for a folder that was copied without its hidden files.
            return about.title if undated or joined or about.producer == "designkit" else None
    return None


def _report_title(data: bytes) -> str | None:
    title = re.match(rb"<!doctype html>.{,200}?<title>([^<]*)</title>", data, re.DOTALL)
    if title and b"Made with designkit.</footer>" in data[-200:]:
        return html.unescape(title[1].decode(errors="replace"))
    return None
