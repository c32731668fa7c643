"""`--to png`: an image of each face, and a list of quantities. The shops' images are named the same way."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from PIL.Image import Image

from designkit.graphics.display_list import Face
from designkit.graphics.images import DPI, MAX_PIXELS
from designkit.graphics.raster import to_images
from designkit.graphics.sizes import INCH
from designkit.printing.deck import Copy, by_list
from designkit.printing.exports.encoding import FileNames, csv_bytes, png_files
from designkit.printing.exports.job import ExportJob, File
from designkit.project import Design


class Side(NamedTuple):
    face: Face
    is_back: bool


class NamedCopy(NamedTuple):
    """A copy with the files of its two sides, from its list's folder."""

    copy: Copy
    front: str
    back: str  # "" if it has none


# Draws the sides of one list, whose first copy is given.
DrawSides = Callable[[Copy, Sequence[Side]], Iterable[Image]]


def files(job: ExportJob) -> Iterator[File]:
    return image_files(job, lambda first, sides: to_images([side.face for side in sides], dpi=dpi_for(first)))


def dpi_for(copy: Copy) -> int:
    """The usual resolution, or less for a board so large that few programs could open its image."""
    inches = (copy.front.width / INCH + 1) * (copy.front.height / INCH + 1)  # with room for bleed
    return next((dpi for dpi in (DPI, 200) if inches * dpi**2 <= MAX_PIXELS), 150)


def image_files(job: ExportJob, draw: DrawSides) -> Iterator[File]:
    wanted = {copy.design for copy in job.chosen}
    for folder, named in name_images(job.deck).items():
        sides: dict[str, Side] = {}
        for copy, front, back in named:
            if copy.design in wanted:
                sides[folder + front] = Side(copy.front, False)
                if copy.back:
                    sides[folder + back] = Side(copy.back, True)
        if not sides:
            continue
        first = named[0].copy
        if (dpi := dpi_for(first)) < DPI:
            job.notes.append(f"'{first.design.list_id}' is very large, so its images are at {dpi} dpi.")
        images = zip(sides, draw(first, list(sides.values())), strict=True)
        for done, file in enumerate(png_files(images, dpi), 1):
            yield file
            job.report("Saving images", done, len(sides))
        if not job.partial:
            rows = [(*pair, count) for pair, count in Counter(each[1:] for each in named).items()]
            yield f"{folder}quantities.csv", csv_bytes([("front", "back", "count"), *rows])


def name_images(deck: Sequence[Copy]) -> dict[str, list[NamedCopy]]:
    """By the folder of each list. Names come from the whole deck, so that --only replaces the right files."""
    flat = (Copy(copy.design, face, copy.back) for copy in deck for face in copy.fronts)
    lists, folders = by_list(flat), FileNames()
    return {
        f"{folders.take(list_id)}/" if len(lists) > 1 else "": list(_named(copies))
        for list_id, copies in lists.items()
    }


def _named(copies: Sequence[Copy]) -> Iterator[NamedCopy]:
    """Each design has a file of its own for its front; equal backs share one."""
    front_names, back_names = FileNames(), FileNames()
    fronts: dict[tuple[Design, str], str] = {}
    backs: dict[str, str] = {}
    one_back = len({copy.back.key for copy in copies if copy.back}) == 1
    for copy in copies:
        if (key := (copy.design, copy.front.key)) not in fronts:
            fronts[key] = f"{front_names.take(copy.design.label)}.png"
        if copy.back and copy.back.key not in backs:
            backs[copy.back.key] = f"backs/{back_names.take('back' if one_back else copy.design.label)}.png"
        yield NamedCopy(copy, fronts[key], backs[copy.back.key] if copy.back else "")
