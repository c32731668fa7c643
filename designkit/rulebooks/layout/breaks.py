"""Where columns and pages break.

All the breaks of a book are chosen together, so that spare room is shared among the pages instead of
leaving one of them half empty.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from math import inf

from designkit.rulebooks.layout.boxes import Box, above

# What a break costs, against 1 for a wholly empty page.
WELCOME, FREE, UNWELCOME, NEVER = -0.004, 0.0, 0.006, inf


@dataclass(frozen=True)
class Strip:
    """A slice of the text that no break divides: a line, a row of a table, a figure."""

    box: Box
    space: float = 0  # above it, unless it heads a column
    cost: float = FREE  # of a break above it
    wide: bool = False  # runs across all the columns
    new_page: bool = False
    header: Box | None = None  # repeated above it when it heads a column
    headings: tuple[tuple[int, str], ...] = ()  # level and text, for bookmarks


@dataclass(frozen=True)
class Frame:
    """The part of a page that holds the text."""

    width: float
    height: float
    columns: int = 1
    gutter: float = 0

    @property
    def column(self) -> float:
        return (self.width - self.gutter * (self.columns - 1)) / self.columns


@dataclass(frozen=True)
class TextPage:
    box: Box
    headings: Sequence[tuple[int, str, float]] = ()  # level, text, and how far down


def break_pages(
    strips: Sequence[Strip], frame: Frame, last_weight: float = 1
) -> tuple[list[TextPage], float]:
    """The pages, and how badly they are filled (0 is best). No strip may be taller than the frame.

    `last_weight` says how much room left on the last page counts, against that on any other.
    """
    breaker = _ColumnBreaker(_joined(strips, frame.height), frame)
    count = len(breaker.strips)
    best = [(0.0, 0)] + [(inf, 0)] * count  # the cost of the pages before each strip; where the last begins
    for start in range(count):
        if best[start][0] == inf:
            continue
        for end, height, ragged in breaker.ends(start):
            forced = end < count and breaker.strips[end].new_page
            spare = max(0, 1 - height / frame.height)
            cost = ragged + spare**2 * (0.1 if forced else last_weight if end == count else 1)
            if end < count and not forced:
                cost += min(2.5 * breaker.strips[end].cost, 1)
            best[end] = min(best[end], (best[start][0] + cost, start))
    cuts = [count]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    return [breaker.page(start, end) for start, end in pairwise(reversed(cuts))], best[count][0]


def _joined(strips: Sequence[Strip], height: float) -> list[Strip]:
    """Strips that must stay together become one, so long as it still fits a page."""
    joined: list[Strip] = []
    for strip in strips:
        if joined and strip.cost == NEVER and strip.wide == joined[-1].wide and not strip.new_page:
            last = joined[-1]
            box = above([last.box, strip.box], strip.space)
            if box.height + (last.header.height if last.header else 0) <= height:
                joined[-1] = replace(last, box=box, headings=last.headings + strip.headings)
                continue
        joined.append(strip)
    return joined


class _ColumnBreaker:
    """The strips end to end. A run of narrow ones is a band, which is shared between two columns."""

    def __init__(self, strips: Sequence[Strip], frame: Frame) -> None:
        self.strips, self.frame = strips, frame
        self.depths = [0, *accumulate(strip.space + strip.box.height for strip in strips)]
        self.edges = [n for n in range(1, len(strips)) if strips[n].wide != strips[n - 1].wide]
        self.balance = lru_cache(4096)(self._balance)
        # A long book has room enough to share without trying emptier pages, which takes time.
        self.least = (0.5 if len(strips) < 1500 else 0.9) * frame.height

    def bands(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        inner = self.edges[bisect_left(self.edges, start + 1) : bisect_left(self.edges, end)]
        return pairwise([start, *inner, end])

    def height(self, start: int, end: int) -> float:
        if start == end:
            return 0
        first = self.strips[start]
        return self.depths[end] - self.depths[start] - first.space + (first.header or Box()).height

    def _balance(self, start: int, end: int) -> tuple[float, float, int]:
        """A band's height, what its raggedness costs, and the strip that heads its second column."""
        if self.strips[start].wide or self.frame.columns == 1:
            return self.height(start, end), 0, end
        middle = bisect_left(self.depths, (self.depths[start] + self.depths[end]) / 2)
        choices = []
        for cut in range(max(start + 1, middle - 2), min(end, middle + 2) + 1):
            left, right = self.height(start, cut), self.height(cut, end)
            cost = ((left - right) / self.frame.height) ** 2
            cost += min(self.strips[cut].cost, 1) if cut < end else 0
            choices.append((max(left, right) > self.frame.height, cost, max(left, right), cut))
        _, cost, height, cut = min(choices)
        return height, cost + 3 * UNWELCOME * (height < 0.15 * self.frame.height), cut  # stubs of columns

    def measure(self, start: int, end: int) -> tuple[float, float]:
        """The height of a page that holds these strips, and what its ragged columns cost."""
        height, ragged = -self.strips[start].space, 0.0
        for first, last in self.bands(start, end):
            band_height, cost, _ = self.balance(first, last)
            height += self.strips[first].space + band_height
            ragged += cost
        return height, ragged

    def ends(self, start: int) -> Iterator[tuple[int, float, float]]:
        """Where a page from here may end, and its measure: the fullest, and all that are full enough."""
        limit = self.depths[start + 1] + (self.frame.height + 60) * self.frame.columns
        last = min(bisect_left(self.depths, limit) + 1, len(self.strips))
        last = next((end for end in range(start + 1, last) if self.strips[end].new_page), last)
        found = False
        for end in range(last, start, -1):
            height, ragged = self.measure(start, end)
            if found and height < self.least:
                return
            if height <= self.frame.height or end == start + 1:
                found |= end == len(self.strips) or self.strips[end].cost < NEVER
                yield end, height, ragged

    def page(self, start: int, end: int) -> TextPage:
        """Set the strips down, opening the spaces between them a little to reach the foot of the page."""
        height = self.measure(start, end)[0]
        growth = min(max(1, self.frame.height / max(height, 1)), 1.12)
        parts, headings, top = [], [], 0.0
        for first, last in self.bands(start, end):
            band_height, _, cut = self.balance(first, last)
            top += self.strips[first].space * growth if first > start else 0
            bottom = top
            for x, (head, foot) in zip(
                (0, self.frame.width - self.frame.column), pairwise((first, cut, last)), strict=True
            ):
                column = self.strips[head:foot]
                spaces = sum(strip.space for strip in column[1:])
                stretch = 1 + min(0.7, (band_height * growth - self.height(head, foot)) / max(spaces, 1))
                y = top
                for index, strip in enumerate(column):
                    if index:
                        y += strip.space * stretch
                    elif strip.header:
                        parts.append((x, y, strip.header))
                        y += strip.header.height
                    parts.append((x, y, strip.box))
                    headings += [(level, text, y) for level, text in strip.headings]
                    y += strip.box.height
                bottom = max(bottom, y)
            top = bottom
        return TextPage(Box(self.frame.width, top, parts), headings)
