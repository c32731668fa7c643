"""Fonts in a PDF: the glyphs that were used, and the text that each stands for.

Viewers find and copy text well only if each glyph is a piece of text, and lies on the baseline. So the glyphs
of a cluster, such as a letter and its marks, are embedded as one.
"""

import struct
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import uharfbuzz as hb

from designkit.graphics.display_list import Run
from designkit.graphics.font import Font, Glyph, build_font
from designkit.graphics.pdf.hooks import Entries, Stream

_UNUSED_TABLES = b"GSUB,GPOS,GDEF,BASE,STAT,COLR,CPAL,SVG ,CBDT,CBLC,sbix".split(b",")
_MAP_START = (
    "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
    "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
    "/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
    "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n"
)
_MAP_END = "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n"


class _Outline(NamedTuple):
    """A glyph of the embedded font. Lengths are in ems."""

    parts: tuple[tuple[int, float, float], ...]  # each a glyph of the original, with its x and y
    width: float


class EmbeddedFont:
    """An outline gets a code for each text that it stands for."""

    def __init__(self, font: Font, name: str) -> None:
        self.font, self.name = font, name
        self._codes: dict[tuple[_Outline, str], int] = {}
        self._glyph, self._cluster = cache(self._show_glyph), cache(self._show_cluster)

    def show(self, run: Run) -> str:
        """The inside of a `TJ` array, without its first `<` and last `>`."""
        glyphs = run.glyphs
        starts = [at for at, glyph in enumerate(glyphs) if glyph.text or not at]
        if len(starts) == len(glyphs) and not run.rtl:
            return "".join(map(self._glyph, glyphs))
        return "".join(self._cluster(glyphs[a:b], run.rtl) for a, b in pairwise([*starts, len(glyphs)]))

    def _show_glyph(self, glyph: Glyph) -> str:
        if glyph.y_offset:
            return self._show_cluster((glyph,), False)
        code, after = (
            self._code(self._plain(glyph.id), glyph.text),
            self.font.advance(glyph.id) - glyph.advance,
        )
        return f"{_move(-glyph.x_offset)}{code}{_move(after + glyph.x_offset)}"

    def _show_cluster(self, glyphs: tuple[Glyph, ...], rtl: bool) -> str:
        # Viewers reverse right-to-left text letter by letter, so each has a code; all but one are blank.
        first, *others = list(glyphs[0].text[::-1]) if rtl and glyphs[0].text else [glyphs[0].text]
        if len(glyphs) == 1 and not others and not glyphs[0].y_offset:
            return self._glyph(glyphs[0])
        *lefts, width = accumulate((glyph.advance for glyph in glyphs), initial=0.0)
        parts = tuple((g.id, left + g.x_offset, g.y_offset) for g, left in zip(glyphs, lefts, strict=True))
        share = max(0.0, round(width / (1 + len(others)), 3))
        codes = [
            self._code(_Outline(parts, share), first),
            *(self._code(_Outline((), share), c) for c in others),
        ]
        return "".join(codes) + _move(share * len(codes) - width)

    def _plain(self, glyph: int) -> _Outline:
        return _Outline(((glyph, 0, 0),), self.font.advance(glyph))

    def _code(self, outline: _Outline, text: str) -> str:
        return f"{self._codes.setdefault((outline, text), len(self._codes) + 1):04X}"

    def _program(self, outlines: Sequence[_Outline]) -> tuple[bytes, list[int]]:
        """A TrueType font, and each outline's glyph in it."""
        ids = [outline.parts[0][0] if outline.parts else 0 for outline in outlines]
        unused = range(self.font.harfbuzz.face.glyph_count if self.font.whole else 0)
        if list(map(self._plain, ids)) == outlines and (
            subset := _subset(self.font, sorted({*ids, *unused}))
        ):
            return subset[0], [subset[1].get(glyph, 0) for glyph in ids]
        traced = list(dict.fromkeys([*outlines, *map(self._plain, unused)]))
        places = {outline: index for index, outline in enumerate(traced)}
        return _trace(self.font, traced), [places[outline] for outline in outlines]

    def entries(self) -> Entries:
        font, used = self.font, [outline for outline, _ in self._codes]
        program, ids = self._program([self._plain(0), *used])
        tag = "".join(chr(65 + byte % 26) for byte in zlib.crc32(program).to_bytes(4) + len(used).to_bytes(2))
        name, scale = f"/{font.name}" if font.whole else f"/{tag}+{font.name}", 1000 / font.harfbuzz.face.upem
        limits = struct.unpack_from(">36x4h", font.harfbuzz.face.reference_table("head").data)
        extents = font.harfbuzz.get_font_extents("ltr")
        descriptor = {
            "Type": "/FontDescriptor", "FontName": name, "Flags": 4, "ItalicAngle": 0, "StemV": 80,
            "FontBBox": [round(side * scale) for side in limits], "CapHeight": round(font.cap_height * 1000),
            "Ascent": round(extents.ascender * scale), "Descent": round(extents.descender * scale),
            "FontFile2": Stream(program, {"Length1": len(program)}),
        }  # fmt: skip
        descendant = {
            "Type": "/Font", "Subtype": "/CIDFontType2", "BaseFont": name, "FontDescriptor": descriptor,
            "CIDSystemInfo": {"Registry": "(Adobe)", "Ordering": "(Identity)", "Supplement": 0},
            "W": [1, [outline.width * 1000 for outline in used]],
            "CIDToGIDMap": Stream(b"".join(glyph.to_bytes(2) for glyph in ids)),
        }  # fmt: skip
        return {
            "Type": "/Font", "Subtype": "/Type0", "BaseFont": name, "Encoding": "/Identity-H",
            "DescendantFonts": [descendant], "ToUnicode": Stream(self._unicode_map()),
        }  # fmt: skip

    def _unicode_map(self) -> bytes:
        texts = (text.encode("utf-16-be", "replace").hex() for _, text in self._codes)
        rows = [f"<{code:04X}> <{text}>\n" for code, text in enumerate(texts, 1)]
        groups = (rows[start : start + 100] for start in range(0, len(rows), 100))  # the format's limit
        body = "".join(f"{len(group)} beginbfchar\n{''.join(group)}endbfchar\n" for group in groups)
        return f"{_MAP_START}{body}{_MAP_END}".encode("ascii")


def _move(ems: float) -> str:
    """To the left."""
    return f">{round(ems * 1000, 2):g}<" if abs(ems) >= 1e-5 else ""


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


def _trace(font: Font, wanted: Sequence[_Outline]) -> bytes:
    """A TrueType font of these outlines in this order, whatever curves the original has."""
    em, extents = font.harfbuzz.face.upem, font.harfbuzz.get_font_extents("ltr")
    glyphs = [(_draw(font, each), round(each.width * em)) for each in wanted]
    return build_font(font.name, glyphs, em, extents.ascender, extents.descender)


@lru_cache(maxsize=4096)
def _draw(font: Font, wanted: _Outline) -> Any:
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen, face = TTGlyphPen(None), font.harfbuzz.face
    curves = Cu2QuPen(pen, face.upem / 1000, reverse_direction=not face.reference_table("glyf"))
    for glyph, x, y in wanted.parts:
        font.harfbuzz.draw_glyph_with_pen(
            glyph, TransformPen(curves, (1, 0, 0, 1, x * face.upem, y * face.upem))
        )
    return pen.glyph()
