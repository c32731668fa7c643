"""From a tree of elements to the marks of one card, noting all that is wrong with it on the way."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from designkit.errors import DesignError
from designkit.faces.layout.attributes import CONTAINERS, Element, ElementError, Length
from designkit.faces.layout.flow import FROM_EDGES, Arranger, padded
from designkit.faces.layout.shape_marks import bleeding_path, shape_marks
from designkit.faces.layout.spaces import expand_spaces
from designkit.faces.theme import Theme
from designkit.graphics.bleed import Edge
from designkit.graphics.colours import WHITE, Colour, Paint, average
from designkit.graphics.display_list import ElementBox, Face, ImageMark, Layer, Mark, Run, Shape, TextMark
from designkit.graphics.font import Font
from designkit.graphics.geometry import Matrix, Rect, VectorPath, bounds, centred, cut_path, turn
from designkit.graphics.images import Art, UnreadableArt, to_bitmap
from designkit.graphics.sizes import INCH, POINT
from designkit.text.fallback import icon_font
from designkit.text.icons import PICTURE, Icon
from designkit.text.lines import SMALLEST_TYPE, TextBlock
from designkit.text.markup import icon_names
from designkit.text.missing import explain_missing, missing_characters
from designkit.text.placing import icon_run, place_line

LOWEST_DPI = 200
_TOLERANCE = 0.02  # mm: less than this is rounding, and no overflow


class _Inherited(NamedTuple):
    """What an element takes over from those around it."""

    matrix: Matrix = Matrix()  # from its own millimetres to the card's
    shrink: int = 0
    clip: Rect | None = None  # on the card
    room: Rect = Rect(0, 0, 0, 0)  # within the element around
    in_flow: bool = False  # that is a row or a column

    def on_card(self, box: Rect) -> Rect:
        return bounds(map(self.matrix.apply, box.corners))


class Placement(NamedTuple):
    """Where an element that has an origin ended up."""

    element: Element
    box: Rect
    room: Rect
    in_flow: bool
    matrix: Matrix  # from the millimetres of those two boxes to the card's
    problems: list[tuple[str, str]]  # its own and its children's

    @property
    def origin(self) -> str:
        return self.element.origin


def _quote(element: Element) -> str:
    """The first words in an element, to tell the designer which one is meant."""
    if element.tag != "text":
        return max(map(_quote, element.children), key=len, default="")
    words = " ".join(re.sub(r"</?[bi]>|\*\*", "", element.text[:200]).split())
    return f"“{words[:30]}{'…' if len(words) > 30 else ''}”"


class FaceLayout:
    def __init__(
        self, theme: Theme, edge: Edge, margin: float, find_face: Callable[[str, bool], Face]
    ) -> None:
        """Text keeps `margin` from the edge. `find_face` gives a selector's front, or else its back."""
        self._theme, self._edge, self._margin = theme, edge, margin
        self._find_face = find_face
        self.boxes: list[ElementBox] = []
        self.placements: list[Placement] = []  # children before their parent
        self.problems: list[tuple[str, str]] = []  # kind and text
        self.missing_fonts: list[str] = []  # told in the same words for every card, and so only once
        self._arranger = Arranger(theme)

    def card(self, card: Element) -> list[Mark]:
        return self._element(card, self._edge.box, _Inherited())

    def _element(self, element: Element, box: Rect, frame: _Inherited) -> list[Mark]:
        values, around = element.values, (frame.room, frame.in_flow, frame.matrix)
        rotation = Matrix()
        if values.get("rotate"):
            pivot = (box.x, box.y) if element.tag == "path" else box.centre
            rotation = turn(values["rotate"], pivot)
            frame = frame._replace(matrix=rotation.within(frame.matrix))
        known = len(self.problems)
        try:
            if element.tag == "text":
                marks = self._text(element, box, frame)
            elif element.tag == "icon":
                marks = self._icon(element, box, frame)
            elif element.tag == "image":
                marks = self._image(element, box, frame)
            elif element.tag == "face":
                marks = self._face(element, box)
            elif element.tag in ("grid", "track"):
                marks = self._children(expand_spaces(element, *box[2:], self._theme.ink), box, frame)
            else:
                marks = shape_marks(element, box, frame.matrix, self._edge, self._theme.ink)
                if element.tag in CONTAINERS:
                    marks += self._children(element, box, frame)
        except DesignError as error:
            raise ElementError(element.line, element.tag, error) from error
        if element.origin:
            self.placements.append(Placement(element, box, *around, self.problems[known:]))
        if "space" in values:
            self.boxes.append(ElementBox("space", *frame.on_card(box), name=values["space"]))
        elif element.tag in ("text", "icon", "image", "row", "column", "rect"):
            self.boxes.append(ElementBox(element.tag, *frame.on_card(box), self._overflows(known)))
        if marks and (values.get("rotate") or "opacity" in values):
            return [Layer(tuple(marks), rotation, values.get("opacity", 1.0))]
        return marks

    def _children(self, element: Element, box: Rect, frame: _Inherited) -> list[Mark]:
        inner, children = padded(element, box), element.children
        if element.tag in ("row", "column"):
            (boxes, width, height), shrink = self._arranger.stack(element, inner[2:], frame.shrink)
            marks: list[Mark] = []
            known = len(self.problems)
            for child, placed in zip(children, boxes, strict=True):
                if edge := next((name for name in FROM_EDGES if name in child.values), None):
                    cause = f"<{child.tag}> cannot have '{edge}' inside a <{element.tag}>, which places it"
                    error = DesignError(cause, remedy=f"Use the {element.tag}'s padding, align and valign.")
                    raise ElementError(child.line, child.tag, error)
                placed = placed.moved(inner.x, inner.y)
                placed = placed.moved(child.length("x", inner.width), child.length("y", inner.height))
                marks += self._element(child, placed, frame._replace(shrink=shrink, room=inner, in_flow=True))
            if not self._overflows(known):
                self._check_room(element, width - inner.width, height - inner.height, frame)
            return marks

        scale, zoom = element.values.get("scale", 1), Matrix()
        clip: VectorPath = ()
        if element.values.get("clip"):
            clip = bleeding_path(element, box, self._edge.reaches(box, frame.matrix))
            frame = frame._replace(clip=frame.on_card(box))
        if scale != 1:
            zoom = Matrix(scale, 0, 0, scale, inner.x, inner.y)
            inner = Rect(0, 0, inner.width / scale, inner.height / scale)
        frame = frame._replace(matrix=zoom.within(frame.matrix), shrink=0, room=inner, in_flow=False)
        if not 1e-3 < frame.matrix.scale < 1e3 or max(map(abs, inner)) > 1e5:
            raise DesignError(
                "this group is scaled out of all proportion", remedy="Check its size and scale."
            )
        marks = [
            mark
            for child in children
            for mark in self._element(child, self._arranger.free_box(child, inner), frame)
        ]
        if scale != 1:
            marks = [Layer(tuple(marks), zoom)]
        return [Layer(tuple(marks), clip=clip)] if clip else marks

    def _overflows(self, since: int) -> bool:
        return any(kind == "overflow" for kind, _ in self.problems[since:])

    def _check_room(self, element: Element, across: float, down: float, frame: _Inherited) -> None:
        if max(across, down) > _TOLERANCE:
            what = _quote(element)
            if element.tag != "text":
                what = f"the {element.tag} with {what}" if what else f"a {element.tag}"
            excess = f"{max(0.1, max(across, down) * frame.matrix.scale):.1f} mm"
            cause = f"{what} overflows its box: it is {excess} too {'tall' if down >= across else 'wide'}"
            remedy = "Shorten it, enlarge the box or lower its smallest size (min-size)."
            if not _quote(element):
                remedy = "Enlarge the box, or make the things in it or their gap smaller."
            self.problems.append(("overflow", f"{cause}. {remedy}"))

    def _text(self, element: Element, box: Rect, frame: _Inherited) -> list[Mark]:
        values = element.values
        block = self._arranger.text(element, box[2:], frame.shrink)
        if not block.lines:
            return []
        size, (leading, line_box) = block.size, block.spacing
        style = block.lines[0].paragraph.style
        cap = style.typeface.families[0].font(style.weight, False).cap_height
        top = box.y + max(0.0, box.height - block.height) * (values.get("valign") or 0)
        runs: list[Run] = []
        pictures: list[Mark] = []
        ends: list[float] = []
        first = y = top + size * (line_box + cap) / 2
        for index, line in enumerate(block.lines):
            x = box.x + (box.width - line.width * size) * (
                element.align(element.rtl or line.paragraph.rtl) or 0
            )
            y = first + index * size * leading
            ends += [x, x + line.width * size]
            glyphs, icons = place_line(line, size, x, y)
            runs += glyphs
            for picture, area, colour, takes_colour in icons:
                paint = colour or (values.get("color", self._theme.ink) if takes_colour else None)
                pictures += self._icon_picture(picture, area, paint, frame)
        text_box = Rect(min(ends), first - size * cap, max(ends) - min(ends), y - first + size * cap)
        self._check_text(element, block, box, text_box, frame)
        self._check_characters(element, runs)
        return [self._text_mark(element, runs, text_box, values.get("color"), size), *pictures]

    def _text_mark(
        self, element: Element, runs: list[Run], box: Rect, fill: Paint | None, size: float
    ) -> Mark:
        values = element.values
        outline = values.get("outline"), element.length("outline-width", size, size * 0.06)
        shadow = values.get("shadow"), values.get("shadow-offset", (size * 0.05, size * 0.05))
        return TextMark(tuple(runs), box, fill or self._theme.ink, *outline, *shadow)

    def _check_text(
        self, element: Element, block: TextBlock, box: Rect, text_box: Rect, frame: _Inherited
    ) -> None:
        known = len(self.problems)
        self._check_room(element, block.width - box.width, block.height - box.height, frame)
        points = block.size * frame.matrix.scale / POINT
        if points < SMALLEST_TYPE - 0.05:
            cause = f"{_quote(element)} is set in {points:.1f} pt, too small to read"
            self.problems.append(("small-type", f"{cause}. Make room for {SMALLEST_TYPE:g} pt or more."))
        if self._overflows(known):
            return
        corners = [frame.matrix.apply(corner) for corner in text_box.corners]
        depth = min(map(self._edge.depth, corners))
        if depth < -_TOLERANCE or (
            frame.clip and not all(frame.clip.holds(corner, _TOLERANCE) for corner in corners)
        ):
            where = "the card" if depth < -_TOLERANCE else "its group"
            # Text with a corner still in view may be too long, rather than in the wrong place.
            in_view = any(self._edge.depth(corner) > 0 for corner in corners)
            remedy = "Shorten it, or move it to where it has room." if in_view else "Move it in."
            cause = f"{_quote(element)} overflows {where} and is cut off"
            self.problems.append(("overflow", f"{cause}. {remedy}"))
        elif depth < self._margin - 0.05:
            cause = f"{_quote(element)} is {abs(depth):.1f} mm from the edge, outside the safe margin"
            self.problems.append(("safe-margin", f"{cause}. Keep text {self._margin:.2g} mm in."))

    def _check_characters(self, element: Element, runs: list[Run]) -> None:
        if lacking := missing_characters(runs):
            scripts, others = explain_missing(lacking)
            self.missing_fonts += scripts
            self.problems += [("missing-glyph", others)] if others else []
        for name in [name for name in icon_names(element.text) if self._theme.lacks_icon(name)][:3]:
            cause = f"{{{name}}} is no icon, and prints as typed"
            self.problems.append(("missing-icon", f"{cause}. {self._theme.suggest_icon(name)}"))

    def _icon(self, element: Element, box: Rect, frame: _Inherited) -> list[Mark]:
        if not (name := element.values.get("name")):
            return []
        size = min(box.width, box.height)
        if element.values.keys() & {"width", "height", *FROM_EDGES}:  # it stands in the middle of that box
            size = min(size, element.length("size", size, size))
        if element.values.get("height") == Length(0) and size < max(3, element.length("max-height", 0) / 3):
            return []  # an ornament, which has only the room that the texts leave
        square = centred(box.centre, size, size)
        found, colour = self._theme.icon(name), element.values.get("color")
        if not found:
            self.problems.append(
                ("missing-icon", f"there is no icon '{name}'. {self._theme.suggest_icon(name)}")
            )
            return self._placeholder(element, square, frame)
        character, icon = (
            (found, Icon(icon_font(), 1, True))
            if isinstance(found, str)
            else (PICTURE, self._theme.use(found))
        )
        if icon.takes_colour:
            colour = colour or element.values.get("inherited-color", self._theme.ink)
        if not isinstance(icon.source, Font):
            colour = None if icon.keeps_colours else colour
            return self._icon_picture(icon.source, square, colour, frame)
        return [
            self._text_mark(element, [icon_run(icon.source, character, square)], square, colour, size * 0.6)
        ]

    def _face(self, element: Element, box: Rect) -> list[Mark]:
        """Another card, as large as the box allows."""
        if "card" not in element.values or min(box.width, box.height) < _TOLERANCE:
            return []
        face = self._find_face(element.values["card"], element.values.get("back", False))
        scale = min(box.width / face.width, box.height / face.height)
        whole, (x, y) = Rect(0, 0, face.width, face.height), box.centre
        radius = element.length("radius", min(box[2:]), 3 * scale) / scale
        edge = cut_path(face.shape, face.width, face.height, radius)
        matrix = Matrix(scale, 0, 0, scale, x - face.width * scale / 2, y - face.height * scale / 2)
        return [Layer((Shape(edge, whole, WHITE), *face.marks), matrix, clip=edge)]

    def _icon_picture(
        self, picture: Path | Art, box: Rect, tint: Paint | None, frame: _Inherited
    ) -> list[Mark]:
        return self._picture(Element("icon", {"fit": "contain"}), picture, box, frame, tint and average(tint))

    def _image(self, element: Element, box: Rect, frame: _Inherited) -> list[Mark]:
        name = element.values.get("src", "")
        if re.match(r"(?!res:)[a-z]{3,}://", name, re.IGNORECASE):
            cause = f"its art is a web address, and nothing is fetched: {name[:80]}. Save it beside the list."
        elif name and (path := self._theme.art(name)):
            return self._picture(element, path, box, frame)
        elif name:
            cause = f"its art is missing: {name[:200]}. {self._theme.finder.where_to_put(name)}"
        else:
            cause = (
                "its art is missing: no picture is named for this card. Name one, or show the picture only"
                " on the cards that have one."
            )
        self.problems.append(("missing-art", cause))
        return self._placeholder(element, box, frame)

    def _picture(
        self, element: Element, picture: Path | Art, box: Rect, frame: _Inherited, tint: Colour | None = None
    ) -> list[Mark]:
        if min(box.width, box.height) < _TOLERANCE:
            return []
        try:
            art = self._theme.picture(picture)
            whole = _fitted(element, art, box)
            printed = max(whole.width, whole.height * art.width / art.height) * frame.matrix.scale
            bitmap = to_bitmap(art, printed, tint)
        except UnreadableArt as error:
            self.problems.append(("missing-art", f"{error.place} {error.cause}. {error.remedy}"))
            return self._placeholder(element, box, frame)
        if not art.vector and (dpi := art.width / printed * INCH) < LOWEST_DPI - 0.5:
            wanted = f"{art.width * 300 / dpi:.0f} × {art.height * 300 / dpi:.0f} pixels"
            self.problems.append(
                ("low-resolution", f"{art.path.name} prints at {dpi:.0f} dpi. For 300, use {wanted}.")
            )
        shown = whole if element.values.get("fit") == "contain" else box
        reaches = self._edge.reaches(shown, frame.matrix)
        image = ImageMark(bitmap, whole, tuple(map(bool, reaches)))
        return [Layer((image,), clip=bleeding_path(element, shown, reaches))]

    def _placeholder(self, element: Element, box: Rect, frame: _Inherited) -> list[Mark]:
        size = min(14.0, min(box.width, box.height) * 0.6)
        square = centred(box.centre, size, size)
        path = bleeding_path(element, box, self._edge.reaches(box, frame.matrix))
        grey = Colour(0.5, 0.52, 0.56)
        sign = TextMark((icon_run(icon_font(), "\U000f0976", square),), square, grey)  # image-outline
        return [Shape(path, box, Colour(0.93, 0.93, 0.94, 0.85), grey, 0.2, (1.0, 0.7)), sign]


def _fitted(element: Element, art: Art, box: Rect) -> Rect:
    """Where the whole picture lies, with what `cover` crops."""
    fit = element.values.get("fit", "cover")
    if fit == "stretch":
        return box
    scale = (max if fit == "cover" else min)(box.width / art.width, box.height / art.height)
    width, height = art.width * scale, art.height * scale
    across, down = element.align(False, 0.5) or 0, element.values.get("valign", 0.5) or 0
    return Rect(box.x + (box.width - width) * across, box.y + (box.height - height) * down, width, height)
