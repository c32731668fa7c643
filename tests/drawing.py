"""Fixtures that draw one card and read it back."""

import csv
import io
from functools import cache, cached_property

import pypdfium2
import pytest
from PIL import Image, ImageChops
from workbench import write_game

from designkit.faces.renderer import CardRenderer
from designkit.graphics.display_list import FaceMark, Page
from designkit.graphics.pdf import pdf_bytes
from designkit.graphics.raster import to_image
from designkit.project import load

DOTS = 10  # to the millimetre


class Printed:
    """A face, as paper and a PDF viewer show it. Places are millimetres from the top-left corner."""

    def __init__(self, face):
        self.face = face
        self._image = cache(lambda bleed: to_image(face, dpi=25.4 * DOTS, bleed=bleed))
        self.kinds = [problem.kind for problem in face.problems]
        self.problems = "\n".join(problem.text for problem in face.problems)

    @cached_property
    def pdf(self):
        return pdf_bytes([Page(self.face.width, self.face.height, [FaceMark(self.face)])])

    @cached_property
    def text(self):
        return pypdfium2.PdfDocument(self.pdf)[0].get_textpage().get_text_range().replace("\r", "").strip()

    def image(self, bleed=0):
        return self._image(bleed)

    def at(self, x, y, bleed=0):
        return self.image(bleed).getpixel((int((x + bleed) * DOTS), int((y + bleed) * DOTS)))

    def ink(self, colour=None):
        """Left, top, right and bottom of all that is not white, or of all that has one colour."""
        image = self.image()
        difference = ImageChops.difference(image, Image.new("RGB", image.size, colour or "white"))
        red, green, blue = difference.split()
        most = ImageChops.lighter(ImageChops.lighter(red, green), blue)
        box = most.point(lambda value: 255 * ((value < 40) if colour else (value > 100))).getbbox()
        return box and [side / DOTS for side in box]


@pytest.fixture
def printed():
    return Printed


@pytest.fixture
def draw():
    """Draw one card of 60 × 80 mm from the inside of a template, or with None from the default one."""

    def draw(
        body, cells=None, *, files=None, settings="", size="60x80mm", shape="rect", number=None, **renderer
    ):
        cells = {"name": "Ace", "count": "1", **(cells or {})}
        csv.writer(table := io.StringIO()).writerows([cells, cells.values()])
        files = {
            "cards.csv": table.getvalue().encode(),
            "game.toml": f'{settings}\n[cards]\nsize = "{size}"\nshape = "{shape}"\n',
            **(files or {}),
        }
        if body is not None:
            files["card.xml.j2"] = (body if "<card" in body else f"<card>{body}</card>").encode()
        project = load(write_game(files))
        return Printed(CardRenderer(project, **renderer).front(project.designs[0], number))

    return draw
