"""Where crop marks, the footer and the ruler go, so that none touches a card or another of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from designkit.graphics.geometry import Rect
from designkit.printing.sheets.grid import TOLERANCE, Size

Line = tuple[float, float, float, float]

CLEARANCE = 0.8  # between a card's bleed and anything else
MARK = 3.5
BAND = 2.4  # the height of the footer and of the ruler
UNPRINTABLE = 5.5  # home printers leave about this much of each edge blank


@dataclass(frozen=True)
class MarginBand:
    """A band of the margin that holds one line of small print. An upright one reads from bottom to top."""

    area: Rect
    upright: bool

    @property
    def length(self) -> float:
        return self.area.height if self.upright else self.area.width


def moved_lines(lines: Iterable[Line], x: float, y: float) -> list[Line]:
    return [(x + x1, y + y1, x + x2, y + y2) for x1, y1, x2, y2 in lines]


def free_bands(page: Size, used: Rect) -> list[MarginBand]:
    """Up to two facing bands outside the used part of the page, the footer's first."""
    level_inset, level = _level_bands(page, used)
    upright_inset, upright = _level_bands((page[1], page[0]), used.transposed())
    # Printers drop what lies nearest the edge, so the pair that keeps further from it wins.
    if upright_inset > level_inset + TOLERANCE:
        return [MarginBand(area.transposed(), True) for area in upright]
    return [MarginBand(area, False) for area in level]


def _level_bands(page: Size, used: Rect) -> tuple[float, list[Rect]]:
    """How far the bottom and top bands keep from the paper's edge, and those of them that fit."""
    bottom, top = _inset(page[1] - used.bottom), _inset(used.y)
    return min(bottom, top), [
        Rect(2 * UNPRINTABLE, y, page[0] - 4 * UNPRINTABLE, BAND)
        for inset, y in ((bottom, page[1] - bottom - BAND), (top, top))
        if inset >= 1
    ]


def _inset(room: float) -> float:
    """How far a band is from the edge: it moves outwards to leave room for crop marks, down to 1 mm."""
    most = room - CLEARANCE - BAND
    return min(UNPRINTABLE, most, max(1, most - MARK / 2))


@lru_cache(maxsize=8)  # all full sheets have the same marks
def crop_marks(page: Size, cards: tuple[Rect, ...], bleed: float, avoid: tuple[Rect, ...]) -> list[Line]:
    """Short lines that continue each card's edges, wherever there is blank paper beside it."""
    upright = _upright_marks(page[1], cards, bleed, avoid)
    level = _upright_marks(
        page[0], [area.transposed() for area in cards], bleed, [area.transposed() for area in avoid]
    )
    return upright + [(y1, x1, y2, x2) for x1, y1, x2, y2 in level]


def _upright_marks(height: float, cards: Sequence[Rect], bleed: float, avoid: Sequence[Rect]) -> list[Line]:
    taken = [(area.grown(bleed + CLEARANCE), area) for area in cards]
    marks: set[Line] = set()
    for x in {round(edge, 4) for area in cards for edge in (area.x, area.right)}:
        # All that this cut line passes through, from the top, and whether it is cut there.
        spans = [
            (zone.y, zone.bottom, min(abs(x - card.x), abs(x - card.right)) < TOLERANCE)
            for zone, card in taken
            if zone.x < x < zone.right
        ]
        spans += [
            (area.y - 0.3, area.bottom + 0.3, False) for area in avoid if area.x - 0.3 < x < area.right + 0.3
        ]
        start, cut_above = 0.0, False
        for top, bottom, cut in [*sorted(spans), (height, height, False)]:
            if top - start > 0.3:
                if cut_above:
                    marks.add((x, start, x, min(start + MARK, top)))
                if cut:
                    marks.add((x, max(top - MARK, start), x, top))
            if bottom > start:
                start, cut_above = bottom, cut
    return sorted(marks)
