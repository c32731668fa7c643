"""Font files: which family, weight and slope each holds, and loading them."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from designkit.errors import DesignError, place
from designkit.graphics.digests import content_digest
from designkit.graphics.font import Font, open_font

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff")
_NORMAL_WIDTH = 5


class FontFile(NamedTuple):
    path: Path
    family: str
    weight: int = 400
    italic: bool = False
    weights: tuple[int, int] | None = None  # the range of a variable font
    digest: str = ""  # of a designer's file, so that it is read again when it changes
    number: int = 0  # in a collection


@contextmanager
def reading_font(path: Path) -> Iterator[None]:
    """Font parsers fail on a damaged file in every possible way."""
    logging.getLogger("fontTools").setLevel(logging.CRITICAL)
    try:
        yield
    except Exception as error:
        remedy = "Use a TrueType or OpenType font whose licence allows embedding."
        raise DesignError(f"this font cannot be used ({error})", place(path), remedy) from error


def describe(path: Path) -> FontFile:
    """The plainest of the file's fonts."""
    return _faces(path)[0]


def _faces(path: Path) -> list[FontFile]:
    with reading_font(path):
        return _read_faces(path, content_digest(path))


@lru_cache(maxsize=512)
def _read_faces(path: Path, digest: str) -> list[FontFile]:
    """A collection holds several. Those of normal width come first, and so win over condensed ones."""
    from fontTools.ttLib import TTCollection, TTFont

    def face(number: int, font: Any) -> tuple[int, FontFile]:
        axes, style = font["fvar"].axes if "fvar" in font else [], font.get("OS/2")
        return abs(style.usWidthClass - _NORMAL_WIDTH) if style else 0, FontFile(
            path,
            family=font["name"].getBestFamilyName() or path.stem,
            weight=style.usWeightClass if style else 400,
            italic=bool(font["head"].macStyle & 2 or (style and style.fsSelection & 1)),
            weights=next(((int(a.minValue), int(a.maxValue)) for a in axes if a.axisTag == "wght"), None),
            digest=digest,
            number=number,
        )

    with path.open("rb") as file:
        fonts = TTCollection(file, lazy=True) if file.read(4) == b"ttcf" else [TTFont(file, lazy=True)]
        faces = [face(number, font) for number, font in enumerate(fonts)]
    faces.sort(key=lambda each: (each[0], each[1].italic, abs(each[1].weight - 400)))
    return [each for _, each in faces]


def fonts_in(folder: Path) -> list[FontFile]:
    found: list[FontFile] = []
    for path in sorted(folder.glob("*")):
        if path.suffix.lower() in FONT_SUFFIXES and not path.is_symlink():
            with suppress(DesignError, OSError):  # a damaged neighbour matters only once it is asked for
                found += _faces(path)
    return found


@lru_cache(maxsize=128)
def load_font(file: FontFile, weight: int) -> Font:
    with reading_font(file.path):
        source = _unpacked(file.path.read_bytes()) if file.digest else file.path
        version = file.digest[:8] or str(file.path.stat().st_size)
        return open_font(
            source, f"{version}{file.number or ''}", weight if file.weights else None, file.number
        )


def _unpacked(data: bytes) -> bytes:
    """A WOFF file's font, which HarfBuzz cannot read while it is compressed."""
    if not data.startswith(b"wOF"):
        return data
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(data), recalcTimestamp=False)
    font.flavor = None
    font.save(output := io.BytesIO())
    return output.getvalue()
