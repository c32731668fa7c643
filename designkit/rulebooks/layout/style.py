"""The book's type and colours, which are the cards' own, and text set in them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby

from designkit.faces.theme import Theme
from designkit.graphics.colours import WHITE, Colour
from designkit.graphics.display_list import ImageMark, Mark, Run, TextMark
from designkit.graphics.geometry import Rect
from designkit.graphics.images import to_bitmap
from designkit.rulebooks.layout.boxes import MM, Box, above, pad, plate, within
from designkit.text.fonts import glyphs_of
from designkit.text.icons import FIRST_ICON
from designkit.text.lines import Line, Paragraph, line_pieces, line_width, to_words, wrap
from designkit.text.markup import Span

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


BODY = TextStyle()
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
        size, boxes = kind.size * self.em, []
        for line in wrap(self._words(text, kind), max(width, size) / size):
            paint = partial(self._paint, line, size, kind.leading, colour or getattr(self, kind.colour))
            boxes.append(Box(line_width(line) * size, kind.leading * size, paint=paint))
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
        widths = (word.width for words in self._words(text, kind) for word in words)
        return max(widths, default=0) * kind.size * self.em

    def chip(self, text: Text, fill: Colour | None = None) -> Box:
        """A number or a sign, white on a disc that grows to hold it."""
        side = 1.45 * self.em
        return plate(
            within(pad(self.text(text, kind=ON_COLOUR), side / 4), side, side), fill or self.strong, side
        )

    def _words(self, text: Text, kind: TextStyle) -> tuple[Paragraph, ...]:
        spans = self.theme.spans(text) if isinstance(text, str) else text
        typeface = self.theme.heading if kind.display else self.theme.body
        return to_words(tuple(spans), typeface, kind.weight, kind.italic)

    def _paint(self, line: Line, size: float, leading: float, ink: Colour) -> Iterator[Mark]:
        x, baseline = 0.0, (leading + 0.69) / 2 * size
        for (font, colour, icon), group in groupby(
            line_pieces(line), lambda piece: (piece.font, piece.colour, piece.icon)
        ):
            run = list(group)
            if icon:
                art = self.theme.picture(icon)
                width, height = (size * side / max(art.width, art.height) for side in (art.width, art.height))
                for index, piece in enumerate(run):
                    left = x + index * piece.width * size + (size - width) / 2
                    box = Rect(left, baseline - 0.36 * size - height / 2, width, height)
                    yield ImageMark(to_bitmap(art, 2 * width / MM), box)
            else:
                glyphs = glyphs_of("".join(piece.text for piece in run), font)
                self.missing.update(g.text for g in glyphs if not g.id and not g.text.isspace())
                yield TextMark((Run(glyphs, font, size, x, baseline),), Rect(x, 0, 0, 0), colour or ink)
            x += sum(piece.width for piece in run) * size


def plain(spans: Iterable[Span]) -> str:
    """The words alone, for a bookmark: built-in icons are private characters that no viewer shows."""
    return " ".join("".join(c for span in spans for c in span.text if c < FIRST_ICON).split())
