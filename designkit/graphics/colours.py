"""Colours and gradients, as a designer writes them."""

import colorsys
import math
import re
import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from PIL import ImageColor

from designkit.errors import DesignError, suggest


class Colour(NamedTuple):
    red: float
    green: float
    blue: float
    alpha: float = 1.0

    @property
    def hex(self) -> str:
        return "#" + bytes([round(part * 255) for part in self[: 3 if self.alpha == 1 else 4]]).hex()

    @property
    def luminance(self) -> float:
        """How light it looks in grey print, from 0 to 1."""
        return 0.299 * self.red + 0.587 * self.green + 0.114 * self.blue

    def distance(self, other: "Colour") -> float:
        """How unlike the two look, from 0 to 3."""
        red, green, blue = (mine - theirs for mine, theirs in zip(self[:3], other[:3], strict=True))
        return math.sqrt(3 * red**2 + 4 * green**2 + 2 * blue**2)

    def mix(self, other: "Colour", share: float) -> "Colour":
        share = min(1.0, max(0.0, share))
        return Colour(*(mine + (theirs - mine) * share for mine, theirs in zip(self, other, strict=True)))

    def lighten(self, share: float) -> "Colour":
        return self.mix(WHITE._replace(alpha=self.alpha), share)

    def darken(self, share: float) -> "Colour":
        return self.mix(BLACK._replace(alpha=self.alpha), share)

    def shade(self, luminance: float) -> "Colour":
        """The same hue, as light or dark as asked."""
        if luminance > self.luminance:
            return self.lighten((luminance - self.luminance) / max(1e-6, 1 - self.luminance))
        return self.darken(1 - luminance / max(1e-6, self.luminance))


class Gradient(NamedTuple):
    angle: float | None  # degrees clockwise from upwards, as in CSS; None is radial
    stops: tuple[tuple[float, Colour], ...]


Paint = Colour | Gradient
WHITE, BLACK, CLEAR = Colour(1, 1, 1), Colour(0, 0, 0), Colour(1, 1, 1, 0)

_GRADIENT = re.compile(r"(linear|radial)(?:-gradient)?\s*\((.*)\)", re.DOTALL)
_RGBA = re.compile(r"rgba\((.*),\s*(0?\.\d+|[01]|1\.0)\s*\)")
_DIRECTIONS = {"to top": "0", "to right": "90", "to bottom": "180", "to left": "270"}


def find_colour(text: str, names: Mapping[str, Colour]) -> Colour | None:
    """One of `names`, a CSS name, `#rrggbb` or `rgb(…)`."""
    word = text.strip().lower()
    return names.get(word) or _css_colour(word)


@lru_cache(maxsize=1024)
def _css_colour(word: str) -> Colour | None:
    if word in ("none", "transparent"):
        return CLEAR
    if re.fullmatch(r"[0-9a-f]{6}", word):  # spreadsheets often hold them without the #
        word = f"#{word}"
    alpha = 1.0
    if found := _RGBA.fullmatch(word):  # CSS counts alpha to 1, and Pillow to 255
        word, alpha = f"rgb({found[1]})", float(found[2])
    try:
        parts = [min(1.0, max(0.0, part / 255)) for part in ImageColor.getrgb(word.replace(" ", ""))]
    except ValueError:
        return None
    return Colour(*[*parts, alpha][:4])


def parse_colour(text: str, names: Mapping[str, Colour]) -> Colour:
    if colour := find_colour(text, names):
        return colour
    hint = suggest(text[:40], [*names, *ImageColor.colormap])
    remedy = "Write a name such as teal, or #1a7f8e; or give the word a colour under [theme.colours]."
    raise DesignError(f"'{text[:60]}' is not a colour", remedy=hint if hint.startswith("Did") else remedy)


def parse_paint(text: str, names: Mapping[str, Colour]) -> Paint:
    """A colour, `linear(90, red, gold 80%)` or `radial(white, teal)`."""
    found = _GRADIENT.fullmatch(text.strip().lower())
    if not found:
        return parse_colour(text, names)
    parts = [part.strip() for part in re.findall(r"(?:[^,()]|\([^()]*\))+", found[2])] or [""]
    angle = None
    if found[1] == "linear":
        angle = 180.0
        if turned := re.fullmatch(r"(-?\d{1,3}(?:\.\d+)?)(?:deg)?", _DIRECTIONS.get(parts[0], parts[0])):
            angle, parts = float(turned[1]), parts[1:]
    if not 2 <= len(parts) <= 64:
        raise DesignError("a gradient takes from 2 to 64 colours", remedy="Write linear(90, red, gold).")
    stops: list[tuple[float, Colour]] = []
    for index, part in enumerate(parts):
        placed = re.fullmatch(r"(.*)\s(\d{1,3}(?:\.\d+)?)%", part)
        at = min(1.0, float(placed[2]) / 100) if placed else index / (len(parts) - 1)
        stops.append(
            (max(at, stops[-1][0] if stops else 0), parse_colour(placed[1] if placed else part, names))
        )
    # A fade to nothing keeps its hue, rather than passing through a white haze.
    hue = next((colour for _, colour in stops if colour.alpha), CLEAR)._replace(alpha=0)
    return Gradient(angle, tuple((at, colour if colour.alpha else hue) for at, colour in stops))


def average(paint: Paint) -> Colour:
    if isinstance(paint, Colour):
        return paint
    return Colour(*(sum(parts) / len(parts) for parts in zip(*(c for _, c in paint.stops), strict=True)))


def colour_for(word: str, taken: Iterable[Colour]) -> Colour:
    """A colour for a word that names none: always the same, unlike those taken, and fit for white type."""
    used = [colorsys.rgb_to_hls(*colour[:3])[0] * 360 for colour in taken]

    def room(hue: int) -> float:
        return min([30, *(abs((hue - other + 180) % 360 - 180) for other in used)])

    start = zlib.crc32(word.strip().lower().encode())
    hue = max(((start + 137 * step) % 360 for step in range(16)), key=room)
    colour = Colour(*colorsys.hls_to_rgb(hue / 360, 0.45, 0.55))
    return colour.shade(min(0.45, colour.luminance))
