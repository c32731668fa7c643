"""Measuring printed pages, in millimetres from their top-left corners."""

from pathlib import Path

import numpy as np
import pypdfium2


class Paper:
    """One page as pixels."""

    def __init__(self, page, per_mm):
        self.size = tuple(side * 25.4 / 72 for side in page.get_size())
        self.text = " ".join(page.get_textpage().get_text_range().split())
        self.pixels = np.array(page.render(per_mm * 25.4 / 72, rev_byteorder=True).to_numpy()[..., :3])
        self.scale = self.pixels.shape[1] / self.size[0], self.pixels.shape[0] / self.size[1]

    def mask(self, colour):
        red, green, blue = (self.pixels[..., index] == part for index, part in enumerate(colour))
        return red & green & blue

    def find(self, colour):
        """Left, top, right and bottom of a colour; None where the page lacks it."""
        mask = self.mask(colour)
        xs, ys = np.flatnonzero(mask.sum(axis=0) > 2), np.flatnonzero(mask.sum(axis=1) > 2)
        if not len(xs) or not len(ys):
            return None
        return np.array([xs[0], ys[0], xs[-1] + 1, ys[-1] + 1]) / (self.scale * 2)

    def at(self, x, y):
        return tuple(map(int, self.pixels[int(y * self.scale[1]), int(x * self.scale[0])]))

    def part(self, left, top, right, bottom):
        """Its pixels, and the places of their columns' and rows' middles."""
        xs, ys = (
            np.arange(round(start * scale), round(end * scale))
            for start, end, scale in zip((left, top), (right, bottom), self.scale, strict=True)
        )
        return self.pixels[np.ix_(ys, xs)], (xs + 0.5) / self.scale[0], (ys + 0.5) / self.scale[1]


def papers(path, per_mm=4):
    with pypdfium2.PdfDocument(Path(path).read_bytes()) as pdf:
        return [Paper(page, per_mm) for page in pdf]


def rgb(colour):
    return f"#{bytes(colour).hex()}"
