"""Faces in a PDF. Each is written once, as a form with resources of its own, however often it is stamped."""

import math
import zlib
from collections.abc import Iterable
from itertools import pairwise, product
from typing import IO, Any

from reportlab import rl_config
from reportlab.pdfbase.pdfdoc import BasicFonts, PDFDictionary, PDFObjectReference, PDFStream, xObjectName
from reportlab.pdfgen.canvas import Canvas

from designkit.graphics.bleed import with_bleed
from designkit.graphics.colours import WHITE, Colour, Gradient, Paint
from designkit.graphics.display_list import Face, ImageMark, Layer, Mark, Run, Shape, TextMark
from designkit.graphics.geometry import Matrix, Rect, ellipse_path, numbers, polygon_path
from designkit.graphics.images import Bitmap
from designkit.graphics.sizes import POINT
from designkit.text.fonts import Typeface, built_in_families

rl_config.useA85 = 0  # slow, and makes every stream a quarter longer

_EVERYWHERE = "[-9999 -9999 9999 9999]"
_SEAM = 0.06  # mm by which a reflection is tucked under its picture, so that no hairline shows between them


def new_canvas(file: str | IO[bytes], pagesize: tuple[float, float]) -> Canvas:
    """A canvas that gives the same bytes for the same drawing, and names no font that it does not embed."""
    font = built_in_families()["Fira Sans"].font(400, False)
    return Canvas(file, pagesize, invariant=1, pageCompression=1, initialFontName=font.name)  # type: ignore[arg-type]


def draw_text(canvas: Canvas, typeface: Typeface, text: str, x: float, y: float, size: float) -> None:
    """Plain text, each character in a font that has it."""
    line = canvas.beginText(x, y)
    for font, run in typeface.runs(text):
        line.setFont(font.name, size)
        line.textOut(run)
    canvas.drawText(line)


def stamp(canvas: Canvas, face: Face, bleed: float = 0) -> None:
    """Draw a face with the bottom-left corner of its trim at the origin, and `bleed` mm beyond it."""
    name = f"card{face.key}_{round(bleed * 1000)}"
    if not canvas.hasForm(name):
        document = canvas._doc  # type: ignore[attr-defined]
        whole = Rect(0, 0, face.width, face.height).grown(bleed, bleed, bleed, bleed)
        edge = polygon_path(with_bleed(face.shape, face.width, face.height, bleed))
        if face.shape == "round":
            edge = ellipse_path(whole)
        form = _Form(document, bleed > 0)
        form.code.append(f"{1 / POINT:.7f} 0 0 {-1 / POINT:.7f} 0 {face.height / POINT:.4f} cm 1 j {edge}W n")
        if face.shape != "rect":
            form.draw([Shape(edge, whole, WHITE)])
        form.draw(face.marks)
        limits = (side / POINT for side in (-bleed, -bleed, face.width + bleed, face.height + bleed))
        document.Reference(form.stream(BBox=f"[{numbers(*limits)}]"), xObjectName(name))
    canvas.doForm(name)


class _Form:
    """PDF's drawing operators, in millimetres with y downwards."""

    def __init__(self, document: Any, bleeds: bool) -> None:
        self.code: list[str] = []
        self._document, self._bleeds = document, bleeds
        self._resources: dict[str, dict[str, Any]] = {}

    def stream(self, **entries: str) -> PDFStream:
        resources: dict[str, Any] = {kind: PDFDictionary(named) for kind, named in self._resources.items()}
        resources["Font"] = PDFObjectReference(BasicFonts)
        details = {"Type": "/XObject", "Subtype": "/Form", "Filter": "/FlateDecode", **entries}
        content = zlib.compress("\n".join(self.code).encode("ascii"), 3)
        return PDFStream(PDFDictionary(details | {"Resources": PDFDictionary(resources)}), content)

    def _resource(self, kind: str, value: Any, name: str = "") -> str:
        named = self._resources.setdefault(kind, {})
        name = name or f"R{len(named)}"
        named[name] = value
        return f"/{name}"

    def draw(self, marks: Iterable[Mark], alpha: float = 1.0) -> None:
        for mark in marks:
            self.code.append("q")
            if isinstance(mark, Shape):
                self._shape(mark, alpha)
            elif isinstance(mark, TextMark):
                self._lettering(mark, alpha)
            elif isinstance(mark, ImageMark):
                self._picture(mark, alpha)
            else:
                self._layer(mark, alpha)
            self.code.append("Q")

    def _layer(self, layer: Layer, alpha: float) -> None:
        if layer.matrix != Matrix():
            self.code.append("".join(f"{round(value, 6) + 0.0:.6f} " for value in layer.matrix) + "cm")
        if layer.clip:
            self.code.append(f"{layer.clip}W n")
        alpha *= layer.opacity
        if alpha == 1 or _is_one_coat(layer):
            self.draw(layer.marks, alpha)
            return
        # Parts that overlap fade as one picture, and do not show through each other.
        group = _Form(self._document, self._bleeds)
        group.draw(layer.marks)
        stream = group.stream(BBox=_EVERYWHERE, Group="<< /S /Transparency >>")
        self.code.append(f"{self._alpha(alpha)}{self._resource('XObject', stream)} Do")

    def _alpha(self, alpha: float, keys: tuple[str, ...] = ("ca", "CA")) -> str:
        if alpha == 1:
            return ""
        state = "".join(f"/{key} {alpha:.3f} " for key in keys)
        return f"{self._resource('ExtGState', f'<< {state}>>', ''.join(keys) + str(round(alpha * 1000)))} gs "

    def _fill(self, colour: Colour, alpha: float) -> str:
        return f"{self._alpha(colour.alpha * alpha, ('ca',))}{numbers(*colour[:3])}rg "

    def _stroke(self, colour: Colour, width: float, alpha: float) -> str:
        return f"{self._alpha(colour.alpha * alpha, ('CA',))}{numbers(*colour[:3])}RG {width:.4f} w "

    def _shape(self, shape: Shape, alpha: float) -> None:
        if isinstance(shape.fill, Gradient):
            self.code.append(f"q {shape.path}W n {self._gradient(shape.fill, shape.box, alpha)} Q")
        elif shape.fill and shape.fill.alpha:
            self.code.append(f"{self._fill(shape.fill, alpha)}{shape.path}{'f*' if shape.even_odd else 'f'}")
        if shape.stroke and shape.stroke.alpha and shape.stroke_width:
            ends = f"[{numbers(*shape.dash)}] 0 d " if shape.dash else "1 J "
            corners = "0 j " if shape.path.endswith("re ") else ""
            self.code.append(
                f"{self._stroke(shape.stroke, shape.stroke_width, alpha)}{ends}{corners}{shape.path}S"
            )

    def _gradient(self, gradient: Gradient, box: Rect, alpha: float) -> str:
        """Fills all that is not clipped away."""
        mask = ""
        if any(colour.alpha < 1 for _, colour in gradient.stops):
            greys = tuple((at, Colour(*[colour.alpha] * 3)) for at, colour in gradient.stops)
            form = _Form(self._document, False)
            form.code.append(form._gradient(gradient._replace(stops=greys), box, 1))
            stream = form.stream(BBox=_EVERYWHERE, Group="<< /S /Transparency /CS /DeviceRGB >>")
            state = PDFDictionary({"SMask": PDFDictionary({"S": "/Luminosity", "G": stream})})
            mask = f"{self._resource('ExtGState', state)} gs "
        return f"{self._alpha(alpha)}{mask}{self._resource('Shading', _shading(gradient, box))} sh"

    def _lettering(self, lettering: TextMark, alpha: float) -> None:
        runs, edge = lettering.runs, 2 * lettering.outline_width if lettering.outline else 0
        if lettering.shadow or lettering.outline:
            # These repeat the text, which a search should find only once.
            self.code.append("/Span << /ActualText () >> BDC")
            if shadow := lettering.shadow:
                self.code.append(f"q 1 0 0 1 {numbers(*lettering.shadow_offset)}cm")
                self.code += [*(self._run(run, shadow, alpha, edge) for run in runs), "Q"]
            if lettering.outline:
                self.code += [self._run(run, lettering.outline, alpha, edge) for run in runs]
            self.code.append("EMC")
        for run in runs:
            paint: Paint = run.colour or lettering.fill
            if isinstance(paint, Gradient):
                self.code.append(f"q {self._glyphs(run, 7)} {self._gradient(paint, lettering.box, alpha)} Q")
            else:
                self.code.append(self._run(run, paint, alpha, 0))

    def _run(self, run: Run, colour: Colour, alpha: float, edge: float) -> str:
        edge += run.size * 0.035 * run.font.thickened
        stroke = self._stroke(colour, edge, alpha) if edge else ""
        return f"q {self._fill(colour, alpha)}{stroke}{self._glyphs(run, 2 if edge else 0)} Q"

    def _glyphs(self, run: Run, mode: int) -> str:
        font = run.font.embedded
        shown = "".join(
            f"{font.getSubsetInternalName(subset, self._document)} {run.size:.4f} Tf <{codes.hex()}> Tj "
            for subset, codes in font.splitString(run.text, self._document)
        )
        return f"BT {mode} Tr 1 0 {0.2 if run.font.slanted else 0} -1 {numbers(run.x, run.y)}Tm {shown}ET"

    def _picture(self, picture: ImageMark, alpha: float) -> None:
        name = f"art{picture.bitmap.key}"
        if name not in self._document.idToObject:
            self._document.Reference(_image(picture.bitmap), name)
        image = self._resource("XObject", PDFObjectReference(name), name)
        x, y, width, height = picture.box
        top, right, bottom, left = picture.mirrors if self._bleeds else (False,) * 4
        across = [(x + _SEAM, -width)] * left + [(x + 2 * width - _SEAM, -width)] * right + [(x, width)]
        down = [(y - height + _SEAM, height)] * top + [(y + height - _SEAM, height)] * bottom
        self.code.append(self._alpha(alpha))
        for (x, width), (y, height) in product(across, [*down, (y + height, -height)]):  # noqa: B020
            self.code.append(f"q {numbers(width, 0, 0, height, x, y)}cm {image} Do Q")


def _is_one_coat(mark: Mark) -> bool:
    if isinstance(mark, Layer):
        return len(mark.marks) == 1 and _is_one_coat(mark.marks[0])
    if isinstance(mark, Shape):
        return not (mark.fill and mark.stroke)
    return isinstance(mark, ImageMark) or not (mark.outline or mark.shadow)


def _shading(gradient: Gradient, box: Rect) -> str:
    stops = [(0.0, gradient.stops[0][1]), *gradient.stops, (1.0, gradient.stops[-1][1])]
    spans = [(start, end) for start, end in pairwise(stops) if end[0] - start[0] >= 1e-4]
    blends = "".join(
        f"<< /FunctionType 2 /Domain [0 1] /N 1 /C0 [{numbers(*first[:3])}] /C1 [{numbers(*last[:3])}] >>"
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
    where = f"/Coords [{coords}] /Extend [true true]"
    return f"<< /ShadingType {kind} /ColorSpace /DeviceRGB {where} /Function {function} >>"


def _image(bitmap: Bitmap) -> PDFStream:
    def stream(data: bytes, grey: bool, jpeg: bool) -> PDFStream:
        details: dict[str, Any] = {
            "Type": "/XObject",
            "Subtype": "/Image",
            "Width": bitmap.width,
            "Height": bitmap.height,
            "BitsPerComponent": 8,
            "ColorSpace": "/DeviceGray" if grey else "/DeviceRGB",
            "Filter": "/DCTDecode" if jpeg else "/FlateDecode",
        }
        if not jpeg:
            details["DecodeParms"] = f"<< /Predictor 15 /Colors {1 if grey else 3} /Columns {bitmap.width} >>"
        return PDFStream(PDFDictionary(details), data)

    image = stream(bitmap.data, bitmap.grey, bitmap.jpeg)
    if bitmap.alpha:
        image.dictionary["SMask"] = stream(bitmap.alpha, True, False)
    return image
