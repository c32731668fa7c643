"""Fitting rectangles of many sizes onto few sheets."""

from collections.abc import Sequence

from designkit.graphics.geometry import Point, Rect
from designkit.printing.sheets.grid import TOLERANCE, Size


def pack(sizes: Sequence[Size], room: Size, gap: float = 0) -> list[dict[int, Point]]:
    """For each sheet, the top-left corner of each rectangle on it, by its index. Each must fit `room` alone.

    This is guillotine packing, tallest first: each rectangle takes the first free area that holds it, and
    leaves one area to its right and one below. So a sheet comes apart in straight cuts.
    """
    sheets: list[dict[int, Point]] = []
    free: list[tuple[int, Rect]] = []  # with its sheet, in the order in which they are filled
    start, last_size = 0, None
    for index in sorted(range(len(sizes)), key=lambda index: (-sizes[index][1], -sizes[index][0])):
        width, height = (side + gap for side in sizes[index])
        if sizes[index] != last_size:  # what was too small for the last one is too small for its like
            start, last_size = 0, sizes[index]
        while start < len(free) and not _holds(free[start][1], width, height):
            start += 1
        if start == len(free):
            free.append((len(sheets), Rect(0, 0, room[0] + gap, room[1] + gap)))
            sheets.append({})
        sheet, area = free[start]
        sheets[sheet][index] = area.x, area.y
        beside = Rect(area.x + width, area.y, area.width - width, height)
        below = Rect(area.x, area.y + height, area.width, area.height - height)
        free[start : start + 1] = [(sheet, rest) for rest in (beside, below) if _holds(rest, 1, 1)]
    return sheets


def _holds(area: Rect, width: float, height: float) -> bool:
    return width <= area.width + TOLERANCE and height <= area.height + TOLERANCE
