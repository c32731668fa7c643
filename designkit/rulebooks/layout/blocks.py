"""Headings, paragraphs, lists, call-outs and pictures, each able to set itself at any width."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf

from designkit.graphics.display_list import ImageMark
from designkit.graphics.geometry import Rect
from designkit.graphics.images import Bitmap
from designkit.rulebooks.layout.boxes import Box, above, beside, pad, plate, shrunk, within
from designkit.rulebooks.layout.breaks import FREE, NEVER, UNWELCOME, WELCOME, Frame, Strip
from designkit.rulebooks.layout.style import AMBER, BODY, CAPTION, GREEN, NAME, Style, Text, TextStyle, plain
from designkit.text.markup import Span

_BANNER = TextStyle(1.9, 1.15, 700, "white", display=True)
_SECTION = TextStyle(1.55, 1.15, 700, "strong", display=True)
_SUBSECTION = replace(NAME, colour="ink")

# A call-out's icon and colour, by its mark in Markdown; None is the accent.
CALLOUTS = {
    "note": ("information", None),
    "example": ("cards-playing", None),
    "important": ("alert-circle", AMBER),
    "tip": ("lightbulb-on", GREEN),
    "warning": ("alert", AMBER),
    "caution": ("alert", AMBER),
}


@dataclass(frozen=True)
class Block:
    typeset: Callable[[Style, float], list[Strip]]
    needs: float = 0  # the least width, in ems; past a column's, it runs across the page
    leads: bool = False  # stays with what follows
    new_page: bool = False
    opens_section: bool = False


PAGE_BREAK = Block(lambda style, width: [], new_page=True)


def flow(blocks: Sequence[Block], style: Style, frame: Frame) -> list[Strip]:
    """The blocks one after another, each in a column or across the page."""
    wide = _which_are_wide(blocks, style, frame)
    strips: list[Strip] = []
    held = new_page = False
    since_heading = inf
    for block, across in zip(blocks, wide, strict=True):
        new_page |= block.new_page
        width = frame.width if across else frame.column
        for index, strip in enumerate(block.typeset(style, width)):
            space, cost = strip.space, strip.cost
            if held and index == 0:
                space, cost = min(space, (1 if strips[-1].wide else 0.55) * style.em), NEVER
            elif since_heading < 9 * style.em and not strip.headings:  # a section should get under way
                cost += NEVER if since_heading < 3.4 * style.em else 2 * UNWELCOME
            box = shrunk(strip.box, width, frame.height - (strip.header.height if strip.header else 0))
            strips.append(replace(strip, box=box, space=space, cost=cost, wide=across, new_page=new_page))
            since_heading = 0 if strip.headings else since_heading + space + box.height
            held, new_page = block.leads, False
    return strips


def _which_are_wide(blocks: Sequence[Block], style: Style, frame: Frame) -> list[bool]:
    if frame.columns == 1:
        return [False] * len(blocks)
    wide = [block.needs * style.em > frame.column for block in blocks]
    for index in reversed(range(len(blocks) - 1)):
        wide[index] |= blocks[index].leads and wide[index + 1]
    # A few lines between wide things would look lost in two columns.
    start = 0
    for end in [*(index for index, across in enumerate(wide) if across), len(blocks)]:
        if 0 < end - start <= 3:
            strips = nested(blocks[start:end], style, frame.column)
            if sum(strip.box.height for strip in strips) < 18 * style.em:
                wide[start:end] = [True] * (end - start)
        # A section that has both columns to itself has its heading over both.
        if [index for index in range(start, end) if blocks[index].opens_section] == [start]:
            wide[start] = True
        start = end + 1
    return wide


def nested(blocks: Sequence[Block], style: Style, width: float) -> list[Strip]:
    return flow(blocks, style, Frame(width, style.tallest - 3 * style.em))


def line_strips(lines: Sequence[Box], space: float) -> list[Strip]:
    """Lines that may part, but never so that one stands alone."""
    return [
        Strip(line, 0, NEVER if index in (1, len(lines) - 1) else UNWELCOME) if index else Strip(line, space)
        for index, line in enumerate(lines)
    ]


def paragraph(spans: Sequence[Span], kind: TextStyle = BODY) -> Block:
    def typeset(style: Style, width: float) -> list[Strip]:
        return line_strips(style.lines(spans, width, kind), 0.6 * style.em)

    return Block(typeset, leads=plain(spans).endswith(":"))


def heading(level: int, spans: Sequence[Span]) -> Block:
    def typeset(style: Style, width: float) -> list[Strip]:
        em = style.em
        if level == 1:
            words = pad(style.text(spans, width - 2 * em, _BANNER), em, 0.42 * em)
            box, space = plate(within(words, width, across=0), style.strong, 0.6 * em), 2.2
        elif level == 2:
            rule = plate(Box(width, 1.1), style.rule)
            box, space = above([style.text(spans, width, _SECTION), rule], 0.18 * em), 1.6
        else:
            box, space = style.text(spans, width, _SUBSECTION), 1.0
        marks = ((level, plain(spans)),) if level <= 2 and plain(spans) else ()
        return [Strip(box, space * em, WELCOME * {1: 3, 2: 1}.get(level, 0), headings=marks)]

    return Block(typeset, needs=inf if level == 1 else 0, leads=True, opens_section=level <= 2)


def indented(strips: Sequence[Strip], marker: Box, indent: float) -> list[Strip]:
    """The strips moved right, with the marker beside the first ones, which it holds together."""
    count = 1
    while count < len(strips) and stacked(strips[:count]).height < marker.height - 1:
        count += 1
    head = stacked(strips[:count])
    box = Box(indent + head.width, max(head.height, marker.height), [(0, 0, marker), (indent, 0, head)])
    rest = [
        replace(
            strip,
            box=beside([Box(indent), strip.box]),
            header=strip.header and beside([Box(indent), strip.header]),
        )
        for strip in strips[count:]
    ]
    return [replace(strips[0], box=box) if strips else Strip(box), *rest]


def stacked(strips: Sequence[Strip]) -> Box:
    return above(
        [above([Box(0, strip.space if index else 0), strip.box]) for index, strip in enumerate(strips)]
    )


def listing(items: Sequence[Sequence[Block]], first: int | None) -> Block:
    """A list, numbered from `first` or else with bullets."""

    def typeset(style: Style, width: float) -> list[Strip]:
        em = style.em
        if first is None:
            dot = plate(Box(0.4 * em, 0.4 * em), style.strong, em)
            markers = [within(dot, 0.7 * em, BODY.leading * em, down=0.56)] * len(items)
        else:
            markers = [style.chip(str(first + index)) for index in range(len(items))]
        indent = max(marker.width for marker in markers) + 0.5 * em
        strips: list[Strip] = []
        for index, (marker, blocks) in enumerate(zip(markers, items, strict=True)):
            item = [
                replace(strip, cost=strip.cost + UNWELCOME)
                for strip in indented(nested(blocks, style, max(width - indent, 6 * em)), marker, indent)
            ]
            space = 0.6 if not strips else 0.3 if first is None else 0.45
            cost = FREE if not index else UNWELCOME * (2 if index in (1, len(items) - 1) else 0.8)
            strips += [replace(item[0], space=space * em, cost=cost), *item[1:]]
        return strips

    return Block(typeset)


def callout(kind: str, title: Sequence[Span], blocks: Sequence[Block]) -> Block:
    icon, own_colour = CALLOUTS[kind]

    def typeset(style: Style, width: float) -> list[Strip]:
        em, colour = style.em, own_colour or style.strong
        inner = max(width - 1.8 * em, 6 * em)
        strips = nested(blocks, style, inner)
        if title:
            name = style.text([*style.theme.spans(f"{{{icon}}} "), *title], inner, NAME, colour)
            strips = [
                Strip(name),
                *(replace(strip, space=0.25 * em, cost=NEVER) for strip in strips[:1]),
                *strips[1:],
            ]
        # A long call-out becomes several panels, so that it can cross to the next column.
        panels: list[list[Strip]] = [[]]
        height, long = 0.0, stacked(strips).height > 0.75 * style.tallest
        for strip in strips:
            height += strip.space + strip.box.height
            if long and panels[-1] and height > style.tallest * (0.6 if strip.cost > UNWELCOME else 0.3):
                panels.append([])
                height = strip.box.height
            panels[-1].append(strip)
        fill = own_colour.lighten(0.91) if own_colour else style.tint
        boxes = [within(pad(stacked(panel), 0.9 * em, 0.7 * em), width, across=0) for panel in panels]
        return [Strip(plate(box, fill, 0.6 * em, colour.lighten(0.62)), 0.95 * em) for box in boxes]

    return Block(typeset, needs=max((block.needs for block in blocks), default=0))


def figure(picture: Callable[[Style, float], Box], caption: Text = "", needs: float = 0) -> Block:
    def typeset(style: Style, width: float) -> list[Strip]:
        # Mirrored, a table would run anticlockwise, and the leftmost card would be another.
        parts = [replace(picture(style, width), keeps_sides=True)]
        if caption:
            parts.append(style.text(caption, min(width, 44 * style.em), CAPTION))
        box = within(above(parts, 0.55 * style.em, 0.5), width)
        return [Strip(above([box, Box(0, 0.35 * style.em)]), 1.1 * style.em, UNWELCOME)]

    return Block(typeset, needs)


def photo(image: Bitmap, caption: Text) -> Block:
    """The designer's own picture, as large as the column but never coarser than 120 dpi."""

    def picture(style: Style, width: float) -> Box:
        scale = min(72 / 120, width / image.width, 0.55 * style.tallest / image.height)
        size = image.width * scale, image.height * scale
        return Box(*size, paint=lambda: [ImageMark(image, Rect(0, 0, *size))])

    return figure(picture, caption, needs=inf if image.width > 2.2 * image.height > 600 else 0)


def _divider(style: Style, width: float) -> list[Strip]:
    return [Strip(pad(plate(Box(width, 0.8), style.rule), 0, 0.3 * style.em), 0.7 * style.em)]


DIVIDER = Block(_divider)
