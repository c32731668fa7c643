"""The coloured panels of the front and back covers, and the table of contents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, cos, hypot, pi, sin

from designkit.graphics.colours import WHITE, Gradient
from designkit.graphics.display_list import Face, Layer, Link, Mark, Shape
from designkit.graphics.geometry import Rect, VectorPath, polygon_path, rect_path
from designkit.rulebooks.figures.spreads import card_box, fanned
from designkit.rulebooks.layout.boxes import Box, above, beside, in_rows, largest, pad, plate, shrunk, within
from designkit.rulebooks.layout.style import NAME, SMALL, Style, Text, TextStyle
from designkit.text.markup import Span

_RAYS = 18


@dataclass(frozen=True)
class Cover:
    title: Text
    kind: str  # "Rulebook", in the book's language
    tagline: str = ""
    credits: str = ""
    faces: Sequence[Face] = ()
    badges: Sequence[str] = ()
    pale: bool = False  # to save ink


def cover_panel(cover: Cover, style: Style, width: float, height: float) -> Box:
    """Title, cards and badges: one above another, or side by side where the panel is low."""
    unit = min(width, height * 1.3) / 50
    style = replace(style, em=max(unit, 8.5))
    margin = 2.6 * unit
    room, tall = width - 2 * margin, height - 2 * margin
    cards = [] if height < 120 else cover.faces

    def fan(width: float, height: float) -> Box:
        return largest(
            lambda size: fanned([card_box(face, size, WHITE) for face in cards], 13, 1.75),
            19 * unit,
            width,
            height,
        )

    if width > 1.45 * height:
        share = 0.56 if cards else 1
        words = above(
            [_titles(cover, style, room * share, tall * 0.5), _facts(cover, style, room * share)],
            1.6 * unit,
            0.5,
        )
        halves = [within(shrunk(words, room * share, tall), room * share)]
        content = beside([*halves, fan(room * 0.41, tall)] if cards else halves, room * 0.03, 0.5)
        centre = (0.77 if cards else 0.5, 0.7)
    else:
        titles, facts = (
            shrunk(_titles(cover, style, room, tall * 0.32), room, tall * 0.45),
            _facts(cover, style, room),
        )
        facts = shrunk(facts, room, tall * 0.22)
        picture = fan(room, tall - titles.height - facts.height - 4 * unit)
        gap = (tall - titles.height - facts.height - picture.height) / 3.1
        content = above([Box(0, 0.75 * gap), above([titles, picture, facts], gap, 0.5)])
        centre = (0.5, 0.64)

    def paint() -> Iterator[Mark]:
        deep = style.tint if cover.pale else style.strong.darken(0.22)
        glow = style.white if cover.pale else style.strong.lighten(0.16)
        x, y, reach = centre[0] * width, centre[1] * height, hypot(width, height)
        rays: VectorPath = ()
        for ray in range(_RAYS):
            turns = ((2 * ray + side) * pi / _RAYS for side in (-0.5, 0.5))
            rays += polygon_path(
                [(x, y), *((x + reach * sin(turn), y - reach * cos(turn)) for turn in turns)]
            )
        area, lit = Rect(0, 0, width, height), Rect(x, y, 0, 0).grown(reach * 0.62)
        background = Shape(rect_path(area.grown(1)), lit, Gradient(None, ((0, glow), (1, deep))))
        yield Layer(
            (background, Shape(rays, area, WHITE._replace(alpha=0.055))), clip=rect_path(area, [12] * 4)
        )

    return replace(within(content, width, height), paint=paint)


def _titles(cover: Cover, style: Style, width: float, height: float) -> Box:
    ink = style.strong if cover.pale else style.white
    kind = TextStyle(9.5, 1.02, 800, display=True, align=0.5)
    while kind.size > 1.5 and (
        style.longest_word(cover.title, kind) > width * 0.92
        or style.text(cover.title, width, kind).height > height * 0.8
    ):
        kind = replace(kind, size=kind.size * 0.92)
    small = [Span(cover.kind.upper())]
    parts = (
        [style.text(small, width, TextStyle(1.3, weight=700, align=0.5), ink.mix(style.strong, 0.2))]
        if cover.kind
        else []
    )
    parts.append(style.text(cover.title, width, kind, ink))
    if cover.tagline:
        parts.append(
            style.text(cover.tagline, width * 0.9, TextStyle(1.55, 1.3, italic=True, align=0.5), ink)
        )
    return above(parts, 0.5 * style.em, 0.5)


def _facts(cover: Cover, style: Style, width: float) -> Box:
    em = style.em
    badges = [
        plate(
            pad(style.text(badge, width, replace(NAME, size=1.25)), 1.0 * em, 0.42 * em), style.white, 2 * em
        )
        for badge in cover.badges
    ]
    parts = [in_rows(badges, width, 0.7 * em)]
    if cover.credits:
        parts.append(
            style.text(
                cover.credits, width, replace(SMALL, align=0.5), style.ink if cover.pale else style.white
            )
        )
    return above(parts, 1.2 * em, 0.5)


def contents(
    title: str, entries: Sequence[tuple[int, str, int]], style: Style, width: float, links: bool
) -> Box:
    """Headings by level, with their pages. In a PDF to be read on a screen, each is a link."""
    em = style.em
    columns = 3 if width > 45 * em and len(entries) > 8 else 2
    column = (width - 1.8 * em * (columns - 1)) / columns
    parts = len({level for level, _, _ in entries}) > 1

    def line(level: int, text: str, page: int) -> Box:
        kind = replace(SMALL, weight=700, colour="strong") if parts and level == 1 else SMALL
        number = style.text(str(page), kind=replace(kind, weight=700))
        words = style.lines([Span(text)], column - number.width - em, kind) or [Box()]
        height = max(number.height, sum(line.height for line in words))

        def paint() -> Iterator[Mark]:
            area, y = Rect(0, 0, column, height), height - 0.3 * em
            dots = polygon_path(
                [(column - number.width - 0.4 * em, y), (words[-1].width + 0.3 * em, y)], False
            )
            yield Shape(dots, area, None, style.strong.lighten(0.4), 0.8, (0.01, 3), round_ends=True)
            if links:
                yield Link(area, f"page {page}")

        return Box(
            column,
            height,
            [(0, 0, above(words)), (column - number.width, height - number.height, number)],
            paint,
        )

    lines = [line(*entry) for entry in entries]
    deep = ceil(len(lines) / columns)
    table = beside(
        [above(lines[start : start + deep], 0.2 * em) for start in range(0, len(lines), deep)], 1.8 * em
    )
    return above([style.text(title, width, replace(NAME, size=1.4)), table], 0.4 * em)
