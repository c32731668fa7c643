"""Card sizes, by name or by measure."""

import math
import re

from designkit.errors import DesignError, suggest

INCH = 25.4
POINT = INCH / 72
UNITS = {"": 1.0, "mm": 1.0, "cm": 10.0, "in": INCH, "pt": POINT}
SAFE_MARGIN = 3.0
SMALLEST, LARGEST, LARGEST_BOARD = 5, 600, 1200

SIZES = {
    "poker": (63.5, 88.9),
    "bridge": (57.15, 88.9),
    "tarot": (69.85, 120.65),
    "mini": (44.45, 63.5),
    "standard": (63.0, 88.0),
    "euro": (59.0, 92.0),
    "mini-american": (41.0, 63.0),
    "mini-euro": (44.0, 67.0),
    "square": (63.5, 63.5),
    "jumbo": (88.9, 139.7),
    "domino": (44.45, 88.9),
    "business": (50.8, 88.9),
}
_SIDE = r"(\d+(?:[.,]\d+)?)\s*(mm|cm|in)?"
_MEASURE = re.compile(rf"{_SIDE}(?:\s*[x×]\s*{_SIDE})?")


def card_size(text: str, shape: str = "rect", largest: float = LARGEST) -> tuple[float, float]:
    """Width and height in millimetres of `poker`, `poker landscape`, `63x88mm` or `25mm`."""
    name, landscape = re.subn(r"[\s,_-]*landscape[\s,_-]*", "", text.strip().lower())
    if found := _MEASURE.fullmatch(name):
        first, first_unit, second, second_unit = found.groups("")
        width = float(first.replace(",", ".")) * UNITS[first_unit or second_unit]
        height = float((second or first).replace(",", ".")) * UNITS[second_unit or first_unit]
    elif (key := re.sub(r"[\s_]+", "-", name)) in SIZES:
        width, height = SIZES[key]
    else:
        remedy = f"{suggest(name, SIZES)} Or measure it: 63x88mm, 2.5x3.5in."
        raise DesignError(f"'{text}' is not a card size", remedy=remedy)
    if not SMALLEST <= min(width, height) <= max(width, height) <= largest:
        raise DesignError(
            f"a card cannot be {width:g} × {height:g} mm",
            remedy=f"Keep each side between {SMALLEST} and {largest:g} mm. For inches, write 2.5x3.5in.",
        )
    if shape == "hex" and width == height:
        height *= 2 / math.sqrt(3)  # a regular hexagon, measured across its flats
    if landscape:
        width, height = max(width, height), min(width, height)
    return round(width, 4), round(height, 4)


def safe_margin(width: float, height: float) -> float:
    """How far text keeps from the cut. A small token has not the room for the usual margin."""
    return min(SAFE_MARGIN, min(width, height) / 13)
