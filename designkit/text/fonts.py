"""Fonts, their families, and the chain that finds a font for every character."""

import copy
import io
import re
import unicodedata
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from designkit.text.fontfiles import FontFile, package_folder, reading, truetype
from designkit.text.icons import FIRST_ICON, STAND_INS, built_in_icons, icon_font_path

WEIGHTS = {
    "thin": 100, "extralight": 200, "light": 300, "regular": 400, "medium": 500,
    "semibold": 600, "bold": 700, "extrabold": 800, "black": 900,
}  # fmt: skip
# Joiners, direction marks, soft hyphens, variation selectors and skin tones have no shape of their own.
_INVISIBLE = re.compile("[\x00-\x08\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff🏻-🏿]")


class _Searchable(TTFont):
    """ReportLab tells viewers the wrong text for characters above U+FFFF, emoji among them."""

    def addObjects(self, doc: Any) -> None:
        known = len(doc.idToObject)
        super().addObjects(doc)
        for name, stream in list(doc.idToObject.items())[known:]:
            if name.startswith("toUnicodeCMap:"):
                stream.content = re.sub(r"(?<= <)[0-9A-F]{5,6}(?=>)", _as_utf16, stream.content)


def _as_utf16(code: re.Match[str]) -> str:
    character = chr(int(code[0], 16))
    return (" " if character >= FIRST_ICON else character).encode("utf-16-be").hex().upper()


class Font:
    """One weight and slope, registered with ReportLab under `name`."""

    thickened = slanted = False  # when the family has no bold or italic, and drawing imitates it

    def __init__(self, data: bytes) -> None:
        self.embedded: Any = _Searchable("", io.BytesIO(data), asciiReadable=False)
        face = self.embedded.face
        # ReportLab takes two fonts with one inner name for the same font.
        self.name = f"{re.sub(r'[^A-Za-z0-9-]', '', face.name.decode('latin-1'))}-{zlib.crc32(data):08x}"
        self.embedded.fontName, face.name = self.name, self.name.encode()
        pdfmetrics.registerFont(self.embedded)
        self.embedded = pdfmetrics.getFont(self.name)
        self.cap_height = face.capHeight / 1000 if 400 < face.capHeight < 850 else 0.7
        self._face = self.embedded.face

    def __repr__(self) -> str:
        return f"Font({self.name}, {self.thickened}, {self.slanted})"

    def has(self, character: str) -> bool:
        return bool(self._face.charToGlyph.get(ord(character)))

    def width(self, text: str) -> float:
        """At a size of 1."""
        widths, default = self._face.charWidths, self._face.defaultWidth
        return float(sum(widths.get(ord(character), default) for character in text)) / 1000


@cache
def _load(file: FontFile, weight: int) -> Font:
    data = truetype(file, weight)
    with reading(file.path):
        return Font(data)


@cache
def icon_font() -> Font:
    font = Font(icon_font_path().read_bytes())
    face = font.embedded.face
    for symbol, name in STAND_INS.items():
        code = ord(built_in_icons()[name])
        face.charToGlyph[ord(symbol)] = face.charToGlyph[code]
        face.charWidths[ord(symbol)] = face.charWidths[code]
    return font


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
    font = copy.copy(_load(file, nearest(file)))
    font.thickened, font.slanted = weight - nearest(file) >= 250, italic and not file.italic
    return font


@cache
def built_in_families() -> dict[str, Family]:
    fira = []
    for path in sorted((package_folder("fontpkg_fira_sans") / "files").glob("*.ttf")):
        style = path.stem.partition("-")[2].lower()
        fira.append(
            FontFile(path, "Fira Sans", WEIGHTS[style.removesuffix("italic") or "regular"], "italic" in style)
        )
    baloo = package_folder("fontpkg_baloo_2") / "files" / "Baloo2[wght].ttf"
    return {
        "Fira Sans": Family(tuple(fira)),
        "Baloo 2": Family((FontFile(baloo, "Baloo 2", weights=(400, 800)),)),
    }


@cache
def _noto_files() -> list[FontFile]:
    first = ("NotoEmoji[", "NotoSansSymbols[", "NotoSans[")
    paths = [path for path in package_folder("manimgx_fonts").glob("*.ttf") if "Italic" not in path.name]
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
        return sum(font.width(run) for font, run in self.runs(text))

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
    return next((font for file in _noto_files() if (font := _load(file, 400)).has(character)), None)


@lru_cache(maxsize=64)
def typeface(*families: Family) -> Typeface:
    """The same object each time, so that text measured once is remembered from one drawing to the next."""
    return Typeface((*families, built_in_families()["Fira Sans"]))


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
