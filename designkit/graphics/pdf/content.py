"""The display list as PDF's drawing operators. Each face and picture is written only once."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from designkit.graphics.bleed import with_bleed
from designkit.graphics.colours import WHITE, Colour, Gradient, Paint
from designkit.graphics.display_list import FaceMark, ImageMark, Layer, Link, Mark, Run, Shape, TextMark
from designkit.graphics.font import Font
from designkit.graphics.geometry import Matrix, Rect, bounds, ellipse_path, numbers, polygon_path
from designkit.graphics.images import Bitmap
from designkit.graphics.pdf.fonts import EmbeddedFont
from designkit.graphics.pdf.objects import ObjectWriter

_UNBOUNDED = Rect(-9999, -9999, 19998, 19998)
_OVERLAP = 0.06  # mm by which a reflection lies under its picture, so that no hairline shows between them
_COLOUR_SPACES = {1: "/DeviceGray", 3: "/DeviceRGB", 4: "/DeviceCMYK"}
_IDENTITY = Matrix()


@dataclass(frozen=True)
class PressSetup:
    """Makes a file PDF/X-1a. Its pages may then hold no transparency, and no RGB pictures."""

    condition: str  # the registered name of the printing condition, such as "CGATS TR 001"
    description: str
    to_cmyk: Callable[[Colour], Sequence[float]]  # four shares from 0 to 1
    profile: bytes = b""  # an ICC profile to embed


class SharedObjects:
    """The fonts, pictures and faces that all the pages of one file share."""

    def __init__(self, objects: ObjectWriter, press: PressSetup | None) -> None:
        self.objects, self.press = objects, press
        self.fonts: dict[str, EmbeddedFont] = {}
        self._images: dict[str, str] = {}
        self._faces: dict[tuple[str, float], str] = {}

    def refuse_for_press(self, what: str) -> None:
        if self.press:
            raise ValueError(f"PDF/X-1a cannot hold {what}")

    def components(self, colour: Colour) -> str:
        return numbers(*(self.press.to_cmyk(colour) if self.press else colour[:3]))

    def font(self, font: Font) -> EmbeddedFont:
        if font.name not in self.fonts:
            self.fonts[font.name] = EmbeddedFont(font, self.objects.reserve())
        return self.fonts[font.name]

    def image(self, bitmap: Bitmap) -> str:
        if bitmap.key not in self._images:
            if bitmap.alpha or bitmap.channels == 3:
                self.refuse_for_press("RGB or transparent pictures")
            entries = _image_entries(bitmap, bitmap.channels, bitmap.jpeg)
            if bitmap.alpha:
                entries += (
                    f" /SMask {self.objects.add(_image_entries(bitmap, 1, False), bitmap.alpha.read())}"
                )
            self._images[bitmap.key] = self.objects.add(entries, bitmap.data.read())
        return self._images[bitmap.key]

    def face(self, mark: FaceMark) -> str:
        face, bleed = mark
        if (face.key, bleed) not in self._faces:
            whole = Rect(0, 0, face.width, face.height).grown(bleed, bleed, bleed, bleed)
            edge = polygon_path(with_bleed(face.shape, face.width, face.height, bleed))
            if face.shape == "round":
                edge = ellipse_path(whole)
            form = ContentStream(self, bleed > 0)
            form.code.append(f"1 j {edge}W n")
            if face.shape != "rect":
                form.draw([Shape(edge, whole, WHITE)])
            form.draw(face.marks)
            self._faces[face.key, bleed] = form.write_form(whole)
        return self._faces[face.key, bleed]


class ContentStream:
    """The operators of a page or a form, in millimetres with y downwards."""

    def __init__(self, shared: SharedObjects, bleeds: bool = False) -> None:
        self.code: list[str] = []
        self.links: list[Link] = []  # with their boxes on the page
        self._shared, self._bleeds = shared, bleeds
        self._resources: dict[str, dict[str, str]] = {}  # by kind: the name of each value
        self._matrices: list[Matrix] = []  # of the layers that are being drawn

    def data(self) -> bytes:
        return "\n".join(self.code).encode("ascii")

    def resources(self) -> str:
        kinds = (
            f"/{kind} << {' '.join(f'{name} {value}' for value, name in names.items())} >>"
            for kind, names in self._resources.items()
        )
        return f"<< {' '.join(kinds)} >>"

    def write_form(self, box: Rect, entries: str = "") -> str:
        limits = numbers(box.x, box.y, box.x + box.width, box.y + box.height)
        entries = f"/Type /XObject /Subtype /Form /BBox [{limits}] /Resources {self.resources()} {entries}"
        return self._shared.objects.add_compressed(entries, self.data())

    def _name(self, kind: str, value: str) -> str:
        names = self._resources.setdefault(kind, {})
        return names.setdefault(value, f"/{kind[0]}{len(names)}")

    def draw(self, marks: Iterable[Mark], alpha: float = 1.0) -> None:
        for mark in marks:
            self.code.append("q")
            if isinstance(mark, Shape):
                self._shape(mark, alpha)
            elif isinstance(mark, TextMark):
                self._text(mark, alpha)
            elif isinstance(mark, Layer):
                self._layer(mark, alpha)
            elif isinstance(mark, ImageMark):
                self._image(mark, alpha)
            elif isinstance(mark, FaceMark):
                self.code.append(f"{self._name('XObject', self._shared.face(mark))} Do")
            else:
                self._link(mark)
            self.code.append("Q")

    def _link(self, link: Link) -> None:
        corners = link.box.corners
        for matrix in reversed(self._matrices):
            corners = [matrix.apply(corner) for corner in corners]
        self.links.append(link._replace(box=bounds(corners)))

    def _layer(self, layer: Layer, alpha: float) -> None:
        if layer.matrix != _IDENTITY:
            self.code.append("".join(f"{round(value, 7) + 0.0:.7f} " for value in layer.matrix) + "cm")
        if layer.clip:
            self.code.append(f"{layer.clip}W n")
        alpha *= layer.opacity
        if alpha == 1 or _paints_once(layer):
            self._matrices.append(layer.matrix)
            self.draw(layer.marks, alpha)
            self._matrices.pop()
            return
        # Parts that overlap fade as one picture, and do not show through each other.
        group = ContentStream(self._shared, self._bleeds)
        group.draw(layer.marks)
        form = group.write_form(_UNBOUNDED, "/Group << /S /Transparency >>")
        self.code.append(f"{self._alpha(alpha)}{self._name('XObject', form)} Do")

    def _alpha(self, alpha: float, keys: tuple[str, ...] = ("ca", "CA")) -> str:
        if alpha == 1:
            return ""
        self._shared.refuse_for_press("transparency")
        state = "".join(f"/{key} {alpha:.3f} " for key in keys)
        return f"{self._name('ExtGState', f'<< {state}>>')} gs "

    def _fill(self, colour: Colour, alpha: float) -> str:
        operator = "k" if self._shared.press else "rg"
        return f"{self._alpha(colour.alpha * alpha, ('ca',))}{self._shared.components(colour)}{operator} "

    def _stroke(self, colour: Colour, width: float, alpha: float) -> str:
        paint = f"{self._shared.components(colour)}{'K' if self._shared.press else 'RG'}"
        return f"{self._alpha(colour.alpha * alpha, ('CA',))}{paint} {width:.4f} w "

    def _shape(self, shape: Shape, alpha: float) -> None:
        if isinstance(shape.fill, Gradient):
            self.code.append(f"q {shape.path}W n {self._gradient(shape.fill, shape.box, alpha)} Q")
        elif shape.fill and shape.fill.alpha:
            self.code.append(f"{self._fill(shape.fill, alpha)}{shape.path}{'f*' if shape.even_odd else 'f'}")
        if shape.stroke and shape.stroke.alpha and shape.stroke_width:
            style = f"[{numbers(*shape.dash)}] 0 d " if shape.dash else ""
            style += "1 J " * (not shape.dash if shape.round_ends is None else shape.round_ends)
            style += "0 j " * shape.path.endswith("re ")
            self.code.append(f"{self._stroke(shape.stroke, shape.stroke_width, alpha)}{style}{shape.path}S")

    def _gradient(self, gradient: Gradient, box: Rect, alpha: float) -> str:
        """Fills all that is not clipped away."""
        mask = ""
        if any(colour.alpha < 1 for _, colour in gradient.stops):
            self._shared.refuse_for_press("transparency")
            greys = tuple((at, Colour(*[colour.alpha] * 3)) for at, colour in gradient.stops)
            form = ContentStream(self._shared)
            form.code.append(form._gradient(gradient._replace(stops=greys), box, 1))
            group = form.write_form(_UNBOUNDED, "/Group << /S /Transparency /CS /DeviceRGB >>")
            mask = f"{self._name('ExtGState', f'<< /SMask << /S /Luminosity /G {group} >> >>')} gs "
        return f"{self._alpha(alpha)}{mask}{self._name('Shading', _shading(gradient, box, self._shared))} sh"

    def _text(self, text: TextMark, alpha: float) -> None:
        runs, edge = text.runs, 2 * text.outline_width if text.outline else 0
        if text.shadow or text.outline:
            # These repeat the text, which a search should find only once. Chromium also skips text
            # that matches what it has just passed over, so the copies stand for spaces.
            copies = [
                run._replace(glyphs=tuple(each._replace(text=" " * bool(each.text)) for each in run.glyphs))
                for run in runs
            ]
            self.code.append("/Span << /ActualText () >> BDC")
            if shadow := text.shadow:
                self.code.append(f"q 1 0 0 1 {numbers(*text.shadow_offset)}cm")
                self.code += [*(self._run(run, shadow, alpha, edge) for run in copies), "Q"]
            if text.outline:
                self.code += [self._run(run, text.outline, alpha, edge) for run in copies]
            self.code.append("EMC")
        for run in runs:
            paint: Paint = run.colour or text.fill
            if isinstance(paint, Gradient):
                self.code.append(f"q {self._glyphs(run, 7)} {self._gradient(paint, text.box, alpha)} Q")
            else:
                self.code.append(self._run(run, paint, alpha, 0))

    def _run(self, run: Run, colour: Colour, alpha: float, edge: float) -> str:
        edge += run.size * 0.035 * run.font.thickened
        stroke = self._stroke(colour, edge, alpha) if edge else ""
        return f"q {self._fill(colour, alpha)}{stroke}{self._glyphs(run, 2 if edge else 0)} Q"

    def _glyphs(self, run: Run, mode: int) -> str:
        font = self._shared.font(run.font)
        start = f"1 0 {0.2 if run.font.slanted else 0} -1 {numbers(run.x, run.y)}Tm"
        chosen = f"{self._name('Font', font.reference)} {run.size:.4f} Tf"
        return f"BT {mode} Tr {start} {chosen} [<{font.show(run)}>] TJ ET"

    def _image(self, image: ImageMark, alpha: float) -> None:
        name = self._name("XObject", self._shared.image(image.bitmap))
        x, y, width, height = image.box
        top, right, bottom, left = image.mirrors if self._bleeds and image.mirrors else (False,) * 4
        across = [(x + _OVERLAP, -width)] * left + [(x + 2 * width - _OVERLAP, -width)] * right + [(x, width)]
        down = [(y - height + _OVERLAP, height)] * top + [(y + height - _OVERLAP, height)] * bottom
        self.code.append(self._alpha(alpha))
        for (x, width), (y, height) in product(across, [*down, (y + height, -height)]):  # noqa: B020
            self.code.append(f"q {numbers(width, 0, 0, height, x, y)}cm {name} Do Q")


def _paints_once(mark: Mark) -> bool:
    """Whether no part of it covers another."""
    if isinstance(mark, Layer):
        return len(mark.marks) == 1 and _paints_once(mark.marks[0])
    if isinstance(mark, Shape):
        return not (mark.fill and mark.stroke)
    if isinstance(mark, TextMark):
        return not (mark.outline or mark.shadow)
    return isinstance(mark, ImageMark)


def _shading(gradient: Gradient, box: Rect, shared: SharedObjects) -> str:
    stops = [(0.0, gradient.stops[0][1]), *gradient.stops, (1.0, gradient.stops[-1][1])]
    spans = [(start, end) for start, end in pairwise(stops) if end[0] - start[0] >= 1e-4]
    blends = "".join(
        f"<< /FunctionType 2 /Domain [0 1] /N 1"
        f" /C0 [{shared.components(first)}] /C1 [{shared.components(last)}] >>"
        for (_, first), (_, last) in spans
    )
    function = (
        f"<< /FunctionType 3 /Domain [0 1] /Functions [{blends}] /Encode [{'0 1 ' * len(spans)}]"
        f" /Bounds [{numbers(*(at for (at, _), _ in spans[1:]))}] >>"
    )
    x, y = box.centre
    if gradient.angle is None:
        kind, coords = 3, numbers(x, y, 0, x, y, max(box.width, box.height, 0.01) / 2)
    else:
        dx, dy = math.sin(math.radians(gradient.angle)), -math.cos(math.radians(gradient.angle))
        half = max(abs(dx) * box.width + abs(dy) * box.height, 0.01) / 2
        kind, coords = 2, numbers(x - dx * half, y - dy * half, x + dx * half, y + dy * half)
    where, space = f"/Coords [{coords}] /Extend [true true]", _COLOUR_SPACES[4 if shared.press else 3]
    return f"<< /ShadingType {kind} /ColorSpace {space} {where} /Function {function} >>"


def _image_entries(bitmap: Bitmap, channels: int, jpeg: bool) -> str:
    entries = (
        f"/Type /XObject /Subtype /Image /Width {bitmap.width} /Height {bitmap.height}"
        f" /BitsPerComponent 8 /ColorSpace {_COLOUR_SPACES[channels]}"
    )
    if jpeg:  # Pillow, like Adobe's programs, stores CMYK inverted
        return f"{entries} /Filter /DCTDecode{' /Decode [1 0 1 0 1 0 1 0]' * (channels == 4)}"
    rows = f"/Predictor 15 /Colors {channels} /Columns {bitmap.width}"
    return f"{entries} /Filter /FlateDecode /DecodeParms << {rows} >>"
