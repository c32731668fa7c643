"""From characters to glyphs, with HarfBuzz: kerning, ligatures, joining and reordering."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import uharfbuzz as hb

from designkit.graphics.font import Font, Glyph
from designkit.text.icons import FIRST_ICON

_CONTEXT = 5  # characters on each side, which is all that HarfBuzz reads
_JOINED_SCRIPTS = {"Arab", "Syrc", "Nkoo", "Mong", "Deva", "Beng", "Guru"}  # spacing would part their letters
_NO_LIGATURES = {"liga": False, "clig": False}
_NOT_COPIED = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufe0e\ufe0f]")


class Shaper(NamedTuple):
    """All that is the same along one run of text."""

    font: Font
    script: str  # its ISO 15924 code
    rtl: bool
    lang: str
    letter_spacing: float = 0.0  # in ems

    @property
    def spacing(self) -> float:
        return 0.0 if self.script in _JOINED_SCRIPTS else self.letter_spacing


def advances(shaper: Shaper, text: str, start: int, end: int) -> list[float]:
    """The width in ems of each character of `text[start:end]`. The first of a ligature has all its width."""
    buffer, first = _shaped(shaper, text, start, end)
    em, widths = shaper.font.harfbuzz.face.upem, [0.0] * (end - start)
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        widths[info.cluster + first - start] += position.x_advance / em
    return [width and width + spacing for width in widths] if (spacing := shaper.spacing) else widths


@lru_cache(maxsize=512)
def shape(shaper: Shaper, text: str, start: int, end: int) -> tuple[Glyph, ...]:
    """The glyphs of `text[start:end]`, from left to right. The text around it decides how its ends join."""
    buffer, first = _shaped(shaper, text, start, end)
    infos, positions = buffer.glyph_infos, buffer.glyph_positions or ()
    clusters = [info.cluster + first for info in infos]
    em, spacing = shaper.font.harfbuzz.face.upem, shaper.spacing
    if len(set(clusters)) == end - start == len(clusters):  # a glyph for each character
        texts = [text[cluster] for cluster in clusters]
    else:
        texts = _cluster_texts(text, end, clusters)
    return tuple(
        [
            _glyph(info.codepoint, characters, at.x_advance, at.x_offset, at.y_offset, em, spacing)
            for info, at, characters in zip(infos, positions, texts, strict=True)
        ]
    )


def _shaped(shaper: Shaper, text: str, start: int, end: int) -> tuple[Any, int]:
    """HarfBuzz's buffer, and the position in the text from which its clusters count."""
    first, font, buffer = max(0, start - _CONTEXT), shaper.font, hb.Buffer()
    part = text[first : end + _CONTEXT]
    buffer.add_str(part.translate(font.aliases) if font.aliases else part, start - first, end - start)
    buffer.direction, buffer.script, buffer.language = (
        "rtl" if shaper.rtl else "ltr",
        shaper.script,
        shaper.lang,
    )
    buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    hb.shape(font.harfbuzz, buffer, _NO_LIGATURES if shaper.spacing else None)
    return buffer, first


def _cluster_texts(text: str, end: int, clusters: list[int]) -> list[str]:
    """For each glyph, the characters that it stands for. The leftmost glyph of a cluster has them all."""
    starts = sorted(set(clusters))
    texts = {start: text[start:stop] for start, stop in pairwise([*starts, end])}
    return [texts.pop(cluster, "") for cluster in clusters]


@lru_cache(maxsize=16384)  # so that equal glyphs share their memory
def _glyph(index: int, text: str, advance: int, x: int, y: int, em: int, spacing: float) -> Glyph:
    text = " " if text >= FIRST_ICON else _NOT_COPIED.sub("", text).replace("\xa0", " ")
    return Glyph(index, text, advance and advance / em + spacing, x / em, y / em)
