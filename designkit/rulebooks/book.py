"""From blocks to finished pages: a size of type that fills the pages, covers, page numbers and bookmarks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from designkit.errors import DesignError
from designkit.graphics.display_list import Bookmark, Face, Layer, Page
from designkit.graphics.geometry import Matrix
from designkit.rulebooks.edition import Edition
from designkit.rulebooks.figures.cover import Cover, contents, cover_panel
from designkit.rulebooks.layout.blocks import Block, flow
from designkit.rulebooks.layout.boxes import (
    MM,
    Box,
    above,
    beside,
    box_marks,
    mirrored,
    plate,
    shrunk,
    within,
)
from designkit.rulebooks.layout.breaks import Frame, TextPage, break_pages
from designkit.rulebooks.layout.style import NAME, SMALL, Style
from designkit.text.markup import Span

# Sizes of running text in points, the best first. The others are tried only while pages are badly filled.
_SIZES = (10, 9.5, 10.5, 9.1, 11, 11.5)
_BOOKLET_SIZES = (9.5, 9, 10, 8.6, 10.5, 11)
_WELL_FILLED = 0.01
_LAST_PAGE_WEIGHT = 0.15  # room on the last page matters little, since a panel takes it
_LONG = 4  # pages of text, from which there is a table of contents
_MOST_ENTRIES = 30
_LEAST_SIDE = 100  # mm


@dataclass(frozen=True)
class Manuscript:
    cover: Cover
    body: Sequence[Block]
    back: Sequence[Block] = ()  # what goes on a booklet's back cover
    back_faces: Sequence[Face] = ()


class Heading(NamedTuple):
    level: int
    text: str
    page: int
    down: float


@dataclass(frozen=True)
class PageFormat:
    """A page's size and margins, in points."""

    width: float
    height: float

    @property
    def margin(self) -> float:
        return min(17 * MM, self.width * 0.085)

    @property
    def frame(self) -> Frame:
        width = self.width - 2 * self.margin
        return Frame(width, self.height - 2 * self.margin - 5 * MM, 2 if width > 160 * MM else 1, 8 * MM)

    def with_boxes(self, *boxes: tuple[float, Box]) -> Box:
        """The page, with boxes centred on it, each so far below the top margin."""
        return Box(
            self.width,
            self.height,
            [((self.width - box.width) / 2, self.margin + y, box) for y, box in boxes],
        )


def to_page(box: Box) -> Page:
    """The box as a page of the display list, whose lengths are millimetres."""
    return Page(box.width / MM, box.height / MM, [Layer(tuple(box_marks(box)), Matrix(1 / MM, 0, 0, 1 / MM))])


def page_format(paper: tuple[float, float], booklet: bool) -> PageFormat:
    width, height = (paper[1] / 2, paper[0]) if booklet else paper
    if min(width, height) < _LEAST_SIDE:
        cause = f"Pages of {width:g} × {height:g} mm are too small for a rulebook."
        raise DesignError(
            cause, remedy=f"Choose a --paper that gives each page at least {_LEAST_SIDE} mm a side."
        )
    return PageFormat(width * MM, height * MM)


def make_pages(edition: Edition, manuscript: Manuscript, page_size: PageFormat, booklet: bool) -> list[Page]:
    """The pages to print. Each of a booklet's holds two of the book's."""
    pages, headings = _compose(edition, manuscript, page_size, booklet)
    if edition.rtl:
        pages = list(map(mirrored, pages))
    if booklet:  # the sheets lie inside each other, so each side pairs a page with its like from the end
        pairs = enumerate([pages[-1 - at], pages[at]] for at in range(len(pages) // 2))
        return [to_page(beside(pair[::-1] if at % 2 != edition.rtl else pair)) for at, pair in pairs]
    bookmarks: dict[int, list[Bookmark]] = {}
    for level, text, number, y in headings:
        bookmarks.setdefault(number, []).append(Bookmark(text, level, (page_size.margin + y - 6) / MM))
    return [
        replace(to_page(page), bookmarks=bookmarks.get(number, ()), name=f"page {number}")
        for number, page in enumerate(pages, 1)
    ]


def make_single_pages(edition: Edition, manuscript: Manuscript, page_size: PageFormat) -> list[Page]:
    """A booklet's pages one by one and in reading order, for a shop that binds them."""
    pages, _ = _compose(edition, manuscript, page_size, booklet=True)
    return [to_page(mirrored(page) if edition.rtl else page) for page in pages]


def _compose(
    edition: Edition, manuscript: Manuscript, page_size: PageFormat, booklet: bool
) -> tuple[list[Box], list[Heading]]:
    """Every page in reading order, and where the headings fell."""
    style, body, back = _best_type_size(edition, manuscript, page_size, booklet)
    frame = page_size.frame
    if not booklet and _shares_the_cover(body, frame):
        top = frame.height - body[0].box.height
        panel = cover_panel(manuscript.cover, style, frame.width, top - 2 * style.em)
        headings = [Heading(level, text, 1, top + y) for level, text, y in body[0].headings]
        return [page_size.with_boxes((0, panel), (top, body[0].box))], headings

    spare = _padding(1 + len(body) + len(back)) if booklet else 0
    numbered = [*enumerate(body, 2), *enumerate(back, 2 + len(body) + spare)]
    headings = [
        Heading(level, text, number, y) for number, page in numbered for level, text, y in page.headings
    ]
    entries = [heading[:3] for heading in headings if len(numbered) >= _LONG]
    pages = [_front(edition, manuscript.cover, entries, style, page_size, links=not booklet)]
    inner = [page.box for page in body]
    inner += [ruled_page(edition.words("Notes"), style, frame) for _ in range(spare if back else spare - 1)]
    inner += [page.box for page in back[:-1]]
    if not booklet and inner and inner[-1].height < 0.78 * frame.height:
        inner[-1] = _with_closing_panel(inner[-1], manuscript, style, frame)
    for number, box in enumerate(inner, 2):
        footer = _footer(edition, number, style, frame)
        pages.append(page_size.with_boxes((0, box), (frame.height + 5 * MM, footer)))
    if back or spare:
        closing = _with_closing_panel(back[-1].box if back else Box(), manuscript, style, frame)
        pages.append(page_size.with_boxes((0, closing)))
    return pages, headings


def _padding(pages: int) -> int:
    """How many more pages fill a booklet's last sheet."""
    return -pages % 4


def _shares_the_cover(body: Sequence[TextPage], frame: Frame) -> bool:
    """A text that leaves room for it gets the cover as a band across its head."""
    return len(body) == 1 and body[0].box.height < 0.66 * frame.height


def _best_type_size(
    edition: Edition, manuscript: Manuscript, page_size: PageFormat, booklet: bool
) -> tuple[Style, list[TextPage], list[TextPage]]:
    frame, tried = page_size.frame, []
    sizes = _BOOKLET_SIZES if booklet else _SIZES
    for size in sizes:
        em = size * min(1, max(0.85, frame.width / 330))
        style = Style(edition.theme, em, frame.height, edition.missing_letters, edition.rtl)
        blocks = manuscript.body if booklet else [*manuscript.body, *manuscript.back]
        body, cost = break_pages(flow(blocks, style, frame), frame, 1 if booklet else _LAST_PAGE_WEIGHT)
        back = break_pages(flow(manuscript.back, style, frame), frame)[0] if booklet else []
        if booklet:
            cost += 0.05 * max(0, _padding(1 + len(body) + len(back)) - (not back)) + 0.5 * len(back[1:])
        elif _shares_the_cover(body, frame):
            cost = 0
        tried.append((cost + 0.012 * abs(size - sizes[0]), style, body, back))
        if cost < _WELL_FILLED * len(body) or len(body) > 24:
            break
    return min(tried, key=lambda setting: setting[0])[1:]


def _front(
    edition: Edition,
    cover: Cover,
    entries: list[tuple[int, str, int]],
    style: Style,
    page_size: PageFormat,
    links: bool,
) -> Box:
    if len(entries) > _MOST_ENTRIES:
        entries = [entry for entry in entries if entry[0] == 1] or entries
    outset = page_size.margin - 8 * MM
    width, height = page_size.width - 16 * MM, page_size.height - 16 * MM
    if len(entries) < 3:
        return page_size.with_boxes((-outset, cover_panel(cover, style, width, height)))
    table = contents(edition.words("Contents"), entries, style, page_size.frame.width, links)
    table = shrunk(table, page_size.frame.width, height * 0.45)
    height -= table.height + 1.5 * style.em + outset
    return page_size.with_boxes(
        (-outset, cover_panel(cover, style, width, height)), (height - outset + 1.5 * style.em, table)
    )


def _with_closing_panel(text: Box, manuscript: Manuscript, style: Style, frame: Frame) -> Box:
    """The last page: its text, and a panel like the cover's in the room that is left."""
    gap = 2 * style.em if text.height else 0
    room = frame.height - text.height - gap
    if room < 20 * MM:
        return text
    cover = replace(manuscript.cover, kind="", badges=(), faces=manuscript.back_faces)
    cover = cover if room > 45 * MM else replace(cover, tagline="", credits="")
    return above([text, cover_panel(cover, style, frame.width, room)], gap)


def ruled_page(title: str, style: Style, frame: Frame) -> Box:
    """A page for notes, where one is needed to fill a sheet."""
    head = style.text(title, frame.width, replace(NAME, size=1.55))
    count = max(1, round((frame.height - head.height) / (8 * MM)))
    return above(
        [head, *[plate(Box(frame.width, 0.4), style.rule)] * count],
        (frame.height - head.height) / count - 0.4,
    )


def _footer(edition: Edition, number: int, style: Style, frame: Frame) -> Box:
    """The page's number at its outer corner, with the game's title beside it."""
    words = " · ".join(filter(None, [edition.title, edition.version]))
    title = style.lines(words, frame.width * 0.8, replace(SMALL, size=0.8, colour="muted"))[:1]
    parts = [*title, style.chip([Span(str(number))])]
    return within(
        beside(parts[:: 1 if number % 2 else -1], 0.6 * style.em, 0.5), frame.width, across=number % 2
    )
