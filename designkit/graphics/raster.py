"""Faces and pages as pixels. Faces go through a PDF, so that the screen shows just what paper will."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from PIL import Image

from designkit.errors import DesignError
from designkit.graphics.display_list import Face, FaceMark, Layer, Page
from designkit.graphics.geometry import Matrix
from designkit.graphics.images import MAX_PIXELS
from designkit.graphics.pdf import pdf_bytes
from designkit.graphics.sizes import INCH, POINT

_BATCH = 40  # faces that share a PDF, and so the cost of embedding its fonts
_pdfium = threading.RLock()  # it is not safe in two threads at once


def to_image(
    face: Face, *, dpi: float = 300, bleed: float = 0, pixels: tuple[int, int] | None = None
) -> Image.Image:
    (image,) = to_images([face], dpi=dpi, bleed=bleed, pixels=pixels)
    return image


def to_images(
    faces: Iterable[Face], *, dpi: float = 300, bleed: float = 0, pixels: tuple[int, int] | None = None
) -> Iterator[Image.Image]:
    """RGB, but transparent round a token that has no bleed. `pixels` is the exact size, bleed included."""
    waiting = iter(faces)
    while batch := list(islice(waiting, _BATCH)):
        pdf = pdf_bytes(_page(face, dpi, bleed, pixels) for face in batch)
        yield from page_images(pdf, transparent=[face.shape != "rect" and not bleed for face in batch])


def page_images(pdf: bytes, width: int = 0, transparent: Sequence[bool] = ()) -> Iterator[Image.Image]:
    """Each page `width` pixels wide, or with a pixel for each point. `transparent` pages have no paper."""
    import pypdfium2

    with _pdfium:
        document = pypdfium2.PdfDocument(pdf)
        count = len(document)
    try:
        for index, is_clear in zip_longest(range(count), transparent):
            with _pdfium:
                page = document[index]
                scale, paper = width / page.get_width() or 1, (255, 255, 255, 0 if is_clear else 255)
                bitmap = page.render(scale, fill_color=paper, may_draw_forms=False)
                image = bitmap.to_pil()  # a copy, since it turns BGR to RGB
                bitmap.close()
                page.close()
            yield image
    finally:
        with _pdfium:
            document.close()


def _page(face: Face, dpi: float, bleed: float, pixels: tuple[int, int] | None) -> Page:
    """A page with a point for each pixel, so that no rounding changes the size."""
    width, height = face.width + 2 * bleed, face.height + 2 * bleed
    across, down = pixels or (max(1, round(width / INCH * dpi)), max(1, round(height / INCH * dpi)))
    if across * down > MAX_PIXELS:
        raise DesignError(f"an image of {across} × {down} pixels is too large", remedy="Lower the dpi.")
    wider, taller = across * POINT / width, down * POINT / height
    matrix = Matrix(wider, 0, 0, taller, bleed * wider, bleed * taller)
    return Page(across * POINT, down * POINT, [Layer((FaceMark(face, bleed),), matrix)])
