"""Fonts in a PDF: the glyphs that were used, and the text that each stands for."""

import io
import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import uharfbuzz as hb

from designkit.graphics.font import Font, Glyph
from designkit.graphics.pdf.objects import ObjectWriter, utf16

_UNUSED_TABLES = (
    b"GSUB",
    b"GPOS",
    b"GDEF",
    b"BASE",
    b"STAT",
    b"COLR",
    b"CPAL",
    b"SVG ",
    b"CBDT",
    b"CBLC",
    b"sbix",
)
_MAP_START = (
    "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
    "/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
    "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n"
)
_MAP_END = "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n"


class EmbeddedFont(dict[Glyph, str]):
    """Maps a glyph to its part of a `TJ` array. A glyph gets a code for each text that it stands for."""

    def __init__(self, font: Font, reference: str) -> None:
        self.font, self.reference = font, reference
        self._codes: dict[tuple[int, str], int] = {}

    def __missing__(self, glyph: Glyph) -> str:
        code = self._codes.setdefault((glyph.id, glyph.text), len(self._codes) + 1)
        before = -glyph.x_offset * 1000
        after = (self.font.advance(glyph.id) - glyph.advance + glyph.x_offset) * 1000
        self[glyph] = f"{_move(before)}{code:04X}{_move(after)}"
        return self[glyph]

    def write(self, objects: ObjectWriter) -> None:
        font, used = self.font, [glyph for glyph, _ in self._codes]
        glyphs = sorted({0, *used})
        program, new_ids = _subset(font, glyphs) or _trace(font, glyphs)
        tag = "".join(chr(65 + byte % 26) for byte in zlib.crc32(program).to_bytes(4) + len(used).to_bytes(2))
        name, scale = f"/{tag}+{font.name}", 1000 / font.harfbuzz.face.upem
        limits = struct.unpack_from(">36x4h", font.harfbuzz.face.reference_table("head").data)
        extents = font.harfbuzz.get_font_extents("ltr")
        descriptor = objects.add(
            f"/Type /FontDescriptor /FontName {name} /Flags 4 /ItalicAngle 0 /StemV 80"
            f" /FontBBox [{' '.join(str(round(side * scale)) for side in limits)}]"
            f" /Ascent {round(extents.ascender * scale)} /Descent {round(extents.descender * scale)}"
            f" /CapHeight {round(font.cap_height * 1000)}"
            f" /FontFile2 {objects.add_compressed(f'/Length1 {len(program)}', program)}"
        )
        glyph_map = b"".join(new_ids.get(glyph, 0).to_bytes(2) for glyph in [0, *used])
        widths = " ".join(f"{font.advance(glyph) * 1000:g}" for glyph in used)
        descendant = objects.add(
            f"/Type /Font /Subtype /CIDFontType2 /BaseFont {name} /FontDescriptor {descriptor}"
            f" /W [1 [{widths}]]"
            " /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>"
            f" /CIDToGIDMap {objects.add_compressed('', glyph_map)}"
        )
        objects.add(
            f"/Type /Font /Subtype /Type0 /BaseFont {name} /Encoding /Identity-H"
            f" /DescendantFonts [{descendant}]"
            f" /ToUnicode {objects.add_compressed('', self._unicode_map())}",
            reference=self.reference,
        )

    def _unicode_map(self) -> bytes:
        rows = [f"<{code:04X}> <{utf16(text)}>\n" for (_, text), code in self._codes.items()]
        groups = (rows[start : start + 100] for start in range(0, len(rows), 100))  # the format's limit
        body = "".join(f"{len(group)} beginbfchar\n{''.join(group)}endbfchar\n" for group in groups)
        return f"{_MAP_START}{body}{_MAP_END}".encode("ascii")


def _move(thousandths: float) -> str:
    return f">{round(thousandths, 2):g}<" if abs(thousandths) >= 0.01 else ""


def _subset(font: Font, glyphs: Sequence[int]) -> tuple[bytes, dict[int, int]] | None:
    """A TrueType font of these glyphs alone, and their new ids. None for a font with other outlines."""
    face = font.harfbuzz.face
    if not face.reference_table("glyf"):
        return None
    wanted = hb.SubsetInput()
    wanted.glyph_set.update(glyphs)
    wanted.flags = hb.SubsetFlags.NOTDEF_OUTLINE | hb.SubsetFlags.NO_LAYOUT_CLOSURE
    wanted.drop_table_tag_set.update(int.from_bytes(tag) for tag in _UNUSED_TABLES)
    if face.has_var_data:
        wanted.pin_all_axes_to_default(face)
        if font.weight:
            wanted.pin_axis_location(face, "wght", font.weight)
    try:
        plan = hb.SubsetPlan(face, wanted)
        return plan.execute().blob.data, dict(plan.old_to_new_glyph_mapping.items())
    except (RuntimeError, MemoryError):  # a damaged table, which tracing may not need
        return None


def _trace(font: Font, glyphs: Sequence[int]) -> tuple[bytes, dict[int, int]]:
    """The same from any outlines, by converting them to TrueType's curves."""
    from fontTools.fontBuilder import FontBuilder

    em, extents = font.harfbuzz.face.upem, font.harfbuzz.get_font_extents("ltr")
    outlines = {f"g{glyph}" if glyph else ".notdef": _outline(font, glyph) for glyph in glyphs}
    builder = FontBuilder(em, isTTF=True)
    builder.updateHead(created=0, modified=0)
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(list(outlines))
    builder.setupCharacterMap({})
    builder.setupGlyf(outlines, calcGlyphBounds=False)
    builder.setupHorizontalMetrics(
        {
            name: (round(font.advance(glyph) * em), outline.xMin)
            for glyph, (name, outline) in zip(glyphs, outlines.items(), strict=True)
        }
    )
    builder.setupHorizontalHeader(ascent=extents.ascender, descent=extents.descender)
    builder.setupNameTable({"familyName": font.name, "styleName": "Regular", "psName": font.name})
    builder.setupPost(keepGlyphNames=False)
    builder.save(output := io.BytesIO())
    return output.getvalue(), {glyph: index for index, glyph in enumerate(glyphs)}


@lru_cache(maxsize=4096)
def _outline(font: Font, glyph: int) -> Any:
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen = TTGlyphPen(None)
    font.harfbuzz.draw_glyph_with_pen(
        glyph, Cu2QuPen(pen, font.harfbuzz.face.upem / 1000, reverse_direction=True)
    )
    outline = pen.glyph()
    outline.recalcBounds(None)
    return outline
