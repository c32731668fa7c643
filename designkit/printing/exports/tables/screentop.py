"""`--to screentop`: grids of fronts and backs to upload to Screentop.gg, and a list of their cells."""

from collections.abc import Iterator, Sequence

from designkit.graphics.display_list import Face
from designkit.graphics.images import jpeg_bytes, png_bytes
from designkit.printing.exports.encoding import FileNames, csv_bytes
from designkit.printing.exports.job import ExportJob, File
from designkit.printing.exports.tables.image_grids import COLUMNS, ROWS, grid_image, image_grid
from designkit.printing.exports.tables.piles import table_piles

DPI = 200  # a game's storage there is small
UNITS = 125 / 63.5  # to the millimetre: a poker card is commonly 125 × 175
HEADER = ("pile", "name", "count", "file", "cell", "back_file", "back_cell", "width", "height")

Cells = dict[str, tuple[str, int]]  # a face's key -> its file, and its cell from 1


def files(job: ExportJob) -> Iterator[File]:
    piles, names = table_piles(job), FileNames()
    rows: list[Sequence[object]] = [HEADER]
    for done, pile in enumerate(piles, 1):
        prefix = f"{names.take(pile.name)}-" if len(piles) > 1 else ""
        fronts: Cells = {}
        backs: Cells = {}
        shown = [face for design in pile.designs for face in design.die or [design.front]]
        yield from _grids(f"{prefix}fronts", shown, fronts)
        if pile.kind != "die":
            yield from _grids(f"{prefix}backs", [design.back for design in pile.designs], backs)
        size = round(pile.face.width * UNITS), round(pile.face.height * UNITS)
        for design in pile.designs:
            back = backs.get(design.back.key, ("", ""))
            for face in design.die or [design.front]:
                rows.append((pile.name, design.name, design.count, *fronts[face.key], *back, *size))
        job.report("Saving grids", done, len(piles))
    yield "cells.csv", csv_bytes(rows)


def _grids(stem: str, faces: Sequence[Face], cells: Cells) -> Iterator[File]:
    """The images, with their columns and rows in their names. Notes in `cells` where each face is."""
    distinct = list({face.key: face for face in faces}.values())
    most = COLUMNS * ROWS
    for start in range(0, len(distinct), most):
        batch = distinct[start : start + most]
        grid, square = image_grid(batch[0], len(batch), dpi=DPI), batch[0].shape == "rect"
        part = f"-{start // most + 1}" if len(distinct) > most else ""
        name = f"{stem}{part}-{grid.columns}x{grid.rows}.{'jpg' if square else 'png'}"
        cells |= {face.key: (name, cell) for cell, face in enumerate(batch, 1)}
        image = grid_image(batch, grid, "white" if square else None)
        yield name, jpeg_bytes(image) if square else png_bytes(image)
