"""Text in runs of one style, font, script and direction, measured for line breaking. Widths are in ems."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, groupby
from operator import attrgetter
from typing import NamedTuple

from designkit.text.breaks import SOFT_HYPHEN, break_points
from designkit.text.direction import embedding_levels, is_rtl_language, runs_rtl
from designkit.text.fonts import Typeface
from designkit.text.icons import PICTURE
from designkit.text.markup import Span
from designkit.text.scripts import scripts_of
from designkit.text.shaping import Shaper, advances

ICON_HEIGHT, ICON_MARGIN = 0.95, 0.05
_WIDEST_ICON = 12  # times its height
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2066-\u2069\ud800-\udfff\ufeff\ufffc]")
_SPACES = re.compile("[ \t]+")


class TypeStyle(NamedTuple):
    typeface: Typeface
    weight: int = 400
    italic: bool = False
    letter_spacing: float = 0.0  # in ems
    among_rtl: bool = False  # the card or the book runs right to left


class TextRun(NamedTuple):
    start: int
    end: int
    shaper: Shaper
    level: int  # of bidirectional embedding
    span: Span  # for its colour or its icon


@dataclass(frozen=True, eq=False)
class Paragraph:
    text: str
    rtl: bool
    style: TypeStyle
    runs: Sequence[TextRun]
    offsets: Sequence[float]  # the width of all the text before each position

    @cached_property
    def breaks(self) -> list[int]:
        """The positions at which a line may end, the last of which is the end of the text."""
        return [*break_points(self.text), len(self.text)]

    @cached_property
    def break_offsets(self) -> list[float]:
        text, offsets = self.text, self.offsets
        if SOFT_HYPHEN in text or self.style.letter_spacing:
            return [self.width(0, end) for end in self.breaks]
        return [offsets[end - (text[end - 1 : end] == " ")] for end in self.breaks]

    @cached_property
    def word_widths(self) -> list[float]:
        """Of each part between two breaks."""
        starts = [0, *self.breaks]
        return [right - self.offsets[start] for start, right in zip(starts, self.break_offsets, strict=False)]

    def width(self, start: int, end: int, hyphenated: bool = False) -> float:
        """Of a line from `start` to `end`: without a space at its end, and with any hyphen."""
        hyphenated = hyphenated or self.ends_in_soft_hyphen(end)
        end -= end > start and self.text[end - 1] == " "
        hyphen = advances(self.hyphen(end).shaper, "-", 0, 1)[0] if hyphenated else 0
        width = self.offsets[end] - self.offsets[start] + hyphen
        if self.style.letter_spacing and end > start:  # none is needed after the last letter
            width -= self._run_before(end).shaper.spacing
        return width

    def ends_in_soft_hyphen(self, end: int) -> bool:
        return 0 < end < len(self.text) and self.text[end - 1] == SOFT_HYPHEN

    def hyphen(self, end: int) -> TextRun:
        """The run for a hyphen at this position."""
        run = self._run_before(end)
        font = (
            run.shaper.font if run.shaper.font.has("-") else self.style.typeface.families[-1].font(400, False)
        )
        return TextRun(0, 1, run.shaper._replace(font=font), run.level, run.span._replace(icon=None))

    def _run_before(self, end: int) -> TextRun:
        return self.runs[bisect_left(self.runs, end, key=attrgetter("end"))]

    def runs_within(self, start: int, end: int) -> Sequence[TextRun]:
        first = bisect_right(self.runs, start, key=attrgetter("end"))
        return self.runs[first : bisect_left(self.runs, end, key=attrgetter("start"))]


@lru_cache(maxsize=1024)
def to_paragraphs(spans: tuple[Span, ...], style: TypeStyle) -> tuple[Paragraph, ...]:
    lines = _split_lines(spans)
    texts = ["".join(span.text for span in line) for line in lines]
    filled = [index for index, text in enumerate(texts) if text]
    among_rtl = style.among_rtl or is_rtl_language(style.typeface.lang)
    whole_rtl = runs_rtl("".join(texts), among_rtl)

    def measure(line: list[Span], text: str) -> Paragraph:
        """A line of icons or numbers runs as the rest of the text does."""
        rtl = runs_rtl(text, among_rtl or whole_rtl) or (whole_rtl and not any(map(str.isalpha, text)))
        return _measure(line, text, style, rtl)

    part = slice(filled[0], filled[-1] + 1) if filled else slice(0)
    return tuple(map(measure, lines[part], texts[part]))


def _split_lines(spans: Sequence[Span]) -> list[list[Span]]:
    """The spans of each line as typed, with single spaces between words and none at the ends."""
    lines: list[list[Span]] = [[]]
    for span in spans:
        if span.icon:
            lines[-1].append(span._replace(text=PICTURE))
        text = unicodedata.normalize("NFC", _SPACES.sub(" ", _CONTROLS.sub("", span.text)))
        for index, part in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if not lines[-1] or lines[-1][-1].text.endswith(" "):
                part = part.lstrip(" ")
            if part:
                lines[-1].append(span._replace(text=part, icon=None))
    for line in lines:
        if line:
            line[-1] = line[-1]._replace(text=line[-1].text.rstrip(" "))
    return lines


def _measure(spans: Sequence[Span], text: str, style: TypeStyle, rtl: bool) -> Paragraph:
    runs = list(_runs(spans, text, style, rtl))
    widths: list[float] = []
    for run in runs:
        if icon := run.span.icon:
            widths.append(ICON_HEIGHT * min(icon.aspect, _WIDEST_ICON) + 2 * ICON_MARGIN + run.shaper.spacing)
        else:
            widths += advances(run.shaper, text, run.start, run.end)
    return Paragraph(text, rtl, style, runs, [0.0, *accumulate(widths)])


def _runs(spans: Sequence[Span], text: str, style: TypeStyle, rtl: bool) -> Iterator[TextRun]:
    levels, scripts, start = embedding_levels(text, rtl), scripts_of(text), 0
    lang = style.typeface.lang
    for span in _merged(spans):
        weight, italic = max(700, style.weight) if span.bold else style.weight, style.italic or span.italic
        fonts = style.typeface.fonts_for(" " if span.icon else span.text, weight, italic, text)
        end = start + len(fonts)
        for (font, script, level), group in groupby(
            zip(fonts, scripts[start:end], levels[start:end], strict=True)
        ):
            end = start + len(list(group))
            yield TextRun(
                start, end, Shaper(font, script, level % 2 == 1, lang, style.letter_spacing), level, span
            )
            start = end


def _merged(spans: Sequence[Span]) -> list[Span]:
    """Neighbours of one style become one, so that they are kerned together."""
    merged: list[Span] = []
    for span in spans:
        if merged and not span.icon and merged[-1][1:] == span[1:]:
            span = span._replace(text=merged.pop().text + span.text)
        merged.append(span)
    return merged
