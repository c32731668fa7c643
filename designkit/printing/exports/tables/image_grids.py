"""Many faces in one image, without gaps."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from designkit.graphics.display_list import Face
from designkit.graphics.images import DPI
from designkit.graphics.raster import to_images
from designkit.graphics.sizes import INCH

COLUMNS, ROWS, LONGEST = 10, 7, 4096  # the most that an image may have; the last in pixels


class ImageGrid(NamedTuple):
    columns: int
    rows: int
    cell: tuple[int, int]  # in pixels


def image_grid(face: Face, count: int, fewest: int = 1, dpi: float = DPI) -> ImageGrid:
    """The sharpest grid that holds `count` faces, then the smallest, of `fewest` or more each way."""
    shapes = [(across, max(fewest, math.ceil(count / across))) for across in range(fewest, COLUMNS + 1)]

    def scale(shape: tuple[int, int]) -> float:
        return min(1 / (INCH / dpi), LONGEST // shape[0] / face.width, LONGEST // shape[1] / face.height)

    best = max(
        (shape for shape in shapes if shape[1] <= ROWS), key=lambda shape: (scale(shape), -math.prod(shape))
    )
    return ImageGrid(*best, (round(face.width * scale(best)), round(face.height * scale(best))))


def grid_image(faces: Sequence[Face], grid: ImageGrid, fill: str | None, first: int = 0) -> Image.Image:
    """Row by row from the cell `first`. With no `fill`, the rest is transparent."""
    width, height = grid.cell
    sheet = Image.new("RGB" if fill else "RGBA", (grid.columns * width, grid.rows * height), fill or 0)
    for slot, image in enumerate(to_images(faces, pixels=grid.cell), first):
        row, column = divmod(slot, grid.columns)
        sheet.paste(image, (column * width, row * height), image if fill and image.mode == "RGBA" else None)
    return sheet
