"""Real card faces on the page: alone, in a row, a fan or a stack, and with labels that point into them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import cos, radians, sin

from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from designkit.draw import Colour, Face, outline, stamp
from designkit.rulebook.blocks import Block, figure
from designkit.rulebook.boxes import MM, Box, above, beside, draw_box, in_rows, largest, within
from designkit.rulebook.style import GREEN, LABEL, RED, SMALL, Style, Type

POKER = 63.5 * 88.9  # figures are sized for a card of this area, in mm²
_GOLD = Colour(1, 0.72, 0.05)
_SIGN = Type(1.5, 1.2, 700, "strong", align=0.5)
MARKS = {"yes": ("{check-bold}", GREEN), "no": ("{close-thick}", RED)}


def card_box(face: Face, size: float, lit: bool = False) -> Box:
    """The card as it looks once cut. `size` is the width that a poker card would get."""
    scale = size / 63.5 * (POKER / (face.width * face.height)) ** 0.4
    width, height = face.width * scale, face.height * scale

    def edge(canvas: Canvas) -> PDFPathObject:
        path = canvas.beginPath()
        if face.shape == "rect":
            path.roundRect(0, 0, width, height, min(3 * scale, width / 8, height / 8))
        else:
            first, *rest = outline(face.shape, width, height)
            path.moveTo(*first)
            for point in rest:
                path.lineTo(*point)
            path.close()
        return path

    def paint(canvas: Canvas) -> None:
        path = edge(canvas)
        canvas.saveState()
        canvas.translate(size / 70, -size / 50)
        canvas.setFillColorRGB(0, 0, 0, 0.16)
        canvas.drawPath(path, stroke=0, fill=1)
        canvas.restoreState()
        if lit:
            canvas.setStrokeColorRGB(*_GOLD[:3])
            canvas.setLineWidth(min(5, size / 8))
            canvas.drawPath(path)
        canvas.saveState()
        canvas.setFillColorRGB(1, 1, 1)
        canvas.clipPath(path, stroke=0, fill=1)
        canvas.scale(scale / MM, scale / MM)
        stamp(canvas, face)
        canvas.restoreState()
        canvas.setStrokeColorRGB(0.1, 0.1, 0.1, 0.45)
        canvas.setLineWidth(0.35)
        canvas.drawPath(path)

    return Box(width, height, paint=paint)


def overlapped(cards: Sequence[Box], across: float, down: float = 0) -> Box:
    """Each card on the one before, moved by these shares of that one's size."""
    parts, x, y = [], 0.0, 0.0
    for card in cards:
        parts.append((x, y, card))
        x, y = x + card.width * across, y + card.height * down
    width = max((x + card.width for x, _, card in parts), default=0)
    return Box(width, max((y + card.height for _, y, card in parts), default=0), parts)


def fanned(cards: Sequence[Box], step: float = 11, reach: float = 2.3) -> Box:
    """Turned about a point `reach` card heights below their tops, `step` degrees apart."""
    step = min(step, 64 / max(1, len(cards) - 1))
    radius = reach * max((card.height for card in cards), default=0)
    angles = [(index - (len(cards) - 1) / 2) * step for index in range(len(cards))]
    corners = [
        (x * cos(turn) + y * sin(turn), y * cos(turn) - x * sin(turn))
        for card, turn in zip(cards, map(radians, angles), strict=True)
        for x in (-card.width / 2, card.width / 2)
        for y in (radius, radius - card.height)
    ] or [(0, 0)]
    xs, ys = zip(*corners, strict=True)

    def paint(canvas: Canvas) -> None:
        canvas.translate(-min(xs), -min(ys))
        for card, angle in zip(cards, angles, strict=True):
            canvas.saveState()
            canvas.rotate(-angle)
            draw_box(canvas, card, -card.width / 2, radius)
            canvas.restoreState()

    return Box(max(xs) - min(xs), max(ys) - min(ys), paint=paint)


@dataclass(frozen=True)
class Spread:
    """Some cards, laid out together."""

    layout: str  # row, fan or stack
    faces: Sequence[Face]
    lit: Sequence[bool]
    label: str = ""
    labels: Sequence[str] = ()  # under each card of a row
    mark: str = ""

    def cards(self, style: Style, size: float, width: float) -> tuple[Box, float]:
        """The cards without the label, and how far down they reach."""
        cards = [card_box(face, size, lit) for face, lit in zip(self.faces, self.lit, strict=True)]
        if self.layout != "row":
            box = fanned(cards) if self.layout == "fan" else overlapped(cards, 0, 0.27)
            return box, box.height
        gap, tallest = size / 9, max((card.height for card in cards), default=0)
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


def diagram(lines: Sequence[Sequence[Spread | str]], caption: str) -> Block:
    """Lines of spreads at one scale, with words or signs between them."""
    breadth = max(
        (sum(0.5 if isinstance(p, str) else p.breadth + 0.2 for p in line) for line in lines), default=1
    )

    def picture(style: Style, width: float) -> Box:
        def at(size: float) -> Box:
            return above([_line(line, style, size, width) for line in lines], style.em, 0.5)

        size = 11 if breadth < 1.5 else 4.9 if len(lines) > 1 else 6
        return largest(at, size * style.em, width, 0.8 * style.tallest)

    return figure(picture, caption, needs=3.1 * breadth)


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


def annotated(face: Face, pointers: Sequence[tuple[str, float, float]], caption: str) -> Block:
    """One card with labels at its sides. Each points at a spot, given as shares of its width and height."""

    def picture(style: Style, width: float) -> Box:
        em = style.em
        card = card_box(face, 9 * em)
        card = card_box(face, 9 * em * min(1, 0.42 * width / card.width))
        room = min((width - card.width) / 2 - em, 11 * em)
        sides: tuple[list[tuple[str, float, float]], ...] = ([], [])
        for pointer in sorted(pointers, key=lambda pointer: pointer[2]):
            central = abs(pointer[1] - 0.5) < 0.08
            sides[len(sides[1]) <= len(sides[0]) if central else pointer[1] > 0.5].append(pointer)
        parts, leaders = [(room + em, 0.0, card)], []
        for right, side in enumerate(sides):
            free = 0.0
            for text, across, down in side:
                words = above(style.lines(text, room, replace(SMALL, size=0.84)), align=1 - right)
                top = max(free, down * card.height - 0.56 * em)
                free = top + words.height + 0.5 * em
                parts.append((room + 2 * em + card.width if right else room - words.width, top, words))
                start = room + 1.75 * em + card.width if right else room + 0.25 * em
                leaders.append((start, top + 0.56 * em, room + em + across * card.width, down * card.height))
        size = 2 * (room + em) + card.width, max(top + part.height for _, top, part in parts)

        def paint(canvas: Canvas) -> None:
            canvas.transform(1, 0, 0, -1, 0, size[1])
            for colour, thickness in ((style.white, 1.9), (style.ink, 0.7)):
                canvas.setStrokeColorRGB(*colour[:3])
                canvas.setFillColorRGB(*colour[:3])
                canvas.setLineWidth(thickness)
                for leader in leaders:
                    canvas.line(*leader)
                    canvas.circle(*leader[2:], 1.4, fill=1)

        return Box(*size, [*parts, (0, 0, Box(*size, paint=paint))])

    return figure(picture, caption)
