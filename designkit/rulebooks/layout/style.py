"""The book's type and colours, which are the cards' own, and text set in them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import inf

from designkit.faces.theme import Theme
from designkit.graphics.colours import WHITE, Colour
from designkit.graphics.display_list import ImageMark, Mark, TextMark
from designkit.graphics.geometry import Rect
from designkit.graphics.images import to_bitmap
from designkit.rulebooks.layout.boxes import MM, Box, above, pad, plate, within
from designkit.text.icons import FIRST_ICON
from designkit.text.lines import Line, line_spacing, longest_word, wrap
from designkit.text.markup import Span
from designkit.text.missing import missing_characters
from designkit.text.paragraphs import Paragraph, TypeStyle, to_paragraphs
from designkit.text.placing import PlacedIcon, place_line

Text = str | Sequence[Span]  # a string is read as card text, with its markup and icons
GREEN, RED, AMBER = Colour(0.16, 0.54, 0.3), Colour(0.78, 0.2, 0.18), Colour(0.72, 0.42, 0.02)


@dataclass(frozen=True)
class TextStyle:
    """One kind of text. Its size is in ems of the running text, and its colour is an attribute of Style."""

    size: float = 1
    leading: float = 1.42
    weight: int = 400
    colour: str = "ink"
    italic: bool = False
    display: bool = False  # in the theme's heading font
    align: float = 0
    widest_gap: float = inf  # in ems: a word is hyphenated rather than leave more at the end of a line


BODY = TextStyle(widest_gap=6)
SMALL = TextStyle(0.9, 1.34)
CAPTION = TextStyle(0.88, 1.34, colour="muted", italic=True, align=0.5)
LABEL = TextStyle(0.8, 1.22, 500, align=0.5)
NAME = TextStyle(1.12, 1.25, 700, "strong", display=True)
ON_COLOUR = TextStyle(0.86, 1.2, 700, "white", align=0.5)


@dataclass(frozen=True)
class Style:
    theme: Theme
    em: float  # the size of running text
    tallest: float  # the height of the page's frame
    missing: set[str] = field(default_factory=set)  # characters that no font had
    rtl: bool = False  # the book runs right to left

    white = WHITE

    @cached_property
    def ink(self) -> Colour:
        """The theme's ink, unless it is meant for dark cards: pages are white."""
        ink = self.theme.ink._replace(alpha=1)
        return ink if ink.luminance < 0.4 else Colour(0.13, 0.14, 0.17)

    @cached_property
    def strong(self) -> Colour:
        """The accent, dark enough to read on white and to carry white type."""
        accent = self.theme.accent._replace(alpha=1)
        return accent.darken(1 - 0.44 / max(0.44, accent.luminance))

    @cached_property
    def muted(self) -> Colour:
        return self.ink.lighten(0.28)

    @cached_property
    def tint(self) -> Colour:
        return self.theme.accent._replace(alpha=1).lighten(0.91)

    @cached_property
    def rule(self) -> Colour:
        return self.strong.lighten(0.68)

    def lines(
        self, text: Text, width: float, kind: TextStyle = BODY, colour: Colour | None = None
    ) -> list[Box]:
        """The text broken to the width, one box a line, each as wide as its words."""
        size, paragraphs = kind.size * self.em, self._paragraphs(text, kind)
        lines = wrap(paragraphs, max(width, size) / size, kind.widest_gap)
        leading, widest = (
            line_spacing(paragraphs, kind.leading).leading,
            max((0, *(line.width for line in lines))),
        )
        boxes = []
        for line in lines:
            paint = partial(self._paint, line, size, leading, colour or getattr(self, kind.colour))
            box = Box(line.width * size, leading * size, paint=paint)
            # Lines that run against the book are flush on their own side.
            against = line.paragraph.rtl != self.rtl and not kind.align
            boxes.append(within(box, widest * size, across=1) if against else box)
        return boxes

    def text(
        self, text: Text, width: float = 1e6, kind: TextStyle = BODY, colour: Colour | None = None
    ) -> Box:
        lines = self.lines(text, width, kind, colour)
        if kind.align == 0.5 and 1 < len(lines) < 4:  # centred lines look best when they are of a length
            even = self.lines(
                text, min(width, sum(box.width for box in lines) / len(lines) * 1.2), kind, colour
            )
            if len(even) == len(lines) and max(box.width for box in even) >= self.longest_word(text, kind):
                lines = even
        return above(lines, align=kind.align)

    def longest_word(self, text: Text, kind: TextStyle = BODY) -> float:
        return longest_word(self._paragraphs(text, kind)) * kind.size * self.em

    def chip(self, text: Text, fill: Colour | None = None) -> Box:
        """A number or a sign, white on a disc that grows to hold it."""
        side = 1.45 * self.em
        return plate(
            within(pad(self.text(text, kind=ON_COLOUR), side / 4), side, side), fill or self.strong, side
        )

    def _paragraphs(self, text: Text, kind: TextStyle) -> tuple[Paragraph, ...]:
        spans = self.theme.spans(text) if isinstance(text, str) else text
        typeface = self.theme.heading if kind.display else self.theme.body
        return to_paragraphs(tuple(spans), TypeStyle(typeface, kind.weight, kind.italic, among_rtl=self.rtl))

    def _paint(self, line: Line, size: float, leading: float, ink: Colour) -> Iterator[Mark]:
        runs, icons = place_line(line, size, 0, (leading + 0.69) / 2 * size)
        self.missing.update(missing_characters(runs))
        yield TextMark(tuple(runs), Rect(0, 0, line.width * size, leading * size), ink)
        yield from (self._picture(icon, ink) for icon in icons)

    def _picture(self, placed: PlacedIcon, ink: Colour) -> Mark:
        picture, box, colour, takes_colour = placed
        art = self.theme.picture(picture)
        height = box.width * art.height / art.width
        bitmap = to_bitmap(art, 2 * box.width / MM, colour or (ink if takes_colour else None))
        return ImageMark(bitmap, Rect(box.x, box.centre[1] - height / 2, box.width, height))


def plain(spans: Iterable[Span]) -> str:
    """The words alone, for a bookmark: built-in icons are private characters that no viewer shows."""
    return " ".join("".join(c for span in spans for c in span.text if c < FIRST_ICON).split())
