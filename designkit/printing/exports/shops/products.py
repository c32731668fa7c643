"""What a shop makes, and images of exactly the pixels that it asks for."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from PIL.Image import Image, Transpose

from designkit.graphics.bleed import REACH
from designkit.graphics.display_list import Face, FaceMark, Layer
from designkit.graphics.geometry import Matrix, centred
from designkit.graphics.images import DPI
from designkit.graphics.raster import to_images
from designkit.graphics.sizes import INCH
from designkit.printing.deck import Copy, composed_face, main_colour, plain_ground
from designkit.printing.exports.card_images import DrawSides, Side, dpi_for
from designkit.printing.sheets.grid import Size

PIXEL = INCH / DPI  # mm


@dataclass(frozen=True)
class Product:
    name: str
    size: Size  # trimmed, in mm, lying as its image does
    pixels: tuple[int, int]  # with bleed, as published
    shape: str = "rect"
    kinds: tuple[str, ...] = ("card", "aid")  # the components that it suits

    def __str__(self) -> str:
        return f"{self.name} ({size_text(self.size)})"

    def fits(self, face: Face) -> bool:
        slack = 0.3 if self.shape == "hex" else 0.06  # the published size of a hexagon is rounded
        sides = zip(sorted(self.size), sorted((face.width, face.height)), strict=True)
        return self.shape == face.shape and all(abs(ours - theirs) < slack for ours, theirs in sides)

    def size_for(self, face: Face) -> Size:
        """Its size, lying as the face does."""
        short, long = sorted(self.size)
        return (long, short) if face.width > face.height else (short, long)

    def scale_for(self, face: Face) -> float:
        """The largest scale at which the face lies within it."""
        width, height = self.size_for(face)
        return min(width / face.width, height / face.height)

    def holding(self, face: Face) -> Face:
        """A face of this size, with the given one scaled into its middle. Its bleed fills the rest."""
        if self.fits(face):
            return face
        (width, height), scale = self.size_for(face), self.scale_for(face)
        left, top, _, _ = centred((width / 2, height / 2), scale * face.width, scale * face.height)
        scaled = Layer((FaceMark(face, REACH),), Matrix(scale, 0, 0, scale, left, top))
        return composed_face(
            width, height, [plain_ground(width, height, main_colour(face)), scaled], self.shape
        )


@dataclass(frozen=True)
class Shop:
    name: str
    bleed: float  # in pixels
    products: Sequence[Product]

    def nearest(self, copy: Copy) -> Product:
        """Of the products for its kind, that of the copy's size, or else the closest of its shape."""
        face = copy.front
        short, long = sorted((face.width, face.height))

        def distance(product: Product) -> tuple[bool, bool, bool, float]:
            error = abs(math.log(min(product.size) / short)) + abs(math.log(max(product.size) / long))
            return (
                copy.kind not in product.kinds,
                not product.fits(face),
                product.shape != face.shape,
                round(error, 3),
            )

        return min(self.products, key=distance)

    def draw_sides(self, warnings: list[str]) -> DrawSides:
        """Images at the designer's own size, with a warning where the shop is not known to make it."""

        def draw(first: Copy, sides: Sequence[Side]) -> Iterator[Image]:
            product, face = self.nearest(first), first.front
            if not product.fits(face):
                nearest, size, share = product, (face.width, face.height), dpi_for(first) / DPI
                if face.shape == "rect":
                    size = min(size), max(size)
                across, down = (round(side * share / PIXEL + 2 * self.bleed) for side in size)
                product = Product("", (size[0] * share, size[1] * share), (across, down), face.shape)
                warnings.append(
                    f"No size at {self.name} is known for {size_text(size)}; the nearest is {nearest}. "
                    f"The images are {across} × {down} pixels, with its usual bleed: "
                    "compare them with its template before ordering."
                )
            return self.images(product, sides)

        return draw

    def images(self, product: Product, sides: Sequence[Side]) -> Iterator[Image]:
        """Faces of the product's proportions, scaled to its size and centred in its pixels."""
        face = sides[0].face
        turned = (face.width - face.height) * (product.size[0] - product.size[1]) < -0.01
        across, down = product.pixels[::-1] if turned else product.pixels
        pixel = PIXEL * max(face.width, face.height) / max(product.size)  # in the face's own millimetres
        margins = (across - face.width / pixel) / 2, (down - face.height / pixel) / 2
        faces = [side.face for side in sides]
        if max(margins) < 0:  # a die is printed within its edges
            images: Iterable[Image] = to_images(faces, pixels=(across, down))
        elif all(abs(margin - self.bleed) < 1 for margin in margins):
            images = to_images(faces, bleed=self.bleed * pixel, pixels=(across, down))
        else:  # the bleed is wider one way than the other
            bled = to_images(faces, dpi=INCH / pixel, bleed=(max(margins) + 1) * pixel)
            images = (_middle(image, across, down) for image in bled)
        for side, image in zip(sides, images, strict=True):
            # Front and back turn opposite ways, so that their tops share an edge.
            way = Transpose.ROTATE_270 if side.is_back else Transpose.ROTATE_90
            yield image.transpose(way) if turned else image


def size_text(size: Size) -> str:
    return f"{size[0]:.4g} × {size[1]:.4g} mm"


def _middle(image: Image, across: int, down: int) -> Image:
    left, top = (image.width - across) // 2, (image.height - down) // 2
    return image.crop((left, top, left + across, top + down))
