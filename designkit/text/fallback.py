"""The fonts of last resort: icons for common symbols, Noto, and the optional Noto CJK."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from designkit.graphics.font import CJK_PACKAGE, NOTO_PACKAGE, Font, font_package
from designkit.text.fontfiles import FontFile, load_font
from designkit.text.icons import FIRST_ICON, STAND_INS, built_in_icons, icon_font_path
from designkit.text.scripts import CJK, HANGUL, KANA, uses

# Each region draws some characters its own way, and has a font of its own in the collection.
_REGIONS = {
    r"ja\b": 0,
    r"ko\b": 1,
    r"(zh|yue)\b.*\b(hk|mo)\b|yue\b": 4,
    r"zh\b.*\b(hant|tw)\b": 3,
    r"zh\b": 2,
}
_PICTORIAL = ("NotoEmoji[", "NotoSansSymbols[")


@cache
def icon_font() -> Font:
    aliases = {ord(symbol): ord(built_in_icons()[name]) for symbol, name in STAND_INS.items()}
    return replace(load_font(FontFile(icon_font_path(), "icons"), 400), aliases=aliases)


def cjk_font_path() -> Path | None:
    return font_package(CJK_PACKAGE) / "NotoSansCJK-VF.otf.ttc" if find_spec(CJK_PACKAGE) else None


def cjk_region(lang: str, text: str) -> int:
    """By the language, or else by the letters of the text."""
    lang = lang.lower().replace("_", "-")
    guess = 0 if uses(KANA, text) else 1 if uses(HANGUL, text) else 2
    return next((region for pattern, region in _REGIONS.items() if re.match(pattern, lang)), guess)


@lru_cache(maxsize=16384)
def last_resort(characters: str, weight: int, italic: bool, region: int) -> Font | None:
    """A font that has all of them."""
    if characters[0] >= FIRST_ICON or characters[0] in STAND_INS:
        return icon_font() if icon_font().has(characters[0]) else None
    files = _noto_files()
    if path := cjk_font_path():
        cjk = FontFile(path, "Noto Sans CJK", weights=(100, 900), number=region)
        files = [cjk, *files] if uses(CJK, characters[0]) else [*files, cjk]
    found = (file for file in files if all(map(load_font(file, 400).has, characters)))
    return next((_styled(file, weight, italic) for file in found), None)


@cache
def _styled(file: FontFile, weight: int, italic: bool) -> Font:
    return replace(load_font(file, weight), slanted=italic) if file.weights else load_font(file, 400)


@cache
def _noto_files() -> list[FontFile]:
    """Emoji and symbols have one weight here."""
    paths = [path for path in font_package(NOTO_PACKAGE).glob("*.ttf") if "Italic" not in path.name]
    paths.sort(key=lambda path: (not path.name.startswith((*_PICTORIAL, "NotoSans[")), path.name))
    return [
        FontFile(path, path.stem, weights=None if path.name.startswith(_PICTORIAL) else (100, 900))
        for path in paths
    ]
