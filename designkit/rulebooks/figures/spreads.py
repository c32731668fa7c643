"""Real card faces on the page: alone, in a row, a fan or a stack, and with labels that point into them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from designkit.graphics.colours import WHITE, Colour
from designkit.graphics.display_list import Face, FaceMark, Layer, Mark, Shape
from designkit.graphics.geometry import (
    Matrix,
    Rect,
    bounds,
    cut_path,
    ellipse_path,
    origin_at,
    polygon_path,
    turn,
)
from designkit.rulebooks.figures.sizing import FigureSize, filling
from designkit.rulebooks.layout.blocks import Block, figure
from designkit.rulebooks.layout.boxes import Box, above, beside, box_marks, in_rows, largest, mirrored, within
from designkit.rulebooks.layout.style import GREEN, LABEL, RED, SMALL, Style, TextStyle

POKER = 63.5 * 88.9  # figures are sized for a card of this area, in mm²
GOLD = Colour(1, 0.83, 0.2)
_SIGN = TextStyle(1.5, 1.2, 700, "strong", align=0.5)
MARKS = {"yes": ("{check-bold}", GREEN), "no": ("{close-thick}", RED)}


def card_box(face: Face, size: float, rim: Colour | None = None) -> Box:
    """The card as it looks once cut. `size` is the width that a poker card would get."""
    scale = size / 63.5 * (POKER / (face.width * face.height)) ** 0.4
    width, height = face.width * scale, face.height * scale

    def paint() -> Iterator[Mark]:
        area = Rect(0, 0, width, height)
        path = cut_path(face.shape, width, height, min(3 * scale, width / 8, height / 8))
        yield Layer((Shape(path, area, Colour(0, 0, 0, 0.16)),), Matrix(e=size / 70, f=size / 50))
        if rim:
            thickness = min(4.6, size / 9 if rim == GOLD else size / 24)
            yield Shape(path, area, None, rim.darken(0.35), thickness + 1)
            yield Shape(path, area, None, rim, thickness)
        yield Shape(path, area, WHITE)
        yield Layer((Layer((FaceMark(face),), Matrix(scale, 0, 0, scale)),), clip=path)
        yield Shape(path, area, None, Colour(0.1, 0.1, 0.1, 0.45), 0.35)

    return Box(width, height, paint=paint)


def overlapped(cards: Sequence[Box], across: float, down: float = 0) -> Box:
    """Each card on the one before, moved by these shares of that one's size."""
    parts, x, y = [], 0.0, 0.0
    for card in cards:
        parts.append((x, y, card))
        x, y = x + card.width * across, y + card.height * down
    width = max((x + card.width for x, _, card in parts), default=0)
    return Box(width, max((y + card.height for _, y, card in parts), default=0), parts)


def fanned(cards: Sequence[Box], step: float = 11, reach: float = 2.3, raised: Collection[int] = ()) -> Box:
    """Turned about a point `reach` card heights below their tops, `step` degrees apart."""
    step = min(step, 64 / max(1, len(cards) - 1))
    tallest = max((card.height for card in cards), default=0)
    radii = [(reach + 0.17 * (index in raised)) * tallest for index in range(len(cards))]
    angles = [(index - (len(cards) - 1) / 2) * step for index in range(len(cards))]
    corners = [
        turn(angle, (0, 0)).apply((x, y))
        for card, angle, radius in zip(cards, angles, radii, strict=True)
        for x in (-card.width / 2, card.width / 2)
        for y in (-radius, card.height - radius)
    ] or [(0, 0)]
    left, top, width, height = bounds(corners)

    def paint() -> Iterator[Mark]:
        for card, angle, radius in zip(cards, angles, radii, strict=True):
            yield Layer(tuple(box_marks(card, -card.width / 2, -radius)), origin_at(-left, -top, angle))

    return Box(width, height, paint=paint)


@dataclass(frozen=True)
class Spread:
    """Some cards, laid out together."""

    layout: str  # row, fan or stack
    faces: Sequence[Face]
    lit: Collection[int] = ()  # positions, from 0
    label: str = ""
    labels: Sequence[str] = ()  # under each card of a row
    mark: str = ""

    def cards(self, style: Style, size: float, width: float) -> tuple[Box, float]:
        """The cards without the label, and how far down they reach."""
        cards = [
            card_box(face, size, GOLD if index in self.lit else None) for index, face in enumerate(self.faces)
        ]
        if self.layout != "row":
            box = (
                fanned(cards, 9 if len(cards) > 3 else 13, raised=self.lit)
                if self.layout == "fan"
                else overlapped(cards, 0, 0.27)
            )
            return box, box.height
        gap, tallest = size / 7, max((card.height for card in cards), default=0)
        for index, text in enumerate(self.labels[: len(cards)]):
            card = cards[index]
            words = style.text(text, max(card.width + gap * 0.7, style.longest_word(text, LABEL)), LABEL)
            cards[index] = above([card, within(words, card.width)], 0.45 * style.em, 0.5)
        box = in_rows(cards, width if len(cards) > 7 else 1e6, gap, align=0)
        return box, tallest

    def box(self, style: Style, size: float, width: float, level: float) -> Box:
        """With the label, which starts no higher than `level`."""
        cards, _ = self.cards(style, size, width)
        parts = [within(cards, height=level, down=0)]
        if self.mark:
            parts.append(style.chip(*MARKS[self.mark]))
        if self.label:
            room = max(cards.width, 1.3 * size, style.longest_word(self.label, LABEL))
            parts.append(style.text(self.label, room, LABEL))
        return above(parts, 0.4 * style.em, 0.5)

    @property
    def breadth(self) -> float:
        """Roughly, in cards."""
        count = len(self.faces)
        return {"row": 1.1 * min(count, 7), "fan": min(0.7 + 0.55 * count, 4.5), "stack": 1.3}[self.layout]


def diagram(lines: Sequence[Sequence[Spread | str]], caption: str, wanted: FigureSize | None = None) -> Block:
    """Lines of spreads at one scale, with words or signs between them."""
    breadth = max(
        (sum(0.5 if isinstance(p, str) else p.breadth + 0.2 for p in line) for line in lines), default=1
    )

    def picture(style: Style, width: float) -> Box:
        def at(size: float) -> Box:
            return above([_line(line, style, size, width) for line in lines], style.em, 0.5)

        size = 11 if breadth < 1.5 else 4.9 if len(lines) > 1 else 6
        if wanted:
            width = wanted.width(width)
            return filling(at, size * style.em, width, 0.8 * style.tallest)
        return largest(at, size * style.em, width, 0.8 * style.tallest)

    alone = sum(map(len, lines)) == 1  # its cards are the point, rather than how they lie
    return figure(picture, caption, needs=wanted.needs if wanted else breadth * (4.2 if alone else 2.7))


def _line(parts: Sequence[Spread | str], style: Style, size: float, width: float) -> Box:
    level = max((part.cards(style, size, width)[1] for part in parts if isinstance(part, Spread)), default=0)
    boxes = [
        part.box(style, size, width, level)
        if isinstance(part, Spread)
        else within(_sign(part, style, width if len(parts) == 1 else 7 * style.em), height=level)
        for part in parts
    ]
    return beside(boxes, size / 6 if any(isinstance(part, str) for part in parts) else size / 3)


def _sign(text: str, style: Style, width: float) -> Box:
    short = sum(len(span.text) for span in style.theme.spans(text)) <= 4
    return style.text(text, width, _SIGN if short else replace(SMALL, align=0.5))


def annotated(
    face: Face, pointers: Sequence[tuple[str, float, float]], caption: str, wanted: FigureSize | None = None
) -> Block:
    """One card with numbered pointers, and their key. A spot is given as shares of its width and height."""

    def picture(style: Style, width: float) -> Box:
        em = style.em
        width = width if wanted else min(width, 30 * em)
        chips = [style.chip(str(number)) for number in range(1, len(pointers) + 1)]
        chip = max(chip.width for chip in chips)
        left, right = (
            chip + 0.4 * em if any(side == (x > 0.5) for _, x, _ in pointers) else 0 for side in (0, 1)
        )
        card = card_box(face, 8.5 * em)
        if wanted:
            broad = min(wanted.width(width), width - left - right)
            scale = min(broad / card.width, 0.6 * style.tallest / card.height)
        else:
            scale = min(1, 0.36 * width / card.width)
        card = card_box(face, 8.5 * em * scale)
        parts, leaders, free = [], [], [0.0, 0.0]
        for number, (_, across, down) in sorted(enumerate(pointers), key=lambda pointer: pointer[1][2]):
            side = across > 0.5
            x, top = (
                left + card.width + right - chip if side else 0,
                max(free[side], down * card.height - chip / 2),
            )
            free[side] = top + 1.15 * chip
            parts.append((x, top, chips[number]))
            leaders.append((x + chip / 2, top + chip / 2, left + across * card.width, down * card.height))
        size = left + card.width + right, max(card.height, *free)

        def paint() -> Iterator[Mark]:
            for colour, thickness in ((style.white, 2), (style.strong, 0.8)):
                for leader in leaders:
                    dot = Rect(*leader[2:], 0, 0).grown(1.2)
                    yield Shape(polygon_path([leader[:2], leader[2:]], False), dot, None, colour, thickness)
                    yield Shape(ellipse_path(dot), dot, colour, colour, thickness)

        pointed = Box(*size, [(left, 0, card), (0, 0, Box(*size, paint=paint)), *parts])
        room = width - pointed.width - chip - 1.4 * em
        is_below = wanted is not None and room < 9 * em
        key = [
            beside(
                [number, style.text(text, width - chip - em if is_below else room, SMALL)],
                0.4 * em,
                0.5 * is_below,
            )
            for number, (text, _, _) in zip(chips, pointers, strict=True)
        ]
        key = list(map(mirrored, key)) if style.rtl else key
        if is_below:
            return above([pointed, in_rows(key, width, em)], 0.7 * em, 0.5)
        return beside([pointed, above(key, 0.6 * em, style.rtl)], em, 0.5)

    return figure(picture, caption, wanted.needs if wanted else 0)
