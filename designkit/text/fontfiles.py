"""Font files: what is in them, and plain TrueType copies of those that ReportLab cannot embed."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from designkit.errors import DesignError, place
from designkit.project.cache import remembered

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff")
_RECIPE = 1  # raise it when converted fonts change, so that older ones in the cache are not used


class FontFile(NamedTuple):
    path: Path
    family: str
    weight: int = 400
    italic: bool = False
    weights: tuple[int, int] | None = None  # the range of a variable font
    plain: bool = True  # TrueType outlines in a file of their own
    changed: int = 0  # so that an edited file is read again


def package_folder(name: str) -> Path:
    """Where a font package is installed. Importing it would be slow."""
    spec = find_spec(name)
    if not spec or not spec.origin:
        raise DesignError(f"the package {name} is missing", remedy="Install designkit again.")
    return Path(spec.origin).parent


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Font parsers fail on a damaged file in every possible way."""
    logging.getLogger("fontTools").setLevel(logging.CRITICAL)
    try:
        yield
    except Exception as error:
        remedy = "Use a TrueType or OpenType font whose licence allows embedding."
        raise DesignError(f"this font cannot be used ({error})", place(path), remedy) from error


def describe(path: Path) -> FontFile:
    return _describe(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=512)
def _describe(path: Path, changed: int) -> FontFile:
    from fontTools.ttLib import TTFont

    with reading(path), path.open("rb") as file:
        font = TTFont(file, fontNumber=0, lazy=True)
        axes = font["fvar"].axes if "fvar" in font else []
        return FontFile(
            path,
            family=font["name"].getBestFamilyName() or path.stem,
            weight=font["OS/2"].usWeightClass if "OS/2" in font else 400,
            italic=bool(font["head"].macStyle & 2),
            weights=next(((int(a.minValue), int(a.maxValue)) for a in axes if a.axisTag == "wght"), None),
            plain="glyf" in font and not font.flavor and path.suffix.lower() != ".ttc",
            changed=changed,
        )


def fonts_in(folder: Path) -> list[FontFile]:
    found = []
    for path in sorted(folder.glob("*")):
        if path.suffix.lower() in FONT_SUFFIXES and not path.is_symlink():
            with suppress(DesignError, OSError):  # a damaged neighbour matters only once it is asked for
                found.append(describe(path))
    return found


def truetype(file: FontFile, weight: int) -> bytes:
    """The font at one weight, with TrueType outlines."""
    with reading(file.path):
        data = file.path.read_bytes()
    if file.plain and weight == file.weight:
        return data
    slot = f"{file.path.name} {len(data)} {weight} {_RECIPE}"
    with reading(file.path):
        return remembered("fonts", slot, data, lambda: _redraw(data, weight if file.weights else None))


def _redraw(data: bytes, weight: int | None) -> bytes:
    """Trace each character into a new font: many times faster than a full instance with its layout tables."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.recordingPen import DecomposingRecordingPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen
    from fontTools.ttLib import TTFont

    source = TTFont(io.BytesIO(data), fontNumber=0, lazy=True)
    shapes = source.getGlyphSet(location={"wght": weight} if weight else None)
    characters, em = source.getBestCmap(), source["head"].unitsPerEm
    names = list(dict.fromkeys([source.getGlyphOrder()[0], *characters.values()]))
    glyphs: dict[str, Any] = {}
    metrics = {}
    for name in names:
        shape, traced, pen = shapes[name], DecomposingRecordingPen(shapes), TTGlyphPen(None)
        shape.draw(traced)
        traced.replay(Cu2QuPen(pen, em / 1000, reverse_direction="glyf" not in source))
        glyphs[name] = pen.glyph()
        glyphs[name].recalcBounds(None)
        metrics[name] = (round(shape.width), glyphs[name].xMin)

    builder = FontBuilder(em, isTTF=True)
    builder.updateHead(created=source["head"].created, modified=source["head"].modified)
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(characters)
    builder.setupGlyf(glyphs, calcGlyphBounds=False)
    builder.setupHorizontalMetrics(metrics)
    ascent, descent = source["hhea"].ascent, source["hhea"].descent
    builder.setupHorizontalHeader(ascent=ascent, descent=descent)
    family = "".join(filter(str.isalnum, ascii(source["name"].getBestFamilyName())))
    builder.setupNameTable(
        {"familyName": family, "styleName": "Regular", "psName": f"{family}{weight or ''}"}
    )
    details = source.get("OS/2")
    builder.setupOS2(
        sTypoAscender=ascent,
        sTypoDescender=descent,
        sCapHeight=getattr(details, "sCapHeight", 0),
        fsType=getattr(details, "fsType", 0),  # a licence that forbids embedding still does
    )
    builder.setupPost(keepGlyphNames=False)
    builder.save(output := io.BytesIO())
    return output.getvalue()
