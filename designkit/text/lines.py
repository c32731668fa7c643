"""Breaking paragraphs into lines, and finding the size at which they fit. Until then, widths are in ems."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from designkit.graphics.sizes import POINT
from designkit.text.breaks import continues_letter, hyphen_points
from designkit.text.paragraphs import Paragraph
from designkit.text.scripts import CJK, STACKED, UNSPACED, uses

SLACK = 1e-4
SMALLEST_TYPE = 6.0  # points
_SHRINK_FOR_A_WORD = 0.8  # running text shrinks no further to keep one word whole
_TITLE_WORDS = 3
_LONG_RUN = 10  # ems, or some twenty letters


class Spacing(NamedTuple):
    """In ems."""

    leading: float
    line_box: float  # the height of a single line


class Line(NamedTuple):
    paragraph: Paragraph
    start: int
    end: int
    width: float
    hyphenated: bool = False


class TextBlock(NamedTuple):
    lines: list[Line]
    size: float
    spacing: Spacing
    width: float
    height: float


def line_spacing(paragraphs: Sequence[Paragraph], leading: float | None = None) -> Spacing:
    """The leading that was asked for, or the script's usual one; but stacked marks must not collide."""
    text = "".join(paragraph.text for paragraph in paragraphs)
    if uses(STACKED, text):
        return Spacing(max(leading or 1.5, 1.35), 1.35)
    return Spacing(leading or (1.4 if uses(CJK, text) else 1.2), 1.1)


def wrap(paragraphs: Sequence[Paragraph], width: float, widest_gap: float = inf) -> list[Line]:
    """A word is hyphenated if it is longer than a line, or would leave more than `widest_gap` empty."""
    return [line for paragraph in paragraphs for line in _lines(paragraph, width + SLACK, widest_gap)]


def _lines(paragraph: Paragraph, width: float, widest_gap: float) -> Iterator[Line]:
    start = 0
    while True:
        yield (line := _next_line(paragraph, start, width, widest_gap))
        start = line.end + paragraph.text.startswith(" ", line.end)
        if start >= len(paragraph.text):
            return


def _next_line(paragraph: Paragraph, start: int, width: float, widest_gap: float) -> Line:
    if (rest := paragraph.width(start, len(paragraph.text))) <= width:
        return Line(paragraph, start, len(paragraph.text), rest)
    breaks, left = paragraph.breaks, paragraph.offsets[start]
    first = bisect_right(breaks, start)
    word = bisect_right(
        paragraph.break_offsets, left + width, first, len(breaks) - 1
    )  # the first that won't fit
    end, used = (breaks[word - 1], paragraph.break_offsets[word - 1] - left) if word > first else (start, 0)
    if paragraph.word_widths[word] > width or (width - used > widest_gap and word < len(breaks) - 1):
        for point in reversed(_hyphen_points(paragraph, word, end + 200)):
            if point > start and (with_part := paragraph.width(start, point, True)) <= width:
                return Line(paragraph, start, point, with_part, True)
    if end > start:
        return Line(paragraph, start, end, used, paragraph.ends_in_soft_hyphen(end))
    end = _last_letter_that_fits(paragraph, start, breaks[word], width)
    return Line(paragraph, start, end, paragraph.width(start, end), paragraph.ends_in_soft_hyphen(end))


def _hyphen_points(paragraph: Paragraph, word: int, limit: float = inf) -> list[int]:
    """Of one word. One that ends past the limit has none, or it would be read again for every line."""
    start, end = paragraph.breaks[word - 1] if word else 0, paragraph.breaks[word]
    if end > limit:
        return []
    return hyphen_points(paragraph.text, start, end, paragraph.style.typeface.lang)


def _last_letter_that_fits(paragraph: Paragraph, start: int, limit: int, width: float) -> int:
    """A word that is longer than a line, and cannot be hyphenated, breaks between any two letters."""
    fitting = bisect_right(paragraph.offsets, paragraph.offsets[start] + width, start + 1, limit) - 1
    for ends in (range(fitting, start, -1), range(fitting + 1, limit)):
        for end in ends:
            if not continues_letter(paragraph.text, end):
                return end
    return limit


def longest_word(paragraphs: Sequence[Paragraph]) -> float:
    return max((max(paragraph.word_widths) for paragraph in paragraphs), default=0)


def _longest_syllable(paragraphs: Sequence[Paragraph], longer_than: float) -> float:
    """The widest part that is left when the words over this width are hyphenated."""
    widest = longer_than
    for paragraph in paragraphs:
        for word, (start, end) in enumerate(pairwise([0, *paragraph.breaks])):
            if paragraph.word_widths[word] > longer_than:
                parts = pairwise([start, *_hyphen_points(paragraph, word), end])
                widest = max(widest, *(paragraph.width(a, b, b < end) for a, b in parts))
    return widest


def _size_for_words(paragraphs: Sequence[Paragraph], size: float, width: float) -> float:
    """Shrinking comes before hyphenating while the text is legible, and before breaking anywhere."""
    if all(paragraph.offsets[-1] * size <= width for paragraph in paragraphs):
        return size
    whole = width / max(longest_word(paragraphs), SLACK)
    if whole >= size or any(uses(UNSPACED, paragraph.text) for paragraph in paragraphs):
        return size
    is_title = sum(len(paragraph.text.split()) for paragraph in paragraphs) <= _TITLE_WORDS
    if whole >= max(SMALLEST_TYPE * POINT, 0 if is_title else _SHRINK_FOR_A_WORD * size):
        return whole
    longest = max(_longest_syllable(paragraphs, width / size), SLACK)
    if longest > _LONG_RUN and width / longest < SMALLEST_TYPE * POINT:
        return size  # such as a web address, which is better broken than illegible
    return width / longest


def fit(
    paragraphs: Sequence[Paragraph],
    sizes: tuple[float, float],
    room: tuple[float, float],
    spacing: Spacing,
    wraps: bool = True,
    hyphenates: bool = False,
) -> TextBlock:
    """The text at the largest size from `sizes` that fits the room, or else at the smallest. In mm."""
    (smallest, largest), (width, height) = sizes, room

    def block(size: float) -> TextBlock:
        lines = wrap(paragraphs, width / size if wraps else inf, 0 if hyphenates else inf)
        ems = (len(lines) - 1) * spacing.leading + spacing.line_box if lines else 0
        return TextBlock(
            lines, size, spacing, max((line.width for line in lines), default=0) * size, ems * size
        )

    if wraps:
        largest = max(smallest, _size_for_words(paragraphs, largest, width))
    else:
        largest = max(smallest, min(largest, width / max(block(1).width, SLACK)))
    best = block(largest)
    if best.height <= height + SLACK or largest == smallest:
        return best
    best = block(smallest)
    while best.height <= height + SLACK and largest > best.size * 1.01:
        middle = block((best.size + largest) / 2)
        if middle.height <= height + SLACK:
            best = middle
        else:
            largest = middle.size
    return best
