"""Fonts, their families, and the chain that finds a font for every character."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby

from designkit.graphics.font import Font, Glyph, font_package
from designkit.text.fontfiles import FontFile, load_font
from designkit.text.icons import FIRST_ICON, STAND_INS, built_in_icons, icon_font_path

WEIGHTS = {
    "thin": 100, "extralight": 200, "light": 300, "regular": 400, "medium": 500,
    "semibold": 600, "bold": 700, "extrabold": 800, "black": 900,
}  # fmt: skip
# Joiners, direction marks, soft hyphens, variation selectors and skin tones have no shape of their own.
_INVISIBLE = re.compile("[\x00-\x08\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff🏻-🏿]")


def glyphs_of(text: str, font: Font) -> tuple[Glyph, ...]:
    return tuple(_glyph(character, font) for character in text)


@lru_cache(maxsize=8192)
def _glyph(character: str, font: Font) -> Glyph:
    code = ord(character.replace("\xa0", " "))
    glyph = font.harfbuzz.get_nominal_glyph(font.aliases.get(code, code)) or 0
    return Glyph(glyph, " " if character >= FIRST_ICON else chr(code), font.advance(glyph))


def text_width(text: str, font: Font) -> float:
    """In ems."""
    return sum(glyph.advance for glyph in glyphs_of(text, font))


@cache
def icon_font() -> Font:
    aliases = {ord(symbol): ord(built_in_icons()[name]) for symbol, name in STAND_INS.items()}
    return replace(load_font(FontFile(icon_font_path(), "icons"), 400), aliases=aliases)


@dataclass(frozen=True)
class Family:
    files: tuple[FontFile, ...]
    normal: int = 400  # the weight of its plain text: that of the file which the designer named
    slanted: bool = False

    def font(self, weight: int, italic: bool) -> Font:
        return _choose(self, self.normal if weight == 400 else weight, italic or self.slanted)


@lru_cache(maxsize=256)
def _choose(family: Family, weight: int, italic: bool) -> Font:
    def nearest(file: FontFile) -> int:
        low, high = file.weights or (file.weight, file.weight)
        return min(high, max(low, weight))

    file = min(family.files, key=lambda file: (file.italic != italic, abs(nearest(file) - weight)))
    font = load_font(file, nearest(file))
    return replace(font, thickened=weight - nearest(file) >= 250, slanted=italic and not file.italic)


@cache
def built_in_families() -> dict[str, Family]:
    fira = []
    for path in sorted((font_package("fontpkg_fira_sans") / "files").glob("*.ttf")):
        style = path.stem.partition("-")[2].lower()
        fira.append(
            FontFile(path, "Fira Sans", WEIGHTS[style.removesuffix("italic") or "regular"], "italic" in style)
        )
    baloo = font_package("fontpkg_baloo_2") / "files" / "Baloo2[wght].ttf"
    return {
        "Fira Sans": Family(tuple(fira)),
        "Baloo 2": Family((FontFile(baloo, "Baloo 2", weights=(400, 800)),)),
    }


@cache
def _noto_files() -> list[FontFile]:
    first = ("NotoEmoji[", "NotoSansSymbols[", "NotoSans[")
    paths = [path for path in font_package("manimgx_fonts").glob("*.ttf") if "Italic" not in path.name]
    paths.sort(key=lambda path: (not path.name.startswith(first), path.name))
    return [FontFile(path, path.stem) for path in paths]


@dataclass(frozen=True, eq=False)
class Typeface:
    """A family, and those that stand in for the characters it lacks."""

    families: tuple[Family, ...]

    def font(self, bold: bool = False, italic: bool = False) -> Font:
        return self.families[0].font(700 if bold else 400, italic)

    def runs(self, text: str, bold: bool = False, italic: bool = False) -> list[tuple[Font, str]]:
        return self.runs_at(text, 700 if bold else 400, italic)

    def runs_at(self, text: str, weight: int, italic: bool) -> list[tuple[Font, str]]:
        text, first = _visible(text), self.families[0].font(weight, italic)
        fonts = {c: first if first.has(c) else self._find(c, weight, italic) or first for c in set(text)}
        return [(font, "".join(characters)) for font, characters in groupby(text, fonts.__getitem__)]

    def width(self, text: str) -> float:
        return sum(text_width(run, font) for font, run in self.runs(text))

    def _find(self, character: str, weight: int, italic: bool) -> Font | None:
        if character < FIRST_ICON:
            for family in self.families[1:]:
                if (font := family.font(weight, italic)).has(character):
                    return font
        return _last_resort(character)


@lru_cache(maxsize=4096)
def _last_resort(character: str) -> Font | None:
    if character >= FIRST_ICON or character in STAND_INS:
        return icon_font() if icon_font().has(character) else None
    if character == "\n":
        return None
    return next((font for file in _noto_files() if (font := load_font(file, 400)).has(character)), None)


@lru_cache(maxsize=64)
def typeface(*families: Family) -> Typeface:
    """The same object each time, so that text measured once is remembered from one drawing to the next."""
    return Typeface((*families, built_in_families()["Fira Sans"]))


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
