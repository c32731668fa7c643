"""The `size` of a figure: how wide the designer wants it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from designkit.errors import DesignError
from designkit.graphics.sizes import UNITS
from designkit.rulebooks.layout.boxes import MM, Box, largest

_NAMED = {"small": "45%", "medium": "70%", "large": "100%", "column": "100%"}
_COLUMN = 80 * MM  # a figure that is wider runs across both columns


@dataclass(frozen=True)
class FigureSize:
    share: float = 1  # of the room that it stands in
    most: float = math.inf  # in points
    across_page: bool = False

    def width(self, room: float) -> float:
        return min(self.share * room, self.most)

    @property
    def needs(self) -> float:
        """As `Block.needs`."""
        return math.inf if self.across_page else 0


def read_size(size: Any) -> FigureSize | None:
    """None leaves the size to the figure."""
    if size is None:
        return None
    text = str(size).strip().lower()
    if text in ("page", "full"):
        return FigureSize(across_page=True)
    if found := re.fullmatch(r"(\d{1,4}(?:\.\d+)?)\s*(mm|cm|in|%|)", _NAMED.get(text, text)):
        number, unit = float(found[1]), found[2]
        if unit == "%" and 10 <= number <= 100:
            return FigureSize(share=number / 100)
        if unit != "%" and (points := number * UNITS[unit] * MM) >= 10 * MM:
            return FigureSize(most=points, across_page=points > _COLUMN)
    raise DesignError(
        f"`size` cannot be {size!r}",
        remedy='Give a width from 10 mm ("60mm"), a share of the column ("50%"), '
        "or small, medium, large or page.",
    )


def filling(make: Callable[[float], Box], size: float, width: float, height: float) -> Box:
    """`make` at the size that fills the width, or else the height. Its labels keep their own size."""
    for _ in range(4):
        box = make(size)
        size *= min(width / max(box.width, 1), height / max(box.height, 1)) * 0.999
    return largest(make, size, width, height)
