"""Where elements go: on their own in a box, or sharing a row or a column. Numbers only; nothing is drawn."""

from collections.abc import Sequence
from itertools import accumulate
from operator import add
from typing import NamedTuple

from designkit.errors import DesignError
from designkit.faces.layout.attributes import Element, Length
from designkit.faces.theme import Theme
from designkit.graphics.geometry import Rect, fair_shares
from designkit.graphics.sizes import POINT
from designkit.text.lines import SLACK, SMALLEST_TYPE, TextBlock, fit, line_spacing
from designkit.text.paragraphs import Paragraph, TypeStyle, to_paragraphs

TYPE_SIZE = 9.0
_TIGHTEST = -0.2  # ems of letter spacing; with less, narrow letters would step backwards
ICON_SIZE, STROKE_WIDTH = 6.0, 0.3
SHRINK_STEPS = 16  # the steps by which the texts of a row or column shrink together, from size to min-size
FROM_EDGES = ("right", "bottom", "inset")
_MAX_WORK = 2_000_000
_SELF_SIZING = ("text", "row", "column")
_NO_PADDING = (Length(0),) * 4

Size = tuple[float, float]


class Arrangement(NamedTuple):
    boxes: list[Rect]  # one for each child
    width: float  # that they need
    height: float


def padded(element: Element, box: Rect) -> Rect:
    return box.grown(*(-side for side in _padding(element, box.width)))


def _padding(element: Element, width: float) -> list[float]:
    return [side.of(width) for side in element.values.get("padding", _NO_PADDING)]


def _own_size(element: Element, room: Size) -> tuple[float | None, float | None]:
    """What an element says of its own width and height."""
    values = element.values
    width = values["width"].of(room[0]) if "width" in values else None
    height = values["height"].of(room[1]) if "height" in values else None
    if element.tag == "circle" and "radius" in values:
        return (2 * element.length("radius", min(room)),) * 2
    if element.tag == "line":
        return width, element.length("stroke-width", room[0], STROKE_WIDTH)
    if element.tag == "icon":
        given = [side for side in (width, height) if side is not None]
        size = element.length("size", min(room), min(given, default=ICON_SIZE))
        return size if width is None else width, size if height is None else height
    return width, height


def _growth(element: Element, side: str, room: Size) -> float:
    """Its claim on spare room. What has no size of its own, such as a picture, takes what is left."""
    sizeless = element.tag not in _SELF_SIZING and _own_size(element, room)[side == "height"] is None
    return float(element.values.get("grow", sizeless))


def _spaced(sizes: Sequence[float], room: float, gap: float, align: float | None) -> list[float]:
    """Where each of several things starts along a line."""
    spare = max(0.0, room - sum(sizes) - gap * (len(sizes) - 1))
    at = spare * (align or 0)
    if align is None and len(sizes) > 1:
        gap += spare / (len(sizes) - 1)
    return list(accumulate((size + gap for size in sizes[:-1]), initial=at))


def _row_starts(row: Element, widths: Sequence[float], room: float, gap: float) -> list[float]:
    """The left edge of each child. Right to left, the first is the rightmost."""
    align = row.align(row.rtl)
    if not row.rtl:
        return _spaced(widths, room, gap, align)
    starts = _spaced(widths, room, gap, None if align is None else 1 - align)
    return [room - start - width for start, width in zip(starts, widths, strict=True)]


def _grown(
    line: Sequence[Element], sizes: Sequence[float], side: str, room: Size, gaps: float
) -> list[float]:
    """Share out the spare width or height. What one part may not take goes to the others."""
    whole = room[side == "height"]
    if (spare := whole - gaps - sum(sizes)) <= SLACK:
        return list(sizes)
    limits = [max(0.0, child.length(f"max-{side}", whole, 1e9) - sizes[at]) for at, child in enumerate(line)]
    return list(map(add, sizes, fair_shares(limits, spare, [_growth(child, side, room) for child in line])))


class Arranger:
    """Measures the elements of one card, and remembers what it has measured."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._paragraphs: dict[Element, tuple[Paragraph, ...]] = {}
        self._sizes: dict[tuple[Element, float, float | None, int], list[tuple[float, Size]]] = {}
        self._work = 0

    def _count_work(self, work: int) -> None:
        self._work += work
        if self._work > _MAX_WORK:
            raise DesignError("this card is too much to lay out", remedy="Shorten its text, or nest less.")

    def text(self, element: Element, room: Size, shrink: int) -> TextBlock:
        values = element.values
        self._count_work(len(element.text))
        size = values.get("size", TYPE_SIZE)
        if element not in self._paragraphs:
            style = TypeStyle(
                values.get("font", self._theme.body),
                values.get("weight", 400),
                values.get("italic", False),
                max(_TIGHTEST, element.length("letter-spacing", size * POINT) / (size * POINT)),
                element.rtl,
            )
            self._paragraphs[element] = to_paragraphs(tuple(self._theme.spans(element.text)), style)
        paragraphs, smallest = self._paragraphs[element], min(size, values.get("min-size", SMALLEST_TYPE))
        size -= (size - smallest) * shrink / SHRINK_STEPS
        sizes, spacing = (smallest * POINT, size * POINT), line_spacing(paragraphs, values.get("leading"))
        return fit(paragraphs, sizes, room, spacing, values.get("wrap", True), values.get("hyphenate", False))

    def free_box(self, element: Element, parent: Rect) -> Rect:
        """An element placed by its own x and y. Without a size, it reaches to the far side of its parent."""
        if not element.values.keys().isdisjoint(FROM_EDGES):
            return self._box_from_edges(element, parent)
        x, y = element.length("x", parent.width), element.length("y", parent.height)
        width, height = _own_size(element, (parent.width, parent.height))
        if element.tag == "circle" and "radius" in element.values and width is not None:
            x = element.length("x", parent.width, parent.width / 2) - width / 2
            y = element.length("y", parent.height, parent.height / 2) - width / 2
        if element.tag in ("line", "path") or "points" in element.values:
            return Rect(parent.x + x, parent.y + y, parent.width if width is None else width, parent.height)
        width = max(0.0, parent.width - x) if width is None else width
        height = max(0.0, parent.height - y) if height is None else height
        return Rect(parent.x + x, parent.y + y, width, height)

    def _box_from_edges(self, element: Element, parent: Rect) -> Rect:
        """With `right`, `bottom` or `inset`. Held by a far edge only, a text takes its own size."""
        values, room = element.values, (parent.width, parent.height)
        top, right, bottom, left = values.get("inset", (None,) * 4)
        own = _own_size(element, room)
        centred = element.tag == "circle" and "radius" in values  # its distances are to its centre
        starts: list[float] = []
        sizes: list[float] = []
        for axis, (near, far, inset) in enumerate(
            [("x", "right", (left, right)), ("y", "bottom", (top, bottom))]
        ):
            whole, size = room[axis], own[axis]
            before, after = (
                edge and edge.of(whole) for edge in (values.get(near, inset[0]), values.get(far, inset[1]))
            )
            from_far = far in values and near not in values
            between = before is not None and after is not None and not from_far
            if element.tag == "icon" and between and ("width", "height")[axis] not in values:
                size = None  # it stands in the middle of the room that is left
            if size is None:
                size = max(0.0, whole - (before or 0) - (after or 0))
                if from_far and before is None and element.tag in _SELF_SIZING:
                    width = sizes[0] if axis else size
                    size = min(size, self._measure(element, (width, room[1]), 0, width)[axis])
            reach = size / 2 if centred else 0
            if from_far:
                starts.append(whole - (after or 0) - size + reach)
            else:
                starts.append((whole / 2 * centred if before is None else before) - reach)
            sizes.append(size)
        return Rect(parent.x + starts[0], parent.y + starts[1], *sizes)

    def stack(self, element: Element, room: Size, shrink: int) -> tuple[Arrangement, int]:
        """A row or column, with its text shrunk as little as will make it fit."""

        def fits(arrangement: Arrangement) -> bool:
            return arrangement.width <= room[0] + SLACK and arrangement.height <= room[1] + SLACK

        if fits(roomy := self._arrange(element, room, shrink)):
            return roomy, shrink
        too_little, shrink = shrink, SHRINK_STEPS
        while shrink - too_little > 1:
            middle = (too_little + shrink) // 2
            if fits(self._arrange(element, room, middle)):
                shrink = middle
            else:
                too_little = middle
        return self._arrange(element, room, shrink), shrink

    def _measure(self, element: Element, room: Size, shrink: int, width: float | None = None) -> Size:
        """The size that an element needs, in `width` if its row has settled that."""
        own_width, height = _own_size(element, room)
        if own_width is not None:
            width = own_width
        across = room[0] if width is None else width
        needed = self._needs(element, across, height, shrink) if element.tag in _SELF_SIZING else (0.0, 0.0)
        return needed[0] if own_width is None else own_width, needed[1] if height is None else height

    def _needs(self, element: Element, width: float, height: float | None, shrink: int) -> Size:
        # Without percentages, what fitted a wide room fits any narrower one that still holds it.
        known = self._sizes.setdefault((element, element.relative and width, height, shrink), [])
        for room, size in known:
            if min(room, size[0]) - SLACK <= width <= room:
                return size
        self._count_work(10)
        if element.tag == "text":
            block = self.text(element, (width, 1e9 if height is None else height), shrink)
            size = block.width, block.height
        else:
            top, right, bottom, left = _padding(element, width)
            # A share of a height that is not yet known asks for nothing.
            inner = max(0.0, width - left - right), max(0.0, (height or 0) - top - bottom)
            _, across, down = self._arrange(element, inner, shrink)
            size = across + left + right, down + top + bottom
        known.append((width, size))
        return size

    def _arrange(self, element: Element, room: Size, shrink: int) -> Arrangement:
        self._count_work(len(element.children))
        if not element.children:
            return Arrangement([], 0, 0)
        return (self._row if element.tag == "row" else self._column)(element, room, shrink)

    def _column(self, column: Element, room: Size, shrink: int) -> Arrangement:
        children, gap = column.children, column.length("gap", room[1])
        widths, heights = zip(*(self._measure(child, room, shrink) for child in children), strict=True)
        gaps = gap * (len(children) - 1)
        grown = _grown(children, heights, "height", room, gaps)
        boxes = []
        for child, y, height in zip(
            children, _spaced(grown, room[1], gap, column.values.get("valign", 0.0)), grown, strict=True
        ):
            width = _own_size(child, room)[0]
            width = room[0] if width is None else width
            boxes.append(Rect((room[0] - width) * (column.align(column.rtl) or 0), y, width, height))
        return Arrangement(boxes, max(widths), sum(heights) + gaps)

    def _row(self, row: Element, room: Size, shrink: int) -> Arrangement:
        gap = row.length("gap", room[0])
        widths = {child: self._measure(child, room, shrink)[0] for child in row.children}
        lines: list[list[Element]] = [[]]
        used = 0.0
        for child, width in widths.items():
            if row.values.get("wrap") and lines[-1] and used + width > room[0] + SLACK:
                lines.append([])
                used = 0.0
            lines[-1].append(child)
            used += width + gap

        boxes: list[Rect] = []
        valign, widest, top = row.values.get("valign", 0.5) or 0, 0.0, 0.0
        for line in lines:
            gaps = gap * (len(line) - 1)
            shares = _shared(line, [widths[child] for child in line], room, room[0] - gaps)
            grown = _grown(line, shares, "width", room, gaps)
            sizes = [self._measure(child, room, shrink, w) for child, w in zip(line, grown, strict=True)]
            widest = max(
                widest, gaps + sum(max(share, w) for share, (w, _) in zip(shares, sizes, strict=True))
            )
            tallest = max(height for _, height in sizes)
            depth = tallest if len(lines) > 1 else max(tallest, room[1])
            starts = _row_starts(row, grown, room[0], gap)
            for x, width, (_, height) in zip(starts, grown, sizes, strict=True):
                boxes.append(Rect(x, top + (depth - (height or depth)) * valign, width, height or depth))
            top += tallest + gap
        spare = max(0.0, room[1] - (top - gap)) * valign if len(lines) > 1 else 0
        return Arrangement([box._replace(y=box.y + spare) for box in boxes], widest, top - gap)


def _shared(line: Sequence[Element], widths: list[float], room: Size, left: float) -> list[float]:
    """Widths in a crowded row: the widest of those that may give way do so first."""
    if sum(widths) <= left + SLACK:
        return widths
    gives = [_own_size(child, room)[0] is None for child in line]
    fixed = [0.0 if giving else width for width, giving in zip(widths, gives, strict=True)]
    return list(map(add, fixed, fair_shares(widths, left - sum(fixed), gives)))
