"""The display list, drawn on ReportLab's canvas. Each face and picture is written only once."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, groupby, product
from typing import Any

from reportlab.pdfgen.canvas import FILL_EVEN_ODD, FILL_NON_ZERO

from designkit.graphics.bleed import with_bleed
from designkit.graphics.colours import WHITE, Colour, Gradient
from designkit.graphics.display_list import FaceMark, ImageMark, Layer, Mark, Run, Shape, TextMark
from designkit.graphics.geometry import Matrix, Rect, VectorPath, ellipse_path, polygon_path
from designkit.graphics.pdf.fonts import EmbeddedFont
from designkit.graphics.pdf.hooks import Entries, HookedCanvas

_UNBOUNDED = Rect(-9999, -9999, 19998, 19998)
_OVERLAP = 0.06  # mm by which a reflection lies under its picture, so that no hairline shows between them
_STOP_GAP = 1e-5  # PDF wants no two stops of a gradient in one place
_IDENTITY = Matrix()
_MITRE, _ROUND = 0, 1
_FILL, _FILL_AND_STROKE, _CLIP = 0, 2, 7  # ways to render text
_GROUP = {"S": "/Transparency"}


@dataclass(frozen=True)
class PressSetup:
    """Makes a file PDF/X-1a. Its pages may then hold no transparency, and no RGB pictures."""

    condition: str  # the registered name of the printing condition, such as "CGATS TR 001"
    description: str
    to_cmyk: Callable[[Colour], Sequence[float]]  # four shares from 0 to 1
    profile: bytes = b""  # an ICC profile to embed


class Painter:
    """Draws the marks of all the pages of one file, in millimetres with y downwards."""

    def __init__(self, canvas: HookedCanvas, press: PressSetup | None) -> None:
        self.fonts: dict[str, EmbeddedFont] = {}
        self._canvas, self._press = canvas, press
        self._bleeds = False  # whether the face that is being drawn has a bleed
        self._groups = count()
        self._path = lru_cache(maxsize=1024)(self._build_path)

    def draw(self, marks: Iterable[Mark], alpha: float = 1.0) -> None:
        canvas = self._canvas
        for mark in marks:
            canvas.saveState()
            if isinstance(mark, Shape):
                self._shape(mark, alpha)
            elif isinstance(mark, TextMark):
                self._text(mark, alpha)
            elif isinstance(mark, Layer):
                self._layer(mark, alpha)
            elif isinstance(mark, ImageMark):
                self._image(mark, alpha)
            elif isinstance(mark, FaceMark):
                self._face(mark)
            else:
                canvas.linkRect("", mark.target, mark.box.limits)
            canvas.restoreState()

    @contextmanager
    def _saved(self) -> Iterator[None]:
        self._canvas.saveState()
        yield
        self._canvas.restoreState()

    @contextmanager
    def _form(self, name: str, box: Rect, group: Entries | None = None) -> Iterator[None]:
        self._canvas.beginForm(name, *box.limits)
        yield
        self._canvas.end_form(group)

    def _build_path(self, steps: VectorPath) -> Any:
        path = self._canvas.beginPath()
        for step, numbers in steps:
            getattr(path, step)(*numbers)
        return path

    def _clip(self, path: VectorPath) -> None:
        self._canvas.clipPath(self._path(path), stroke=0, fillMode=FILL_NON_ZERO)

    def _face(self, mark: FaceMark) -> None:
        face, bleed = mark
        name = f"{face.key}+{bleed:g}".replace(" ", "_")
        if not self._canvas.hasForm(name):
            whole = Rect(0, 0, face.width, face.height).grown(bleed)
            edge = polygon_path(with_bleed(face.shape, face.width, face.height, bleed))
            if face.shape == "round":
                edge = ellipse_path(whole)
            outer, self._bleeds = self._bleeds, bleed > 0
            with self._form(name, whole):
                self._canvas.setLineJoin(_ROUND)
                self._clip(edge)
                if face.shape != "rect":
                    self.draw([Shape(edge, whole, WHITE)])
                self.draw(face.marks)
            self._bleeds = outer
        self._canvas.doForm(name)

    def _layer(self, layer: Layer, alpha: float) -> None:
        if layer.matrix != _IDENTITY:
            self._canvas.transform(*layer.matrix)
        if layer.clip:
            self._clip(layer.clip)
        alpha *= layer.opacity
        if alpha == 1 or _paints_once(layer):
            self.draw(layer.marks, alpha)
            return
        # Parts that overlap fade as one picture, and do not show through each other.
        with self._form(name := f"Group{next(self._groups)}", _UNBOUNDED, _GROUP):
            self.draw(layer.marks)
        self._fade(alpha)
        self._canvas.doForm(name)

    def _refuse_for_press(self, what: str) -> None:
        if self._press:
            raise ValueError(f"PDF/X-1a cannot hold {what}")

    def _alpha(self, alpha: float) -> float:
        if alpha < 1:
            self._refuse_for_press("transparency")
        return round(alpha, 3)

    def _fade(self, alpha: float) -> None:
        self._canvas.setFillAlpha(self._alpha(alpha))
        self._canvas.setStrokeAlpha(self._alpha(alpha))

    def _components(self, colour: Colour) -> Sequence[float]:
        return self._press.to_cmyk(colour) if self._press else colour[:3]

    def _set_fill(self, colour: Colour, alpha: float) -> None:
        self._canvas.setFillColor(self._components(colour), self._alpha(colour.alpha * alpha))

    def _set_stroke(self, colour: Colour, width: float, alpha: float) -> None:
        self._canvas.setStrokeColor(self._components(colour), self._alpha(colour.alpha * alpha))
        self._canvas.setLineWidth(width)

    def _shape(self, shape: Shape, alpha: float) -> None:
        canvas, path = self._canvas, self._path(shape.path)
        if isinstance(shape.fill, Gradient):
            with self._saved():
                self._clip(shape.path)
                self._gradient(shape.fill, shape.box, alpha)
        elif shape.fill and shape.fill.alpha:
            self._set_fill(shape.fill, alpha)
            canvas.drawPath(
                path, stroke=0, fill=1, fillMode=FILL_EVEN_ODD if shape.even_odd else FILL_NON_ZERO
            )
        if shape.stroke and shape.stroke.alpha and shape.stroke_width:
            self._set_stroke(shape.stroke, shape.stroke_width, alpha)
            if shape.dash:
                canvas.setDash(shape.dash)
            if not shape.dash if shape.round_ends is None else shape.round_ends:
                canvas.setLineCap(_ROUND)
            if shape.path[-1][0] == "rect":
                canvas.setLineJoin(_MITRE)
            canvas.drawPath(path)

    def _gradient(self, gradient: Gradient, box: Rect, alpha: float) -> None:
        """Fills all that is not clipped away."""
        canvas, (angle, stops), (x, y) = self._canvas, gradient, box.centre
        self._fade(alpha)
        if any(colour.alpha < 1 for _, colour in stops):
            self._refuse_for_press("transparency")
            greys = tuple((at, Colour(*[colour.alpha] * 3)) for at, colour in stops)
            with self._form(name := f"Mask{next(self._groups)}", _UNBOUNDED, _GROUP | {"CS": "/DeviceRGB"}):
                self._gradient(Gradient(angle, greys), box, 1)
            canvas.set_soft_mask(name)
        colours = [self._components(colour) for _, colour in stops]
        last = len(stops) - 1
        places = [max(n * _STOP_GAP, at - (last - n) * _STOP_GAP) for n, (at, _) in enumerate(stops)]
        if angle is None:
            canvas.radialGradient(x, y, max(box.width, box.height, 0.01) / 2, colours, places)
            return
        dx, dy = math.sin(math.radians(angle)), -math.cos(math.radians(angle))
        half = max(abs(dx) * box.width + abs(dy) * box.height, 0.01) / 2
        canvas.linearGradient(x - dx * half, y - dy * half, x + dx * half, y + dy * half, colours, places)

    def _text(self, text: TextMark, alpha: float) -> None:
        if text.shadow or text.outline:
            self._effects(text, alpha)
        for paint, runs in groupby(text.runs, lambda run: run.colour or text.fill):
            if isinstance(paint, Colour):
                self._runs(runs, paint, alpha, 0)
                continue
            for run in runs:
                with self._saved():
                    self._glyphs(run, _CLIP)
                    self._gradient(paint, text.box, alpha)

    def _effects(self, text: TextMark, alpha: float) -> None:
        """A shadow and an outline repeat the text, which a search should find only once."""
        edge = 2 * text.outline_width if text.outline else 0
        self._canvas.addLiteral("/Span << /ActualText () >> BDC")
        for colour, offset in ((text.shadow, text.shadow_offset), (text.outline, (0, 0))):
            if colour:
                self._runs((_copy(run, *offset) for run in text.runs), colour, alpha, edge)
        self._canvas.addLiteral("EMC")

    def _runs(self, runs: Iterable[Run], colour: Colour, alpha: float, edge: float) -> None:
        self._set_fill(colour, alpha)
        for run in runs:
            if width := edge + run.size * 0.035 * run.font.thickened:
                with self._saved():
                    self._set_stroke(colour, width, alpha)
                    self._glyphs(run, _FILL_AND_STROKE)
            else:
                self._glyphs(run, _FILL)

    def _glyphs(self, run: Run, mode: int) -> None:
        if not (font := self.fonts.get(run.font.name)):
            font = self.fonts[run.font.name] = EmbeddedFont(run.font, f"F{len(self.fonts)}")
        text = self._canvas.beginText(run.x, run.y)
        text.setTextRenderMode(mode)
        if run.font.slanted:
            text.setTextTransform(1, 0, -0.2, 1, run.x, run.y)
        self._canvas.show_glyphs(text, font.name, run.size, font.show(run))

    def _image(self, image: ImageMark, alpha: float) -> None:
        bitmap, (x, y, width, height), mirrors = image
        if bitmap.alpha or bitmap.channels == 3:
            self._refuse_for_press("RGB or transparent pictures")
        top, right, bottom, left = mirrors if self._bleeds and mirrors else (False,) * 4
        across = [(x + _OVERLAP, -1)] * left + [(x + 2 * width - _OVERLAP, -1)] * right + [(x, 1)]
        down = [(y - height + _OVERLAP, 1)] * top + [(y + height - _OVERLAP, 1)] * bottom + [(y + height, -1)]
        self._fade(alpha)
        for (from_x, flip_x), (from_y, flip_y) in product(across, down):
            with self._saved():
                self._canvas.transform(flip_x, 0, 0, flip_y, from_x, from_y)
                self._canvas.draw_bitmap(bitmap, width, height)


def _copy(run: Run, dx: float, dy: float) -> Run:
    """It stands for spaces, since Chromium skips text that matches what it has just passed over."""
    blanks = tuple(glyph._replace(text=" " * bool(glyph.text)) for glyph in run.glyphs)
    return run._replace(glyphs=blanks, x=run.x + dx, y=run.y + dy)


def _paints_once(mark: Mark) -> bool:
    """Whether no part of it covers another."""
    if isinstance(mark, Layer):
        return len(mark.marks) == 1 and _paints_once(mark.marks[0])
    if isinstance(mark, Shape):
        return not (mark.fill and mark.stroke)
    if isinstance(mark, TextMark):
        return not (mark.outline or mark.shadow)
    return isinstance(mark, ImageMark)
