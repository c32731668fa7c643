"""Recognising by their content the outputs that no manifest lists, as release 1 wrote them.

`in_own_folder` is true under output/GAME, where the path already tells which game a file was made for.
"""

import csv
import html
import re
from contextlib import closing, suppress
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
        return [saved, *filter(is_image, [saved.with_suffix(".png"), *sheets])]
    names = {safe_name(design.label, marks=False).casefold() for design in project.designs}
    files = []
    for table in (folder / QUANTITIES, *folder.glob(f"*/{QUANTITIES}")) if export == "images" else ():
        rows = _quantities(table)
        images = [table.parent / name for name in dict.fromkeys(name for row in rows for name in row if name)]
        # The table names no game. It is taken as this game's only if all its cards still are.
        fronts = [front.casefold().removesuffix(".png") for front, _ in rows]
        known = all(front in names or front.rpartition("-")[0] in names for front in fronts)
        is_deck = table.parent == folder or table.parent.name in (
            safe_name(c.id, marks=False) for c in project.lists
        )
        if in_own_folder or (is_deck and known):
            images = list(filter(is_image, images))
            files += [table, *images] if images or (rows and in_own_folder) else []
    return files


def _content(path: Path) -> bytes:
    try:
        return read_bytes(path, OUTPUT_BYTES)
    except DesignError:
        return b""


def is_image(path: Path) -> bool:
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
    import pypdfium2

    # A viewer that saves notes adds a second table of objects, or writes its own name as the producer.
    if data.count(b"startxref") != 1 or not data.rstrip().endswith(b"%%EOF"):
        return None
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            about: dict[str, str] = document.get_metadata_dict(skip_empty=True)
    except (pypdfium2.PdfiumError, ValueError):
        return None
    title, producer = about.get("Title", ""), about.get("Producer", "")
    undated = "ReportLab" in producer and "20000101" in about.get("CreationDate", "")
    joined = producer == "pypdf" and ": " in title and len(about) == 2
    # A later PDF is known too, for a folder that was copied without its hidden files.
    return title if title and (undated or joined or producer == "designkit") else None


def _report_title(data: bytes) -> str | None:
    title = re.match(rb"<!doctype html>.{,200}?<title>([^<]*)</title>", data, re.DOTALL)
    if title and b"Made with designkit.</footer>" in data[-200:]:
        return html.unescape(title[1].decode(errors="replace"))
    return None
