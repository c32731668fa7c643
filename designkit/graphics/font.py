"""One font at one weight, and the glyphs that are drawn from it."""

import io
import re
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import uharfbuzz as hb

from designkit.errors import DesignError

NOTO_PACKAGE, CJK_PACKAGE = "manimgx_fonts", "manimgx_fonts_cjk"  # the second is an extra
_USAGE, _RESTRICTED, _NO_SUBSETS, _BITMAPS_ONLY = 0x000E, 0x0002, 0x0100, 0x0200  # in the OS/2 table's fsType


class Glyph(NamedTuple):
    """A glyph of a font. Lengths are in ems, with y upwards."""

    id: int
    text: str  # what a search finds; a glyph with none belongs to the one on its left
    advance: float
    x_offset: float = 0.0
    y_offset: float = 0.0

    @lru_cache(maxsize=4096)  # noqa: B019  (a face's key is a digest of its marks' repr)
    def __repr__(self) -> str:
        return tuple.__repr__(self)


@dataclass(frozen=True, eq=False)
class Font:
    name: str  # differs between fonts whose outlines differ
    harfbuzz: hb.Font = field(repr=False)
    weight: int | None = field(repr=False)  # on the weight axis of a variable font
    cap_height: float = field(repr=False)
    whole: bool = field(default=False, repr=False)  # its licence forbids embedding only a part of it
    thickened: bool = False  # the family has no bold, so drawing imitates it
    slanted: bool = False  # the same for italic
    aliases: Mapping[int, int] = field(default_factory=dict, repr=False)  # characters printed as others

    def has(self, character: str) -> bool:
        code = ord(character)
        return bool(self.harfbuzz.get_nominal_glyph(self.aliases.get(code, code)))

    def advance(self, glyph: int) -> float:
        """In ems, without kerning."""
        return float(self.harfbuzz.get_glyph_h_advance(glyph) / self.harfbuzz.face.upem)


def open_font(source: bytes | Path, version: str, weight: int | None = None, index: int = 0) -> Font:
    """Raises ValueError if it is damaged or may not be embedded.

    `version` tells it from other fonts of its name. A path is mapped into memory, and must not change.
    """
    face = hb.Face(hb.Blob.from_file_path(source) if isinstance(source, Path) else source, index)
    if not face.glyph_count or not any(map(face.reference_table, ("glyf", "CFF ", "CFF2"))):
        raise ValueError("it has no outlines")
    details = face.reference_table("OS/2").data.ljust(90, b"\0")
    permissions, cap_height = struct.unpack_from(">8xH78xh", details)
    if permissions & _USAGE == _RESTRICTED or permissions & _BITMAPS_ONLY:
        raise ValueError("it does not allow embedding")
    font = hb.Font(face)
    if weight:
        font.set_variations({"wght": weight})
    name = re.sub(r"[^A-Za-z0-9-]", "", face.get_name(hb.OTNameIdPredefined.POSTSCRIPT_NAME) or "Font")[:60]
    cap_height = cap_height / face.upem if 0.4 < cap_height / face.upem < 0.85 else 0.7
    return Font(f"{name}{weight or ''}-{version}", font, weight, cap_height, bool(permissions & _NO_SUBSETS))


def build_font(
    name: str, glyphs: Sequence[tuple[Any, int]], em: int, ascent: int, descent: int, characters: str = ""
) -> bytes:
    """A TrueType font of fontTools' glyphs with their advances. `characters` begin at the second glyph."""
    from fontTools.fontBuilder import FontBuilder

    named = {f"g{at}" if at else ".notdef": each for at, each in enumerate(glyphs)}
    builder = FontBuilder(em, isTTF=True)
    builder.updateHead(created=0, modified=0)
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap({ord(character): f"g{at}" for at, character in enumerate(characters, 1)})
    builder.setupGlyf({key: outline for key, (outline, _) in named.items()})
    builder.setupHorizontalMetrics(
        {key: (advance, outline.xMin) for key, (outline, advance) in named.items()}
    )
    builder.setupHorizontalHeader(ascent=ascent, descent=descent)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    builder.setupPost(keepGlyphNames=False)
    builder.save(output := io.BytesIO())
    return output.getvalue()


def fallback_folders() -> list[Path]:
    """Those of the fonts for other scripts that are installed."""
    return [font_package(name) for name in (NOTO_PACKAGE, CJK_PACKAGE) if find_spec(name)]


def font_package(name: str) -> Path:
    """The folder of an installed package of fonts. Importing it would be slow."""
    spec = find_spec(name)
    if not spec or not spec.origin:
        raise DesignError(f"the package {name} is missing", remedy="Install designkit again.")
    return Path(spec.origin).parent
