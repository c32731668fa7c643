"""What is cut from a sheet: a card as it is, a standee as a strip to fold, a die as stickers or a net."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from designkit.errors import DesignError
from designkit.graphics.bleed import REACH
from designkit.graphics.colours import Colour
from designkit.graphics.display_list import Face, FaceMark, Layer, Mark, Shape
from designkit.graphics.geometry import Point, Rect, origin_at, outline, polygon_path, rect_path
from designkit.printing.deck import Copy, composed_face
from designkit.printing.sheets.grid import Size
from designkit.printing.sheets.margins import Line

GLUE = Colour(0.9, 0.9, 0.9)  # of a tab that takes glue
_DIE_CELLS = [(0, 1), (1, 1), (1, 0), (1, 2), (3, 1), (2, 1)]  # of faces 1 to 6: opposite ones add up to 7
_DIE_RIM = [
    (0, 1), (1, 1), (1, 0), (2, 0), (2, 1), (3, 1), (4, 1),
    (4, 2), (3, 2), (2, 2), (2, 3), (1, 3), (1, 2), (0, 2),
]  # fmt: skip
_DIE_TABS = {0, 4, 5, 7, 8, 12, 13}  # the sides of the rim with a tab: one of each pair that meets
_DIE_HINGES = [(1, 1, 1, 2), (2, 1, 2, 2), (3, 1, 3, 2), (1, 1, 2, 1), (1, 2, 2, 2)]


@dataclass(frozen=True, eq=False)
class Piece:
    front: Face
    back: Face | None = None
    kind: str = "card"
    name: str = ""
    cut: tuple[Point, ...] = ()  # its outline, where that is not the face's own
    folds: tuple[Line, ...] = ()
    is_back: bool = False  # the reverse of a piece that is too large to be printed on both sides

    @property
    def size(self) -> Size:
        return self.front.width, self.front.height

    @property
    def is_rectangle(self) -> bool:
        return self.front.shape == "rect" and not self.cut

    @property
    def cut_lines(self) -> list[Line]:
        points = self.cut or outline(self.front.shape, *self.size)
        return [(*point, *points[(index + 1) % len(points)]) for index, point in enumerate(points)]


def flat_pieces(copies: Iterable[Copy], dice: str) -> list[Piece]:
    standee, net = cache(_standee), cache(_die_net)
    pieces = []
    for copy in copies:
        if copy.kind == "standee":
            pieces.append(standee(copy.front, copy.back or copy.front, copy.name))
        elif copy.die and dice == "net":
            pieces.append(net(copy.die, copy.name))
        elif copy.die:
            pieces += [Piece(face, None, "die", copy.name) for face in copy.die]
        else:
            pieces.append(Piece(copy.front, copy.back, copy.kind, copy.name))
    return pieces


def placed(face: Face, x: float, y: float, bleed: float = 0, degrees: float = 0) -> Layer:
    """A face whose top-left corner is here, turned clockwise about it."""
    return Layer((FaceMark(face, bleed),), origin_at(x, y, degrees))


def _standee(front: Face, back: Face, name: str) -> Piece:
    """Head to head across a fold. Each has a foot, coloured by its bleed; the feet are glued together."""
    width, height = front.width, front.height
    foot = min(20, max(6, 0.4 * height))
    middle = foot + height
    halves = [
        Layer((half,), clip=rect_path(Rect(-REACH, top, width + 2 * REACH, middle + REACH)))
        for half, top in (
            (placed(back, width, middle, REACH, 180), -REACH),
            (placed(front, 0, middle, REACH), middle),
        )
    ]
    folds = tuple((0.0, y, width, y) for y in (foot, middle, middle + height))
    return Piece(composed_face(width, 2 * middle, halves), None, "standee", name, folds=folds)


def _die_net(faces: Sequence[Face], name: str) -> Piece:
    side = faces[0].width
    if faces[0].shape != "rect" or not math.isclose(side, faces[0].height):
        raise DesignError(
            f"The faces of {name} are not square, so they do not fold into a die.",
            remedy='Give its list a size such as "16mm" and no shape, or print it with --dice stickers.',
        )
    tab = min(10, 0.3 * side)

    def at(column: float, row: float) -> Point:
        return tab + column * side, row * side

    marks: list[Mark] = [
        placed(face, *at(*cell), bleed)
        for bleed in (1, 0)  # so that a cut which strays leaves no white edge
        for face, cell in zip(faces, _DIE_CELLS, strict=True)
    ]
    cut: list[Point] = []
    folds = [(*at(x1, y1), *at(x2, y2)) for x1, y1, x2, y2 in _DIE_HINGES]
    for index, corner in enumerate(_DIE_RIM):
        start, end = at(*corner), at(*_DIE_RIM[(index + 1) % len(_DIE_RIM)])
        cut.append(start)
        if index in _DIE_TABS:
            cut += (tips := tab_tips(start, end, tab, tab))
            marks.append(Shape(polygon_path([start, *tips, end]), Rect(0, 0, 0, 0), GLUE))
            folds.append((*start, *end))
    return Piece(composed_face(4 * side + tab, 3 * side, marks), None, "die", name, tuple(cut), tuple(folds))


def tab_tips(start: Point, end: Point, depth: float, taper: float) -> list[Point]:
    """The two outer corners of a tab on a side of a clockwise outline."""
    length = math.dist(start, end)
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    return [
        (x + dy * depth + dx * along, y - dx * depth + dy * along)
        for (x, y), along in ((start, taper), (end, -taper))
    ]
