"""A face for a press that takes no transparency: one CMYK picture, with the small text set on top of it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import count

from PIL import Image, ImageChops

from designkit.graphics.colours import CLEAR, WHITE, Colour
from designkit.graphics.display_list import Face, ImageMark, Layer, Mark, TextMark
from designkit.graphics.geometry import Rect
from designkit.graphics.images import image_bitmap
from designkit.graphics.raster import to_image, to_images
from designkit.graphics.sizes import POINT
from designkit.printing.deck import composed_face
from designkit.printing.exports.shops.cmyk import Press, is_black_ink

SMALL = 24 * POINT  # larger type stays in the picture, where its black matches that of the shapes
_TRIAL_DPI = 100
_UNNOTICED = 6  # of 255
_TOLERATED = 40  # for translucent black text, which is worth a small change to have in one ink


def flattened(face: Face, bleed: float, press: Press) -> Face:
    """Text stays in the picture where it would look different on top, as when something covers it."""
    whole = _Split(face, None)
    chosen = set(whole.lifted)
    if chosen:
        original, trial = to_images([face, whole.rejoined], dpi=_TRIAL_DPI)
        if _difference(original, trial) > _UNNOTICED:
            trials = to_images((_Split(face, {number}).rejoined for number in whole.lifted), dpi=_TRIAL_DPI)
            for (number, allowed), trial in zip(whole.lifted.items(), trials, strict=True):
                if _difference(original, trial) > allowed:
                    chosen.remove(number)
    split = _Split(face, chosen)
    picture = press.convert(to_image(composed_face(face.width, face.height, split.under), bleed=bleed))
    area = Rect(0, 0, face.width, face.height).grown(bleed)
    marks = (ImageMark(image_bitmap(picture), area), *split.over)
    return replace(face, key=f"{face.key} flat", marks=marks)


def _difference(one: Image.Image, other: Image.Image) -> int:
    return max(ImageChops.difference(one, other).tobytes())


class _Split:
    """A face's marks without some of its texts, and those texts. Texts are numbered as they are drawn."""

    def __init__(self, face: Face, wanted: Collection[int] | None) -> None:
        self._face, self._wanted, self._numbers = face, wanted, count()
        self.lifted: dict[int, int] = {}  # with how far each may change the picture
        self.under, self.over = self._split(face.marks, 1, 1)

    @property
    def rejoined(self) -> Face:
        return composed_face(self._face.width, self._face.height, [*self.under, *self.over])

    def _split(self, marks: Iterable[Mark], scale: float, opacity: float) -> tuple[list[Mark], list[Mark]]:
        under: list[Mark] = []
        over: list[Mark] = []
        for mark in marks:
            if isinstance(mark, Layer):
                rest, texts = self._split(mark.marks, scale * mark.matrix.scale, opacity * mark.opacity)
                under.append(mark._replace(marks=tuple(rest)))
                over += [mark._replace(marks=tuple(texts), opacity=1)] if texts else []
            elif (
                isinstance(mark, TextMark)
                and isinstance(mark.fill, Colour)
                and self._lifts(mark, mark.fill, scale, opacity)
            ):
                under += _effects(mark)
                runs = tuple(
                    run._replace(colour=_opaque(run.colour or mark.fill, opacity)) for run in mark.runs
                )
                over.append(mark._replace(runs=runs, outline=None, shadow=None))
            else:
                under.append(mark)
        return under, over

    def _lifts(self, text: TextMark, fill: Colour, scale: float, opacity: float) -> bool:
        number = next(self._numbers)
        if any(run.size * scale > SMALL for run in text.runs) or not (
            self._wanted is None or number in self._wanted
        ):
            return False
        colours = [run.colour or fill for run in text.runs]
        if all(colour.alpha * opacity == 1 for colour in colours):
            self.lifted[number] = _UNNOTICED
        elif all(is_black_ink(c) and c.luminance < 0.5 and c.alpha * opacity > 0.3 for c in colours):
            self.lifted[number] = _TOLERATED
        return number in self.lifted


def _effects(text: TextMark) -> Iterator[TextMark]:
    """Its outline and shadow alone."""
    if text.outline or text.shadow:
        yield text._replace(runs=tuple(run._replace(colour=None) for run in text.runs), fill=CLEAR)


def _opaque(colour: Colour, opacity: float) -> Colour:
    """As it looks on white."""
    return WHITE.mix(colour._replace(alpha=1), colour.alpha * opacity)
