"""Fonts, their families, and the chain that finds a font for every character."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise

from designkit.graphics.font import Font, font_package
from designkit.text.breaks import continues_letter
from designkit.text.fallback import cjk_region, last_resort
from designkit.text.fontfiles import FontFile, load_font
from designkit.text.icons import FIRST_ICON

WEIGHTS = {
    "thin": 100, "extralight": 200, "light": 300, "regular": 400, "medium": 500,
    "semibold": 600, "bold": 700, "extrabold": 800, "black": 900,
}  # fmt: skip
# Each is the package fontpkg-NAME. A variable font has its range of weights here.
_BUILT_IN = {
    "Fira Sans": None, "Baloo 2": (400, 800), "Chakra Petch": None, "Cinzel": (400, 900),
    "DM Serif Display": None, "Oswald": (200, 700), "PT Serif": None,
}  # fmt: skip
# Joiners, direction marks, soft hyphens and variation selectors need no glyph.
_INVISIBLE = re.compile("[\xad\u061c\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\U000e0000-\U000e01ef]")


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
    families = {}
    for name, weights in _BUILT_IN.items():
        files = []
        for path in sorted(font_package(f"fontpkg_{name.lower().replace(' ', '_')}").glob("files/*.ttf")):
            style = "" if weights else path.stem.rpartition("-")[2].lower()
            weight = WEIGHTS[style.removesuffix("italic") or "regular"]
            files.append(FontFile(path, name, weight, "italic" in style, weights))
        families[name] = Family(tuple(files))
    return families


@dataclass(frozen=True, eq=False)
class Typeface:
    """A family, and those that stand in for the characters it lacks."""

    families: tuple[Family, ...]
    lang: str  # for the forms of its letters, and for hyphenation

    def fonts_for(self, text: str, weight: int, italic: bool, paragraph: str) -> list[Font]:
        """A font for each character. A letter and its accents get the same one."""
        first = self.families[0].font(weight, italic)
        if all(map(first.has, set(text))):
            return [first] * len(text)
        region = cjk_region(self.lang, paragraph)
        starts = [at for at in range(len(text)) if not at or not continues_letter(text, at)]
        fonts: list[Font] = []
        for start, end in pairwise([*starts, len(text)]):
            letter = _INVISIBLE.sub("", text[start:end]) or " "
            # A space, or a sign that the main font lacks, stays in the font of the word before it.
            follows = letter == " " or (_category(letter[0]) == "P" and not first.has(letter[0]))
            font = fonts[-1] if follows and fonts and _category(text[start - 1]) in "LM" else None
            if not (font and font.has(letter[0])):
                font = self._find(letter, weight, italic, region) or self._find(
                    letter[0], weight, italic, region
                )
            fonts += [font or first] * (end - start)
        return fonts

    def _find(self, characters: str, weight: int, italic: bool, region: int) -> Font | None:
        fonts = (family.font(weight, italic) for family in self.families if characters < FIRST_ICON)
        own = next((font for font in fonts if all(map(font.has, characters))), None)
        return own or last_resort(characters, weight, italic, region)


def _category(character: str) -> str:
    return unicodedata.category(character)[0]


@lru_cache(maxsize=64)
def typeface(*families: Family, lang: str = "en") -> Typeface:
    """The same object each time, so that text measured once is remembered from one drawing to the next."""
    return Typeface((*families, built_in_families()["Fira Sans"]), lang)
