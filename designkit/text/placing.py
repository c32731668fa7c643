"""A line of text as glyphs and icons in their places, from left to right."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from designkit.graphics.colours import Colour
from designkit.graphics.display_list import Run
from designkit.graphics.font import Font, Glyph
from designkit.graphics.geometry import Rect
from designkit.graphics.images import Art
from designkit.text.direction import visual_order
from designkit.text.icons import PICTURE
from designkit.text.lines import Line
from designkit.text.paragraphs import ICON_HEIGHT, ICON_MARGIN, TextRun
from designkit.text.shaping import shape

_ICON_TOP = 0.85  # ems above the baseline


class PlacedIcon(NamedTuple):
    """An icon that is a picture."""

    picture: Path | Art
    box: Rect
    colour: Colour | None  # that the markup gives it
    takes_colour: bool  # of the text, otherwise


def place_line(line: Line, size: float, x: float, baseline: float) -> tuple[list[Run], list[PlacedIcon]]:
    """`x` is the line's left end, whichever way it runs."""
    runs, icons, offsets = [], [], line.paragraph.offsets
    for run, text, start, end in _in_visual_order(line):
        if icon := run.span.icon:
            width = offsets[run.end] - offsets[run.start]
            inner = width - 2 * ICON_MARGIN - run.shaper.spacing
            box = Rect(x + ICON_MARGIN * size, baseline - _ICON_TOP * size, inner * size, ICON_HEIGHT * size)
            if isinstance(icon.source, Font):
                runs.append(icon_run(icon.source, PICTURE, box, run.span.colour))
            else:
                colour = None if icon.keeps_colours else run.span.colour
                icons.append(PlacedIcon(icon.source, box, colour, icon.takes_colour))
        else:
            glyphs = shape(run.shaper, text, start, end)
            width = sum([glyph.advance for glyph in glyphs])
            if glyphs:
                runs.append(Run(glyphs, run.shaper.font, size, x, baseline, run.span.colour, run.shaper.rtl))
        x += width * size
    return runs, icons


def _in_visual_order(line: Line) -> Iterator[tuple[TextRun, str, int, int]]:
    """Each run, with its line's text and its own part of that, so that no letter joins another line."""
    text = line.paragraph.text[line.start : line.end].rstrip(" ")
    end = line.start + len(text)
    parts = [
        (run, text, max(0, run.start - line.start), min(run.end, end) - line.start)
        for run in line.paragraph.runs_within(line.start, end)
    ]
    if line.hyphenated:
        parts.append((line.paragraph.hyphen(end), "-", 0, 1))
    return (parts[index] for index in visual_order([run.level for run, *_ in parts]))


def icon_run(font: Font, character: str, box: Rect, colour: Colour | None = None) -> Run:
    """An icon of a font, as large as fits in the middle of the box."""
    glyph = font.harfbuzz.get_nominal_glyph(ord(character)) or 0
    aspect = font.advance(glyph) or 1
    size = min(box.height, box.width / aspect)
    x, y = box.centre
    # An icon fills the em, an eighth of which is below the baseline.
    return Run((Glyph(glyph, " ", aspect),), font, size, x - size * aspect / 2, y + size * 0.375, colour)
