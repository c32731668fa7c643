"""`<grid>` and `<track>`: the spaces of a board, expanded into shapes, lines and texts."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from designkit.errors import DesignError
from designkit.faces.layout.attributes import INHERITED, Element, Length
from designkit.graphics.colours import Colour
from designkit.graphics.geometry import Point, centred
from designkit.graphics.sizes import POINT
from designkit.project.model import column_letter

MAX_SPACES = 2500
_HEX_WIDTH = math.sqrt(3) / 2  # of a regular hexagon that stands on a point and is 1 high
_HIGHLIGHT = Colour(1, 0.84, 0.4)


def expand_spaces(element: Element, width: float, height: float, ink: Colour) -> Element:
    """A group that draws the grid or track in a box of this size."""
    children = (_grid if element.tag == "grid" else _track)(element, width, height, ink)
    return Element("group", {}, element.line, children=list(children))


def _grid(grid: Element, width: float, height: float, ink: Colour) -> Iterator[Element]:
    """Regular spaces, as large as the box allows and centred in it. Every other row of hexagons is set in."""
    columns = grid.values.get("columns") or grid.values["rows"]
    rows = grid.values.get("rows", columns)
    shape = grid.values.get("shape", "square")
    step, shift = (0.75 / _HEX_WIDTH, 0.5 * (rows > 1)) if shape == "hex" else (1.0, 0.0)
    tall = 1 / _HEX_WIDTH if shape == "hex" else 1.0
    across, down = columns + shift, (rows - 1) * step + tall
    pitch = min(width / across, height / down)
    if "space-size" in grid.values:  # so that tiles fit the spaces
        most = pitch - grid.length("gap", pitch)
        pitch += (asked := grid.length("space-size", width)) - most
        if not 0 < asked <= most + 0.01:
            raise DesignError(
                f"{columns} × {rows} spaces of {asked:g} mm do not fit this <grid>",
                remedy=f"Its box has room for {math.floor(most * 10) / 10:g} mm. Enlarge it, or have fewer.",
            )
    left, top = (width - pitch * across) / 2, (height - pitch * down) / 2
    _check_count(columns * rows)
    centres = {
        f"{column_letter(column)}{row + 1}": (
            left + pitch * (column + 0.5 + shift * (row % 2)),
            top + pitch * (row * step + tall / 2),
        )
        for row in range(rows)
        for column in range(columns)
    }
    size = max(0.0, pitch - grid.length("gap", pitch))
    highlighted = _highlighted(grid, list(centres))
    for name, centre in centres.items():
        yield _space(grid, name, shape, centre, size, highlighted.get(name), ink)
        if grid.values.get("labels"):
            yield _label(grid, name, centre, size, 0.25)


def _track(track: Element, width: float, height: float, ink: Colour) -> Iterator[Element]:
    values = track.values
    first, last = values.get("from", 1), values["to"]
    _check_count(abs(last - first) + 1)
    numbers = range(first, last + 1) if first <= last else range(first, last - 1, -1)
    names = list(map(str, numbers))
    columns, rows, places = _route(
        values.get("route", "snake"), len(names), values.get("columns"), width, height
    )
    across, down = width / columns, height / rows
    centres = [((column + 0.5) * across, (row + 0.5) * down) for column, row in places]
    shape, pitch = values.get("shape", "round"), min(across, down)
    size = max(0.0, pitch - track.length("gap", pitch, pitch * 0.14)) * (_HEX_WIDTH if shape == "hex" else 1)

    if "link" in values:
        pen = {"stroke": values["link"], "stroke-width": Length(size * 0.3)}
        for start, end in pairwise(centres):
            if start[0] == end[0] or start[1] == end[1]:  # not from one row's end to the next one's start
                ends = dict(zip(("x1", "y1", "x2", "y2"), map(Length, (*start, *end)), strict=True))
                yield Element("line", pen | ends, track.line)
    highlighted = _highlighted(track, names)
    labels = {names[-1]: values.get("finish"), names[0]: values.get("start")}
    for name, centre in zip(names, centres, strict=True):
        fill = highlighted.get(name) or (values.get("end-fill") if name in labels else None)
        yield _space(track, name, shape, centre, size, fill, ink)
        if label := labels.get(name) or (name if values.get("labels", True) else ""):
            yield _label(track, label, centre, size, 0.42)


def _route(
    route: str, count: int, columns: int | None, width: float, height: float
) -> tuple[int, int, Sequence[tuple[int, int]]]:
    """The columns and rows, and the place of each space. By default, the columns that make spaces largest."""

    def rows_for(across: int) -> int:
        return max(2, math.ceil(count / 2) + 2 - across) if route == "loop" else math.ceil(count / across)

    fewest = 2 if route == "loop" else 1
    choices = [max(fewest, columns)] if columns else range(max(fewest, count), fewest - 1, -1)
    across = max(choices, key=lambda across: min(width / across, height / rows_for(across)))
    rows = rows_for(across)
    if route == "loop":  # clockwise from the top left
        places = [(column, 0) for column in range(across - 1)] + [
            (across - 1, row) for row in range(rows - 1)
        ]
        places += [(across - 1 - column, rows - 1 - row) for column, row in places]
    else:
        places = [(index % across, index // across) for index in range(count)]
        if route == "snake":  # from the bottom left, turning at each end
            places = [(across - 1 - column if row % 2 else column, rows - 1 - row) for column, row in places]
    return across, rows, places[:count]


def _check_count(count: int) -> None:
    if count > MAX_SPACES:
        raise DesignError(f"{count:,} spaces are too many", remedy=f"Keep to {MAX_SPACES:,} or fewer.")


def _highlighted(element: Element, names: list[str]) -> dict[str, Any]:
    """The fill of each space that `highlight` names."""
    wanted = element.values.get("highlight", ())
    if unknown := [name for name in wanted if name not in names]:
        raise DesignError(
            f"<{element.tag}> has no space '{unknown[0]}' to highlight",
            remedy=f"Its spaces run from {names[0]} to {names[-1]}.",
        )
    return dict.fromkeys(wanted, element.values.get("highlight-fill", _HIGHLIGHT))


def _space(
    parent: Element, name: str, shape: str, centre: Point, size: float, fill: Any, ink: Colour
) -> Element:
    paint: dict[str, Any] = {
        key: parent.values[key] for key in ("fill", "stroke", "stroke-width", "dash") if key in parent.values
    }
    paint = {"stroke": ink, "space": name} | paint | ({"fill": fill} if fill else {})
    if shape == "hex":  # a polygon's corners lie on the circle in its box
        return Element("polygon", paint | _around(centre, size / _HEX_WIDTH) | {"sides": 6}, parent.line)
    if shape == "round":
        return Element("circle", paint | _around(centre, size), parent.line)
    radius = {"radius": parent.values["radius"]} if "radius" in parent.values else {}
    return Element("rect", paint | _around(centre, size) | radius, parent.line)


def _label(parent: Element, text: str, centre: Point, size: float, share: float) -> Element:
    """Centred in its space, at `share` of the space's size unless the template gives a size."""
    style = {name: value for name, value in parent.values.items() if name in INHERITED}
    placing = _around(centre, size * 0.8) | {"align": 0.5, "valign": 0.5, "leading": 1.0}
    return Element("text", {"size": max(0.1, size * share / POINT)} | style | placing, parent.line, text)


def _around(centre: Point, size: float) -> dict[str, Any]:
    box = centred(centre, size, size)
    return dict(zip(box._fields, map(Length, box), strict=True))
