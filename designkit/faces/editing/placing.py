"""From a box on the card to the attributes that put an element there, in the way that it was placed."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from designkit.faces.editing.outline import SourceElement
from designkit.faces.layout.face import Placement
from designkit.faces.layout.flow import FROM_EDGES
from designkit.graphics.geometry import Matrix, Point, Rect, bounds, centred, turn

PLACING = (
    *("x", "y", "right", "bottom", "inset", "width", "height", "rotate"),
    *("x1", "y1", "x2", "y2", "points", "d"),
)
_SIZED_BY = {"circle": "radius", "icon": "size", "group": "scale"}
_PATH_LETTERS = {"moveTo": "M", "lineTo": "L", "curveTo": "C", "close": "Z"}
_SAME = 0.004  # mm

Changes = dict[str, str | None]


class TurnedBox(NamedTuple):
    """On the card, before it is turned about its centre."""

    x: float
    y: float
    width: float
    height: float
    angle: float = 0


def figure(value: float) -> str:
    return f"{round(value, 2) + 0.0:g}"


def placing_code(element: SourceElement) -> list[str]:
    """The attributes by which an expression places it."""
    names = (*PLACING, _SIZED_BY.get(element.tag, ""))
    return [name for name, each in element.attributes.items() if each.is_code and name in names]


def has_own_box(tag: str, written: Mapping[str, str]) -> bool:
    """Whether plain millimetres place it, so that it does not depend on the size of its parent."""
    lengths = [written[name] for name in (*PLACING, "radius") if name in written and name != "d"]
    if written.keys() & FROM_EDGES or not all(re.fullmatch(r"[-\d., ]+", length) for length in lengths):
        return False
    if tag in ("line", "path") or "points" in written:
        return tag != "line" or {"x1", "y1", "x2", "y2"} <= written.keys()
    is_sized = (
        {"width", "height"} <= written.keys() or tag == "icon" or (tag == "circle" and "radius" in written)
    )
    return is_sized and {"x", "y"} <= written.keys()


def shifted(tag: str, written: Mapping[str, str], across: float, down: float) -> dict[str, str]:
    """The attributes that move an element which has its own box."""
    if "points" in written and not written.keys() & {"x", "y", "rotate"}:
        numbers = list(map(float, written["points"].replace(",", " ").split()))
        corners = zip(numbers[::2], numbers[1::2], strict=False)
        return {"points": " ".join(f"{figure(x + across)},{figure(y + down)}" for x, y in corners)}
    names = ("x1", "y1", "x2", "y2") if tag == "line" else ("x", "y")
    return {
        name: figure(float(written.get(name, 0)) + (across if name[0] == "x" else down)) for name in names
    }


def extent(placed: Placement) -> Rect:
    """What it covers before it is turned. A path, a line or a list of points has no box of its own."""
    if "d" in placed.element.values:
        drawn: Rect = placed.element.values["d"][1]
        return drawn.moved(placed.box.x, placed.box.y)
    return bounds(points).moved(placed.box.x, placed.box.y) if (points := _points(placed)) else placed.box


def _points(placed: Placement) -> list[Point]:
    element, (_, _, width, height) = placed.element, placed.box
    if element.tag != "line":
        return [(x.of(width), y.of(height)) for x, y in element.values.get("points", ())]
    x, y = element.length("x1", width), element.length("y1", height)
    across = x if element.values.keys() & {"x2", "y2"} else width
    return [(x, y), (element.length("x2", width, across), element.length("y2", height, y))]


def _angle(matrix: Matrix) -> float:
    return math.degrees(math.atan2(matrix.b, matrix.a))


def _pivot(placed: Placement) -> Point:
    return (placed.box.x, placed.box.y) if placed.element.tag == "path" else placed.box.centre


def on_card(placed: Placement) -> TurnedBox:
    own, matrix, box = placed.element.values.get("rotate", 0), placed.matrix, extent(placed)
    centre = matrix.apply(turn(own, _pivot(placed)).apply(box.centre))
    return TurnedBox(
        *centred(centre, box.width * matrix.scale, box.height * matrix.scale), own + _angle(matrix)
    )


def attributes_for(placed: Placement, wanted: TurnedBox, rewrite: bool = False) -> Changes:
    """Only those that must change; with `rewrite`, all that place it."""
    matrix, element = placed.matrix, placed.element
    x, y = Rect(*wanted[:4]).centre
    x, y = turn(-_angle(matrix), (0, 0)).apply((x - matrix.e, y - matrix.f))
    box = centred(
        (x / matrix.scale, y / matrix.scale), wanted.width / matrix.scale, wanted.height / matrix.scale
    )
    angle = 180 - (180 - wanted.angle + _angle(matrix)) % 360
    changes: Changes = {}
    turned = abs((angle - element.values.get("rotate", 0) + 180) % 360 - 180)
    if element.tag != "line" and (rewrite or turned > _SAME):
        changes["rotate"] = figure(angle) if abs(angle) > _SAME else None
    is_drawn = element.tag in ("line", "path") or "points" in element.values
    writer = _Writer(placed, rewrite)
    if is_drawn:
        writer.drawing(box, angle)
    else:
        writer.box(box)
    return writer.changes | changes


class _Writer:
    def __init__(self, placed: Placement, rewrite: bool) -> None:
        self.changes: Changes = {}
        self._placed, self._rewrite, self._values = placed, rewrite, placed.element.values

    def _differs(self, old: float, new: float) -> bool:
        return self._rewrite or abs(old - new) > _SAME

    def _set(self, name: str, value: float, whole: float) -> None:
        """A percentage stays one."""
        is_share = whole and getattr(self._values.get(name), "percent", False)
        self.changes[name] = f"{round(100 * value / whole, 3):g}%" if is_share else figure(value)

    def _shift(self, *moves: float) -> None:
        for name, move, whole in zip("xy", moves, self._placed.room[2:], strict=True):
            if self._differs(0, move):
                self._set(name, self._placed.element.length(name, whole) + move, whole)

    def box(self, new: Rect) -> None:
        placed, values = self._placed, self._values
        old, tag = placed.box, placed.element.tag
        if not any(map(self._differs, old, new)):
            return
        ratio = min(new[2:]) / (min(old[2:]) or 1)
        resized = any(map(self._differs, old[2:], new[2:]))
        is_round = tag == "circle" and "radius" in values
        is_bare_icon = tag == "icon" and not values.keys() & {"width", "height", "inset"}
        if resized and is_round:
            self._set("radius", min(new[2:]) / 2, min(placed.room[2:]))
        elif resized and is_bare_icon:
            self._set("size", min(new[2:]), min(placed.room[2:]))
        elif resized and tag == "icon" and "size" in values:
            self._set("size", placed.element.length("size", min(old[2:])) * ratio, min(new[2:]))
        elif (
            resized
            and tag == "group"
            and abs(old.width * new.height - old.height * new.width) < 0.02 * max(new[2:])
        ):
            scale = round(values.get("scale", 1) * ratio, 4)  # by a corner, which takes all in it along
            self.changes["scale"] = None if scale == 1 else f"{scale:g}"
        if "inset" in values:
            self.changes |= {"inset": None, "right": None, "bottom": None}
            self._values = {name: value for name, value in values.items() if name not in self.changes}
            self._rewrite = True
        for axis in (0, 1):
            self._axis(axis, new, is_round, is_round or is_bare_icon)

    def _axis(self, axis: int, new: Rect, from_centre: bool, has_own_size: bool) -> None:
        near, far, side = (("x", "right", "width"), ("y", "bottom", "height"))[axis]
        placed, values = self._placed, self._values
        start, size, whole = new[axis] - placed.room[axis], new[axis + 2], placed.room[axis + 2]
        moved, resized = (self._differs(placed.box[at], new[at]) for at in (axis, axis + 2))
        reach = size / 2 if from_centre else 0
        if placed.in_flow:
            if moved:
                self._set(near, placed.element.length(near, whole) + new[axis] - placed.box[axis], whole)
            if resized and not has_own_size:
                self._set(side, size, whole)
                self.changes["grow"] = None
            return
        is_held = far in values and not (near in values and (side in values or has_own_size))
        if (near in values or not is_held) and (moved or (resized and from_centre)):
            self._set(near, start + reach, whole)
        if is_held and (moved or resized):
            self._set(far, whole - start - size + reach, whole)
        # Without a size it would reach to the far edge, unless it takes the size of its text.
        fits_text = is_held and placed.element.tag in ("text", "row", "column")
        is_sized = has_own_size or (is_held and near in values)
        if not is_sized and (resized or (moved and side not in values and not fits_text)):
            self._set(side, size, whole)

    def drawing(self, new: Rect, angle: float) -> None:
        placed, old = self._placed, extent(self._placed)
        across, down = (new[at] / old[at] if old[at] > _SAME else 1 for at in (2, 3))
        left, top = old.x - placed.box.x, old.y - placed.box.y

        def scaled(x: float, y: float) -> Point:
            return left + (x - left) * across, top + (y - top) * down

        centre = Rect(old.x, old.y, old.width * across, old.height * down).centre
        x, y = turn(angle, _pivot(placed)).apply(centre)
        moves = new.centre[0] - x, new.centre[1] - y
        points = [scaled(*point) for point in _points(placed)]
        if placed.element.tag == "line":
            for number, (x, y) in enumerate(points, 1):
                self._set(f"x{number}", x + moves[0], placed.box.width)
                self._set(f"y{number}", y + moves[1], placed.box.height)
            return
        self._shift(*moves)
        if not any(map(self._differs, old[2:], new[2:])):
            return
        if points:
            self.changes["points"] = " ".join(f"{figure(x)},{figure(y)}" for x, y in points)
            return
        words = []
        for step, numbers in self._values["d"][0]:
            corners = map(scaled, numbers[::2], numbers[1::2])
            words += [_PATH_LETTERS[step], *(figure(number) for corner in corners for number in corner)]
        self.changes["d"] = " ".join(words)
