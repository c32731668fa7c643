"""Tables that always fit their width, and repeat their header in each column that they reach."""

from collections.abc import Sequence
from dataclasses import replace
from operator import add, sub

from designkit.faces.theme import Theme
from designkit.graphics.geometry import fair_shares
from designkit.rulebooks.layout.blocks import Block
from designkit.rulebooks.layout.boxes import Box, above, beside, pad, plate, shrunk, within
from designkit.rulebooks.layout.breaks import NEVER, UNWELCOME, Strip
from designkit.rulebooks.layout.style import SMALL, Style, Text, TextStyle

_CELL = replace(SMALL, size=0.94)
_HEAD = replace(SMALL, weight=700, colour="white")
_PADDING = 0.55  # ems, on each side of a cell


def share_width(least: Sequence[float], most: Sequence[float], width: float) -> list[float]:
    """Each column gets its longest word; what is left goes to those with more to say, short ones first."""
    if sum(most) <= width:
        return [wish + (width - sum(most)) / len(most) for wish in most]
    return list(map(add, least, fair_shares(list(map(sub, most, least)), width - sum(least))))


def table(rows: Sequence[Sequence[Text]], aligns: Sequence[float], theme: Theme) -> Block:
    """The first row is the header. `aligns` runs from 0, left, to 1, right."""
    unit = Style(theme, 1, 0)
    kinds = [_HEAD] + [_CELL] * (len(rows) - 1)
    columns = [list(zip(cells, kinds, strict=True)) for cells in zip(*rows, strict=True)]
    room = 2 * _PADDING + 0.01
    least = [min(14, max(unit.longest_word(*cell) for cell in cells)) + room for cells in columns]
    most = [max(unit.text(text, kind=kind).width for text, kind in cells) + room for cells in columns]

    def typeset(style: Style, width: float) -> list[Strip]:
        em = style.em
        widths = [share * em for share in share_width(least, most, width / em)]

        def row(cells: Sequence[Text], kind: TextStyle) -> Box:
            boxes = []
            for text, column, align in zip(cells, widths, aligns, strict=True):
                inner = column - 2 * _PADDING * em
                words = above(style.lines(text, inner, kind), align=align)
                boxes.append(pad(within(words, inner, across=align), _PADDING * em, 0.32 * em))
            return shrunk(beside(boxes), width)

        header = plate(row(rows[0], _HEAD), style.strong, 0.25 * em) if any(rows[0]) else Box()
        strips = [Strip(header, 0.8 * em)]
        for index, cells in enumerate(rows[1:], 1):
            box = plate(row(cells, _CELL), None if index % 2 else style.tint)
            held = index <= 2 or index == len(rows) - 1 or len(rows) <= 6
            if index == len(rows) - 1:
                box = above([box, plate(Box(width, 0.7), style.rule), Box(0, 0.3 * em)])
            strips.append(Strip(box, 0, NEVER if held else UNWELCOME, header=header))
        return strips

    return Block(typeset, needs=sum(max(low, min(high, 11)) for low, high in zip(least, most, strict=True)))
