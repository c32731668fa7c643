"""An icon of a set, made ready to draw: as a glyph if it is one filled path, and otherwise as a picture."""

from functools import lru_cache
from xml.etree import ElementTree

from designkit.errors import DesignError
from designkit.graphics.font import Font, build_font, open_font
from designkit.graphics.images import UnreadableArt, art_from_bytes
from designkit.text.icon_sets.model import DOWNLOAD_AGAIN, SetIcon
from designkit.text.icons import PICTURE, Icon

_EM = 2048
_WIDEST = 12  # ems; a font's coordinates have 16 bits
# The attributes that leave a path's shape as it is: with any value, and with these values only.
_HARMLESS = ("d", "fill", "id", "class", "clip-rule")
_DEFAULTS = {"fill-opacity": "1", "fill-rule": "nonzero", "transform": "translate(0,0)", "style": ""}


@lru_cache(maxsize=1024)
def to_icon(icon: SetIcon) -> Icon:
    """A glyph stays sharp at any size, and takes gradients, outlines and shadows as the built-in icons do."""
    try:
        art = art_from_bytes(icon.path, icon.data)
    except UnreadableArt as error:
        raise DesignError(f"this icon {error.cause}", error.place, DOWNLOAD_AGAIN) from error
    if art.vector and icon.one_colour and (font := _as_font(icon.data, art.digest)):
        return Icon(font, font.advance(1), True)
    return Icon(art, art.width / art.height, icon.one_colour, not icon.one_colour)


def _as_font(svg: bytes, digest: str) -> Font | None:
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen
    from fontTools.svgLib.path import parse_path

    root = ElementTree.fromstring(svg)
    if not (path := _only_path(root)):
        return None
    try:
        left, top, width, height = map(float, root.get("viewBox", "").replace(",", " ").split())
        scale, pen = _EM / height, TTGlyphPen(None)
        matrix = scale, 0, 0, -scale, -left * scale, _EM * 0.875 + top * scale
        parse_path(path, TransformPen(Cu2QuPen(pen, 0.5), matrix))
        glyphs = [(TTGlyphPen(None).glyph(), _EM), (pen.glyph(), round(width * scale))]
        file = build_font("Icon", glyphs, _EM, _EM * 7 // 8, -_EM // 8, PICTURE)
        return open_font(file, digest) if width < _WIDEST * height else None
    except Exception:  # the picture's renderer forgives more, and says what is wrong
        return None


def _only_path(root: ElementTree.Element) -> str:
    paths = []
    for element in list(root.iter())[1:]:
        tag = element.tag.rpartition("}")[2]
        harmless = all(name in _HARMLESS or value == _DEFAULTS.get(name) for name, value in element.items())
        if (
            tag not in ("path", "g", "title", "desc", "defs")
            or not harmless
            or (tag == "defs" and len(element))
        ):
            return ""
        paths += [element] * (tag == "path")
    filled = len(paths) == 1 and "none" not in (element.get("fill") for element in root.iter())
    return paths[0].get("d", "") if filled else ""
