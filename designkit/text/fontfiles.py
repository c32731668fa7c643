"""Font files: which family, weight and slope each holds, and loading them."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from designkit.errors import DesignError, place
from designkit.graphics.digests import content_digest
from designkit.graphics.font import Font, open_font

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff")


class FontFile(NamedTuple):
    path: Path
    family: str
    weight: int = 400
    italic: bool = False
    weights: tuple[int, int] | None = None  # the range of a variable font
    digest: str = ""  # of a designer's file, so that it is read again when it changes
    number: int = 0  # in a collection


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Font parsers fail on a damaged file in every possible way."""
    logging.getLogger("fontTools").setLevel(logging.CRITICAL)
    try:
        yield
    except Exception as error:
        remedy = "Use a TrueType or OpenType font whose licence allows embedding."
        raise DesignError(f"this font cannot be used ({error})", place(path), remedy) from error


def describe(path: Path) -> FontFile:
    with _reading(path):
        digest = content_digest(path)
    return _describe(path, digest)


@lru_cache(maxsize=512)
def _describe(path: Path, digest: str) -> FontFile:
    from fontTools.ttLib import TTFont

    with _reading(path), path.open("rb") as file:
        font = TTFont(file, fontNumber=0, lazy=True)
        axes = font["fvar"].axes if "fvar" in font else []
        return FontFile(
            path,
            family=font["name"].getBestFamilyName() or path.stem,
            weight=font["OS/2"].usWeightClass if "OS/2" in font else 400,
            italic=bool(font["head"].macStyle & 2),
            weights=next(((int(a.minValue), int(a.maxValue)) for a in axes if a.axisTag == "wght"), None),
            digest=digest,
        )


def fonts_in(folder: Path) -> list[FontFile]:
    found = []
    for path in sorted(folder.glob("*")):
        if path.suffix.lower() in FONT_SUFFIXES and not path.is_symlink():
            with suppress(DesignError, OSError):  # a damaged neighbour matters only once it is asked for
                found.append(describe(path))
    return found


@lru_cache(maxsize=128)
def load_font(file: FontFile, weight: int) -> Font:
    with _reading(file.path):
        source = _unpacked(file.path.read_bytes()) if file.digest else file.path
        version = file.digest[:8] or str(file.path.stat().st_size)
        return open_font(source, version, weight if file.weights else None, file.number)


def _unpacked(data: bytes) -> bytes:
    """A WOFF file's font, which HarfBuzz cannot read while it is compressed."""
    if not data.startswith(b"wOF"):
        return data
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(data), recalcTimestamp=False)
    font.flavor = None
    font.save(output := io.BytesIO())
    return output.getvalue()
