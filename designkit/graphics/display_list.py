"""The display list: what to draw on a card or a page, in millimetres from its top-left corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from designkit.graphics.colours import Colour, Paint
from designkit.graphics.font import Font, Glyph
from designkit.graphics.geometry import Matrix, Point, Rect, VectorPath
from designkit.graphics.images import Bitmap


class Shape(NamedTuple):
    path: VectorPath
    box: Rect  # what a gradient spans
    fill: Paint | None
    stroke: Colour | None = None
    stroke_width: float = 0.0
    dash: tuple[float, ...] = ()
    even_odd: bool = False
    round_ends: bool | None = None  # of the stroke; by default they are round unless it is dashed


class Run(NamedTuple):
    """Glyphs of one font, from left to right, starting at a point on their baseline."""

    glyphs: tuple[Glyph, ...]
    font: Font
    size: float
    x: float
    y: float
    colour: Colour | None = None  # of a coloured word
    rtl: bool = False  # it is read from its last glyph to its first


class TextMark(NamedTuple):
    """Text, or an icon."""

    runs: tuple[Run, ...]
    box: Rect
    fill: Paint
    outline: Colour | None = None
    outline_width: float = 0.0
    shadow: Colour | None = None
    shadow_offset: Point = (0.0, 0.0)


class ImageMark(NamedTuple):
    bitmap: Bitmap
    box: Rect
    mirrors: tuple[bool, ...] = ()  # the sides (top, right, bottom, left) where its reflection is the bleed


class Layer(NamedTuple):
    marks: tuple["Mark", ...]
    matrix: Matrix = Matrix()
    opacity: float = 1.0
    clip: VectorPath = ()


class FaceMark(NamedTuple):
    """A whole face, with the top-left corner of its trim at the origin, and `bleed` mm beyond the trim."""

    face: "Face"
    bleed: float = 0.0


class Link(NamedTuple):
    """An area of a page that leads to another when it is clicked."""

    box: Rect
    target: str  # that page's name


Mark = Shape | TextMark | ImageMark | Layer | FaceMark | Link


class Bookmark(NamedTuple):
    title: str
    level: int = 0
    y: float = 0.0


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    marks: Sequence[Mark]
    trim: Rect | None = None  # where a print shop cuts; the rest of the page is bleed
    bookmarks: Sequence[Bookmark] = ()
    name: str = ""  # for links


@dataclass(frozen=True)
class ElementBox:
    """Where an element of the template ended up."""

    tag: str
    x: float
    y: float
    width: float
    height: float
    overflows: bool = False
    name: str = ""  # of a space on a track or a grid, whose tag is "space"


@dataclass(frozen=True)
class Problem:
    kind: str
    text: str

    @property
    def serious(self) -> bool:
        """Whether something is lost or wrong on the card, rather than at risk."""
        return self.kind not in ("small-type", "low-resolution", "safe-margin")


@dataclass(frozen=True, eq=False)
class Face:
    width: float
    height: float
    shape: str
    key: str  # equal for faces that look the same, on any machine
    marks: tuple[Mark, ...]
    boxes: tuple[ElementBox, ...]
    problems: tuple[Problem, ...]
    numbered: bool  # the template shows the card's number, so each copy is a face of its own
    source: str = ""  # the XML that its template wrote
    sign: str = ""  # the faction's, in a ready-made look, whose `source` leaves it out
